//! How two versions of a provider differ, in Terraform's terms.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::lock::{AWAITED, Behaviour, Lock, Published};
use super::renames::{self, Successor};
use super::{pairing, rules};
use crate::spec::{Attribute, Flag, Mode, Section, Type, Validator, import_form};

/// No schema that tfsmith makes is deeper. A damaged lock's shapes could go round for ever.
pub(super) const DEEPEST: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    Added,
    Deprecated,
    Removed,
    Renamed,
    Retyped,
    MadeRequired,
    MadeOptional,
    MadeReadOnly,
    MadeSensitive,
    ForcesReplacement,
    ImportId,
    NoLongerSensitive,
    UpdatedInPlace,
    Awaited,
    Stricter,
    Looser,
    Default,
    Behaviour,
}

#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub kind: DifferenceKind,
    pub breaking: bool,
    /// `resource`, `data source` and so on.
    pub section: String,
    pub name: String,
    /// Names joined by dots; empty for the thing itself.
    pub attribute: String,
    /// It ends a sentence about the thing or its attribute.
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub successor: Option<Successor>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            section,
            name,
            attribute,
            text,
            ..
        } = self;
        match attribute.is_empty() {
            true => write!(f, "{section} `{name}` {text}"),
            false => write!(f, "{section} `{name}`: `{attribute}` {text}"),
        }
    }
}

pub fn compare(old: &Lock, new: &Lock) -> Vec<Difference> {
    let mut walk = Walk {
        old,
        new,
        section: Section::Provider,
        name: new.provider.clone(),
        around: Around::default(),
        keys: Vec::new(),
        found: Vec::new(),
    };
    if old.provider != new.provider {
        let text = format!("was named `{}`", old.provider);
        walk.note(&[], DifferenceKind::Renamed, true, text);
    }
    walk.behaviour(&old.behaviour, &new.behaviour);
    walk.attributes(&[], &old.settings, &new.settings, &[]);
    for (section, before) in old.sections() {
        let after = new.entries(section);
        for (before, after) in pairing::entries(&new.provider, before, after) {
            let name = before.or(after).map_or("", |(name, _)| name);
            (walk.section, walk.name) = (section, format!("{}_{name}", new.provider));
            match (before, after) {
                (Some((_, before)), Some((new_name, after))) => {
                    if name != new_name {
                        let advice = if section == Section::Resources {
                            "; a `moved` block keeps its objects"
                        } else {
                            ""
                        };
                        walk.note(
                            &[],
                            DifferenceKind::Renamed,
                            true,
                            format!("is renamed `{}_{new_name}`{advice}", new.provider),
                        );
                    }
                    walk.keys = vec![new_name.clone()];
                    walk.entry(before, after);
                }
                (None, _) => walk.note(&[], DifferenceKind::Added, false, "is added"),
                (_, None) => walk.note(&[], DifferenceKind::Removed, true, "is removed"),
            }
        }
    }
    walk.found
}

/// The facts that an attribute inherits from the objects around it.
#[derive(Clone, Copy, Default)]
struct Around {
    is_sensitive: bool,
    /// No configuration has set anything inside.
    was_output: bool,
    forced_replacement: bool,
}

struct Walk<'a> {
    old: &'a Lock,
    new: &'a Lock,
    section: Section,
    name: String,
    around: Around,
    /// What leads to the attributes at hand in `tfsmith.yaml`: the thing's name, and its attributes'.
    keys: Vec<String>,
    found: Vec<Difference>,
}

impl Walk<'_> {
    fn note(&mut self, path: &[&str], kind: DifferenceKind, breaking: bool, text: impl ToString) {
        self.found.push(Difference {
            kind,
            breaking,
            section: self.section.noun(),
            name: self.name.clone(),
            attribute: path.join("."),
            text: text.to_string(),
            successor: None,
        });
    }

    fn removal(&mut self, path: &[&str], successor: Option<&Attribute>) {
        let is_configurable = ![Section::Provider, Section::Lists].contains(&self.section);
        let keys = self.keys.split_first().filter(|_| is_configurable);
        let (Some(new), Some((thing, parents))) = (successor, keys) else {
            return self.note(path, DifferenceKind::Removed, true, "is removed");
        };
        let successor = Successor {
            name: new.name.clone(),
            keys: [
                self.section.key().to_owned(),
                thing.clone(),
                [parents, &[renames::configured_step(new)]]
                    .concat()
                    .join("."),
            ],
        };
        let text = format!(
            "is removed; the API seems to have renamed it to `{}`",
            new.name
        );
        self.note(path, DifferenceKind::Removed, true, text);
        if let Some(noted) = self.found.last_mut() {
            noted.successor = Some(successor);
        }
    }

    fn entry(&mut self, old: &Published, new: &Published) {
        if new.deprecated && !old.deprecated {
            self.note(&[], DifferenceKind::Deprecated, false, "is deprecated");
        }
        // A list resource is kept under its resource's read, so that was said already.
        if old.operation != new.operation && self.section != Section::Lists {
            let [before, after] = [old, new].map(|entry| entry.operation.as_ref());
            self.subject("main operation", before, after, false);
        }
        self.behaviour(&old.behaviour, &new.behaviour);
        self.rules(
            &[],
            (&old.rules, &old.attributes),
            (&new.rules, &new.attributes),
        );
        if old.identity != new.identity {
            let [before, after] = [old, new].map(|entry| import_form(&entry.identity));
            let text = format!("is imported by {after}, not {before}");
            self.note(&[], DifferenceKind::ImportId, true, text);
        }
        self.attributes(
            &[],
            &old.attributes,
            &new.attributes,
            &pairing::identities(old, new),
        );
    }

    fn behaviour(&mut self, old: &Behaviour, new: &Behaviour) {
        let is_known = self.old.knows_behaviour() && self.new.knows_behaviour();
        for subject in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            let is_needed = ["create", "update", "delete", "close", "default endpoint"];
            let (before, after) = (old.get(subject), new.get(subject));
            match (before, after) {
                (None, Some(awaited)) if AWAITED.contains(&&**subject) => {
                    let text = format!("now waits for its {subject}, `{awaited}`");
                    self.note(&[], DifferenceKind::Awaited, false, text);
                }
                _ if is_known => {
                    self.subject(subject, before, after, is_needed.contains(&&**subject))
                }
                _ => {}
            }
        }
    }

    fn subject(
        &mut self,
        subject: &str,
        old: Option<&String>,
        new: Option<&String>,
        is_needed: bool,
    ) {
        let text = match (old, new) {
            (Some(old), Some(new)) if old != new => {
                format!("has `{new}` as its {subject}, not `{old}`")
            }
            (Some(old), None) if subject == "delete" => {
                format!(
                    "loses its delete, `{old}`, so a destroy only removes the object from state"
                )
            }
            (Some(old), None) => format!("loses its {subject}, `{old}`"),
            (None, Some(new)) => format!("gains `{new}` as its {subject}"),
            _ => return,
        };
        self.note(
            &[],
            DifferenceKind::Behaviour,
            is_needed && new.is_none(),
            text,
        );
    }

    /// Each side is the rules, and the attributes that they may name.
    fn rules(
        &mut self,
        path: &[&str],
        (old, old_attributes): (&[Validator], &[Attribute]),
        (new, new_attributes): (&[Validator], &[Attribute]),
    ) {
        if old == new || !self.old.knows_behaviour() || !self.new.knows_behaviour() {
            return;
        }
        let added: Vec<_> = new_attributes
            .iter()
            .map(|attribute| &*attribute.name)
            .filter(|name| old_attributes.iter().all(|old| old.name != *name))
            .collect();
        // Every configuration has set what was required, in an object or in each element.
        let required = old_attributes
            .iter()
            .filter(|old| old.mode == Mode::Required);
        let required = required.map(|old| Validator::ExactlyOneOf(vec![old.name.clone()]));
        let required: Vec<_> = required.collect();
        let obeyed = [old, &required, &[Validator::Each(required.clone())]].concat();
        let stricter = rules::stricter(&obeyed, new, &added);
        for rule in &stricter {
            let text = format!("now needs {}", rules::describe(rule));
            self.note(path, DifferenceKind::Stricter, true, text);
        }
        if stricter.is_empty() && !rules::stricter(new, old, &[]).is_empty() {
            self.note(path, DifferenceKind::Looser, false, "accepts more values");
        }
    }

    /// What only matters for an attribute that could be configured, and still can.
    fn argument(&mut self, path: &[&str], old: &Attribute, new: &Attribute) {
        let is_fraction = |of: &Type| matches!(of, Type::Number | Type::Float32 | Type::Float64);
        if is_fraction(old.r#type.innermost()) && *new.r#type.innermost() == Type::Integer {
            self.note(
                path,
                DifferenceKind::Stricter,
                true,
                "now needs a whole number",
            );
        }
        self.rules(
            path,
            (&old.validators, self.old.attributes_of(&old.r#type)),
            (&new.validators, self.new.attributes_of(&new.r#type)),
        );
        if old.has(Flag::ForcesReplacement) && !new.has(Flag::ForcesReplacement) {
            self.note(
                path,
                DifferenceKind::UpdatedInPlace,
                false,
                "no longer forces replacement",
            );
        }
        let is_known = self.old.knows_behaviour() && self.new.knows_behaviour();
        if is_known && old.server_default != new.server_default {
            let text = match &new.server_default {
                Some(value) if !new.has(Flag::Sensitive) => format!("now defaults to {value}"),
                Some(_) => "has another default".into(),
                None => "no longer has a known default".into(),
            };
            self.note(path, DifferenceKind::Default, false, text);
        }
    }

    fn attributes(
        &mut self,
        parent: &[&str],
        old: &[Attribute],
        new: &[Attribute],
        identities: &[(&String, &String)],
    ) {
        let pairs = pairing::attributes(old, new, identities);
        for &(old, new) in pairs.iter().filter(|_| parent.len() < DEEPEST) {
            let path = [
                parent,
                &[old.or(new).map_or("", |attribute| &attribute.name)],
            ]
            .concat();
            match (old, new) {
                (Some(old), Some(new)) => self.attribute(&path, old, new),
                (
                    None,
                    Some(Attribute {
                        mode: Mode::Required,
                        ..
                    }),
                ) if !self.around.was_output => self.note(
                    &path,
                    DifferenceKind::Added,
                    true,
                    "is added, and is required",
                ),
                (None, _) => self.note(&path, DifferenceKind::Added, false, "is added"),
                (Some(old), None) => self.removal(&path, renames::successor(old, &pairs)),
            }
        }
    }

    fn attribute(&mut self, path: &[&str], old: &Attribute, new: &Attribute) {
        if old.name != new.name {
            self.note(
                path,
                DifferenceKind::Renamed,
                true,
                format!("is renamed `{}`", new.name),
            );
        }
        let (before, after) = (old.described_type(), new.described_type());
        if before != after {
            self.note(
                path,
                DifferenceKind::Retyped,
                true,
                format!("changes from {before} to {after}"),
            );
        }
        match (old.mode, new.mode) {
            (before, after) if before == after => {}
            (_, Mode::Required) => self.note(
                path,
                DifferenceKind::MadeRequired,
                !self.around.was_output,
                "becomes required",
            ),
            (_, Mode::Computed) => self.note(
                path,
                DifferenceKind::MadeReadOnly,
                true,
                "becomes read-only",
            ),
            (_, Mode::Optional) => self.note(
                path,
                DifferenceKind::MadeOptional,
                false,
                "becomes optional",
            ),
        }
        if old.mode != Mode::Computed && new.mode != Mode::Computed {
            self.argument(path, old, new);
        }
        if old.name == new.name && old.wire_name() != new.wire_name() {
            let text = format!(
                "is `{}` in the API, not `{}`",
                new.wire_name(),
                old.wire_name()
            );
            self.note(path, DifferenceKind::Behaviour, false, text);
        }
        if old.has(Flag::Sensitive) && !new.has(Flag::Sensitive) && !self.around.is_sensitive {
            self.note(
                path,
                DifferenceKind::NoLongerSensitive,
                true,
                "is no longer sensitive",
            );
        }
        // An output that shows a value which becomes sensitive no longer validates.
        for (flag, kind, breaking, text) in [
            (
                Flag::ForcesReplacement,
                DifferenceKind::ForcesReplacement,
                old.mode != Mode::Computed && !self.around.forced_replacement,
                "now forces replacement",
            ),
            (
                Flag::Sensitive,
                DifferenceKind::MadeSensitive,
                self.section != Section::Provider,
                "becomes sensitive",
            ),
            (
                Flag::Deprecated,
                DifferenceKind::Deprecated,
                false,
                "is deprecated",
            ),
        ] {
            if new.has(flag) && !old.has(flag) {
                self.note(path, kind, breaking, text);
            }
        }
        if old.r#type.innermost().is_object() && new.r#type.innermost().is_object() {
            let outer = self.around;
            self.around.is_sensitive |= new.has(Flag::Sensitive);
            self.around.was_output |= old.mode == Mode::Computed;
            self.around.forced_replacement |= old.has(Flag::ForcesReplacement);
            self.keys.push(renames::configured_step(new));
            self.attributes(
                path,
                self.old.attributes_of(&old.r#type),
                self.new.attributes_of(&new.r#type),
                &[],
            );
            self.keys.pop();
            self.around = outer;
        }
    }
}

/// The lines of `tfsmith.yaml` under which each field that seems renamed keeps its published name.
pub fn keeping_names(differences: &[Difference]) -> Option<String> {
    let mut sections = BTreeMap::<_, BTreeMap<_, String>>::new();
    for difference in differences {
        let Some(Successor { keys, .. }) = &difference.successor else {
            continue;
        };
        let [section, thing, path] = keys;
        let old = difference.attribute.rsplit('.').next().unwrap_or_default();
        let lines = sections.entry(section).or_default().entry(thing);
        *lines.or_default() += &format!("      {path}: {{ name: {old} }}\n");
    }
    let mut text = String::new();
    for (section, things) in sections {
        text += &format!("{section}:\n");
        for (thing, lines) in things {
            text += &format!("  {thing}:\n    attributes:\n{lines}");
        }
    }
    Some(text).filter(|text| !text.is_empty())
}
