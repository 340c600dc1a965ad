use std::borrow::Cow;

use super::{Nesting, Validator, object_type};
use crate::value::{Type, Value};

/// One attribute or block of a schema. It is optional until told otherwise.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub(crate) name: Cow<'static, str>,
    pub(crate) content: Content,
    pub(crate) presence: Presence,
    pub(crate) description: Cow<'static, str>,
    pub(crate) deprecation: Option<Cow<'static, str>>,
    pub(crate) sensitive: bool,
    pub(crate) forces_replacement: bool,
    pub(crate) stable: bool,
    pub(crate) write_only: bool,
    pub(crate) modifiers: Vec<fn(&mut AttributePlan)>,
    pub(crate) default: Option<Value>,
    pub(crate) validators: Vec<Validator>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Plain(Type),
    Nested(Nesting, Vec<Attribute>),
    Block(Nesting, Vec<Attribute>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Required,
    Optional,
    OptionalComputed,
    Computed,
}

/// What a plan modifier sees of its attribute, and may change.
#[derive(Debug)]
#[non_exhaustive]
pub struct AttributePlan<'a> {
    /// The configured value.
    pub config: &'a Value,
    /// The value before the change; null in a create.
    pub prior: &'a Value,
    /// The value after it. If it is configured, this must be `config` or `prior`.
    pub planned: &'a mut Value,
    /// Whether a change replaces the object.
    pub replace: bool,
}

impl Attribute {
    /// An attribute of any type.
    pub fn new(name: impl Into<Cow<'static, str>>, of: Type) -> Self {
        Self::holding(name.into(), Content::Plain(of))
    }

    /// A string.
    pub fn string(name: impl Into<Cow<'static, str>>) -> Self {
        Self::new(name, Type::String)
    }

    /// A number.
    pub fn number(name: impl Into<Cow<'static, str>>) -> Self {
        Self::new(name, Type::Number)
    }

    /// A boolean.
    pub fn bool(name: impl Into<Cow<'static, str>>) -> Self {
        Self::new(name, Type::Bool)
    }

    /// Objects with attributes of their own, written `name = { ... }`.
    pub fn nested(
        name: impl Into<Cow<'static, str>>,
        nesting: Nesting,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> Self {
        Self::holding(
            name.into(),
            Content::Nested(nesting, attributes.into_iter().collect()),
        )
    }

    /// Objects written as blocks, `name { ... }`. A block cannot be computed, nor stand inside a
    /// nested attribute.
    pub fn block(
        name: impl Into<Cow<'static, str>>,
        nesting: Nesting,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> Self {
        Self::holding(
            name.into(),
            Content::Block(nesting, attributes.into_iter().collect()),
        )
    }

    fn holding(name: Cow<'static, str>, content: Content) -> Self {
        Self {
            name,
            content,
            presence: Presence::Optional,
            description: Cow::Borrowed(""),
            deprecation: None,
            sensitive: false,
            forces_replacement: false,
            stable: false,
            write_only: false,
            modifiers: Vec::new(),
            default: None,
            validators: Vec::new(),
        }
    }

    /// The configuration must set it.
    pub fn required(self) -> Self {
        Self {
            presence: Presence::Required,
            ..self
        }
    }

    /// Only the provider sets it.
    pub fn computed(self) -> Self {
        Self {
            presence: Presence::Computed,
            ..self
        }
    }

    /// The provider sets it where the configuration does not.
    pub fn optional_computed(self) -> Self {
        Self {
            presence: Presence::OptionalComputed,
            ..self
        }
    }

    /// Plans `value` where the configuration sets none.
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self {
            default: Some(value.into()),
            ..self.optional_computed()
        }
    }

    /// Hides the value in plans, and removes it from the provider's logs and diagnostics.
    pub fn sensitive(self) -> Self {
        Self {
            sensitive: true,
            ..self
        }
    }

    /// A change destroys the object and creates another.
    pub fn forces_replacement(self) -> Self {
        Self {
            forces_replacement: true,
            ..self
        }
    }

    /// A computed value that an update leaves alone, so that it stays known in the plan.
    pub fn stable(self) -> Self {
        Self {
            stable: true,
            ..self
        }
    }

    /// The value is in [`crate::Context::config`] and in no plan or state. It never causes a change,
    /// so pair it with a stored attribute that does. It cannot be computed, or be in a set.
    pub fn write_only(self) -> Self {
        Self {
            write_only: true,
            sensitive: true,
            ..self
        }
    }

    /// Adds a plan modifier, which runs in every create and update after defaults are applied.
    ///
    /// ```
    /// # use tfsmith_runtime::Attribute;
    /// Attribute::number("gigabytes").plan_with(|plan| {
    ///     // A disk can grow, but not shrink.
    ///     plan.replace = plan.planned.as_number() < plan.prior.as_number();
    /// });
    /// ```
    pub fn plan_with(mut self, modifier: fn(&mut AttributePlan)) -> Self {
        self.modifiers.push(modifier);
        self
    }

    /// Sets the description.
    pub fn describe(self, text: impl Into<Cow<'static, str>>) -> Self {
        Self {
            description: text.into(),
            ..self
        }
    }

    /// Warns with `message` where the configuration sets it.
    pub fn deprecated(self, message: impl Into<Cow<'static, str>>) -> Self {
        Self {
            deprecation: Some(message.into()),
            ..self
        }
    }

    /// Adds a rule for configured values.
    pub fn validate(mut self, validator: Validator) -> Self {
        self.validators.push(validator);
        self
    }

    pub(crate) fn is_computed(&self) -> bool {
        matches!(
            self.presence,
            Presence::Computed | Presence::OptionalComputed
        )
    }

    pub(crate) fn children(&self) -> Option<(Nesting, &[Attribute])> {
        match &self.content {
            Content::Plain(_) => None,
            Content::Nested(nesting, children) | Content::Block(nesting, children) => {
                Some((*nesting, children))
            }
        }
    }

    pub(crate) fn value_type(&self) -> Type {
        match &self.content {
            Content::Plain(of) => of.clone(),
            Content::Nested(nesting, children) | Content::Block(nesting, children) => {
                let object = object_type(children);
                match nesting {
                    Nesting::Single => object,
                    Nesting::List => Type::list(object),
                    Nesting::Set => Type::set(object),
                    Nesting::Map => Type::map(object),
                }
            }
        }
    }
}
