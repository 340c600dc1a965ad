//! Where a page says that the next one is, whether or not the document mentions that.

use serde_json::Value as Json;

use crate::rest::{Response, wire};
use crate::text::squash;

/// How deep in a page's envelope a link or a cursor is looked for, as in `meta.paging.next.href`.
const DEEPEST: usize = 3;
/// What may follow `next` in the name of a link or a cursor. A `nextSyncToken` or a
/// `next_run_at` leads to no page.
const POINTERS: [&str; 17] = [
    "",
    "link",
    "url",
    "uri",
    "href",
    "page",
    "pagelink",
    "pageurl",
    "pageuri",
    "recordsurl",
    "cursor",
    "pagecursor",
    "token",
    "pagetoken",
    "marker",
    "offset",
    "continuationtoken",
];
/// The name of a cursor that is only there while pages remain.
const CONTINUATIONS: [&str; 2] = ["continuationtoken", "continue"];
/// Where an object that stands for a link has its URL.
const TARGETS: [&str; 4] = ["href", "url", "uri", "link"];
const CURSOR_HEADERS: [(&str, &str); 4] = [
    ("x-next-page", "page"),
    ("x-next-cursor", "cursor"),
    ("x-next-token", "token"),
    ("x-next-page-token", "page_token"),
];

pub enum Next {
    Link(String),
    /// A value for a query parameter. The parameter's name is a guess.
    Cursor {
        parameter: String,
        value: String,
    },
}

/// Whether text is a URL. A cursor in base64 may start with a slash too, but has no query.
pub fn is_link(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://") || text.contains('?')
}

/// The URL in a link, which may be a string or an object such as `{href}`.
pub fn target(link: &Json) -> Option<&str> {
    let inner = || TARGETS.iter().find_map(|name| link[name].as_str());
    link.as_str().or_else(inner).filter(|text| !text.is_empty())
}

/// The `next` of a `Link` header.
pub fn in_link_header(response: &Response) -> Option<&str> {
    // A URL may hold commas, so links are split at their opening bracket.
    let mut links = response
        .headers("link")
        .flat_map(|header| header.split('<'));
    links.find_map(|link| {
        let (url, parameters) = link.split_once('>')?;
        let parameters = parameters.split([';', ',']);
        let mut parameters = parameters.filter_map(|parameter| parameter.split_once('='));
        let (_, relations) =
            parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("rel"))?;
        let mut relations = relations.trim().trim_matches('"').split(' ');
        let is_next = relations.any(|relation| relation.eq_ignore_ascii_case("next"));
        Some(url).filter(|url| is_next && !url.is_empty())
    })
}

/// A link or a cursor under one of the usual names. `envelope` is the page without its rows.
pub fn by_usual_name(response: &Response, envelope: &Json) -> Option<Next> {
    let in_header =
        |(header, parameter): &(&str, &str)| pointer(parameter, &response.header(header)?.into());
    let mut found = Vec::new();
    collect(envelope, DEEPEST, &mut found);
    found.extend(CURSOR_HEADERS.iter().filter_map(in_header));
    found
        .into_iter()
        .min_by_key(|next| matches!(next, Next::Cursor { .. }))
}

fn collect(json: &Json, depth: usize, found: &mut Vec<Next>) {
    if json["rel"] == "next" || json["relation"] == "next" {
        found.extend(target(json).map(|link| Next::Link(link.to_owned())));
    }
    let properties = json.as_object().into_iter().flatten();
    for (name, value) in properties.clone() {
        found.extend(parameter_for(name).and_then(|parameter| pointer(&parameter, value)));
    }
    let inner = properties.map(|(_, value)| value);
    for value in inner
        .chain(json.as_array().into_iter().flatten())
        .filter(|_| depth > 0)
    {
        collect(value, depth - 1, found);
    }
}

/// The query parameter that would take this property: `pageToken` for `nextPageToken`.
fn parameter_for(property: &str) -> Option<String> {
    // OData puts `@odata.` before its names.
    let name = property.rsplit('.').next()?.trim_start_matches('_');
    if CONTINUATIONS.contains(&&*squash(name)) {
        return Some(name.to_owned());
    }
    let rest = name.strip_prefix("next").or(name.strip_prefix("Next"))?;
    if !POINTERS.contains(&&*squash(rest)) {
        return None;
    }
    let mut rest = rest.trim_start_matches(['_', '-']).chars();
    Some(match rest.next() {
        None => "cursor".to_owned(),
        Some(first) if name.starts_with('N') => format!("{first}{}", rest.as_str()),
        Some(first) => format!("{}{}", first.to_lowercase(), rest.as_str()),
    })
}

fn pointer(parameter: &str, value: &Json) -> Option<Next> {
    let text = match value {
        Json::Object(_) => return target(value).map(|link| Next::Link(link.to_owned())),
        Json::Bool(_) => return None,
        _ => wire::text(value)?,
    };
    let is_path =
        text.starts_with('/') && TARGETS.iter().any(|word| squash(parameter).ends_with(word));
    match &*text {
        // These are the ways to say that there is no next page.
        "" | "0" | "-1" | "null" => None,
        _ if is_link(&text) || is_path => Some(Next::Link(text)),
        _ => Some(Next::Cursor {
            parameter: parameter.to_owned(),
            value: text,
        }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn found(envelope: Json) -> Vec<String> {
        let mut found = Vec::new();
        collect(&envelope, DEEPEST, &mut found);
        let shown = found.into_iter().map(|next| match next {
            Next::Link(link) => link,
            Next::Cursor { parameter, value } => format!("{parameter}={value}"),
        });
        shown.collect()
    }

    #[test]
    fn links_and_cursors_are_found_under_their_usual_names() {
        for (envelope, expected) in [
            (
                json!({"@odata.nextLink": "https://a.test/b"}),
                "https://a.test/b",
            ),
            (json!({"_links": {"next": {"href": "/b/2"}}}), "/b/2"),
            (json!({"links": [{"rel": "next", "href": "?p=2"}]}), "?p=2"),
            (json!({"nextPageToken": "/w=="}), "pageToken=/w=="),
            (json!({"NextToken": "a"}), "Token=a"),
            (json!({"meta": {"next_page": 2}}), "page=2"),
            (json!({"metadata": {"continue": "a"}}), "continue=a"),
        ] {
            assert_eq!(found(envelope), [expected]);
        }
    }

    #[test]
    fn other_properties_lead_to_no_page() {
        let envelope = json!({
            "next": null, "next_page": 0, "next_cursor": "", "nextSyncToken": "a",
            "next_run_at": "2030-01-01", "links": {"self": "https://a.test/b"},
        });
        assert!(found(envelope).is_empty());
    }
}
