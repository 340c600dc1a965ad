//! The calls about managed resources.

use super::{plain, run};
use crate::plugin::convert::{
    self, decode, decode_as, diagnostics, encode, encode_as, encode_object,
};
use crate::plugin::wire::*;
use crate::provider::host::{self, Host};

use crate::value::{Value, json};

pub async fn validate(host: &Host, request: ValidateResourceConfigRequest) -> DiagnosticsResponse {
    let (_, outcome) = run(plain(host), async |context| {
        let resource = host.resource(&request.type_name)?;
        let config = decode(resource, &request.config)?;
        if !request
            .client
            .is_some_and(|client| client.write_only_attributes_allowed)
        {
            host::refuse_write_only(context, resource.schema(), &config);
        }
        host::validate(context, resource.schema(), &config);
        resource.code.validate(context, &config)
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn upgrade(host: &Host, request: UpgradeResourceStateRequest) -> StateResponse {
    let (state, outcome) = run(plain(host), async |_| {
        let resource = host.resource(&request.type_name)?;
        let stored = request.raw_state.unwrap_or_default().json;
        encode(resource, host::upgrade(resource, request.version, &stored)?)
    })
    .await;
    StateResponse {
        state,
        diagnostics: diagnostics(&outcome),
    }
}

/// It keeps what still fits, unless another provider wrote it. An identity is derived from state, so the next read completes it.
pub async fn upgrade_identity(
    host: &Host,
    request: UpgradeResourceStateRequest,
) -> IdentityResponse {
    let (data, outcome) = run(plain(host), async |_| {
        let schema = host.resource(&request.type_name)?.schema();
        let stored: serde_json::Value =
            serde_json::from_slice(&request.raw_state.unwrap_or_default().json).unwrap_or_default();
        let parts = schema.identity_parts().into_iter().map(|part| {
            let value = json::decode(&stored[&part.name], &part.attribute.value_type());
            let value = value
                .ok()
                .filter(|_| request.version >= schema.first_version);
            (part.name, value.unwrap_or_default())
        });
        encode_as(&Value::object(parts), &schema.identity_type())
    })
    .await;
    IdentityResponse {
        identity: Some(Identity { data }),
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn take_over(host: &Host, request: MoveRequest) -> MoveResponse {
    let (object, outcome) = run(host.context(request.private), async |context| {
        let resource = host.resource(&request.target_type_name)?;
        let stored = request.source_state.unwrap_or_default().json;
        encode_object(
            resource,
            host::take_over(
                context,
                resource,
                &request.source_type_name,
                request.source_version,
                &stored,
            )?,
        )
    })
    .await;
    let (state, identity) = object.unzip();
    MoveResponse {
        state,
        identity: identity.flatten(),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn read(host: &Host, request: ReadResourceRequest) -> ReadResourceResponse {
    let (object, outcome) = run(host.context(request.private), async |context| {
        let resource = host.resource(&request.type_name)?;
        let state = decode(resource, &request.current_state)?;
        encode_object(resource, host.read(context, &*resource.code, state).await?)
    })
    .await;
    let (state, identity) = object.unzip();
    ReadResourceResponse {
        new_state: state.or(request.current_state),
        identity: identity.flatten(),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn plan(host: &Host, request: ChangeRequest) -> PlanResourceChangeResponse {
    let (plan, outcome) = run(host.context(request.private), async |context| {
        let resource = host.resource(&request.type_name)?;
        context.set_config(decode(resource, &request.config)?);
        let prior = decode(resource, &request.prior_state)?;
        let proposed = decode(resource, &request.new_state)?;
        let plan = host::plan(context, resource, prior, proposed).await?;
        Ok((encode_object(resource, plan.planned)?, plan.replace))
    })
    .await;
    let (object, replace) = plan.unzip();
    let (planned_state, identity) = object.unzip();
    PlanResourceChangeResponse {
        planned_state,
        identity: identity.flatten(),
        requires_replace: replace.iter().flatten().map(convert::path).collect(),
        diagnostics: diagnostics(&outcome),
        planned_private: outcome.private,
    }
}

pub async fn apply(host: &Host, request: ChangeRequest) -> ApplyResourceChangeResponse {
    let (object, mut outcome) = run(host.context(request.private), async |context| {
        let resource = host.resource(&request.type_name)?;
        context.set_config(decode(resource, &request.config)?);
        let prior = decode(resource, &request.prior_state)?;
        let planned = decode(resource, &request.new_state)?;
        // What stays if the call fails before it saves anything newer.
        context.save(prior.clone());
        let state = host::apply(context, &*resource.code, prior, planned).await?;
        encode_object(resource, state.without_unknowns())
    })
    .await;
    let last_known = || {
        let state = outcome.saved.take()?.without_unknowns();
        encode_object(host.resource(&request.type_name).ok()?, state).ok()
    };
    let (state, identity) = object.or_else(last_known).unzip();
    ApplyResourceChangeResponse {
        new_state: state.or(request.prior_state),
        identity: identity.flatten(),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn import(
    host: &Host,
    request: ImportResourceStateRequest,
) -> ImportResourceStateResponse {
    let (object, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let resource = host.resource(&request.type_name)?;
        let (schema, identity) = (
            resource.schema(),
            request.identity.and_then(|identity| identity.data),
        );
        let state = match decode_as(identity.as_ref(), &schema.identity_type())? {
            Value::Null => resource.code.import(context, &request.id).await?,
            identity => {
                resource
                    .code
                    .import_identified(context, schema.identified(&identity))
                    .await?
            }
        };
        encode_object(resource, state)
    })
    .await;
    let diagnostics = diagnostics(&outcome);
    let imported = object.map(|(state, identity)| ImportedResource {
        type_name: request.type_name,
        state: Some(state),
        identity,
        private: outcome.private,
    });
    ImportResourceStateResponse {
        imported_resources: imported.into_iter().collect(),
        diagnostics,
    }
}

pub async fn generate_config(host: &Host, request: ConfigRequest) -> StateResponse {
    let (state, outcome) = run(plain(host), async |_| {
        let resource = host.resource(&request.type_name)?;
        encode(
            resource,
            resource
                .schema()
                .configuration_of(decode(resource, &request.config)?),
        )
    })
    .await;
    StateResponse {
        state,
        diagnostics: diagnostics(&outcome),
    }
}
