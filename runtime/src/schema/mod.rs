//! What a provider, resource or data source accepts and returns. It uses only `value`.

mod attribute;
mod identity;
pub mod pattern;
mod prune;
mod validator;

use std::borrow::Cow;

use crate::value::{Path, Type, Value};
pub use attribute::{Attribute, AttributePlan};
pub(crate) use attribute::{Content, Presence};
pub use validator::Validator;

/// The attributes and blocks of a provider, resource or data source.
///
/// ```
/// use tfsmith_runtime::{Attribute, Schema, Validator};
///
/// let schema = Schema::new([
///     Attribute::string("id").computed().stable(),
///     Attribute::string("name").required().validate(Validator::MaxLength(63)),
/// ]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub(crate) version: i64,
    /// An identity of an earlier version is another provider's.
    pub(crate) first_version: i64,
    pub(crate) description: Cow<'static, str>,
    pub(crate) deprecation: Option<Cow<'static, str>>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) validators: Vec<Validator>,
    /// It only stands in for a resource that is gone, and is not documented.
    pub(crate) is_removed: bool,
    identity: Vec<Vec<&'static str>>,
}

impl Schema {
    /// A schema at version 0.
    pub fn new(attributes: impl IntoIterator<Item = Attribute>) -> Self {
        Self {
            attributes: attributes.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Sets the version. State of a lower one goes through [`crate::Resource::upgrade`].
    pub fn version(mut self, version: i64) -> Self {
        self.version = version;
        self
    }

    /// Sets the description.
    pub fn describe(mut self, text: impl Into<Cow<'static, str>>) -> Self {
        self.description = text.into();
        self
    }

    /// Warns with `message` wherever this is used.
    pub fn deprecated(mut self, message: impl Into<Cow<'static, str>>) -> Self {
        self.deprecation = Some(message.into());
        self
    }

    /// Adds a rule about the whole object, such as [`Validator::ExactlyOneOf`].
    pub fn validate(mut self, validator: Validator) -> Self {
        self.validators.push(validator);
        self
    }

    /// Adds an attribute to a resource's identity, by which its objects are imported and listed.
    /// `path` leads through nested objects, as in `&["metadata", "name"]`.
    pub fn identity(mut self, path: &[&'static str]) -> Self {
        self.identity.push(path.to_vec());
        self
    }

    /// The object type of configuration and state.
    pub fn value_type(&self) -> Type {
        object_type(&self.attributes)
    }

    /// Calls `visit` for each attribute of `object` that has a value, at every depth.
    pub(crate) fn walk(&self, object: &Value, visit: &mut dyn FnMut(&Attribute, &Value, &Path)) {
        self.walk_with_nulls(object, &mut |attribute, value, path| {
            if !value.is_null() && !value.is_unknown() {
                visit(attribute, value, &path.attribute(&attribute.name));
            }
        });
    }

    /// The same with those that are null or unknown. `visit` gets the path of the object around each.
    pub(crate) fn walk_with_nulls(
        &self,
        object: &Value,
        visit: &mut dyn FnMut(&Attribute, &Value, &Path),
    ) {
        walk(&self.attributes, object, &Path::ROOT, visit);
    }
}

/// How many objects a nested attribute or block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Nesting {
    /// One.
    Single,
    /// A list of them.
    List,
    /// A set of them.
    Set,
    /// A map of them.
    Map,
}

fn object_type(attributes: &[Attribute]) -> Type {
    Type::Object(
        attributes
            .iter()
            .map(|a| (a.name.to_string(), a.value_type()))
            .collect(),
    )
}

fn walk(
    attributes: &[Attribute],
    object: &Value,
    path: &Path,
    visit: &mut dyn FnMut(&Attribute, &Value, &Path),
) {
    if object.is_null() || object.is_unknown() {
        return;
    }
    for attribute in attributes {
        let value = object.get(&attribute.name);
        visit(attribute, value, path);
        let Some((nesting, children)) = attribute.children().filter(|_| !value.is_null()) else {
            continue;
        };
        let path = path.attribute(&attribute.name);
        match nesting {
            Nesting::Single => walk(children, value, &path, visit),
            Nesting::List | Nesting::Set => {
                for (index, item) in value.items().iter().enumerate() {
                    walk(children, item, &path.index(index), visit);
                }
            }
            Nesting::Map => {
                for (key, entry) in value.entries() {
                    walk(children, entry, &path.key(key), visit);
                }
            }
        }
    }
}
