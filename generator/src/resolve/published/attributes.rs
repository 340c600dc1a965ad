//! The facts about an attribute that stay as they were published.

use super::baseline::Baseline;
use super::fields::narrowed;
use crate::history;
use crate::infer::attributes::case::Case;
use crate::infer::attributes::mode::needs_value;
use crate::infer::attributes::replacement;
use crate::infer::fields::field::{self, Field, Use};
use crate::openapi::normalise::Api;
use crate::spec::{Attribute, Flag, Mode, Type, Validator};

/// An attribute in the lock.
pub struct PublishedAttribute<'a, 'd> {
    pub baseline: &'a Baseline<'a, 'd>,
    /// The attributes from the top of its thing to it.
    pub path: Vec<&'d Attribute>,
    pub attribute: &'d Attribute,
}

impl<'a, 'd> PublishedAttribute<'a, 'd> {
    pub fn new(
        baseline: &'a Baseline<'a, 'd>,
        parents: &[&'d Attribute],
        attribute: &'d Attribute,
    ) -> Self {
        Self {
            baseline,
            path: [parents, &[attribute]].concat(),
            attribute,
        }
    }

    fn is_unchanged(&self) -> bool {
        self.baseline.is_unchanged(&self.path)
    }

    fn is_same_api(&self) -> bool {
        self.is_unchanged() && self.baseline.has_same_calls()
    }

    /// Whether an update in place would erase data or, although the API is the same, reach another
    /// object. That is never kept, whoever depends on it.
    pub fn is_unsafe_in_place(&self, case: &Case) -> bool {
        let field = case.field;
        field.has(Use::ErasesData)
            || replacement::said_to_erase(case).is_some()
            || field.has(Use::Addresses) && self.baseline.has_same_calls()
    }

    /// Its type, if users know `inferred` as another and the API still allows the published one.
    pub fn kept_type(&self, api: &Api<'d>, field: &Field<'d>, inferred: &Type) -> Option<Type> {
        let old = &self.attribute.r#type;
        if !is_retyped(old, inferred) {
            return None;
        }
        let is_allowed = |schema| narrowed(api, schema, old, 0).is_some();
        (field.sides.lead().is_none_or(is_allowed) || self.is_unchanged()).then(|| old.clone())
    }

    /// Its mode as it was decided, before a write-only twin or a provider setting made it optional.
    pub fn mode(&self) -> Mode {
        let (old, parents) = (self.attribute, &self.path[..self.path.len() - 1]);
        let rules = match parents.last() {
            Some(parent) => &parent.validators,
            None => &self.baseline.entry.rules,
        };
        let rules = rules.iter().flat_map(|rule| match rule {
            Validator::Each(rules) => rules,
            rule => std::slice::from_ref(rule),
        });
        let is_needed = || {
            let [twin, _] = old.twin_names();
            let either = Validator::ExactlyOneOf(vec![old.name.clone(), twin]);
            rules.clone().any(|rule| *rule == either)
        };
        match old.default_from.is_some() || old.has(Flag::HasTwins) && is_needed() {
            true => Mode::Required,
            false => old.mode,
        }
    }

    /// Whether `inferred` would break configurations, although the API does not ask for it.
    pub fn keeps_mode(&self, field: &Field, inferred: Mode) -> bool {
        let parents = &self.path[..self.path.len() - 1];
        if field.has(Use::OnlyPublished) {
            return true;
        }
        match inferred {
            Mode::Optional => false,
            Mode::Computed => {
                field.is_input()
                    || !field.has(Use::ErasesData)
                        && (self.baseline.is_writable(&self.path) || self.is_unchanged())
            }
            // No configuration has set what was inside an output.
            _ if parents.iter().any(|parent| parent.mode == Mode::Computed) => false,
            Mode::Required if matches!(field.kind, field::FieldKind::Parameter(_)) => {
                self.is_same_api()
            }
            Mode::Required => {
                !needs_value(field) || field.unmarked_by.is_some() || self.is_unchanged()
            }
        }
    }

    pub fn kept_fallback(&self, field: &Field) -> Option<String> {
        let fallback = self.attribute.fallback.clone();
        fallback.filter(|_| field.fallback.is_none() && self.is_unchanged())
    }

    /// Whether it had this flag, if another answer could break users. `new` has the type and the
    /// mode that were decided.
    pub fn flag(&self, flag: Flag, field: &Field, new: &Attribute) -> Option<bool> {
        let old = self.attribute;
        let is_argument = old.mode != Mode::Computed && new.mode != Mode::Computed;
        // With no request's schema in the field, the rules have nothing to go by.
        let is_unsupported = field.has(Use::OnlyPublished) || is_argument && !field.is_input();
        let is_kept = match flag {
            Flag::Deprecated if field.has(Use::OnlyPublished) => return Some(true),
            Flag::Sensitive => old.has(flag),
            Flag::TakesText => {
                let of = old.r#type.innermost();
                of.is_free_form() && of == new.r#type.innermost()
            }
            _ if is_unsupported => true,
            Flag::ForcesReplacement | Flag::NotInUpdate => {
                let is_fixed = |step: &&Attribute| step.has(Flag::ForcesReplacement);
                is_argument && !old.has(flag) && !self.path.iter().any(is_fixed)
            }
            _ => false,
        };
        is_kept.then_some(old.has(flag))
    }

    /// Whether [`Self::flag`] stays, against a rule or an observation that says otherwise.
    pub fn keeps_flag(&self, flag: Flag, case: &Case) -> bool {
        let field = case.field;
        let is_about_update = matches!(flag, Flag::ForcesReplacement | Flag::NotInUpdate);
        if !is_about_update || field.has(Use::OnlyPublished) || !field.is_input() {
            return true;
        }
        let is_updated = field.sides.update.is_some() || self.is_same_api();
        is_updated && !field.has(Use::Addresses) && !self.is_unsafe_in_place(case)
    }

    /// The validators that would refuse values which were valid, although the API has not changed.
    pub fn refusing(&self, validators: &[Validator]) -> Vec<Validator> {
        let old = self.attribute;
        // The rules of an object name its attributes, and follow from what those are.
        if old.mode == Mode::Computed || old.r#type.innermost().is_object() {
            return Vec::new();
        }
        let stricter = history::stricter(&old.validators, validators, &[]);
        match stricter.is_empty() || !self.is_unchanged() {
            true => Vec::new(),
            false => stricter.into_iter().cloned().collect(),
        }
    }
}

/// The value that was always sent for the last of these nested fields.
pub fn constant(baseline: &Baseline, fields: &[&Field]) -> Option<serde_json::Value> {
    let calls = baseline.entry.calls.iter();
    let mut constants = calls.flat_map(|call| &call.operation.constants);
    let wires = || fields.iter().map(|field| &field.wire);
    let found = constants.find(|constant| constant.at.iter().eq(wires()))?;
    found.value.parse().ok()
}

/// Whether a required field that was not published is one that the API has newly come to require.
pub fn is_newly_required(
    baseline: &Baseline,
    parents: &[&Attribute],
    field: &Field,
    siblings: &[Field],
) -> bool {
    let is_parameter = matches!(field.kind, field::FieldKind::Parameter(_));
    let is_unset = parents.iter().any(|parent| parent.mode == Mode::Computed);
    let is_by_api = match baseline.has_digests() {
        true => !baseline.is_unchanged(parents),
        // A field that only the lock has shows that it is tfsmith that reads the object otherwise.
        false if siblings.iter().any(|other| other.has(Use::OnlyPublished)) => false,
        false => !baseline.is_intact() || needs_value(field),
    };
    is_parameter || is_unset || is_by_api
}

/// Whether a configuration or state that has the old type would not fit the new one.
fn is_retyped(old: &Type, new: &Type) -> bool {
    use Type::*;
    match (old, new) {
        (List(old), List(new)) | (Set(old), Set(new)) | (Map(old), Map(new)) => {
            is_retyped(old, new)
        }
        (Number | Float32 | Float64, Integer) => true,
        _ => old != new && old.in_terraform() != new.in_terraform(),
    }
}
