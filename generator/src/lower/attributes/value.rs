//! The type of a value.

use super::{Builder, Scope, Sides};
use crate::lower::validators;
use crate::openapi::normalise::{Form, Schema};
use crate::spec::{Attribute, Flag, Type, Validator};
use std::rc::Rc;

const KEY_PROPERTIES: [&str; 9] = [
    "id", "uuid", "value", "key", "slug", "name", "login", "username", "code",
];

impl<'d> Builder<'d> {
    /// The type and validators of a value inside `collections` lists and maps of one attribute.
    pub(super) fn value(
        &mut self,
        attribute: &mut Attribute,
        sides: &Sides<'d>,
        collections: usize,
    ) -> (Type, Vec<Validator>) {
        let Some(lead) = sides.lead().cloned() else {
            return (Type::Json, Vec::new());
        };
        let is_input = sides.request().is_some();
        let class = usize::from(!is_input);
        let mut degrade = |cause: &str| {
            self.degraded.extend(
                lead.node
                    .map(|node| (node, attribute.wire_name().to_owned(), cause.to_owned())),
            );
            (Type::Json, Vec::new())
        };
        let (of, mut rules) = match &lead.form {
            Form::Any => {
                return degrade(
                    lead.fault
                        .as_deref()
                        .unwrap_or("its schema does not say what it holds"),
                );
            }
            Form::Mixed(_) => return degrade("it may be of several types"),
            Form::Object(_) if self.within.contains(&lead.identity) => {
                return degrade("its schema contains itself");
            }
            Form::Object(_) if self.depth >= self.limits[class] => {
                return degrade("the resource would otherwise have too many attributes");
            }
            // Terraform would make users spell out every attribute of such an object.
            Form::Object(_) if collections > 1 && is_input => {
                return degrade("it has objects in a collection of collections");
            }
            Form::Array(_) | Form::Map(_) if collections > 3 => {
                return degrade("its collections nest too deeply");
            }
            Form::Object(_) => self.nested(attribute, sides, &lead),
            Form::Array(_) | Form::Map(_) => self.collection(attribute, sides, &lead, collections),
            _ => (self.scalar(attribute, sides, &lead), Vec::new()),
        };
        let fits = |read: &Rc<Schema>| match (&lead.form, &read.form) {
            (_, Form::Any | Form::Mixed(_))
            | (Form::Object(_) | Form::Map(_), Form::Object(_) | Form::Map(_))
            | (Form::Array(_), Form::Array(_)) => true,
            _ => {
                lead.is_scalar()
                    && (read.is_scalar()
                        && (of == Type::String
                            || !matches!(read.form, Form::String)
                            || read.choices.is_empty())
                        || attribute.reference.is_some())
            }
        };
        if !sides
            .read
            .as_ref()
            .or(sides.written.as_ref())
            .is_none_or(fits)
        {
            attribute.flags.insert(Flag::Opaque);
        }
        if is_input {
            rules.splice(..0, validators::of_schema(self.api, &lead, &of));
        }
        (of, rules)
    }

    fn nested(
        &mut self,
        attribute: &mut Attribute,
        sides: &Sides<'d>,
        lead: &Schema<'d>,
    ) -> (Type, Vec<Validator>) {
        let class = usize::from(sides.request().is_none());
        // A side that has it as free-form JSON takes, or gives, whatever the typed side has.
        let typed = |side: &Option<Rc<Schema<'d>>>| {
            side.as_ref().and_then(|own| {
                if own.object().is_some() {
                    Some(own.clone())
                } else {
                    sides.lead().cloned()
                }
            })
        };
        attribute.undeclared = sides.update.as_deref().and_then(super::undeclared);
        self.depth += 1;
        self.deepest[class] = self.deepest[class].max(self.depth);
        self.within.push(lead.identity);
        let (children, rules) = match self.must_stop(class == 1) {
            true => Default::default(),
            false => self.object(
                &attribute.name,
                &Sides::from_array(sides.all().map(typed)),
                &Scope::default(),
            ),
        };
        self.within.pop();
        self.depth -= 1;
        (Type::Object(children), rules)
    }

    fn collection(
        &mut self,
        attribute: &mut Attribute,
        sides: &Sides<'d>,
        lead: &Schema<'d>,
        collections: usize,
    ) -> (Type, Vec<Validator>) {
        let elements = Sides::from_array(sides.all().map(|side| match &side.as_ref()?.form {
            Form::Array(element) | Form::Map(element) => Some(self.api.schema(element)),
            _ => Some(Rc::default()),
        }));
        let (element, rules) = self.value(attribute, &elements, collections + 1);
        if elements
            .lead()
            .is_some_and(|element| element.format.as_deref() == Some("password"))
        {
            attribute.flags.insert(Flag::Sensitive);
        }
        let of = match lead.form {
            Form::Map(_) => {
                attribute.set(
                    Flag::NullRemovesKeys,
                    elements.update.is_some_and(|element| element.nullable),
                );
                Type::Map(element.into())
            }
            _ if self.hashicorp && lead.format.as_deref() == Some("set") => {
                Type::Set(element.into())
            }
            _ => Type::List(element.into()),
        };
        (
            of,
            Vec::from_iter((!rules.is_empty()).then_some(Validator::Each(rules))),
        )
    }

    fn scalar(&self, attribute: &mut Attribute, sides: &Sides<'d>, lead: &Schema<'d>) -> Type {
        attribute.reference = sides
            .all()
            .into_iter()
            .flatten()
            .find_map(|side| side.expands)
            .map(str::to_owned);
        if let Some(read) = sides
            .read
            .as_ref()
            .or(sides.written.as_ref())
            .filter(|read| read.object().is_some())
        {
            let properties = self.api.all_properties(read);
            let mut keys = KEY_PROPERTIES
                .into_iter()
                .filter_map(|name| Some((name, self.api.schema(properties.get(name)?))))
                .filter(|(_, key)| key.is_scalar());
            let same_type = keys.clone().find(|(_, key)| {
                std::mem::discriminant(&key.form) == std::mem::discriminant(&lead.form)
            });
            attribute.reference = same_type
                .or_else(|| keys.next())
                .map(|(name, _)| name.to_owned());
        }
        // A response's narrower number is what the server keeps.
        let has_format = |format: &str| {
            sides
                .all()
                .into_iter()
                .flatten()
                .any(|side| side.format.as_deref() == Some(format))
        };
        match lead.form {
            Form::Integer => Type::Integer,
            Form::Boolean => Type::Bool,
            Form::Number if has_format("float") => Type::Float32,
            Form::Number if has_format("double") => Type::Float64,
            Form::Number => Type::Number,
            _ if has_format("date-time") => Type::DateTime,
            _ => Type::String,
        }
    }
}
