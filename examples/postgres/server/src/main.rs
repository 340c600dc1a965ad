//! Serves the table `contacts` on loopback: `postgres-server DATABASE_URL PORT`.
//!
//! PostgreSQL reads and writes the JSON, so every value reaches it as a parameter.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, NoTls};

const TABLE: &str = "CREATE TABLE IF NOT EXISTS contacts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    email text NOT NULL UNIQUE,
    note text,
    balance numeric(20, 2) NOT NULL,
    birthday date,
    tags text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now())";
const COLUMNS: &str = "(name, email, note, balance, birthday, tags)";
const FROM_BODY: &str =
    "SELECT name, lower(email), note, coalesce(balance, 0), birthday, coalesce(tags, '{}')
    FROM json_populate_record(NULL::contacts, $1::text::json)";
const AS_JSON: &str = "to_json(contacts)::text";

type Database = State<Arc<Client>>;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [url, port] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: postgres-server DATABASE_URL PORT".into());
    };
    let (client, connection) = tokio_postgres::connect(url, NoTls).await?;
    tokio::spawn(connection);
    client.batch_execute(TABLE).await?;
    let routes = Router::new()
        .route("/contacts", get(list).post(create))
        .route("/contacts/{id}", get(read).put(update).delete(delete))
        .with_state(Arc::new(client));
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port.parse()?)).await?;
    Ok(axum::serve(listener, routes).await?)
}

/// Runs a statement that gives one row of JSON, or none if there is no such contact.
async fn answer(State(client): Database, sql: &str, values: &[&(dyn ToSql + Sync)]) -> Response {
    match client.query_opt(sql, values).await {
        Ok(Some(row)) => (
            [("content-type", "application/json")],
            row.get::<_, String>(0),
        )
            .into_response(),
        Ok(None) => StatusCode::NOT_FOUND.into_response(),
        Err(error) => match error.as_db_error() {
            Some(refusal) => (
                StatusCode::UNPROCESSABLE_ENTITY,
                refusal.message().to_owned(),
            ),
            None => (StatusCode::SERVICE_UNAVAILABLE, error.to_string()),
        }
        .into_response(),
    }
}

async fn list(database: Database) -> Response {
    let sql = "SELECT coalesce(json_agg(contacts ORDER BY id), '[]')::text FROM contacts";
    answer(database, sql, &[]).await
}

async fn create(database: Database, body: String) -> Response {
    let sql = format!("INSERT INTO contacts {COLUMNS} {FROM_BODY} RETURNING {AS_JSON}");
    answer(database, &sql, &[&body]).await
}

async fn read(database: Database, Path(id): Path<i64>) -> Response {
    answer(
        database,
        &format!("SELECT {AS_JSON} FROM contacts WHERE id = $1"),
        &[&id],
    )
    .await
}

async fn update(database: Database, Path(id): Path<i64>, body: String) -> Response {
    let sql =
        format!("UPDATE contacts SET {COLUMNS} = ({FROM_BODY}) WHERE id = $2 RETURNING {AS_JSON}");
    answer(database, &sql, &[&body, &id]).await
}

async fn delete(database: Database, Path(id): Path<i64>) -> Response {
    answer(
        database,
        &format!("DELETE FROM contacts WHERE id = $1 RETURNING {AS_JSON}"),
        &[&id],
    )
    .await
}
