use super::field::Field;
use super::operation::Place;
use super::resource::{ActionTable, DataSourceTable, EphemeralTable, ResourceTable};
use super::{Map, Names, Security, Seq, Text};

/// Declares the provider and the ways in which it signs in.
#[doc(hidden)]
#[macro_export]
macro_rules! provider_records {
    ($form:ident) => {
        $crate::declare_records! { $form;
            literal Provider as ProviderTable {
                required name: Text,
                /// The source address, as HOST/NAMESPACE/NAME.
                required address: Text,
                description: Text,
                default_endpoint: Option<Text>,
                /// The document's servers, if they are not just the default endpoint. They may be relative.
                servers: Seq<Text>,
                /// Operations' own servers on other origins, each with the role of the setting that replaces it.
                other_servers: Map<Text>,
                required spec_only settings: Seq<Setting>,
                table_only settings: Seq<Setting>,
                schemes: Map<Scheme>,
                /// Alternatives, each a list of schemes that must all be satisfied.
                security: Security,
                spec_only hooks: bool,
                /// Where the crate gets the runtime. By default it is vendored.
                spec_only runtime: Option<Runtime>,
                /// The crate belongs to a Cargo workspace around it.
                spec_only workspace_member: bool,
                spec_only workflows: Workflows,
                table_only resources: Seq<&'static ResourceTable>,
                table_only data_sources: Seq<&'static DataSourceTable>,
                table_only ephemeral_resources: Seq<&'static EphemeralTable>,
                table_only actions: Seq<&'static ActionTable>,
                table_only removed: Seq<RemovedTable>,
            }

            enum Scheme {
                /// A setting's value after a prefix. A bearer token is one of these.
                Key { setting: Text, place: Place, name: Text, prefix: Text },
                Basic,
                /// A `token` that the user supplies, or else one that is fetched.
                OAuth2(flows: OAuth2) = "oauth2",
            }

            /// Where tokens are issued, and what to ask for. A URL may be relative to the endpoint.
            #[derive(PartialEq, Eq)]
            sparse OAuth2 {
                /// For a client's own credentials.
                required token_url: Option<Text>,
                password_url: Option<Text>,
                refresh_url: Option<Text>,
                /// Metadata that names the token endpoint for any grant.
                discovery_url: Option<Text>,
                /// What is asked for unless the user says otherwise.
                scopes: Seq<Text>,
                /// Further fields of every token request.
                parameters: Map<Text>,
            }
        }
    };
}

provider_records!(static_form);

/// A resource that was published, and is no longer offered.
#[derive(Debug)]
pub struct RemovedTable {
    pub name: Text,
    /// The resource that a `moved` block can take its objects to.
    pub heir: Option<Text>,
    pub attributes: Names,
}

/// What the role of a control starts with. No name does, so a setting of the API's or the author's
/// is never taken for a control.
pub const CONTROL: Text = "control:";

/// An argument of the provider block.
#[derive(Debug)]
pub struct Setting {
    /// What the engine calls it. Its name in Terraform is the field's.
    pub role: Text,
    pub field: Field,
}

impl Setting {
    pub const fn new(role: Text, field: Field) -> Self {
        Self { role, field }
    }
}
