//! The calls about the provider as a whole.

use std::collections::BTreeMap;

use super::{function, plain, run};
use crate::plugin::convert::{self, decode, diagnostics, type_bytes};
use crate::plugin::wire::*;
use crate::provider::host::{self, Entry, Host};

fn schemas<T: ?Sized>(
    host: &Host,
    section: &BTreeMap<String, Entry<T>>,
) -> BTreeMap<String, Schema> {
    section
        .iter()
        .map(|(name, entry)| (host.type_name(name), convert::schema(entry.schema())))
        .collect()
}

pub async fn get_schema(host: &Host, _: Empty) -> GetProviderSchemaResponse {
    let (response, outcome) = run(plain(host), async |_| {
        let registry = &host.registry;
        let mut lists = schemas(host, &registry.lists);
        // Terraform would refuse the whole provider for a list of something with no identity.
        lists.retain(|name, _| {
            host.resource(name)
                .is_ok_and(|resource| !resource.schema().identity_parts().is_empty())
        });
        let actions = schemas(host, &registry.actions).into_iter();
        Ok(GetProviderSchemaResponse {
            provider: Some(convert::schema(host.provider.schema())),
            resource_schemas: schemas(host, &registry.resources),
            data_source_schemas: schemas(host, &registry.data_sources),
            ephemeral_resource_schemas: schemas(host, &registry.ephemeral_resources),
            list_resource_schemas: lists,
            action_schemas: actions
                .map(|(name, schema)| {
                    (
                        name,
                        ActionSchema {
                            schema: Some(schema),
                        },
                    )
                })
                .collect(),
            functions: function::all(host, Empty {}).await.functions,
            server_capabilities: Some(ServerCapabilities {
                plan_destroy: true,
                get_provider_schema_optional: true,
                move_resource_state: true,
                generate_resource_config: true,
            }),
            diagnostics: Vec::new(),
        })
    })
    .await;
    let response = response.unwrap_or_default();
    // The CLIs accept 64 MiB.
    log::debug!(
        "the schema has {} bytes",
        prost::Message::encoded_len(&response)
    );
    GetProviderSchemaResponse {
        diagnostics: diagnostics(&outcome),
        ..response
    }
}

pub async fn get_identities(host: &Host, _: Empty) -> IdentitySchemasResponse {
    let (schemas, outcome) =
        run(plain(host), async |_| {
            let all =
                host.registry.resources.iter().map(|(name, resource)| {
                    let parts = resource.schema().identity_parts().into_iter().map(|part| {
                        IdentityAttribute {
                            name: part.name,
                            r#type: type_bytes(&part.attribute.value_type()),
                            required_for_import: true,
                            description: part.attribute.description.to_string(),
                        }
                    });
                    (
                        host.type_name(name),
                        IdentitySchema {
                            version: resource.schema().version,
                            attributes: parts.collect(),
                        },
                    )
                });
            Ok(all
                .filter(|(_, identity)| !identity.attributes.is_empty())
                .collect())
        })
        .await;
    IdentitySchemasResponse {
        schemas: schemas.unwrap_or_default(),
        diagnostics: diagnostics(&outcome),
    }
}

pub async fn validate(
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
