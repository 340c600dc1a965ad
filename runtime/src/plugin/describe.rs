//! The provider's schema as the JSON that `tfsmith docs` makes pages from.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use crate::provider::Signature;
use crate::provider::host::{Entry, Host};
use crate::schema::{Attribute, Content, Nesting, Presence, Schema, Validator};
use crate::value::Type;

pub fn describe(host: &Host) -> Json {
    fn section<'a, T: ?Sized>(
        kind: &'a str,
        all: &'a BTreeMap<String, Entry<T>>,
    ) -> impl Iterator<Item = Json> {
        all.iter()
            .filter(|(_, entry)| !entry.schema().is_removed)
            .map(move |(name, entry)| page(kind, name, entry.schema()))
    }
    let registry = &host.registry;
    [page("provider", "", host.provider.schema())]
        .into_iter()
        .chain(section("resource", &registry.resources))
        .chain(section("data_source", &registry.data_sources))
        .chain(section("ephemeral_resource", &registry.ephemeral_resources))
        .chain(section("list_resource", &registry.lists))
        .chain(section("action", &registry.actions))
        .chain(
            registry
                .functions
                .iter()
                .map(|(name, entry)| function(name, &entry.signature())),
        )
        .collect()
}

fn page(kind: &str, name: &str, schema: &Schema) -> Json {
    json!({
        "kind": kind,
        "name": name,
        "description": schema.description,
        "deprecated": schema.deprecation.is_some(),
        "rules": rules(&schema.validators),
        "members": schema.attributes.iter().map(member).collect::<Json>(),
        "identity": schema.identity_parts().into_iter().map(|part| part.name).collect::<Json>(),
    })
}

fn function(name: &str, signature: &Signature) -> Json {
    let parameters = || signature.parameters.iter().chain(&signature.variadic);
    let shown: Vec<_> = parameters()
        .map(|parameter| format!("{} {}", parameter.name, type_name(&parameter.of)))
        .collect();
    let more = if signature.variadic.is_some() {
        "..."
    } else {
        ""
    };
    let members = parameters().map(|parameter| json!({ "name": parameter.name, "type": type_name(&parameter.of), "description": parameter.description }));
    json!({
        "kind": "function",
        "name": name,
        "description": signature.description,
        "deprecated": !signature.deprecation.is_empty(),
        "signature": format!("{name}({}{more}) {}", shown.join(", "), type_name(&signature.result)),
        "members": members.collect::<Json>(),
    })
}

fn member(attribute: &Attribute) -> Json {
    let of = match &attribute.content {
        Content::Block(Nesting::Single, _) => "block".into(),
        Content::Block(..) => type_name(&attribute.value_type()).replace("object", "blocks"),
        _ => type_name(&attribute.value_type()),
    };
    let mode = match attribute.presence {
        Presence::Required => "required",
        Presence::Computed => "computed",
        _ => "optional",
    };
    let flags = [
        ("sensitive", attribute.sensitive),
        ("write_only", attribute.write_only),
        ("forces_replacement", attribute.forces_replacement),
        ("deprecated", attribute.deprecation.is_some()),
    ];
    json!({
        "name": attribute.name,
        "type": of,
        "mode": mode,
        "flags": flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect::<Json>(),
        "default": attribute.default.as_ref().map(|value| Json::from(value).to_string()),
        "description": attribute.description,
        "rules": rules(&attribute.validators),
        "members": attribute.children().into_iter().flat_map(|(_, children)| children).map(member).collect::<Json>(),
    })
}

fn type_name(of: &Type) -> String {
    match of {
        Type::List(element) => format!("list of {}", type_name(element)),
        Type::Set(element) => format!("set of {}", type_name(element)),
        Type::Map(element) => format!("map of {}", type_name(element)),
        Type::Object(_) => "object".into(),
        Type::Tuple(_) => "tuple".into(),
        plain => plain.to_json().as_str().unwrap_or_default().into(),
    }
}

fn rules(validators: &[Validator]) -> Json {
    let rules = validators.iter().filter_map(|rule| {
        Some(match rule {
            Validator::OneOf(choices) => json!({ "one_of": choices }),
            Validator::AtLeast(bound) => json!({ "at_least": bound }),
            Validator::AtMost(bound) => json!({ "at_most": bound }),
            Validator::Above(bound) => json!({ "above": bound }),
            Validator::Below(bound) => json!({ "below": bound }),
            Validator::MinLength(length) => json!({ "min_length": length }),
            Validator::MaxLength(length) => json!({ "max_length": length }),
            Validator::Pattern(pattern) => json!({ "pattern": pattern }),
            Validator::ExactlyOneOf(names) => json!({ "exactly_one_of": names }),
            Validator::AtLeastOneOf(names) => json!({ "at_least_one_of": names }),
            Validator::AtMostOneOf(names) => json!({ "at_most_one_of": names }),
            Validator::AllOrNoneOf(names) => json!({ "all_or_none_of": names }),
            Validator::Each(inner) => {
                json!({ "each": Some(rules(inner)).filter(|inner| !inner[0].is_null())? })
            }
            _ => return None,
        })
    });
    rules.collect()
}
