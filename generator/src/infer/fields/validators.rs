//! A schema's constraints as validators.

use regress::Regex;

use crate::openapi::normalise::{Api, Schema};
use crate::spec::{Type, Validator, plain_text};

/// The constraints that apply to a value of type `of`. Those on its elements are not among them.
pub fn of_schema<'d>(api: &Api<'d>, schema: &Schema<'d>, of: &Type) -> Vec<Validator> {
    let rules = stated(api, schema, of);
    match of {
        Type::String | Type::DateTime if schema.emptiable => {
            rules.into_iter().filter_map(allowing_empty).collect()
        }
        _ => rules,
    }
}

/// The rule for a union with the empty text. A least length is then left to the server.
fn allowing_empty(rule: Validator) -> Option<Validator> {
    match rule {
        Validator::OneOf(mut choices) => {
            choices.extend((!choices.contains(&String::new())).then(String::new));
            Some(Validator::OneOf(choices))
        }
        Validator::Pattern(pattern) => Some(Validator::Pattern(format!("^$|{pattern}"))),
        Validator::MinLength(_) => None,
        other => Some(other),
    }
}

fn stated<'d>(api: &Api<'d>, schema: &Schema<'d>, of: &Type) -> Vec<Validator> {
    let mut rules = Vec::new();
    let is_text = matches!(of, Type::String | Type::DateTime);
    let is_number = matches!(
        of,
        Type::Integer | Type::Number | Type::Float32 | Type::Float64
    );
    if (is_text || is_number) && !schema.choices.is_empty() {
        let mut seen = std::collections::HashSet::new();
        rules.push(Validator::OneOf(
            schema
                .choices
                .iter()
                .map(plain_text)
                .filter(|choice| seen.insert(choice.clone()))
                .collect(),
        ));
        return rules;
    }
    if is_number {
        let low = schema.minimum.clone().map(|(limit, open)| {
            if open {
                Validator::Above(limit)
            } else {
                Validator::AtLeast(limit)
            }
        });
        let high = schema.maximum.clone().map(|(limit, open)| {
            if open {
                Validator::Below(limit)
            } else {
                Validator::AtMost(limit)
            }
        });
        rules.extend(low.into_iter().chain(high));
    }
    if is_text || of.element().is_some() {
        rules.extend(
            schema
                .min_length
                .filter(|length| *length > 0)
                .map(|length| Validator::MinLength(length as u64)),
        );
        rules.extend(
            schema
                .max_length
                .map(|length| Validator::MaxLength(length as u64)),
        );
    }
    if let Some(pattern) = schema.pattern.as_ref().filter(|_| is_text) {
        match (ecmascript(pattern), schema.node) {
            (Ok(pattern), _) => rules.push(Validator::Pattern(pattern)),
            (Err(cause), Some(node)) => api.warn(
                node,
                format!("the provider leaves this pattern for the server to check: {cause}"),
                "correct the pattern in an overlay, so that `terraform validate` checks it",
            ),
            (Err(_), None) => {}
        }
    }
    rules
}

/// The pattern as the runtime can use it. One in another dialect could refuse valid values.
fn ecmascript(pattern: &str) -> Result<String, String> {
    let pattern = pattern
        .strip_prefix('/')
        .and_then(|rest| rest.strip_suffix('/'))
        .filter(|inner| inner.starts_with('^'))
        .unwrap_or(pattern);
    if Regex::with_flags(pattern, "u").is_ok() && !pattern.contains("[:") {
        return Ok(pattern.to_owned());
    }
    if ["\\A", "\\Z", "\\z", "\\p{", "\\h", "\\Q", "[[:"]
        .iter()
        .any(|foreign| pattern.contains(foreign))
    {
        return Err("the pattern is not an ECMAScript regular expression".into());
    }
    Regex::new(pattern)
        .map(|_| pattern.to_owned())
        .map_err(|error| error.to_string())
}
