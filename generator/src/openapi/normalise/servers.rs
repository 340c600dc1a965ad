//! The `servers` of a document, a path or an operation, with their variables' defaults.

use serde_json::Value as Json;

use super::{Api, loose};

impl<'d> Api<'d> {
    /// The document's servers, the default first. They may be relative, and end in no slash.
    pub fn servers(&self) -> Vec<String> {
        let listed = self.document.tree["servers"].as_array();
        let mut all: Vec<_> = listed.into_iter().flatten().map_while(url).collect();
        // Some documents give a host on each path in place of once.
        if all.is_empty() {
            let mut own = self.operations.iter().map(|call| call.server.as_deref());
            let first = own.next().flatten().filter(|first| is_whole(first));
            let is_common = own.all(|other| other == first);
            all.extend(first.filter(|_| is_common).map(str::to_owned));
        }
        all
    }

    /// The default server, unless it is just the root of whichever host.
    pub fn server(&self) -> Option<String> {
        self.servers().into_iter().next().filter(|url| url != "/")
    }

    /// An operation's server, if it is not offered at the document's default one.
    pub(super) fn own_server(&self, item: &'d Json, operation: &'d Json) -> Option<String> {
        let listed = |owner: &'d Json| owner["servers"].as_array().filter(|all| !all.is_empty());
        let own = listed(operation).or_else(|| listed(item))?;
        let first = &self.document.tree["servers"][0];
        let default = url(first);
        let is_default = |server: &Json| match url(server) {
            None => server["url"] == first["url"],
            url => url == default,
        };
        if own.iter().any(is_default) {
            return None;
        }
        let found = own.iter().find_map(url);
        if found.is_none() {
            self.warn(
                &own[0],
                "this server is ignored: it has no `url`, or has a variable with no `default`",
                "correct it, in an overlay if the document is not yours",
            );
        }
        // With no server of its own, a document is at the root already.
        found.filter(|text| text != "/" || default.is_some())
    }

    /// A URL that may use the variables of the default server, as token URLs do.
    pub fn with_server_variables(&self, link: &str) -> Option<String> {
        filled(link, &self.document.tree["servers"][0]).filter(|link| !link.is_empty())
    }
}

pub fn is_whole(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

fn url(server: &Json) -> Option<String> {
    let url = filled(server["url"].as_str()?, server)?;
    Some(match url.trim_end_matches('/') {
        "" | "." => "/".to_owned(),
        url => url.to_owned(),
    })
}

/// `None` unless each variable has a default that is no placeholder.
fn filled(template: &str, server: &Json) -> Option<String> {
    let mut url = template.trim().to_owned();
    for (name, variable) in server["variables"].as_object().into_iter().flatten() {
        let placeholder = format!("{{{name}}}");
        let before = url.split(&placeholder).next().unwrap_or_default();
        let is_in_host = before.split('/').count() == 3 && before.contains("//");
        let is_usable = |default: &&str| {
            !(default.contains(['<', '>', ' ', '[', '$']) || is_in_host && default.is_empty())
        };
        if let Some(default) = loose::text(&variable["default"]).filter(is_usable) {
            url = url.replace(&placeholder, default);
        }
    }
    (!url.contains('{')).then_some(url)
}
