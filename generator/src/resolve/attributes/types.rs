//! Types as `tfsmith.yaml` spells them.

use crate::facts::config::TypeName;
use crate::spec::Type;

/// The name that would leave this type as it is, if there is one.
pub fn spelled(of: &Type) -> Option<TypeName> {
    let name = match of {
        Type::String => TypeName::String,
        Type::DateTime => TypeName::DateTime,
        Type::Integer => TypeName::Integer,
        Type::Number => TypeName::Number,
        Type::Bool => TypeName::Bool,
        Type::Json => TypeName::Json,
        Type::Dynamic => TypeName::Dynamic,
        Type::List(_) => TypeName::List,
        Type::Set(_) => TypeName::Set,
        Type::Map(_) => TypeName::Map,
        Type::Float32 | Type::Float64 | Type::Object(_) | Type::Shape(_) => return None,
    };
    (of.element() != Some(&Type::Json)).then_some(name)
}

pub fn retyped(old: &Type, name: TypeName) -> Type {
    let held = || match old.element().unwrap_or(old) {
        Type::Json | Type::Dynamic => Box::new(Type::String),
        other => Box::new(other.clone()),
    };
    match name {
        TypeName::String => Type::String,
        TypeName::DateTime => Type::DateTime,
        TypeName::Integer => Type::Integer,
        TypeName::Number => Type::Number,
        TypeName::Bool => Type::Bool,
        TypeName::Json => Type::Json,
        TypeName::Dynamic => Type::Dynamic,
        TypeName::List => Type::List(held()),
        TypeName::Set => Type::Set(held()),
        TypeName::Map => Type::Map(held()),
    }
}

/// Whether the document's constraints on a value of the old type still apply.
pub fn keeps_constraints(old: &Type, new: &Type) -> bool {
    let is_sequence = |of: &Type| matches!(of, Type::List(_) | Type::Set(_));
    old == new || is_sequence(old) && is_sequence(new)
}
