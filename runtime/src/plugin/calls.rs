//! One function for each call: decode the request, run provider code, encode the response.
//!
//! Failures travel as diagnostics, never as gRPC errors, which could carry no state.

use super::convert::{self, decode, diagnostics, encode};
use super::wire::*;
use crate::provider::host::{self, Entry, Host, Outcome, guard};
use crate::provider::{Context, Resource, Result};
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
    host.context(Value::Null, Vec::new())
}

pub async fn get_schema(host: &Host, _: Empty) -> GetProviderSchemaResponse {
    fn all<'a, T: ?Sized + 'a>(
        host: &Host,
        entries: impl IntoIterator<Item = (&'a String, &'a Entry<T>)>,
    ) -> std::collections::BTreeMap<String, Schema> {
        let entries = entries.into_iter();
        entries
            .map(|(name, entry)| (host.type_name(name), convert::schema(entry.schema())))
            .collect()
    }
    let (response, outcome) = run(plain(host), async |_| {
        Ok(GetProviderSchemaResponse {
            provider: Some(convert::schema(host.provider.schema())),
            resource_schemas: all(host, &host.registry.resources),
            data_source_schemas: all(host, &host.registry.data_sources),
            server_capabilities: Some(ServerCapabilities {
                get_provider_schema_optional: true,
            }),
            diagnostics: Vec::new(),
        })
    })
    .await;
    GetProviderSchemaResponse {
        diagnostics: diagnostics(&outcome),
        ..response.unwrap_or_default()
    }
}

pub async fn validate_provider(
    host: &Host,
    request: ValidateProviderConfigRequest,
) -> ValidateProviderConfigResponse {
    let (_, outcome) = run(plain(host), async |context| {
        let config = decode(&host.provider, &request.config)?;
        host::validate(context, host.provider.schema(), &config);
        host.provider.code.validate(context, &config)
    })
    .await;
    ValidateProviderConfigResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn validate_resource(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    let (_, outcome) = run(plain(host), async |context| {
        let resource = host.resource(&request.type_name)?;
        let config = decode(resource, &request.config)?;
        host::validate(context, resource.schema(), &config);
        resource.code.validate(context, &config)
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn validate_data_source(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    let (_, outcome) = run(plain(host), async |context| {
        let source = host.data_source(&request.type_name)?;
        let config = decode(source, &request.config)?;
        host::validate(context, source.schema(), &config);
        source.code.validate(context, &config)
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn configure(host: &Host, request: ConfigureProviderRequest) -> DiagnosticsResponse {
    let (_, outcome) = run(plain(host), async |context| {
        host.configure(context, &decode(&host.provider, &request.config)?)
            .await
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn stop(host: &Host, _: Empty) -> Empty {
    host.stop();
    Empty {}
}

pub async fn upgrade(host: &Host, request: UpgradeResourceStateRequest) -> StateResponse {
    let (state, outcome) = run(plain(host), async |_| {
        let resource = host.resource(&request.type_name)?;
        let stored = request.raw_state.unwrap_or_default().json;
        encode(
            resource,
            &host::upgrade(resource, request.version, &stored)?,
        )
    })
    .await;
    StateResponse {
        state,
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn read(host: &Host, request: ReadResourceRequest) -> ReadResourceResponse {
    let (state, outcome) = run(
        host.context(Value::Null, request.private),
        async |context| {
            let resource = host.resource(&request.type_name)?;
            let state = decode(resource, &request.current_state)?;
            encode(resource, &host.read(context, &*resource.code, state).await?)
        },
    )
    .await;
    ReadResourceResponse {
        new_state: state.or(request.current_state),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

/// A plan or apply request, decoded.
struct Change<'a> {
    resource: &'a Entry<dyn Resource>,
    context: Context,
    prior: Value,
    new: Value,
}

async fn change<'a>(
    host: &'a Host,
    request: &ChangeRequest,
) -> Result<Change<'a>, Vec<Diagnostic>> {
    let (change, outcome) = run(plain(host), async |_| {
        let resource = host.resource(&request.type_name)?;
        Ok(Change {
            resource,
            context: host.context(decode(resource, &request.config)?, request.private.clone()),
            prior: decode(resource, &request.prior_state)?,
            new: decode(resource, &request.new_state)?,
        })
    })
    .await;
    change.ok_or_else(|| diagnostics(&outcome))
}

pub async fn plan(host: &Host, request: ChangeRequest) -> PlanResourceChangeResponse {
    let Change {
        resource,
        context,
        prior,
        new,
    } = match change(host, &request).await {
        Ok(change) => change,
        Err(diagnostics) => {
            return PlanResourceChangeResponse {
                diagnostics,
                ..Default::default()
            };
        }
    };
    let (plan, outcome) = run(context, async |context| {
        let plan = host::plan(context, resource, prior, new).await?;
        Ok((encode(resource, &plan.planned)?, plan.replace))
    })
    .await;
    let (planned_state, replace) = plan.unzip();
    PlanResourceChangeResponse {
        planned_state,
        requires_replace: replace.iter().flatten().map(convert::path).collect(),
        diagnostics: diagnostics(&outcome),
        planned_private: outcome.private,
    }
}

pub async fn apply(host: &Host, request: ChangeRequest) -> ApplyResourceChangeResponse {
    let Change {
        resource,
        context,
        prior,
        new,
    } = match change(host, &request).await {
        Ok(change) => change,
        Err(diagnostics) => {
            let (new_state, private) = (request.prior_state, request.private);
            return ApplyResourceChangeResponse {
                new_state,
                private,
                diagnostics,
            };
        }
    };
    let (state, mut outcome) = run(context, async |context| {
        let state = host::apply(context, &*resource.code, prior, new).await?;
        encode(resource, &state.without_unknowns())
    })
    .await;
    let saved = outcome.saved.take().map(Value::without_unknowns);
    let state = state.or_else(|| encode(resource, &saved?).ok());
    ApplyResourceChangeResponse {
        new_state: state.or(request.prior_state),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn import(
    host: &Host,
    request: ImportResourceStateRequest,
) -> ImportResourceStateResponse {
    let (state, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let resource = host.resource(&request.type_name)?;
        encode(resource, &resource.code.import(context, &request.id).await?)
    })
    .await;
    let diagnostics = diagnostics(&outcome);
    let imported = state.map(|state| ImportedResource {
        type_name: request.type_name,
        state: Some(state),
        private: outcome.private,
    });
    ImportResourceStateResponse {
        imported_resources: imported.into_iter().collect(),
        diagnostics,
    }
}

pub async fn read_data_source(host: &Host, request: ConfigRequest) -> StateResponse {
    let (state, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let source = host.data_source(&request.type_name)?;
        encode(
            source,
            &source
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
