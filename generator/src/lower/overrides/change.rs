//! What the configuration changes in one attribute alone.

use super::{each_descendant, resolve};
use crate::facts::config::{AttributeConfig, TypeName};
use crate::lower::{dotted, evident};
use crate::spec::{Attribute, Flag, Mode, Type};

pub(super) fn change(attribute: &mut Attribute, config: &AttributeConfig) -> Result<(), String> {
    if let Some(name) = config.r#type {
        retype(attribute, name);
    }
    if let Some(mode) = config.mode {
        if attribute.mode == Mode::Computed && mode != Mode::Computed {
            each_descendant(attribute, &mut |inner| inner.mode = Mode::Optional);
        } else if mode == Mode::Computed {
            attribute.validators.clear();
            each_descendant(attribute, &mut |inner| inner.mode = Mode::Computed);
        }
        attribute.mode = mode;
    }
    if let Some(name) = &config.request_name {
        if attribute.read_as.is_empty() {
            attribute.read_as = vec![attribute.wire_name().to_owned()];
        }
        attribute.wire = Some(name.clone());
    }
    if let Some(path) = &config.response_name {
        attribute.read_as = dotted(path);
    }
    let inverse = |flag: Option<bool>| flag.map(|on| !on);
    let is_read = config
        .readable
        .or(config.response_name.as_ref().map(|_| true));
    for (flag, on) in [
        (Flag::Sensitive, config.sensitive),
        (
            Flag::ForcesReplacement,
            config
                .forces_replacement
                .or(inverse(config.in_update.filter(|on| *on))),
        ),
        (Flag::Stable, config.stable),
        (Flag::Unordered, config.unordered),
        (Flag::Opaque, inverse(is_read)),
        (Flag::Unread, inverse(is_read)),
        (Flag::NotInCreate, inverse(config.in_create)),
        (Flag::NotInUpdate, inverse(config.in_update)),
        (Flag::AlwaysSent, config.always_send),
        (Flag::Nullable, config.nullable),
    ] {
        on.into_iter().for_each(|on| attribute.set(flag, on));
    }
    // Whatever no longer forces replacement has to be sent by the update instead.
    if config.forces_replacement == Some(false)
        && config.in_update.is_none()
        && !attribute.has(Flag::Parameter)
    {
        attribute.flags.remove(&Flag::NotInUpdate);
    }
    attribute.description = config
        .description
        .as_deref()
        .map_or(attribute.description.clone(), evident::description);
    attribute.equivalence = config.equivalence.or(attribute.equivalence);
    attribute.server_default = config
        .server_default
        .as_ref()
        .map(ToString::to_string)
        .or(attribute.server_default.take());
    if config.validate == Some(false) {
        attribute.validators.clear();
    }
    let keys = config.keyed_by.iter().map(|name| {
        resolve(attribute.children(), std::slice::from_ref(name))
            .map_err(|remedy| format!("its elements have no attribute `{name}`; {remedy}"))
    });
    attribute.keyed_by = keys.collect::<Result<Vec<_>, _>>()?.concat();
    if config.unordered == Some(true)
        && !matches!(attribute.r#type, Type::List(_) | Type::Set(_) | Type::Json)
    {
        return Err("`unordered` applies only to lists".into());
    }
    if config.equivalence.is_some()
        && !matches!(
            attribute.r#type.innermost(),
            Type::String | Type::DateTime | Type::Json
        )
    {
        return Err("`equivalence` applies only to strings, and to collections of them".into());
    }
    Ok(())
}

fn retype(attribute: &mut Attribute, name: TypeName) {
    let held = Box::new(
        attribute
            .r#type
            .element()
            .unwrap_or(&attribute.r#type)
            .clone(),
    );
    let held = if *held == Type::Json {
        Type::String.into()
    } else {
        held
    };
    let is_same_collection = matches!(
        (name, &attribute.r#type),
        (TypeName::List | TypeName::Set, Type::List(_) | Type::Set(_))
    );
    attribute.r#type = match name {
        TypeName::String => Type::String,
        TypeName::DateTime => Type::DateTime,
        TypeName::Integer => Type::Integer,
        TypeName::Number => Type::Number,
        TypeName::Bool => Type::Bool,
        TypeName::Json => Type::Json,
        TypeName::List => Type::List(held),
        TypeName::Set => Type::Set(held),
        TypeName::Map => Type::Map(held),
    };
    attribute.flags.remove(&Flag::Opaque);
    if !is_same_collection {
        attribute.validators.clear();
    }
}
