//! The provider's settings, as its environment variables give them.

use tfsmith_runtime::session::Session;

use crate::base::problem::{Problem, Result};
use crate::spec::{Provider, Scheme, Spec};
use crate::tools::serve;

/// Refuses an endpoint or a credential that the provider would refuse.
pub fn check(spec: &Spec) -> Result<()> {
    let bare = Spec {
        provider: spec.provider.clone(),
        ..Spec::default()
    };
    let session = Session::new(serve::provider(&bare, crate::VERSION));
    let configured =
        session.and_then(|session| session.configure(&serde_json::json!({})).into_result());
    Ok(configured.map_err(|error| {
        Problem::new("the environment", error, "correct the provider's variables")
    })?)
}

/// Where the engine will send its requests.
pub fn endpoint(spec: &Spec) -> Result<String> {
    spec.provider.endpoint().ok_or_else(|| {
        let variable = spec.provider.variable("endpoint");
        let remedy = format!("set {variable} to the API's URL, base path included");
        Problem::new("tfsmith probe", "the document names no server", remedy).into()
    })
}

/// The variables that the document's ways of signing in read.
pub fn sign_in_variables(provider: &Provider) -> Vec<String> {
    let signs_in = |role: &str| {
        provider.schemes.values().any(|scheme| match scheme {
            Scheme::Key { setting, .. } => setting == role,
            Scheme::Basic => ["username", "password"].contains(&role),
            Scheme::OAuth2(_) => [
                "token",
                "client_id",
                "client_secret",
                "username",
                "password",
            ]
            .contains(&role),
        })
    };
    let settings = provider
        .settings
        .iter()
        .filter(|setting| signs_in(&setting.role));
    settings
        .map(|setting| provider.variable(&setting.role))
        .collect()
}

/// The settings that say whose objects the requests are about.
pub fn credentials(spec: &Spec) -> Vec<String> {
    let provider = &spec.provider;
    let about_the_network = ["endpoint", "ca_certificate", "insecure"];
    let settings = provider.settings.iter();
    settings
        .filter(|setting| !about_the_network.contains(&&*setting.role) && !setting.is_limit())
        .filter_map(|setting| std::env::var(provider.variable(&setting.role)).ok())
        .collect()
}
