//! One function for each call: decode the request, run provider code, encode the response.
//!
//! Failures travel as diagnostics, never as gRPC errors, which could carry no state.

pub mod ephemeral;
pub mod function;
pub mod provider;
pub mod resource;
pub mod streams;

use std::collections::BTreeMap;

use super::convert::{decode, diagnostics, encode};
use super::wire::{ConfigRequest, DiagnosticsResponse, StateResponse};
use crate::provider::host::{self, Entry, Host, Outcome, guard};
use crate::provider::{Context, DataSource, Result};
use crate::value::Value;

/// Runs `call` under [`guard`], and returns its result with all that it reported.
async fn run<T>(
    context: Context,
    call: impl AsyncFnOnce(&Context) -> Result<T>,
) -> (Option<T>, Outcome) {
    let result = guard(&context, async { call(&context).await }).await;
    (result, context.finish())
}

fn plain(host: &Host) -> Context {
    host.context(Vec::new())
}

/// Runs the validators of one type in `section`, and then its `own` checks.
async fn validate<T: ?Sized>(
    host: &Host,
    section: &BTreeMap<String, Entry<T>>,
    request: ConfigRequest,
    own: fn(&T, &Context, &Value) -> Result<()>,
) -> DiagnosticsResponse {
    let (_, outcome) = run(plain(host), async |context| {
        let entry = host.find(section, &request.type_name)?;
        let config = decode(entry, &request.config)?;
        host::validate(context, entry.schema(), &config);
        own(&entry.code, context, &config)
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn validate_data_source(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    validate(
        host,
        &host.registry.data_sources,
        request,
        DataSource::validate,
    )
    .await
}

pub async fn read_data_source(host: &Host, request: ConfigRequest) -> StateResponse {
    let (state, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let source = host.find(&host.registry.data_sources, &request.type_name)?;
        encode(
            source,
            source
                .code
                .read(context, decode(source, &request.config)?)
                .await?,
        )
    })
    .await;
    StateResponse {
        state,
        diagnostics: diagnostics(&outcome),
    }
}
