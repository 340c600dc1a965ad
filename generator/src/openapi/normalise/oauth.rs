//! The flows of an OAuth2 or OpenID Connect scheme.

use serde_json::Value as Json;

use super::{Api, Operation};
use crate::spec::{Names, OAuth2};

impl<'d> Api<'d> {
    /// Where the scheme `node` issues tokens. It has no scopes yet.
    pub fn token_endpoints(&self, node: &Json) -> OAuth2 {
        let url = |link: &Json| self.with_server_variables(link.as_str()?);
        let flow = |name: &str, key: &str| url(&node["flows"][name][key]);
        // A user can bring a refresh token from a flow that needs a browser.
        let refresh_url = ["password", "authorizationCode", "deviceAuthorization"]
            .into_iter()
            .find_map(|name| flow(name, "refreshUrl").or_else(|| flow(name, "tokenUrl")));
        let password_url = flow("password", "tokenUrl");
        OAuth2 {
            token_url: flow("clientCredentials", "tokenUrl"),
            refresh_url: refresh_url.filter(|text| Some(text) != password_url.as_ref()),
            password_url,
            discovery_url: url(&node["openIdConnectUrl"]).or(url(&node["oauth2MetadataUrl"])),
            ..OAuth2::default()
        }
    }

    /// The scopes of `scheme` that `operations` need, each by its first alternative with that scheme.
    pub fn required_scopes(&self, scheme: &str, operations: &[&Operation<'d>]) -> Names {
        let mut scopes = Names::new();
        for operation in operations {
            let alternatives = (operation.node["security"].as_array())
                .or(self.document.tree["security"].as_array());
            let needed = (alternatives.into_iter().flatten())
                .find_map(|alternative| alternative[scheme].as_array());
            for scope in needed.into_iter().flatten().filter_map(Json::as_str) {
                if !scopes.iter().any(|other| other == scope) {
                    scopes.push(scope.to_owned());
                }
            }
        }
        scopes
    }
}

/// The scopes that the scheme `node` offers in a flow that needs no browser.
pub fn offered_scopes(node: &Json) -> Names {
    let mut flows = ["clientCredentials", "password"].into_iter();
    let offered = flows.find_map(|name| node["flows"][name]["scopes"].as_object());
    offered
        .into_iter()
        .flatten()
        .map(|(scope, _)| scope.clone())
        .collect()
}
