use hashicups_server::{PASSWORD, Server, USERNAME};
use serde_json::{Value as Json, json};
use xtask::tools::Cli;

use crate::support::{Run, assert_says, build};

in_both!(
    an_order_lives_a_whole_life,
    two_aliases_reach_two_servers,
    bad_credentials_are_reported,
    settings_may_be_unknown_in_the_plan,
    tax_is_a_function,
    a_token_is_ephemeral_and_revoked
);

const ORDER: &str =
    r#"resource "hashicups_order" "o" {; items = [{ coffee = { id = 2 }, quantity = 2 }]; }"#;

fn shop(cli: Cli) -> (Run, Server) {
    build("examples/hashicups/provider");
    let (mut run, server) = (
        Run::new(cli, "example.com/edu/hashicups"),
        Server::start(0).unwrap(),
    );
    run.module.set("HASHICUPS_HOST", &server.url());
    run.module.set("HASHICUPS_USERNAME", USERNAME);
    run.module.set("HASHICUPS_PASSWORD", PASSWORD);
    (run, server)
}

fn call(server: &Server, method: &str, path: &str, body: Json) -> Json {
    let send = |method: &str, path: &str, token: &str, body: Json| {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(server.url() + path)
            .header("authorization", token);
        let text = ureq::run(request.body(body.to_string()).unwrap())
            .unwrap()
            .into_body()
            .read_to_string()
            .unwrap();
        text.parse::<Json>().unwrap_or_default()
    };
    let session = send(
        "POST",
        "/signin",
        "",
        json!({ "username": USERNAME, "password": PASSWORD }),
    );
    send(method, path, session["token"].as_str().unwrap(), body)
}

fn an_order_lives_a_whole_life(cli: Cli) {
    let (run, server) = shop(cli);
    let quantity = |id: u32| {
        call(&server, "GET", &format!("/orders/{id}"), json!(null))["items"][0]["quantity"].clone()
    };
    let example =
        std::fs::read_to_string(xtask::root().join("examples/hashicups/terraform/main.tf"))
            .unwrap();
    run.file("versions.tf", "");
    run.write(&example).settle();
    assert_eq!(quantity(1), 2);
    assert_eq!(run.state()["outputs"]["price_of_one_latte"]["value"], 350);

    run.file("terraform.tfvars", "lattes = 3");
    assert_says(&run.settle(), &["0 added, 1 changed, 0 destroyed"]);
    assert_eq!(quantity(1), 3);

    call(
        &server,
        "PUT",
        "/orders/1",
        json!([{ "coffee": { "id": 2 }, "quantity": 9 }]),
    );
    run.assert_plans(&["9 -> 3"]);
    run.apply();
    assert_eq!(quantity(1), 3);

    run.run("state rm hashicups_order.team", 0);
    run.run("import hashicups_order.team 1", 0);
    run.assert_settled();

    call(&server, "DELETE", "/orders/1", json!(null));
    assert_says(&run.apply(), &["1 added, 0 changed, 0 destroyed"]);
    assert_eq!(quantity(2), 3);

    run.destroy();
    assert_eq!(call(&server, "GET", "/orders", json!(null)), json!([]));
}

fn two_aliases_reach_two_servers(cli: Cli) {
    let ((run, first), second) = (shop(cli), Server::start(0).unwrap());
    let order = |alias: &str, server: &Server, quantity: u32| {
        format!(
            r#"provider "hashicups" {{; alias = "{alias}"; host = "{}"; }}
            resource "hashicups_order" "{alias}" {{; provider = hashicups.{alias}; items = [{{ coffee = {{ id = 1 }}, quantity = {quantity} }}]; }}; "#,
            server.url()
        )
    };
    run.write(&(order("a", &first, 4) + &order("b", &second, 5)))
        .settle();
    for (server, quantity) in [(&first, 4), (&second, 5)] {
        let orders = call(server, "GET", "/orders", json!(null));
        assert_eq!(
            (&orders[0]["items"][0]["quantity"], &orders[1]),
            (&json!(quantity), &Json::Null)
        );
    }
}

fn bad_credentials_are_reported(cli: Cli) {
    let (mut run, _server) = shop(cli);
    run.module.set("HASHICUPS_PASSWORD", "wrong-password");
    let text = run
        .write(ORDER)
        .apply_fails(&["POST /signin failed with 401", "Invalid Credentials"]);
    assert!(!text.contains("wrong-password"));
}

fn settings_may_be_unknown_in_the_plan(cli: Cli) {
    let (mut run, server) = shop(cli);
    run.module.set("HASHICUPS_HOST", "");
    run.write(&format!(
        r#"resource "terraform_data" "host" {{ input = "{}" }}; provider "hashicups" {{ host = terraform_data.host.output }}; {ORDER}"#,
        server.url()
    ));
    run.settle();
    assert_eq!(
        run.attributes("hashicups_order.o")["items"][0]["coffee"]["price"],
        350
    );
}

fn tax_is_a_function(cli: Cli) {
    let (run, _server) = shop(cli);
    run.write(r#"output "x" { value = provider::hashicups::compute_tax(5.00, 0.085) }"#)
        .apply();
    assert_eq!(run.state()["outputs"]["x"]["value"].to_string(), "5.43");
    run.write(r#"output "x" { value = provider::hashicups::compute_tax(5, -1) }"#)
        .apply_fails(&["Invalid value for \"rate\" parameter"]);
}

fn a_token_is_ephemeral_and_revoked(cli: Cli) {
    let (run, server) = shop(cli);
    // The provisioner uses the token while it is open, and keeps it for the test.
    run.write(&format!(
        r#"ephemeral "hashicups_token" "t" {{; username = "{USERNAME}"; password = "{PASSWORD}"; }}
        resource "terraform_data" "use" {{; provisioner "local-exec" {{; environment = {{ T = ephemeral.hashicups_token.t.token }}
        command = "curl -fs --noproxy '*' -H \"Authorization: $T\" {}/orders && printf %s $T > token"; }}; }}"#,
        server.url()
    ));
    run.apply();
    let token = run.read("token");
    assert!(token.len() == 32 && !run.read("terraform.tfstate").contains(&token));
    let refused = ureq::get(server.url() + "/orders")
        .header("authorization", token)
        .call();
    assert!(matches!(refused, Err(ureq::Error::StatusCode(401))));
}
