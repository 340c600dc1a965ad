//! Puts credentials on a request, and keeps the ones that have to be fetched.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::Engine;
use serde_json::json;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::{Client, Request, url};
use crate::provider::{Error, Result, secrets};
use crate::rest::table::{Place, Scheme};
use crate::rest::wire;

/// What a sign-in yields: a header for every later request.
#[derive(Clone, PartialEq)]
pub struct Credential {
    header: String,
    value: String,
    renew_at: Option<Instant>,
}

impl Credential {
    /// `Authorization: Bearer TOKEN`.
    pub fn bearer(token: &str) -> Self {
        secrets::conceal(token);
        Self::header("Authorization", &format!("Bearer {token}"))
    }

    /// Any header.
    pub fn header(name: &str, value: &str) -> Self {
        secrets::conceal(value);
        Self {
            header: name.to_owned(),
            value: value.to_owned(),
            renew_at: None,
        }
    }

    /// Signs in again shortly before `lifetime` has passed. A 401 does so in any case.
    pub fn expires_in(self, lifetime: Duration) -> Self {
        let margin = (lifetime / 10).min(Duration::from_secs(60));
        Self {
            renew_at: Instant::now().checked_add(lifetime - margin),
            ..self
        }
    }
}

/// The fetched credential. Its lock makes parallel requests share one sign-in.
#[derive(Default)]
pub struct Session {
    credential: Mutex<Option<Credential>>,
    /// The token endpoint wants the client's credentials in the body.
    basic_refused: AtomicBool,
}

impl Session {
    /// Drops a credential that was refused, and says whether another can be had.
    pub async fn forget(&self, refused: Option<Credential>) -> bool {
        if refused.is_some() {
            self.credential
                .lock()
                .await
                .take_if(|held| Some(&*held) == refused.as_ref());
        }
        refused.is_some()
    }
}

impl Client<'_> {
    /// Returns the fetched credential that it used, if any.
    pub(super) async fn authenticate(&self, request: &mut Request) -> Result<Option<Credential>> {
        let (table, settings) = (self.api.table, &self.api.settings);
        if url::origin(&request.url()) != url::origin(settings.endpoint()?) {
            return Ok(None);
        }
        let anonymous = self.signing_in || request.security.is_some_and(<[_]>::is_empty);
        let mut fetched = None;
        if let Some(token) = request.token.clone() {
            let names: Vec<_> = request.security.unwrap_or(table.security).concat();
            let key = table.schemes.iter().find(|(name, scheme)| {
                names.contains(name) && matches!(scheme, Scheme::Key { .. })
            });
            self.apply(
                key.map_or(&Scheme::OAuth2 { token_url: None }, |(_, scheme)| scheme),
                request,
                Some(&token),
            );
        } else if !anonymous {
            let scheme = |name: &&str| {
                table
                    .schemes
                    .iter()
                    .find(|(other, _)| other == name)
                    .map(|(_, scheme)| scheme)
            };
            let alternatives = request.security.unwrap_or(table.security).iter();
            let mut alternatives = alternatives
                .filter_map(|names| names.iter().map(scheme).collect::<Option<Vec<_>>>());
            let usable = |schemes: &Vec<&Scheme>| {
                !schemes.is_empty() && schemes.iter().all(|scheme| self.has_settings_for(scheme))
            };
            let mut token_url = None;
            for scheme in alternatives.find(usable).unwrap_or_default() {
                token_url = self.apply(scheme, request, None).or(token_url);
            }
            fetched = self.fetched(token_url).await?;
        }
        if let Some(credential) = &fetched {
            request.set_header(&credential.header, &credential.value);
        }
        for (name, value) in settings.get("headers").entries() {
            value
                .as_str()
                .inspect(|value| request.set_header(name, value));
        }
        if !anonymous {
            self.api
                .hooks
                .sign(
                    &Self {
                        signing_in: true,
                        ..*self
                    },
                    request,
                )
                .await?;
        }
        Ok(fetched)
    }

    fn has_settings_for(&self, scheme: &Scheme) -> bool {
        let has = |role| self.api.settings.text(role).is_some();
        match scheme {
            Scheme::Key { setting, .. } => has(setting),
            Scheme::Basic => has("username") || has("password"),
            Scheme::OAuth2 { .. } => has("token") || has("client_id"),
        }
    }

    /// Applies `token`, or else what the settings hold. For a token that must be fetched, returns where from.
    fn apply<'s>(
        &'s self,
        scheme: &Scheme,
        request: &mut Request,
        token: Option<&str>,
    ) -> Option<&'s str> {
        let text = |role| self.api.settings.text(role);
        // A token from `file()` ends in a line break, and one that is pasted may bring its prefix.
        let prefixed = |prefix: &str, key: &str| {
            format!(
                "{prefix}{}",
                key.trim().strip_prefix(prefix).unwrap_or(key.trim())
            )
        };
        match *scheme {
            Scheme::Key {
                setting,
                place,
                name,
                prefix,
            } => {
                let value = prefixed(prefix, token.or(text(setting))?);
                match place {
                    Place::Query => request.set_query(name, &value),
                    Place::Cookie => request.add_cookie(name, &value),
                    _ => request.set_header(name, &value),
                }
            }
            Scheme::Basic => {
                let [user, password] =
                    ["username", "password"].map(|role| text(role).unwrap_or_default());
                request.set_header("Authorization", &basic(user, password));
            }
            Scheme::OAuth2 { token_url } => match token.or(text("token")) {
                Some(token) => request.set_header("Authorization", &prefixed("Bearer ", token)),
                None => return Some(text("token_url").or(token_url).unwrap_or_default()),
            },
        }
        None
    }

    async fn fetched(&self, token_url: Option<&str>) -> Result<Option<Credential>> {
        let mut held = self.api.session.credential.lock().await;
        held.take_if(|credential| {
            credential
                .renew_at
                .is_some_and(|time| time <= Instant::now())
        });
        if held.is_none() {
            let client = Self {
                signing_in: true,
                ..*self
            };
            *held = self.api.hooks.sign_in(&client).await?;
            if let (None, Some(token_url)) = (&*held, token_url) {
                *held = Some(client.client_credentials(token_url).await?);
            }
        }
        Ok(held.clone())
    }

    /// Boxed, as the token request goes through the code that is asking for the token.
    fn client_credentials<'s>(
        &'s self,
        token_url: &'s str,
    ) -> std::pin::Pin<Box<dyn Future<Output = Result<Credential>> + Send + 's>> {
        Box::pin(async move {
            let settings = &self.api.settings;
            if token_url.is_empty() {
                return Err(Error::new("`token_url` is not set").detail(
                    "The API's description names no token endpoint, so `client_id` needs one.",
                ));
            }
            let [id, secret] =
                ["client_id", "client_secret"].map(|role| settings.text(role).unwrap_or_default());
            let mut form = json!({ "grant_type": "client_credentials" });
            let scopes: Vec<_> = settings
                .get("scopes")
                .items()
                .iter()
                .filter_map(|scope| scope.as_str())
                .collect();
            if !scopes.is_empty() {
                form["scope"] = scopes.join(" ").into();
            }
            let target = url::resolve(&format!("{}/", settings.endpoint()?), token_url);
            let request =
                Request::to("POST", target, "The OAuth2 token request".into()).repeatable();

            // Servers must take the client in a header, but some take it only in the body.
            let mut response = None;
            if !self.api.session.basic_refused.load(Ordering::Relaxed) {
                let mut request = request.clone().with_form(form.clone());
                request.set_header(
                    "Authorization",
                    &basic(&url::encode(id), &url::encode(secret)),
                );
                response = Some(self.exchange(request).await?)
                    .filter(|r| !matches!(r.status, 400 | 401 | 403));
            }
            let response = match response {
                Some(response) => response.or_error()?,
                None => {
                    (form["client_id"], form["client_secret"]) = (id.into(), secret.into());
                    let response = self.send(request.with_form(form)).await?;
                    self.api
                        .session
                        .basic_refused
                        .store(true, Ordering::Relaxed);
                    response
                }
            };
            let body = response.json()?;
            let token = body["access_token"]
                .as_str()
                .ok_or_else(|| response.unexpected("It has no `access_token`."))?;
            let lifetime = wire::text(&body["expires_in"])
                .and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
            Ok(lifetime
                .into_iter()
                .fold(Credential::bearer(token), Credential::expires_in))
        })
    }
}

fn basic(user: &str, password: &str) -> String {
    let encoded = base64::engine::general_purpose::STANDARD.encode(format!("{user}:{password}"));
    secrets::conceal(&encoded);
    format!("Basic {encoded}")
}
