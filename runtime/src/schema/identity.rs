//! The attributes that identify an object, as the flat value that Terraform keeps beside it.

use super::{Attribute, Schema};
use crate::value::{Type, Value};

pub(crate) struct Part<'a> {
    pub name: String,
    path: &'a [&'static str],
    pub attribute: &'a Attribute,
}

impl Schema {
    /// None if a path leads nowhere or to a secret, since an identity is shown in the clear.
    pub(crate) fn identity_parts(&self) -> Vec<Part<'_>> {
        let parts = self.identity.iter().map(|path| {
            let (last, parents) = path.split_last()?;
            let within = parents.iter().try_fold(&self.attributes[..], |all, name| {
                Some(all.iter().find(|a| a.name == *name)?.children()?.1)
            })?;
            let attribute = within.iter().find(|a| a.name == *last && !a.sensitive)?;
            let is_unique = self
                .identity
                .iter()
                .filter(|other| other.last() == Some(last))
                .count()
                == 1;
            Some(Part {
                name: if is_unique {
                    (*last).to_owned()
                } else {
                    path.join("_")
                },
                path,
                attribute,
            })
        });
        parts.collect::<Option<_>>().unwrap_or_default()
    }

    pub(crate) fn identity_type(&self) -> Type {
        Type::Object(
            self.identity_parts()
                .into_iter()
                .map(|part| (part.name, part.attribute.value_type()))
                .collect(),
        )
    }

    /// None until every part is known.
    pub(crate) fn identity_of(&self, state: &Value) -> Option<Value> {
        let identity = Value::object(
            self.identity_parts()
                .into_iter()
                .map(|part| (part.name, state.at(part.path).clone())),
        );
        let is_whole = identity
            .entries()
            .values()
            .all(|value| !value.is_null() && !value.has_unknown());
        (is_whole && !identity.entries().is_empty()).then_some(identity)
    }

    /// State with nothing but the identity's attributes.
    pub(crate) fn identified(&self, identity: &Value) -> Value {
        let mut state = Value::Null;
        self.identity_parts()
            .iter()
            .for_each(|part| state.set_at(part.path, identity.get(&part.name).clone()));
        state
    }
}
