//! Where a request goes, when the document names more places than the endpoint.
//!
//! Whoever changes the endpoint means another installation, and its credentials and objects must
//! not reach the document's own.

use super::url::{self, path};
use super::{Api, Request};
use crate::provider::Result;

impl Api {
    /// The URL that a request's path is added to.
    pub(super) fn base(&self, request: &Request) -> Result<String> {
        let endpoint = self.settings.endpoint();
        let Some(server) = request.server else {
            return Ok(endpoint?.to_owned());
        };
        let mut others = self.table.other_servers.iter();
        let base = match others.find(|(other, _)| *other == server) {
            Some((_, role)) => match self.settings.url(role)? {
                Some(configured) => configured,
                None if self.is_moved() => {
                    return Err(self.settings.missing(role).detail(format!(
                        "{} is served at {server}, apart from the rest of the API. The endpoint was changed, so the provider did not send the request to that default server.",
                        request.label
                    )));
                }
                None => server.to_owned(),
            },
            None if url::origin(server).is_some() => self.locate(server)?,
            None if server.starts_with('/') => url::resolve(endpoint?, server),
            None => url::resolve(&url::resolve(endpoint?, "/"), server),
        };
        Ok(base.trim_end_matches('/').to_owned())
    }

    /// Whether `target` is where the API is, for this request. Credentials go nowhere else.
    pub(super) fn is_own(&self, request: &Request, target: &str) -> Result<bool> {
        let origin = url::origin(target);
        Ok(origin == url::origin(&self.base(request)?)
            || (self.settings.endpoint()).is_ok_and(|endpoint| origin == url::origin(endpoint)))
    }

    /// Whether links or redirects have led a request away from the origin that its headers, which
    /// may be secret, were meant for.
    pub(super) fn has_left_its_origin(&self, request: &Request) -> Result<bool> {
        let Some(first_target) = &request.first_target else {
            return Ok(false);
        };
        let home = match url::origin(first_target) {
            None => url::origin(&self.base(request)?),
            whole => whole,
        };
        Ok(url::origin(&request.url()) != home)
    }

    /// Where a URL of the document's leads. One on the document's own server follows the endpoint.
    pub(super) fn locate(&self, link: &str) -> Result<String> {
        let endpoint = self.settings.endpoint()?;
        let mut servers = self
            .table
            .servers
            .iter()
            .chain(&self.table.default_endpoint);
        let moved = servers.find_map(|server| rebased(link, server, endpoint));
        Ok(match moved {
            Some(moved) if self.is_moved() => moved,
            _ => url::resolve(&format!("{endpoint}/"), link),
        })
    }

    /// Whether the endpoint is in place of one that the document gives.
    fn is_moved(&self) -> bool {
        let mut servers = self.table.servers.iter().copied();
        let documented = servers.find(|server| url::origin(server).is_some());
        let documented = documented.or(self.table.default_endpoint);
        (documented.zip(self.settings.endpoint().ok())).is_some_and(|(documented, endpoint)| {
            url::origin(documented) != url::origin(endpoint) || path(documented) != path(endpoint)
        })
    }

    /// What to say of a 404 if the endpoint lacks the base path that the document gives.
    pub(super) fn base_path_advice(&self, request: &Request) -> Option<String> {
        let base = self.settings.base_path()?;
        let endpoint = self.settings.endpoint().ok()?;
        (request.server.is_none() && !endpoint.ends_with(base)).then(|| {
            format!(
                "`{}` does not end in the API's base path, `{base}`.",
                self.settings.name("endpoint")
            )
        })
    }
}

/// `link` as it would be if `server` were at `endpoint`; `None` if it is on another origin.
fn rebased(link: &str, server: &str, endpoint: &str) -> Option<String> {
    if url::origin(link)? != url::origin(server)? {
        return None;
    }
    let below = path(link).strip_prefix(path(server));
    Some(
        match below.filter(|rest| rest.is_empty() || rest.starts_with(['/', '?'])) {
            Some(rest) => format!("{endpoint}{rest}"),
            None if path(link).is_empty() => url::resolve(endpoint, "/"),
            None => url::resolve(endpoint, path(link)),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::rebased;

    #[test]
    fn only_a_url_on_the_documented_server_moves() {
        for (link, expected) in [
            (
                "https://api.test/v1/token/",
                Some("http://staging.test:81/x/token/"),
            ),
            (
                "https://API.test:443/v1?a=b",
                Some("http://staging.test:81/x?a=b"),
            ),
            (
                "https://api.test/v10/token",
                Some("http://staging.test:81/v10/token"),
            ),
            ("https://api.test", Some("http://staging.test:81/")),
            ("https://api.test.example/v1/token", None),
            ("https://login.test/v1/token", None),
            ("/token", None),
        ] {
            let moved = rebased(link, "https://api.test/v1", "http://staging.test:81/x");
            assert_eq!(moved.as_deref(), expected, "{link}");
        }
    }
}
