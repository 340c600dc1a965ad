//! The values of an example that only its reader can know: other objects' ids, and secrets.

use serde_json::Value as Json;

use super::{Members, Sample, links};
use crate::spec::{Attribute, Flag, Names, Spec};

/// Terraform allows no variable of these names, and `id` would not say whose it is.
const UNUSABLE: [&str; 9] = [
    "id",
    "source",
    "version",
    "providers",
    "count",
    "for_each",
    "lifecycle",
    "depends_on",
    "locals",
];

pub struct Variable {
    pub name: String,
    pub is_secret: bool,
    /// What a test gives it.
    pub made_up: Sample,
}

/// Puts variables in the place of an example's made-up ids and secrets.
pub struct Substitution<'a> {
    spec: &'a Spec,
    /// The arguments that name something which has to exist already.
    guesses: &'a [(Names, Sample)],
    /// The name of the resource or data source.
    owner: &'a str,
    pub variables: Vec<Variable>,
}

impl<'a> Substitution<'a> {
    pub fn new(spec: &'a Spec, owner: &'a str, guesses: &'a [(Names, Sample)]) -> Self {
        Self {
            spec,
            guesses,
            owner,
            variables: Vec::new(),
        }
    }

    /// `given` has the values of the user's sample, which stay.
    pub fn apply(
        &mut self,
        attributes: &[Attribute],
        members: &mut Members,
        given: &Json,
        parent: &[String],
    ) {
        for (name, sample) in members.iter_mut().filter(|(name, _)| given[name].is_null()) {
            let Some(attribute) = attributes.iter().find(|other| other.name == *name) else {
                continue;
            };
            let path = [parent, std::slice::from_ref(name)].concat();
            let inner = self.spec.attributes_of(&attribute.r#type);
            if !inner.is_empty() {
                let objects = match sample {
                    Sample::List(items) => &mut items[..],
                    one => std::slice::from_mut(one),
                };
                for object in objects {
                    if let Sample::Object(members) = object {
                        self.apply(inner, members, &Json::Null, &path);
                    }
                }
                continue;
            }
            let is_secret = attribute.has(Flag::Sensitive);
            let is_guess = self.guesses.iter().any(|(other, _)| *other == path);
            let is_free = !sample.refers() && !links::has_choices(attribute);
            if is_free && (is_secret || is_guess || holds_uuid(sample)) {
                self.replace(sample, &path, is_secret);
            }
        }
    }

    fn replace(&mut self, sample: &mut Sample, path: &[String], is_secret: bool) {
        let mut steps = path.iter().rev().map(String::as_str);
        let (own, holder) = (
            steps.next().unwrap_or_default(),
            steps.next().unwrap_or(self.owner),
        );
        let is_free = |name: &String| {
            let mut others = self.variables.iter();
            others.all(|other| other.name != *name || other.made_up == *sample)
        };
        // The name of a resource may start with a digit, and that of a variable may not.
        let qualified = format!("{holder}_{own}")
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .to_owned();
        let mut names = [own.to_owned(), qualified].into_iter();
        let Some(name) = names.find(|name| !UNUSABLE.contains(&&**name) && is_free(name)) else {
            return;
        };
        let made_up = std::mem::replace(sample, Sample::Expression(format!("var.{name}")));
        self.variables.push(Variable {
            name,
            is_secret,
            made_up,
        });
    }
}

fn holds_uuid(sample: &Sample) -> bool {
    match sample {
        Sample::Plain(Json::String(text)) => has_uuid(text),
        Sample::List(items) => items.iter().any(holds_uuid),
        _ => false,
    }
}

pub fn has_uuid(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_hexdigit() && c != '-');
    words.any(|word| word.split('-').map(str::len).eq([8, 4, 4, 4, 12]))
}
