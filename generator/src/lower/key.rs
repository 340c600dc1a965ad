//! Which attribute holds the parameter that tells an object from its siblings.

use crate::base::names::{self, squash};
use crate::openapi::normalise::Form;
use crate::spec::{Attribute, Flag, Mode, Names, Type};

const IDS: [&str; 6] = ["id", "uuid", "pk", "uid", "sid", "guid"];
const NAMES: [&str; 7] = ["slug", "key", "name", "username", "login", "code", "handle"];
/// Objects that hold a resource's own facts, not those of something it refers to.
pub const HOLDERS: [&str; 7] = [
    "metadata",
    "meta",
    "sys",
    "attributes",
    "properties",
    "info",
    "identity",
];

pub struct Sought<'a> {
    pub parameter: &'a str,
    /// The last word of the collection's path.
    pub noun: &'a str,
    /// The parameter's own type.
    pub form: &'a Form<'a>,
    /// The read also takes a scope, within which names are unique.
    pub is_scoped: bool,
    /// The client chooses the key, so only a field that is plainly the same will do.
    pub is_chosen: bool,
}

/// An attribute's path, and what the parameter has to do with it.
type Found = Option<(Names, &'static str)>;

/// The attribute's path, and why it was chosen.
pub fn find(attributes: &[Attribute], sought: &Sought) -> Option<(Names, String)> {
    let noun = names::singular(&names::snake(sought.noun));
    let search = Search {
        attributes,
        sought,
        noun: &noun,
    };
    // `{project_name_or_id}` offers two.
    let mut parameter = names::snake(sought.parameter);
    // `{variablename}` is two words.
    if let Some(rest) = parameter
        .strip_prefix(search.own_word())
        .filter(|rest| IDS.contains(rest) || NAMES.contains(rest))
    {
        parameter = format!("{}_{rest}", search.own_word());
    }
    let mut choices: Vec<_> = parameter.split("_or_").collect();
    choices.sort_by_key(|choice| !choice.ends_with("id"));
    let (names, reason) = choices
        .iter()
        .find_map(|choice| search.by_name(choice))
        .or_else(|| search.by_kind(choices[0]))?;
    Some((names, format!("`{{{}}}` {reason}", sought.parameter)))
}

struct Search<'a> {
    attributes: &'a [Attribute],
    sought: &'a Sought<'a>,
    noun: &'a str,
}

impl<'a> Search<'a> {
    /// An optional input that never comes back is about something else, whatever its name.
    fn is_usable(&self, attribute: &Attribute) -> bool {
        let is_lost = attribute.has(Flag::Unread)
            && attribute.mode == Mode::Optional
            && !self.sought.is_chosen;
        // A number is no UUID, if the object has a number to offer.
        let is_numbered =
            |other: &Attribute| other.r#type == Type::Integer && IDS.contains(&&*other.name);
        let is_misfit = matches!(self.sought.form, Form::Integer)
            && attribute.r#type == Type::String
            && self.attributes.iter().any(is_numbered);
        attribute.r#type.can_be_key() && !attribute.has(Flag::Parameter) && !is_lost && !is_misfit
    }

    fn named(&self, name: &str) -> Option<(Names, &'a Attribute)> {
        let within = |all: &'a [Attribute]| {
            let fits = |attribute: &&Attribute| {
                self.is_usable(attribute)
                    && (attribute.name == name || squash(attribute.wire_name()) == squash(name))
            };
            all.iter()
                .filter(fits)
                .min_by_key(|attribute| attribute.name != name)
        };
        let mut holders = self
            .attributes
            .iter()
            .filter(|holder| HOLDERS.contains(&&*holder.name) && holder.r#type.is_object());
        let nested = || {
            holders.find_map(|holder| {
                within(holder.children())
                    .map(|found| (vec![holder.name.clone(), found.name.clone()], found))
            })
        };
        within(self.attributes)
            .map(|found| (vec![found.name.clone()], found))
            .or_else(nested)
    }

    fn own_word(&self) -> &str {
        last_word(self.noun)
    }

    /// Whether the parameter names the thing, as `{floating_ip}` does, and not a property of it.
    fn is_noun(&self, parameter: &str) -> bool {
        last_word(parameter) == self.own_word()
    }

    fn by_name(&self, parameter: &str) -> Found {
        // In a `provider`, a `provider_id` that the user sets refers to something else.
        let has_own_id = self
            .named("id")
            .is_some_and(|(_, id)| id.mode == Mode::Computed)
            && !self.sought.is_chosen;
        let is_reference = |found: &Attribute| {
            has_own_id
                && found.mode != Mode::Computed
                && found
                    .name
                    .strip_suffix("_id")
                    .is_some_and(|stem| self.is_noun(stem))
        };
        let named = |name: &str, reason| {
            self.named(name)
                .filter(|(_, found)| !is_reference(found))
                .map(|(names, _)| (names, reason))
        };
        if self.is_noun(parameter) {
            return named(parameter, "has its name");
        }
        let last = last_word(parameter);
        let ends_so = self.attributes.iter().filter(|a| {
            self.is_usable(a)
                && a.mode != Mode::Computed
                && !a.has(Flag::Deprecated)
                && last_word(&a.name) == last
        });
        named(parameter, "has its name")
            .or_else(|| endings(parameter).find_map(|ending| named(ending, "ends in its name")))
            .or_else(|| {
                [self.noun, self.own_word()]
                    .iter()
                    .find_map(|noun| named(&format!("{noun}_{last}"), "is the end of its name"))
            })
            .or_else(|| match &ends_so.collect::<Vec<_>>()[..] {
                [only] if NAMES.contains(&last) && !self.sought.is_chosen => {
                    named(&only.name, "is the end of its name")
                }
                _ => None,
            })
    }

    fn by_kind(&self, parameter: &str) -> Found {
        let last = last_word(parameter);
        let is_id = IDS.contains(&last) || last.ends_with("id");
        let ids = IDS
            .map(str::to_owned)
            .into_iter()
            .chain([self.noun, self.own_word()].map(|noun| format!("{noun}_id")));
        let id = ids.filter_map(|name| self.named(&name)).next();
        let synonyms: &[&str] = if last == "username" || last == "user" {
            &["username", "login"]
        } else {
            &[]
        };
        let name = synonyms
            .iter()
            .chain(&NAMES)
            .filter_map(|name| self.named(name))
            .filter(|(_, found)| !found.has(Flag::Sensitive))
            .min_by_key(|(_, found)| found.mode == Mode::Computed);
        let id_is_number = id
            .as_ref()
            .is_some_and(|(_, id)| id.r#type == Type::Integer);
        let is_name = NAMES.contains(&last) && !self.is_noun(parameter)
            || self.sought.is_scoped
            || matches!(self.sought.form, Form::String) && id_is_number;

        let id = id.map(|(names, _)| (names, "is taken to be the object's id"));
        let name = name
            .filter(|_| !is_id)
            .map(|(names, _)| (names, "is taken to be the object's name"));
        let is_count = ["index", "number", "num"].contains(&last);
        if let Some((names, _)) = ["number", "index"]
            .iter()
            .find_map(|name| self.named(name))
            .filter(|_| is_count && !self.sought.is_chosen)
        {
            return Some((names, "is taken to be the object's number"));
        }
        let ending = endings(parameter)
            .find_map(|ending| self.named(ending))
            .map(|(names, _)| (names, "ends in its name"));
        match (self.sought.is_chosen, is_name) {
            (true, _) => name.filter(|_| self.is_noun(parameter)),
            (false, true) => name.or(id).or(ending),
            (false, false) => id.or(ending).or(name),
        }
    }
}

fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}

/// For `dag_run_id`, `run_id` and then `id`.
fn endings(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('_').map(|(index, _)| &name[index + 1..])
}
