//! The guesses about a finished resource that could destroy or hide something.
//!
//! A configured or observed fact settles one.

use crate::facts::observed::Observation;
use crate::infer::family::{Family, Op};
use crate::infer::prose::{sentences, tells_of_erasing};
use crate::infer::views::Views;
use crate::infer::{doubts, statuses};
use crate::openapi::normalise::Method;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{
    Attribute, Creation, Encoding, Flag, Mode, Resource, Type, UpdateStyle, Validator,
};

pub struct Review<'a, 'd> {
    pub resolver: &'a Resolver<'a, 'd>,
    pub family: &'a Family<'d>,
    pub views: &'a Views<'d>,
    pub resource: &'a Resource,
    pub outcome: &'a Outcome,
    /// The read's shape is borrowed from the request.
    pub is_read_undocumented: bool,
}

impl<'d> Review<'_, 'd> {
    pub fn raise_doubts(&self) {
        let around = doubts::around_item(self.resolver.inputs.api, self.family);
        let is_unused = |other: &Op<'d>| {
            self.family
                .operations()
                .all(|operation| operation != *other)
        };
        let unused: Vec<_> = around.iter().copied().filter(is_unused).collect();
        for attribute in self.arguments() {
            self.replacement(attribute, &unused);
            self.erasing_update(attribute);
        }
        self.unconfirmed_observations();
        self.overwriting();
        self.unawaited();
        self.unseen_drift();
        self.unused_delete(&around);
        self.clearing(&around);
    }

    fn arguments(&self) -> impl Iterator<Item = &Attribute> {
        let is_argument = |attribute: &&Attribute| {
            let others = [Flag::Parameter, Flag::WriteOnly, Flag::Local];
            attribute.mode != Mode::Computed && !others.iter().any(|flag| attribute.has(*flag))
        };
        self.resource.attributes.iter().filter(is_argument)
    }

    fn is_settled(&self, attribute: Option<&Attribute>, key: &str) -> bool {
        let path = attribute.map(|attribute| self.outcome.field_name(&attribute.name));
        self.resolver.is_settled(path.as_slice(), key)
    }

    /// The line of `tfsmith.yaml` that states these keys for an attribute.
    fn line(&self, attribute: &Attribute, keys: &str) -> String {
        let field = self.outcome.field_name(&attribute.name);
        format!("`attributes: {{ {field}: {{ {keys} }} }}`")
    }

    fn raise(&self, kind: Risk, attribute: Option<&Attribute>, doubt: String, remedy: String) {
        self.resolver.notes.borrow_mut().doubts.push(Doubt {
            resource: self.resource.name.clone(),
            attribute: attribute.map(|attribute| attribute.name.clone()),
            kind,
            doubt,
            remedy,
        });
    }

    fn replacement(&self, attribute: &Attribute, unused: &[Op<'d>]) {
        if !attribute.has(Flag::ForcesReplacement)
            || self.is_settled(Some(attribute), "forces_replacement")
        {
            return;
        }
        let name = &attribute.name;
        let is_switch =
            |attribute: &Attribute| attribute.r#type == Type::Bool && !attribute.has(Flag::Unread);
        let is_updated =
            |attribute: &Attribute| is_switch(attribute) && !attribute.has(Flag::NotInUpdate);
        let (api, wire) = (self.resolver.inputs.api, attribute.wire_name());
        let write = doubts::write_that_takes(api, unused, wire);
        if let Some(write) = write.filter(|write| doubts::is_said_to_erase(*write)) {
            let keep = self.line(attribute, "forces_replacement: true");
            let cure = format!("`extra_calls: [{{ write: \"{write}\", attribute: {name} }}]`");
            return self.erasing(attribute, write, &keep, &cure);
        }
        if write.is_none() && attribute.r#type.element().is_some() {
            return self.members(attribute);
        }
        let (sign, cure) = match (write, doubts::write_named_for(unused, wire)) {
            (Some(write), _) => (
                format!("`{write}` takes it"),
                format!("`extra_calls: [{{ write: \"{write}\", attribute: {name} }}]`"),
            ),
            (None, Some(write)) => (
                format!("`{write}` is named for it"),
                format!(
                    "`extra_calls: [{{ write: \"{write}\", carries: {{ {name}: \"\" }}, sets: VALUE }}]`"
                ),
            ),
            // Documents forget to add a new switch to the update.
            _ if is_switch(attribute) && self.arguments().any(is_updated) => (
                "the update changes switches like it".to_owned(),
                self.line(attribute, "in_update: true"),
            ),
            _ => return,
        };
        let keep = self.line(attribute, "forces_replacement: true");
        self.raise(
            Risk::Replacement,
            Some(attribute),
            format!("changing `{name}` destroys the object and makes a new one, although {sign}"),
            format!("if that changes it in place, add {cure}; if not, {keep}"),
        );
    }

    /// A value, at any depth, that the update takes and that only its description makes a replacement.
    fn erasing_update(&self, attribute: &Attribute) {
        let is_key = (self.resource.import_id.iter()).any(|names| names[0] == attribute.name);
        let Some(update) = self.family.update.filter(|_| !is_key) else {
            return;
        };
        let mut waiting = vec![(vec![self.outcome.field_name(&attribute.name)], attribute)];
        while let Some((path, inner)) = waiting.pop() {
            if inner.has(Flag::NotInUpdate) || self.resolver.is_settled(&path, "forces_replacement")
            {
                continue;
            }
            let is_said = doubts::is_said_to_erase(update)
                || sentences(&inner.description).any(tells_of_erasing);
            if inner.has(Flag::ForcesReplacement) && is_said {
                let path = path.join(".");
                let line = |value| {
                    format!("`attributes: {{ {path}: {{ forces_replacement: {value} }} }}`")
                };
                return self.erasing(attribute, update, &line(true), &line(false));
            }
            for child in inner.children() {
                waiting.push((
                    [&path[..], std::slice::from_ref(&child.name)].concat(),
                    child,
                ));
            }
        }
    }

    /// The sentence may be about only some data, or some changes, and a replacement loses everything.
    fn erasing(&self, attribute: &Attribute, write: Op, keep: &str, cure: &str) {
        self.raise(
            Risk::Replacement,
            Some(attribute),
            format!("changing `{}` destroys the object and makes a new one, because changing it with `{write}` is described as erasing data", attribute.name),
            format!("if that erases all that the object holds, add {keep}; if it erases nothing of value, add {cure}"),
        );
    }

    /// A list that only the create takes whole, although its members come and go one by one.
    fn members(&self, attribute: &Attribute) {
        let (api, name) = (self.resolver.inputs.api, &attribute.name);
        let wire = attribute.wire_name();
        let removal = doubts::removal_of_member(api, self.family, wire);
        let Some(removal) = removal.or_else(|| doubts::removal_by_member(api, self.family, wire))
        else {
            return;
        };
        let keep = self.line(attribute, "forces_replacement: true");
        self.raise(
            Risk::Replacement,
            Some(attribute),
            format!("changing `{name}` destroys the object and makes a new one, although `{removal}` removes one member"),
            format!("write an `update` hook that adds and removes members; or add {keep}, and have users manage later members one by one"),
        );
    }

    /// The destructive facts of a probe that had no controls, unless a configured line overrides them.
    fn unconfirmed_observations(&self) {
        let (inputs, read) = (
            self.resolver.inputs,
            self.family.read.map(ToString::to_string),
        );
        let observation = read.and_then(|read| inputs.facts.observed.resources.get(&read));
        let section = serde_json::json!(inputs.config.resources.get(self.resolver.name));
        let remedy = format!(
            "run `tfsmith probe {}` again, or state it in tfsmith.yaml",
            self.resource.name
        );
        let raise = |kind, attribute, claim: &str| {
            let doubt = format!("tfsmith 0.2.0 observed with no control {claim}");
            self.raise(kind, attribute, doubt, remedy.clone());
        };
        for (path, key) in observation.into_iter().flat_map(Observation::unconfirmed) {
            match &**key {
                _ if path.is_empty() && !section[key].is_null() => {}
                "key" => raise(Risk::GuessedKey, None, "which attribute is the key"),
                "gone" => raise(Risk::MistakenDeletion, None, "how a deleted object reads"),
                _ => {
                    for attribute in self
                        .arguments()
                        .filter(|found| found.has(Flag::ForcesReplacement))
                    {
                        let field = self.outcome.field_name(&attribute.name);
                        let is_configured =
                            !section["attributes"][&field]["forces_replacement"].is_null();
                        if path.first().is_none_or(|name| *name == field) && !is_configured {
                            let claim = format!("that no update changes `{}`", attribute.name);
                            raise(Risk::Replacement, Some(attribute), &claim);
                        }
                    }
                }
            }
        }
    }

    fn unawaited(&self) {
        let is_awaited = self.resource.wait.is_some() || self.resource.job.is_some();
        if is_awaited || self.family.creation == Creation::Adopt || self.is_settled(None, "wait") {
            return;
        }
        if let Some(status) = statuses::unlisted(self.resolver.inputs.api, self.views) {
            self.raise(
                Risk::Unawaited,
                None,
                format!("`{status}` tells of work under way but lists no values, so a create may end before the object is ready"),
                format!("add `wait: {{ at: {status}, done: [VALUE], failed: [VALUE] }}`, or else `wait: {{ at: none }}`"),
            );
        }
    }

    /// A create that may overwrite, where the provider has no way to look first.
    fn overwriting(&self) {
        let resource = self.resource;
        let is_key = |attribute: &&Attribute| resource.key == [attribute.name.clone()];
        let key = resource.attributes.iter().find(is_key);
        let is_blind = resource.creation == Creation::Upsert
            && key.is_some_and(|key| key.mode == Mode::Computed)
            && resource.unique_by.is_empty();
        if let Some(create) = self.family.create
            && is_blind
            && !self.is_settled(None, "creation")
        {
            self.raise(
                Risk::Overwrite,
                None,
                format!("`{create}` may overwrite an object that exists, and no list shows whether one does"),
                "add a `list` and `unique_by: [ATTRIBUTE]` to look first, or `creation: new` if it never overwrites".into(),
            );
        }
    }

    fn unseen_drift(&self) {
        let Some(read) = &self.resource.read else {
            return;
        };
        if self.is_read_undocumented && !self.is_settled(None, "response_envelope") {
            self.raise(
                Risk::UnseenDrift,
                None,
                format!("`{read}` has no schema, so it is taken to return what was sent; if it does not, no drift will show"),
                "say where its answer holds the object, as `response_envelope: data` or `response_envelope: \"\"`".into(),
            );
            return;
        }
        for attribute in self
            .arguments()
            .filter(|attribute| !attribute.has(Flag::Sensitive))
        {
            let path = vec![self.outcome.field_name(&attribute.name)];
            if self.resolver.notes.borrow().unseen.contains(&path) {
                let name = &attribute.name;
                self.raise(
                    Risk::UnseenDrift,
                    Some(attribute),
                    format!(
                        "the probe never saw `{name}` in an answer, so its drift will not show"
                    ),
                    format!(
                        "give its `response_name`, or add {} if it is never shown",
                        self.line(attribute, "returned: false")
                    ),
                );
            }
        }
        let is_unseen = |attribute: &Attribute| {
            attribute.has(Flag::Unread) && !self.is_settled(Some(attribute), "returned")
        };
        let mut plain = self
            .arguments()
            .filter(|attribute| !attribute.has(Flag::Sensitive))
            .peekable();
        if plain.peek().is_some() && plain.all(is_unseen) && !self.is_settled(None, "read") {
            self.raise(
                Risk::UnseenDrift,
                None,
                format!("`{read}` is not documented to return any argument, so no drift will show"),
                "give each argument's `response_name`, or `returned: false` if it is never shown"
                    .into(),
            );
        }
    }

    fn unused_delete(&self, around: &[Op<'d>]) {
        if self.family.delete.is_some() || self.is_settled(None, "delete") {
            return;
        }
        if let Some(delete) = doubts::on_item(around, self.family, Method::Delete) {
            self.raise(
                Risk::UnusedDelete,
                None,
                format!("destroying only forgets the object, although there is `{delete}`"),
                format!("add `delete: {delete}` if that removes no more than this, or else `delete: none`"),
            );
        }
    }

    /// A merging update cannot clear some values. That is the API's own limit, and no guess, unless
    /// its being a merge is guessed or a PUT could do it.
    fn clearing(&self, around: &[Op<'d>]) {
        let Some((update, call)) = self.family.update.zip(self.resource.update.as_ref()) else {
            return;
        };
        let merges = self.resource.update_style != UpdateStyle::Full
            && !matches!(
                call.encoding,
                Some(Encoding::JsonPatch | Encoding::MergePatch)
            );
        let put = doubts::on_item(around, self.family, Method::Put).filter(|put| *put != update);
        let is_guess = update.method == Method::Post || put.is_some();
        if !merges || !is_guess || self.is_settled(None, "update_style") {
            return;
        }
        for attribute in self
            .arguments()
            .filter(|attribute| cannot_be_cleared(attribute))
        {
            if !self.is_settled(Some(attribute), "nullable") {
                self.raise(
                    Risk::NoWayToClear,
                    Some(attribute),
                    format!(
                        "removing `{}` from a configuration leaves its value on the server",
                        attribute.name
                    ),
                    format!(
                        "add {}, or `nullable: true` if null clears it",
                        self.line(attribute, "server_default: VALUE")
                    ),
                );
            }
        }
    }
}

/// Tells the provider which replacements are in doubt, so that it refuses them.
pub fn mark_replacements(resolver: &Resolver, outcome: &Outcome, resource: &mut Resource) {
    let notes = &mut *resolver.notes.borrow_mut();
    for doubt in notes
        .doubts
        .iter()
        .filter(|doubt| doubt.kind == Risk::Replacement)
    {
        let mut attributes = resource.attributes.iter_mut();
        let Some(attribute) =
            attributes.find(|found| Some(&found.name) == doubt.attribute.as_ref())
        else {
            continue;
        };
        attribute.replacement_doubt = Some(format!("{}; {}", doubt.doubt, doubt.remedy));
        // As a line of `explain --as-config`, the guess would settle its own doubt.
        let field = [outcome.field_name(&attribute.name)];
        for (decision, _) in &mut notes.decisions {
            if decision.attribute.starts_with(&field) && decision.key == ["forces_replacement"] {
                decision.is_line = false;
            }
        }
    }
}

fn cannot_be_cleared(attribute: &Attribute) -> bool {
    let is_choice = attribute
        .validators
        .iter()
        .any(|rule| matches!(rule, Validator::OneOf(_)));
    let has_empty_form = match attribute.r#type {
        Type::String => !is_choice,
        Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Object(_) | Type::Json => true,
        _ => false,
    };
    let ways = [
        Flag::Nullable,
        Flag::Emptiable,
        Flag::NotInUpdate,
        Flag::AlwaysSent,
    ];
    attribute.mode == Mode::Optional
        && attribute.server_default.is_none()
        && !has_empty_form
        && !ways.iter().any(|flag| attribute.has(*flag))
}
