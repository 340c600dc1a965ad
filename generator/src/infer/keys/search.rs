//! Looks among an object's fields for one that could be its key.

use crate::base::words::{is_same_name, last_word};
use crate::infer::attributes::case::Case;
use crate::infer::attributes::{mode, reading, secrets};
use crate::infer::fields::field::{Field, Use};
use crate::infer::objects::is_holder;
use crate::infer::rule::Inference;
use crate::infer::vocabulary::{ID, LOCATION, LOGIN, NAME, USER, ends_in_id};
use crate::openapi::normalise::{Form, Schema};
use crate::spec::{Mode, Names, Type};

pub struct Sought<'a> {
    pub parameter: &'a str,
    /// The last word of the collection's path.
    pub noun: &'a str,
    /// The parameter's own type.
    pub schema: &'a Schema<'a>,
    pub description: &'a str,
    /// The read also takes a scope, within which names are unique.
    pub is_scoped: bool,
    /// The client chooses the key, so only a field that is plainly the same will do.
    pub is_chosen: bool,
}

pub struct Search<'a, 'd> {
    pub inference: &'a Inference<'d>,
    pub fields: &'a [Field<'d>],
    pub sought: &'a Sought<'a>,
    pub noun: String,
}

pub struct Candidate<'a, 'd> {
    pub path: Names,
    pub field: &'a Field<'d>,
}

impl<'a, 'd> Search<'a, 'd> {
    pub fn mode(&self, field: &Field) -> Mode {
        mode::of(self.inference, field)
    }

    pub fn own_word(&self) -> &str {
        last_word(&self.noun)
    }

    /// Whether the parameter names the thing, as `{floating_ip}` does, and not a property of it.
    pub fn is_noun(&self, parameter: &str) -> bool {
        last_word(parameter) == self.own_word()
    }

    pub fn is_usable(&self, field: &Field<'d>) -> bool {
        // An optional input that never comes back is about something else, whatever its name.
        let case = Case::new(self.inference, field);
        let is_lost =
            case.denies(reading::RETURNED) && case.mode == Mode::Optional && !self.sought.is_chosen;
        // A number is no UUID, if the object has a number to offer.
        let is_numbered = |other: &Field| other.r#type == Type::Integer && ID.is(&other.name);
        let is_misfit = matches!(self.sought.schema.form, Form::Integer)
            && field.r#type == Type::String
            && self.fields.iter().any(is_numbered);
        field.r#type.can_be_key() && !field.has(Use::Addresses) && !is_lost && !is_misfit
    }

    pub fn named(&self, name: &str) -> Option<Candidate<'a, 'd>> {
        let among = |fields: &'a [Field<'d>]| {
            let namesakes = fields.iter().filter(|field| {
                (field.name == name || is_same_name(&field.wire, name)) && self.is_usable(field)
            });
            namesakes.min_by_key(|field| field.name != name)
        };
        if let Some(field) = among(self.fields) {
            let path = vec![field.name.clone()];
            return Some(Candidate { path, field });
        }
        let mut holders = self.fields.iter().filter(|field| is_holder(field));
        holders.find_map(|holder| {
            let field = among(&holder.children)?;
            let path = vec![holder.name.clone(), field.name.clone()];
            Some(Candidate { path, field })
        })
    }

    /// The same, unless it refers to something else, as a `provider_id` that the user sets does in a
    /// `provider` with an id of its own.
    pub fn own(&self, name: &str) -> Option<Names> {
        let Candidate { path, field } = self.named(name)?;
        let has_own_id = || {
            let id = self.named("id").filter(|_| !self.sought.is_chosen);
            id.is_some_and(|id| self.mode(id.field) == Mode::Computed)
        };
        let stem = field.name.strip_suffix("_id");
        let is_reference = stem.is_some_and(|stem| self.is_noun(stem))
            && self.mode(field) != Mode::Computed
            && has_own_id();
        (!is_reference).then_some(path)
    }

    pub fn id(&self) -> Option<Candidate<'a, 'd>> {
        let of_noun = [&self.noun, self.own_word()].map(|noun| format!("{noun}_id"));
        let bare = ID.iter().find_map(|name| self.named(name));
        bare.or_else(|| of_noun.iter().find_map(|name| self.named(name)))
    }

    /// The only output that ends as `access_key_id` does in a key, if the object has no plainer id.
    pub fn qualified_id(&self) -> Option<Names> {
        let ending = format!("_{}_id", self.own_word());
        let is_meant = |field: &&Field<'d>| {
            field
                .name
                .strip_suffix(&ending)
                .is_some_and(|front| !LOCATION.ends(front))
                && self.is_usable(field)
                && self.mode(field) == Mode::Computed
        };
        match self.fields.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] if self.id().is_none() => Some(vec![only.name.clone()]),
            _ => None,
        }
    }

    /// The object's name, best one that users set; none for a parameter that is an id.
    pub fn name(&self, parameter: &str) -> Option<Names> {
        let synonyms = LOGIN.iter().filter(|_| USER.is(last_word(parameter)));
        let found = synonyms
            .chain(NAME.iter())
            .filter(|_| !ends_in_id(parameter))
            .filter_map(|name| self.named(name))
            .filter(|found| !Case::new(self.inference, found.field).affirms(secrets::SENSITIVE))
            .min_by_key(|found| self.mode(found.field) == Mode::Computed);
        Some(found?.path)
    }
}
