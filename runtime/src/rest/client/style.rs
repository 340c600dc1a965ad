//! A parameter's value as OpenAPI's `style`, `explode` and `allowReserved` spell it.

use percent_encoding::{AsciiSet, utf8_percent_encode};
use serde_json::Value as Json;

use super::form;
use super::url::{self, URL_COMPONENT};
use crate::rest::table::{Parameter, Place, Style};
use crate::rest::wire;

/// What `allowReserved` leaves alone in a path. It must not let a value leave its segment.
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'&').remove(b'+');
/// The same in a query, where `&` would end the value and `+` is read as a space.
const RESERVED_IN_QUERY: &AsciiSet = &RESERVED.remove(b'/').remove(b'?');
const RESERVED: &AsciiSet = &URL_COMPONENT
    .remove(b':')
    .remove(b'@')
    .remove(b'!')
    .remove(b'$')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b',')
    .remove(b';')
    .remove(b'=');

/// Fails if the server could not tell a separator inside an element from one between elements.
pub fn check_elements(parameter: &Parameter, value: &Json) -> Result<(), String> {
    let separator = parameter.separator.unwrap_or(",");
    let is_joined = !parameter.explode || parameter.place == Place::Header;
    let is_escaped = separator == "," && parameter.place != Place::Header;
    match parameter.style {
        Style::Json | Style::DeepObject => Ok(()),
        _ if parameter.place == Place::Body => Ok(()),
        _ if !is_joined || is_escaped => Ok(()),
        _ => form::join(parameter.name, value, separator).map(drop),
    }
}

/// The encoded text for a path.
pub fn in_path(parameter: &Parameter, value: &Json) -> Result<String, String> {
    let Some((pattern, whole)) = parameter.pattern.zip(value.as_str()) else {
        return Ok(text(parameter, value));
    };
    let (name, rule) = (parameter.name, "no segment is empty, `.` or `..`");
    url::encode_segments(pattern, whole)
        .ok_or_else(|| format!("`{name}` must be a path of the form `{pattern}`, in which {rule}"))
}

/// The text for a path or a header. For a path it is encoded.
pub fn text(parameter: &Parameter, value: &Json) -> String {
    let (name, pieces) = (url::encode(parameter.name), pieces(parameter, value));
    let spread = |before: &str, between: &str, bare: &str| {
        let pieces = pieces.iter().map(|(key, text)| match key {
            Some(key) => format!("{key}={text}"),
            None => format!("{bare}{text}"),
        });
        format!("{before}{}", pieces.collect::<Vec<_>>().join(between))
    };
    match (parameter.style, parameter.explode) {
        (Style::Label, true) => spread(".", ".", ""),
        (Style::Label, false) => format!(".{}", joined(parameter, &pieces)),
        (Style::Matrix, _) if wire::is_blank(value) => format!(";{name}"),
        (Style::Matrix, true) => spread(";", ";", &format!("{name}=")),
        (Style::Matrix, false) => format!(";{name}={}", joined(parameter, &pieces)),
        (_, true) => spread("", ",", ""),
        (_, false) => joined(parameter, &pieces),
    }
}

/// The names and values for a query or for cookies. For a query they are encoded.
pub fn pairs(parameter: &Parameter, value: &Json) -> Vec<(String, String)> {
    let name = escaped_name(parameter, parameter.name);
    match parameter.style {
        Style::Json => vec![(name, escaped(parameter, &value.to_string()))],
        _ if !value.is_string() && wire::is_blank(value) => Vec::new(),
        Style::DeepObject => {
            let mut pairs = Vec::new();
            form::flatten(parameter.name, value, false, &mut pairs);
            let escape = |(name, text): &(String, String)| {
                (escaped_name(parameter, name), escaped(parameter, text))
            };
            pairs.iter().map(escape).collect()
        }
        _ if parameter.explode => pieces(parameter, value)
            .into_iter()
            .map(|(key, text)| (key.unwrap_or_else(|| name.clone()), text))
            .collect(),
        _ => vec![(name, joined(parameter, &pieces(parameter, value)))],
    }
}

/// The value itself, a list's elements, or an object's values with their keys, each escaped.
fn pieces(parameter: &Parameter, value: &Json) -> Vec<(Option<String>, String)> {
    let text = |value: &Json| {
        let plain = wire::text(value).filter(|_| parameter.style != Style::Json);
        escaped(parameter, &plain.unwrap_or_else(|| value.to_string()))
    };
    let elements = |value: &Json| -> Vec<String> {
        match value {
            Json::Null => Vec::new(),
            Json::Array(items) => items
                .iter()
                .filter(|item| !item.is_null())
                .map(text)
                .collect(),
            _ => vec![text(value)],
        }
    };
    match value {
        _ if parameter.style == Style::Json => vec![(None, text(value))],
        Json::Object(properties) => properties
            .iter()
            .flat_map(|(key, value)| {
                let key = Some(escaped_name(parameter, key));
                elements(value)
                    .into_iter()
                    .map(move |text| (key.clone(), text))
            })
            .collect(),
        _ => elements(value)
            .into_iter()
            .map(|text| (None, text))
            .collect(),
    }
}

/// A comma between pieces stays as it is, so that it can be told from one inside a piece.
fn joined(parameter: &Parameter, pieces: &[(Option<String>, String)]) -> String {
    let separator = match parameter.separator {
        None | Some(",") => ",".to_owned(),
        Some(other) => escaped_name(parameter, other),
    };
    let words = pieces
        .iter()
        .flat_map(|(key, text)| key.iter().chain([text]));
    words
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(&separator)
}

fn escaped_name(parameter: &Parameter, name: &str) -> String {
    match parameter.place {
        Place::Path | Place::Query => url::encode(name),
        Place::Header | Place::Cookie | Place::Body => name.to_owned(),
    }
}

fn escaped(parameter: &Parameter, text: &str) -> String {
    match (parameter.place, parameter.allow_reserved) {
        (Place::Path, true) => utf8_percent_encode(text, RESERVED_IN_PATH).to_string(),
        (Place::Query, true) => {
            // What the user has encoded is not encoded again.
            let encoded = utf8_percent_encode(text, RESERVED_IN_QUERY).to_string();
            let mut parts = encoded.split("%25");
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |done, part| {
                let digits = part.bytes().take(2).filter(u8::is_ascii_hexdigit).count();
                format!("{done}{}{part}", if digits == 2 { "%" } else { "%25" })
            })
        }
        _ => escaped_name(parameter, text),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::rest::table::Source;

    fn spelled(parameter: Parameter, value: &Json) -> String {
        match parameter.place {
            Place::Path | Place::Header | Place::Body => text(&parameter, value),
            Place::Query | Place::Cookie => {
                let pairs = pairs(&parameter, value).into_iter();
                let pairs: Vec<_> = pairs.map(|(name, text)| format!("{name}={text}")).collect();
                pairs.join("&")
            }
        }
    }

    #[test]
    fn each_style_spells_a_text_a_list_and_an_object() {
        let (path, query) = (Parameter::path("p", &[]), Parameter::query("p", &[]));
        let values = [
            json!("a,b"),
            json!(["x", "y,z"]),
            json!({ "k": 1, "l": "m n" }),
        ];
        for (parameter, expected) in [
            (path, "a%2Cb x,y%2Cz k,1,l,m%20n"),
            (path.explode(), "a%2Cb x,y%2Cz k=1,l=m%20n"),
            (path.style(Style::Label), ".a%2Cb .x,y%2Cz .k,1,l,m%20n"),
            (
                path.style(Style::Label).explode(),
                ".a%2Cb .x.y%2Cz .k=1.l=m%20n",
            ),
            (
                path.style(Style::Matrix),
                ";p=a%2Cb ;p=x,y%2Cz ;p=k,1,l,m%20n",
            ),
            (
                path.style(Style::Matrix).explode(),
                ";p=a%2Cb ;p=x;p=y%2Cz ;k=1;l=m%20n",
            ),
            (query, "p=a%2Cb p=x&p=y%2Cz p%5Bk%5D=1&p%5Bl%5D=m%20n"),
            (
                query.style(Style::Plain).explode(),
                "p=a%2Cb p=x&p=y%2Cz k=1&l=m%20n",
            ),
            (query.separator(","), "p=a%2Cb p=x,y%2Cz p=k,1,l,m%20n"),
            (
                query.separator("|"),
                "p=a%2Cb p=x%7Cy%2Cz p=k%7C1%7Cl%7Cm%20n",
            ),
        ] {
            let all = values.each_ref().map(|value| spelled(parameter, value));
            assert_eq!(all.join(" "), expected);
        }
    }

    #[test]
    fn an_element_may_hold_its_separator_only_where_that_is_escaped() {
        let (query, value) = (Parameter::query("p", &[]), json!(["a|b", "c,d"]));
        assert!(check_elements(&query.separator(","), &value).is_ok());
        assert!(check_elements(&query.separator("|"), &value).is_err());
        assert!(
            check_elements(
                &Parameter::new(Place::Header, "p", Source::Attribute(&[])),
                &value
            )
            .is_err()
        );
    }

    #[test]
    fn reserved_characters_never_end_the_value() {
        let value = json!("a/b:c?&x=1#+[%2F 5%");
        assert_eq!(
            spelled(Parameter::query("p", &[]).allow_reserved(), &value),
            "p=a/b:c?%26x=1%23%2B%5B%2F%205%25"
        );
        assert_eq!(
            spelled(Parameter::path("p", &[]).allow_reserved(), &value),
            "a%2Fb:c%3F&x=1%23+%5B%252F%205%25"
        );
    }
}
