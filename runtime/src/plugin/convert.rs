//! Between wire messages and the runtime's own types.

use super::wire;
use crate::provider::host::{self, Entry, Outcome};
use crate::provider::{Diagnostic, Error, Resource, Result, secrets};
use crate::schema::{Attribute, Content, Nesting, Presence, Schema};
use crate::value::{Path, Step, Type, Value, json, msgpack};

pub fn decode<T: ?Sized>(entry: &Entry<T>, sent: &Option<wire::DynamicValue>) -> Result<Value> {
    Ok(host::admit(
        entry,
        decode_as(sent.as_ref(), entry.value_type())?,
    ))
}

pub fn decode_as(sent: Option<&wire::DynamicValue>, of: &Type) -> Result<Value> {
    Ok(match sent {
        Some(sent) if !sent.msgpack.is_empty() => msgpack::decode(&sent.msgpack, of)?,
        Some(sent) if !sent.json.is_empty() => {
            json::decode(&serde_json::from_slice(&sent.json)?, of)?
        }
        _ => Value::Null,
    })
}

/// Every plan and state leaves through here, so no write-only value can.
pub fn encode<T: ?Sized>(entry: &Entry<T>, value: Value) -> Result<wire::DynamicValue> {
    encode_as(
        &entry.schema().without_write_only(value),
        entry.value_type(),
    )
}

pub fn encode_as(value: &Value, of: &Type) -> Result<wire::DynamicValue> {
    let msgpack = msgpack::encode(value, of).map_err(|error| {
        Error::new("The provider returned a value that does not fit its schema")
            .detail(error.to_string())
            .detail("This is a fault in the provider. Please report it.")
    })?;
    Ok(wire::DynamicValue {
        msgpack,
        json: Vec::new(),
    })
}

/// A resource's state, and its identity if it has one yet.
pub fn encode_object(
    resource: &Entry<dyn Resource>,
    state: Value,
) -> Result<(wire::DynamicValue, Option<wire::Identity>)> {
    let schema = resource.schema();
    let identity = schema
        .identity_of(&state)
        .map(|identity| encode_as(&identity, &schema.identity_type()))
        .transpose()?;
    Ok((
        encode(resource, state)?,
        identity.map(|data| wire::Identity { data: Some(data) }),
    ))
}

pub fn type_bytes(of: &Type) -> Vec<u8> {
    of.to_json().to_string().into_bytes()
}

pub fn diagnostics(outcome: &Outcome) -> Vec<wire::Diagnostic> {
    let convert = |severity, diagnostic: &Diagnostic| wire::Diagnostic {
        severity,
        summary: secrets::redact(&diagnostic.summary),
        detail: secrets::redact(&diagnostic.detail),
        attribute: (diagnostic.path != Path::ROOT).then(|| path(&diagnostic.path)),
    };
    let errors = outcome
        .errors
        .iter()
        .map(|error| convert(wire::SEVERITY_ERROR, error));
    errors
        .chain(
            outcome
                .warnings
                .iter()
                .map(|w| convert(wire::SEVERITY_WARNING, w)),
        )
        .collect()
}

pub fn path(path: &Path) -> wire::AttributePath {
    let steps = path.steps().iter().map(|step| {
        let mut sent = wire::Step::default();
        match step {
            Step::Attribute(name) => sent.attribute_name = Some(name.clone()),
            Step::Key(key) => sent.element_key_string = Some(key.clone()),
            Step::Index(index) => sent.element_key_int = Some(*index as i64),
        }
        sent
    });
    wire::AttributePath {
        steps: steps.collect(),
    }
}

pub fn schema(schema: &Schema) -> wire::Schema {
    let block = block(
        &schema.attributes,
        &schema.description,
        schema.deprecation.as_deref(),
    );
    wire::Schema {
        version: schema.version,
        block: Some(block),
    }
}

fn block(attributes: &[Attribute], description: &str, deprecation: Option<&str>) -> wire::Block {
    let mut sent = wire::Block {
        description: description.to_owned(),
        description_kind: wire::MARKDOWN,
        deprecated: deprecation.is_some(),
        deprecation_message: deprecation.unwrap_or_default().to_owned(),
        ..Default::default()
    };
    for member in attributes {
        let Content::Block(mode, children) = &member.content else {
            sent.attributes.push(attribute(member));
            continue;
        };
        let required = member.presence == Presence::Required && *mode != Nesting::Map;
        sent.block_types.push(wire::NestedBlock {
            type_name: member.name.to_string(),
            block: Some(block(
                children,
                &member.description,
                member.deprecation.as_deref(),
            )),
            nesting: nesting(*mode),
            min_items: required.into(),
            max_items: (required && *mode == Nesting::Single).into(),
        });
    }
    sent
}

fn attribute(member: &Attribute) -> wire::Attribute {
    let nested_type = member.children().map(|(mode, children)| wire::Object {
        attributes: children.iter().map(attribute).collect(),
        nesting: nesting(mode),
    });
    wire::Attribute {
        name: member.name.to_string(),
        r#type: match &member.content {
            Content::Plain(of) => type_bytes(of),
            _ => Vec::new(),
        },
        nested_type,
        description: member.description.to_string(),
        description_kind: wire::MARKDOWN,
        required: member.presence == Presence::Required,
        optional: matches!(
            member.presence,
            Presence::Optional | Presence::OptionalComputed
        ),
        computed: member.is_computed(),
        sensitive: member.sensitive,
        write_only: member.write_only,
        deprecated: member.deprecation.is_some(),
        deprecation_message: member.deprecation.as_deref().unwrap_or_default().to_owned(),
    }
}

fn nesting(mode: Nesting) -> i32 {
    match mode {
        Nesting::Single => wire::NESTING_SINGLE,
        Nesting::List => wire::NESTING_LIST,
        Nesting::Set => wire::NESTING_SET,
        Nesting::Map => wire::NESTING_MAP,
    }
}
