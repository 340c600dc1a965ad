//! URLs as text. Nothing here normalises one, so what was encoded stays encoded.

use http::Uri;
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode,
};

/// Everything but RFC 3986's unreserved characters.
pub(super) const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, URL_COMPONENT).to_string()
}

pub fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// Encodes only what cannot stand in a URL at all.
pub fn tidy(url: &str) -> String {
    const ILLEGAL: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'<')
        .add(b'>')
        .add(b'`')
        .add(b'\\');
    utf8_percent_encode(url, ILLEGAL).to_string()
}

/// The scheme, host and port of an HTTP URL.
pub fn origin(url: &str) -> Option<(bool, String, u16)> {
    let uri: Uri = url.parse().ok()?;
    let secure = match uri.scheme_str()? {
        "https" => true,
        "http" => false,
        _ => return None,
    };
    let host = uri
        .host()
        .filter(|host| !host.is_empty())?
        .to_ascii_lowercase();
    Some((
        secure,
        host,
        uri.port_u16().unwrap_or(if secure { 443 } else { 80 }),
    ))
}

/// Where a link leads from the page at `base`.
pub fn resolve(base: &str, link: &str) -> String {
    let link = tidy(link.trim().split('#').next().unwrap_or_default());
    let page = without_query(base);
    let (scheme, rest) = page.split_once("://").unwrap_or(("", page));
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    if without_query(&link).contains("://") {
        link
    } else if link.starts_with("//") {
        format!("{scheme}:{link}")
    } else if link.starts_with('/') {
        format!("{scheme}://{host}{link}")
    } else if link.starts_with('?') || link.is_empty() {
        format!("{page}{link}")
    } else {
        let mut folders: Vec<_> = path.split('/').skip(1).collect();
        folders.pop();
        let mut link = link.as_str();
        while let Some((step @ ("." | ".."), rest)) = link.split_once('/') {
            folders.truncate(folders.len().saturating_sub(usize::from(step == "..")));
            link = rest;
        }
        folders.push(link);
        format!("{scheme}://{host}/{}", folders.join("/"))
    }
}

/// A path whose parameters have only their names: `{name}` for `{name=books/*}` and `{+name}`.
pub fn plain_template(template: &str) -> String {
    let pieces = template
        .split_inclusive('}')
        .map(|piece| match piece.split_once('{') {
            Some((before, slot)) => {
                let name = slot.split(['=', '}']).next().unwrap_or(slot);
                format!("{before}{{{}}}", name.trim_start_matches('+'))
            }
            None => piece.to_owned(),
        });
    pieces.collect()
}

/// Encodes a value that stands for several segments of a path. `None` unless it fits the pattern,
/// since it could lead to an object of any other kind.
pub fn encode_segments(pattern: &str, text: &str) -> Option<String> {
    let segments: Vec<_> = text.strip_prefix('/').unwrap_or(text).split('/').collect();
    let wanted: Vec<_> = pattern.split('/').collect();
    let is_open = wanted.contains(&"**") && segments.len() > wanted.len();
    let mut fixed = wanted
        .iter()
        .take_while(|word| **word != "**")
        .zip(&segments);
    let fits = (segments.len() == wanted.len() || is_open)
        && fixed.all(|(word, segment)| *word == "*" || word == segment)
        && segments
            .iter()
            .all(|segment| !segment.is_empty() && !is_dots(segment));
    fits.then(|| Vec::from_iter(segments.into_iter().map(encode)).join("/"))
}

/// Whether a URL would take this segment for a folder.
pub fn is_dots(segment: &str) -> bool {
    matches!(segment, "." | "..")
}

/// Whether one URL's path is the other's, or lies below it.
pub fn is_near(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|url| format!("{}/", without_query(url).trim_end_matches('/')));
    one.starts_with(&other) || other.starts_with(&one)
}

/// All that follows the host of a whole URL.
pub fn path(link: &str) -> &str {
    let rest = link.split_once("://").map_or(link, |(_, rest)| rest);
    rest.find(['/', '?']).map_or("", |start| &rest[start..])
}

pub fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

/// The value of `parameter`, if the end of the URL's path fits `template`.
pub fn parameter_in(url: &str, template: &str, parameter: &str) -> Option<String> {
    let mut segments = without_query(url).trim_end_matches('/').rsplit('/');
    let mut found = None;
    for pattern in without_query(template).trim_matches('/').rsplit('/') {
        let segment = segments.next()?;
        match pattern.split_once(&format!("{{{parameter}}}")) {
            Some((before, after)) => {
                let segment = decode(segment);
                let value = segment.strip_prefix(before)?.strip_suffix(after)?;
                found = Some(match before.ends_with('\'') {
                    true => value.replace("''", "'"),
                    false => value.to_owned(),
                });
            }
            None if pattern == segment || pattern.contains('{') => {}
            None => return None,
        }
    }
    found.filter(|value| !value.is_empty())
}

pub fn last_segment(url: &str) -> Option<String> {
    parameter_in(url, "{last}", "last")
}
