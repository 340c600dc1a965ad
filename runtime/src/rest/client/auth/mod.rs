//! Chooses among an operation's security schemes, and puts their credentials on a request.

mod credential;
mod oauth;
mod session;

use base64::Engine;

pub use credential::Credential;
pub use session::Session;

use super::{Client, Request};
use crate::provider::{Result, secrets};
use crate::rest::table::{OAuth2, Place, Scheme};
use oauth::Grant;

/// A scheme with its name.
type Named = &'static (&'static str, Scheme);

/// What a request was sent with, which says what can be done about a 401.
pub(super) enum Presented {
    /// Nothing that could be exchanged for something else.
    Fixed,
    /// A token from the provider's settings.
    Token,
    Fetched(Credential),
}

impl Client<'_> {
    pub(super) async fn authenticate(&self, request: &mut Request) -> Result<Presented> {
        if !self.api.is_own(request, &request.url())? {
            return Ok(Presented::Fixed);
        }
        let anonymous = self.signing_in || request.security.is_some_and(<[_]>::is_empty);
        let mut presented = Presented::Fixed;
        if let Some(token) = request.token.clone() {
            let schemes = self.alternatives(request).concat();
            let mut schemes = schemes.iter().map(|(_, scheme)| scheme);
            let key = schemes.find(|scheme| matches!(scheme, Scheme::Key { .. }));
            let bearer = Scheme::OAuth2(OAuth2::DEFAULT);
            self.apply(key.unwrap_or(&bearer), request, Some(&token));
        } else if !anonymous {
            presented = self.present(request).await?;
        }
        for (name, value) in self.api.settings.get("headers").entries() {
            if let Some(value) = value.as_str() {
                request.set_header(name, value);
            }
        }
        if !anonymous {
            self.api.hooks.sign(&self.for_sign_in(), request).await?;
        }
        Ok(presented)
    }

    /// After a 401, says whether another try would carry something else.
    pub(super) async fn renew(&self, refused: Presented) -> bool {
        let session = &self.api.session;
        match refused {
            Presented::Fixed => false,
            Presented::Token => session.turn_to_hook(&self.for_sign_in()).await,
            Presented::Fetched(credential) => {
                session.forget(&credential).await;
                true
            }
        }
    }

    fn for_sign_in(&self) -> Self {
        Self {
            signing_in: true,
            ..*self
        }
    }

    async fn present(&self, request: &mut Request) -> Result<Presented> {
        let schemes = self.choose(request);
        for (_, scheme) in &schemes {
            self.apply(scheme, request, None);
        }
        let to_fetch = schemes.iter().find_map(|(name, scheme)| match scheme {
            Scheme::OAuth2(flows) if !self.has_token_for(scheme) => Some((*name, flows)),
            _ => None,
        });
        let mut headers = self.api.settings.get("headers").entries().keys();
        // That header would be sent in place of whatever was fetched.
        let is_overridden = headers.any(|name| name.eq_ignore_ascii_case("authorization"));
        let to_fetch = to_fetch.filter(|_| !is_overridden);
        let has_token = schemes.iter().any(|(_, scheme)| self.has_token_for(scheme));
        let session = &self.api.session;
        if has_token && to_fetch.is_none() && !session.needs_hook().await {
            return Ok(Presented::Token);
        }
        let Some(credential) = session.credential(&self.for_sign_in(), to_fetch).await? else {
            return Ok(Presented::Fixed);
        };
        request.set_header(&credential.header, &credential.value);
        Ok(Presented::Fetched(credential))
    }

    fn alternatives(&self, request: &Request) -> Vec<Vec<Named>> {
        let table = self.api.table;
        let scheme = |name: &&str| table.schemes.iter().find(|(other, _)| other == name);
        let alternatives = request.security.unwrap_or(table.security).iter();
        alternatives
            .filter_map(|names| names.iter().map(scheme).collect())
            .collect()
    }

    /// The first alternative that the settings satisfy. One that must sign in gives way to a
    /// configured token, and a password is sent as Basic where the API takes that too.
    fn choose(&self, request: &Request) -> Vec<Named> {
        let mut usable = self.alternatives(request);
        usable.retain(|schemes| {
            !schemes.is_empty() && schemes.iter().all(|(_, s)| self.has_settings_for(s))
        });
        let has_token = (usable.iter().flatten()).any(|(_, scheme)| self.has_token_for(scheme));
        let gives_way = |scheme: &Scheme| match scheme {
            Scheme::OAuth2(flows) if !self.has_token_for(scheme) => {
                has_token || Grant::of(&self.api.settings, flows) == Some(Grant::Password)
            }
            _ => false,
        };
        usable.sort_by_key(|schemes| schemes.iter().any(|(_, scheme)| gives_way(scheme)));
        usable.into_iter().next().unwrap_or_default()
    }

    fn has_settings_for(&self, scheme: &Scheme) -> bool {
        let has = |role| self.api.settings.text(role).is_some();
        match scheme {
            Scheme::Key { setting, .. } => has(setting),
            Scheme::Basic => has("username") || has("password"),
            Scheme::OAuth2(flows) => has("token") || Grant::of(&self.api.settings, flows).is_some(),
        }
    }

    /// Whether the settings hold what a sign-in would otherwise be for.
    fn has_token_for(&self, scheme: &Scheme) -> bool {
        let role = match *scheme {
            Scheme::Key { setting, name, .. }
                if setting == "token" || name.eq_ignore_ascii_case("authorization") =>
            {
                setting
            }
            Scheme::OAuth2(_) => "token",
            Scheme::Key { .. } | Scheme::Basic => return false,
        };
        self.api.settings.text(role).is_some()
    }

    /// Applies `token`, or else what the settings hold.
    fn apply(&self, scheme: &Scheme, request: &mut Request, token: Option<&str>) {
        let text = |role| self.api.settings.text(role);
        match *scheme {
            Scheme::Key {
                setting,
                place,
                name,
                prefix,
            } => {
                let value = prefixed(prefix, token.or(text(setting)).unwrap_or_default());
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
            Scheme::OAuth2(_) => {
                if let Some(token) = token.or(text("token")) {
                    request.set_header("Authorization", &prefixed("Bearer ", token));
                }
            }
        }
    }
}

/// A key from `file()` ends in a line break, and one that is pasted may bring its prefix.
fn prefixed(prefix: &str, key: &str) -> String {
    let key = key.trim();
    format!("{prefix}{}", key.strip_prefix(prefix).unwrap_or(key))
}

fn basic(user: &str, password: &str) -> String {
    let encoded = base64::engine::general_purpose::STANDARD.encode(format!("{user}:{password}"));
    secrets::conceal(&encoded);
    format!("Basic {encoded}")
}
