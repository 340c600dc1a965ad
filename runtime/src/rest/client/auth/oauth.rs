//! Getting a token by OAuth2 (RFC 6749), from an endpoint that may have to be discovered
//! (OpenID Connect Discovery, RFC 8414).

use std::pin::Pin;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Credential, basic};
use crate::provider::{Error, Result, secrets};
use crate::rest::client::url;
use crate::rest::settings::Settings;
use crate::rest::table::OAuth2;
use crate::rest::{Client, Request, Response, wire};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grant {
    RefreshToken,
    Password,
    ClientCredentials,
}

impl Grant {
    /// The grant that the settings ask for, among those that the API has.
    pub fn of(settings: &Settings, flows: &OAuth2) -> Option<Self> {
        let has = |role| settings.text(role).is_some();
        let is_open = flows.discovery_url.is_some();
        if has("username") && (is_open || flows.password_url.is_some()) {
            Some(Self::Password)
        } else if has("refresh_token") {
            Some(Self::RefreshToken)
        } else {
            has("client_id").then_some(Self::ClientCredentials)
        }
    }
}

/// What one scheme's token requests have taught.
#[derive(Default)]
pub struct SignIn {
    discovered: Option<String>,
    /// The newest that the server has issued.
    refresh_token: Option<String>,
    /// The token endpoint wants the client's credentials in the body.
    refuses_basic: bool,
    /// The client may not have all of the document's scopes.
    refuses_scopes: bool,
    /// Why the credentials were refused. To send them again for each object could lock the account.
    refusal: Option<Error>,
}

impl SignIn {
    /// Boxed, as the token request goes through the code that is asking for the token.
    pub fn token<'s>(
        &'s mut self,
        client: &'s Client<'_>,
        flows: &'s OAuth2,
    ) -> Pin<Box<dyn Future<Output = Result<Credential>> + Send + 's>> {
        Box::pin(self.sign_in(client, flows))
    }

    async fn sign_in(&mut self, client: &Client<'_>, flows: &OAuth2) -> Result<Credential> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let settings = &client.api.settings;
        let grant = Grant::of(settings, flows).unwrap_or(Grant::ClientCredentials);
        if grant == Grant::Password && self.refresh_token.is_some() {
            let response = self.ask(client, flows, Grant::RefreshToken).await;
            match response.and_then(|response| self.accept(response)) {
                Ok(credential) => return Ok(credential),
                // It has expired or was revoked, and the password is still there.
                Err(_) => self.refresh_token = None,
            }
        }
        let mut response = self.ask(client, flows, grant).await?;
        if error_code(&response) == "invalid_scope"
            && settings.get("scopes").is_null()
            && !flows.scopes.is_empty()
            && !self.refuses_scopes
        {
            self.refuses_scopes = true;
            response = self.ask(client, flows, grant).await?;
        }
        let is_refused = is_refusal(&response);
        let is_spent = grant == Grant::RefreshToken && error_code(&response) == "invalid_grant";
        let mut outcome = self.accept(response);
        if is_spent {
            outcome = outcome.map_err(|error| error.detail(SPENT));
        }
        self.refusal = outcome.as_ref().err().filter(|_| is_refused).cloned();
        outcome
    }

    /// Servers must take a client's secret in a header, but some take it only in the body.
    async fn ask(&mut self, client: &Client<'_>, flows: &OAuth2, grant: Grant) -> Result<Response> {
        let settings = &client.api.settings;
        let target = self.endpoint(client, flows, grant).await?;
        let request = Request::to("POST", target, "The OAuth2 token request".into()).repeatable();
        let mut form = self.form(settings, flows, grant)?;
        let [id, secret] = ["client_id", "client_secret"].map(|role| settings.text(role));
        let is_confidential = secret.is_some() || grant == Grant::ClientCredentials;
        if let Some(id) = id.filter(|_| is_confidential && !self.refuses_basic) {
            let mut request = request.clone().with_form(form.clone());
            let [id, secret] = [id, secret.unwrap_or_default()].map(url::encode);
            request.set_header("Authorization", &basic(&id, &secret));
            let response = client.exchange(request).await?;
            // Those two are said only to a client that was recognised.
            let is_known = matches!(&*error_code(&response), "invalid_grant" | "invalid_scope");
            if is_known || !is_refusal(&response) {
                return Ok(response);
            }
        }
        for (name, value) in [("client_id", id), ("client_secret", secret)] {
            if let Some(value) = value {
                form[name] = value.into();
            }
        }
        let response = client.exchange(request.with_form(form)).await?;
        self.refuses_basic |= response.is_success();
        Ok(response)
    }

    fn form(&self, settings: &Settings, flows: &OAuth2, grant: Grant) -> Result<Json> {
        let needed = |role| settings.text(role).ok_or_else(|| settings.missing(role));
        let mut form = match grant {
            Grant::ClientCredentials => json!({ "grant_type": "client_credentials" }),
            Grant::Password => json!({
                "grant_type": "password",
                "username": needed("username")?,
                "password": needed("password")?,
            }),
            Grant::RefreshToken => {
                let newest = self.refresh_token.as_deref();
                let token = newest.map_or_else(|| needed("refresh_token"), Ok)?;
                json!({ "grant_type": "refresh_token", "refresh_token": token.trim() })
            }
        };
        let configured = settings.get("scopes");
        let scopes: Vec<_> = match configured.is_null() {
            // A refresh token has its scopes, and may not ask for more.
            true if self.refuses_scopes || grant == Grant::RefreshToken => Vec::new(),
            true => flows.scopes.to_vec(),
            false => (configured.items().iter())
                .filter_map(|scope| scope.as_str())
                .collect(),
        };
        if !scopes.is_empty() {
            form["scope"] = scopes.join(" ").into();
        }
        let audience = settings.text("audience").map(|text| ("audience", text));
        let others = settings.get("token_parameters").entries().iter();
        let others = others.filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        for (name, value) in flows
            .parameters
            .iter()
            .copied()
            .chain(audience)
            .chain(others)
        {
            form[name] = value.into();
        }
        Ok(form)
    }

    async fn endpoint(
        &mut self,
        client: &Client<'_>,
        flows: &OAuth2,
        grant: Grant,
    ) -> Result<String> {
        let api = client.api;
        if let Some(configured) = api.settings.text("token_url") {
            let endpoint = format!("{}/", api.settings.endpoint()?);
            return Ok(url::resolve(&endpoint, configured));
        }
        let documented = match grant {
            Grant::ClientCredentials => flows.token_url,
            Grant::Password => flows.password_url,
            Grant::RefreshToken => (flows.refresh_url.or(flows.password_url)).or(flows.token_url),
        };
        if let Some(link) = documented.or(self.discovered.as_deref()) {
            return api.locate(link);
        }
        let Some(metadata) = flows.discovery_url else {
            let missing = api.settings.missing("token_url");
            return Err(missing
                .detail("The API's description names no token endpoint for these credentials."));
        };
        let discovered = self.discover(client, api.locate(metadata)?).await?;
        api.locate(self.discovered.insert(discovered))
    }

    async fn discover(&mut self, client: &Client<'_>, target: String) -> Result<String> {
        let is_secure = |link: &str| url::origin(link).is_some_and(|(secure, ..)| secure);
        let label = "The OpenID Connect discovery request".into();
        let response = client
            .send(Request::to("GET", target.clone(), label))
            .await?;
        let metadata = response.json()?;
        let endpoint = metadata["token_endpoint"]
            .as_str()
            .map(|link| url::resolve(&response.url, link))
            .ok_or_else(|| response.unexpected("The response has no `token_endpoint`."))?;
        if is_secure(&target) && !is_secure(&endpoint) {
            return Err(response.unexpected(
                "The response's `token_endpoint` is not on HTTPS, so no credentials were sent there. Set `token_url` to use another token endpoint.",
            ));
        }
        let is_vouched_for = match metadata["issuer"].as_str() {
            Some(issuer) => is_issuer_of(issuer, &target),
            None => url::origin(&endpoint) == url::origin(&target),
        };
        if !is_vouched_for {
            return Err(response.unexpected(&format!(
                "The response's `issuer` is {}, which is not the issuer that the provider asked, so no credentials were sent. If you trust that issuer's token endpoint, set `token_url` to it.",
                metadata["issuer"]
            )));
        }
        if let Some(methods) = metadata["token_endpoint_auth_methods_supported"].as_array() {
            self.refuses_basic = !methods.contains(&json!("client_secret_basic"));
        }
        Ok(endpoint)
    }

    fn accept(&mut self, response: Response) -> Result<Credential> {
        let response = response.or_error()?;
        let body = response.json()?;
        let Some(token) = body["access_token"].as_str() else {
            let error = response.unexpected("The response has no `access_token`.");
            return Err(match body["error"].is_string() {
                true => error.detail(response.message()),
                false => error,
            });
        };
        if let Some(next) = body["refresh_token"]
            .as_str()
            .filter(|next| !next.is_empty())
        {
            secrets::conceal(next);
            self.refresh_token = Some(next.to_owned());
        }
        let lifetime = wire::text(&body["expires_in"])
            .and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
        // Some servers give 0 for a token that never expires. A 401 renews it in any case.
        let lifetime = lifetime.filter(|lifetime| !lifetime.is_zero());
        let credential = Credential::bearer(token);
        Ok(lifetime
            .into_iter()
            .fold(credential, Credential::expires_in))
    }
}

/// Whether metadata at `address` is `issuer`'s own (OpenID Connect Discovery 4.3, RFC 8414 3.3).
///
/// The first puts `/.well-known/NAME` after the issuer's path, and the second before it. An
/// address of neither form can vouch only for its origin.
fn is_issuer_of(issuer: &str, address: &str) -> bool {
    let path = |link| url::path(url::without_query(link)).trim_end_matches('/');
    let is_same_path = match path(address).split_once("/.well-known/") {
        Some((before, rest)) => {
            let after = rest.find('/').map_or("", |start| &rest[start..]);
            path(issuer) == format!("{before}{after}")
        }
        None => true,
    };
    is_same_path && url::origin(issuer) == url::origin(address)
}

const SPENT: &str = "The refresh token has expired or was revoked. A refresh token that the server replaces at each use does not work, since Terraform starts the provider several times in a run.";

fn is_refusal(response: &Response) -> bool {
    matches!(response.status(), 400 | 401 | 403 | 422)
}

/// The `error` of RFC 6749, section 5.2, or nothing.
fn error_code(response: &Response) -> String {
    let body = response.json().unwrap_or_default();
    body["error"].as_str().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::is_issuer_of;

    #[test]
    fn metadata_speaks_only_for_the_issuer_in_its_address() {
        for address in [
            "https://login.test/red/.well-known/openid-configuration?x=1",
            "https://login.test/.well-known/oauth-authorization-server/red",
        ] {
            assert!(is_issuer_of("https://login.test/red", address));
            assert!(is_issuer_of("https://LOGIN.test:443/red/", address));
            for other in [
                "https://login.test/blue",
                "https://login.test",
                "http://login.test/red",
                "https://other.test/red",
                "red",
            ] {
                assert!(!is_issuer_of(other, address), "{other}");
            }
        }
        assert!(is_issuer_of(
            "https://login.test/red",
            "https://login.test/metadata"
        ));
        assert!(!is_issuer_of(
            "https://other.test",
            "https://login.test/metadata"
        ));
    }
}
