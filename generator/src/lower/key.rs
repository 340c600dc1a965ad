//! Which attribute holds the parameter that tells an object from its siblings.

use crate::names::{self, squash};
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
    pub is_text: bool,
    /// The read also takes a scope, within which names are unique.
    pub is_scoped: bool,
    /// The client chooses the key, so only a field that is plainly the same will do.
    pub is_chosen: bool,
}

/// The attribute's path, and why it was chosen.
pub fn find(attributes: &[Attribute], sought: &Sought) -> Option<(Names, String)> {
    let parameter = names::snake(sought.parameter);
    let noun = names::singular(&names::snake(sought.noun));
    let usable = |attribute: &&Attribute| {
        attribute.r#type.can_be_key()
            && !attribute.has(Flag::Parameter)
            && !attribute.has(Flag::Sensitive)
    };
    let named = |within: &[Attribute], name: &str| {
        let fits = |attribute: &&Attribute| {
            attribute.name == name || squash(attribute.wire_name()) == squash(name)
        };
        within
            .iter()
            .filter(usable)
            .filter(fits)
            .min_by_key(|attribute| attribute.name != name)
            .map(|attribute| attribute.name.clone())
    };
    let anywhere = |name: &str| {
        let mut holders = attributes
            .iter()
            .filter(|holder| HOLDERS.contains(&&*holder.name) && holder.r#type.is_object());
        named(attributes, name).map(|name| vec![name]).or_else(|| {
            holders
                .find_map(|holder| Some(vec![holder.name.clone(), named(holder.children(), name)?]))
        })
    };
    let because = |found: Option<Names>, reason: &str| {
        found.map(|names| (names, format!("`{{{}}}` {reason}", sought.parameter)))
    };

    // `{project_name_or_id}` offers two, and `{dag_run_id}` may be `run_id` or `id`.
    let mut choices: Vec<_> = parameter.split("_or_").collect();
    choices.sort_by_key(|choice| !choice.ends_with("id"));
    let endings = choices.iter().flat_map(|choice| {
        choice
            .match_indices('_')
            .map(|(index, _)| &choice[index + 1..])
            .chain([*choice])
    });
    let last = choices[0].rsplit('_').next().unwrap_or_default();
    let is_id = IDS.contains(&last) || last.ends_with("id");
    let own_word = noun.rsplit('_').next().unwrap_or_default();
    let found = because(anywhere(&parameter), "has its name")
        .or_else(|| because(endings.clone().find_map(anywhere), "ends in its name"))
        .or_else(|| {
            because(
                [&*noun, own_word]
                    .iter()
                    .find_map(|noun| anywhere(&format!("{noun}_{last}"))),
                "is the end of its name",
            )
        });
    if found.is_some() {
        return found;
    }
    let suffixed: Vec<_> = attributes
        .iter()
        .filter(usable)
        .filter(|a| !is_id && a.mode != Mode::Computed && a.name.ends_with(&format!("_{last}")))
        .collect();
    let best = suffixed
        .iter()
        .find(|a| a.name.split('_').any(|word| noun.contains(word)))
        .or(suffixed.first().filter(|_| suffixed.len() == 1));
    if let Some(attribute) = best.filter(|_| !sought.is_chosen) {
        return because(Some(vec![attribute.name.clone()]), "is the end of its name");
    }
    let id = IDS
        .iter()
        .map(|id| (*id).to_owned())
        .chain([format!("{noun}_id"), format!("{own_word}_id")])
        .find_map(|name| anywhere(&name));
    let is_input = |names: &Names| {
        attributes
            .iter()
            .any(|a| a.name == names[0] && a.mode != Mode::Computed)
    };
    let name = NAMES
        .iter()
        .filter_map(|name| anywhere(name))
        .min_by_key(|names| !is_input(names));
    let id_is_number = id.as_ref().is_some_and(|id| {
        attributes
            .iter()
            .any(|a| a.name == id[0] && a.r#type == Type::Integer)
    });
    let prefers_name = !is_id
        && (NAMES.contains(&last)
            || sought.is_scoped
            || sought.is_chosen
            || sought.is_text && id_is_number);
    match (
        because(id, "is taken to be the object's id"),
        because(name, "is taken to be the object's name"),
    ) {
        (_, name) if sought.is_chosen => {
            name.filter(|_| !is_id && (parameter == noun || parameter == own_word))
        }
        (id, name) if prefers_name => name.or(id),
        (id, name) => id.or(name.filter(|_| !is_id)),
    }
}
