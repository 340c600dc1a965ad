//! Makes `docs/keys.md` from the JSON Schema of `tfsmith.yaml`, and parses each example in it.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value as Json, json};
use tfsmith::config::{Config, ConfigFile};
use tfsmith::load::{Location, Text};

use crate::snapshots::{assert_current, compare};

const INTRODUCTION: &str = "\
# Keys of `tfsmith.yaml`

<!-- Generated from the doc comments in generator/src/facts/config by `cargo xtask snapshots --accept`. -->

This page lists every key of `tfsmith.yaml`, and every key is optional. In a heading, `NAME` is a name that
you supply, `PATH` is an attribute's path, and `[]` is an element of a list.
[Configuration](configuration.md#operations-locations-and-attribute-paths) explains how to write an
operation, a location and a path. [Recipes](recipes.md) has whole examples, arranged by task.
";

/// The steps from the top of the file to a section, such as `resources`, `NAME`, `extra_calls`, `[]`.
type Place = Vec<String>;

/// A set of keys, with each place where the file accepts it.
struct Section<'a> {
    schema: &'a Json,
    places: Vec<Place>,
}

struct Reference<'a> {
    root: &'a Json,
    sections: Vec<Section<'a>>,
}

impl<'a> Reference<'a> {
    fn new(root: &'a Json) -> Self {
        let mut reference = Self {
            root,
            sections: Vec::new(),
        };
        reference.collect(root, Place::new());
        reference
    }

    fn collect(&mut self, schema: &'a Json, place: Place) {
        let mut sections = self.sections.iter_mut();
        match sections.find(|known| known.schema == schema) {
            Some(known) => known.places.push(place.clone()),
            None => self.sections.push(Section {
                schema,
                places: vec![place.clone()],
            }),
        }
        let mut keys = Vec::from_iter(schema["properties"].as_object().unwrap());
        // `defaults` only repeats other sections, which take their headings from their first place.
        keys.sort_by_key(|(key, _)| *key == "defaults");
        for (key, value) in keys {
            if let Some((inner, steps)) =
                self.section_under(value, [&place[..], std::slice::from_ref(key)].concat())
            {
                self.collect(inner, steps);
            }
        }
    }

    /// Follows a `$ref`, and drops the alternative of null that an optional key has.
    fn resolved(&self, schema: &'a Json) -> &'a Json {
        let schema = schema["anyOf"].get(0).unwrap_or(schema);
        let pointer = schema["$ref"].as_str().map(|target| &target[1..]);
        pointer.map_or(schema, |pointer| self.root.pointer(pointer).unwrap())
    }

    /// The section that a value holds, through any maps and lists, and `steps` extended to lead there.
    fn section_under(&self, value: &'a Json, mut steps: Place) -> Option<(&'a Json, Place)> {
        let value = self.resolved(value);
        if value["properties"].is_object() {
            return Some((value, steps));
        }
        let (inner, step) = match (value.get("items"), steps.last()?.as_str()) {
            (Some(items), _) => (items, "[]"),
            (None, "attributes") if steps.len() > 2 => (value.get("additionalProperties")?, "PATH"),
            (None, "styles") => (value.get("additionalProperties")?, "OPERATION"),
            (None, _) => (value.get("additionalProperties")?, "NAME"),
        };
        steps.push(step.into());
        self.section_under(inner, steps)
    }

    /// The values of an enum, each with its description if it has one.
    fn choices(&self, value: &'a Json) -> Vec<(&'a str, Option<&'a str>)> {
        let value = self.resolved(value);
        let groups = value["oneOf"].as_array().into_iter().flatten();
        let mut choices = Vec::new();
        for group in groups.chain([value]) {
            let plain = group["enum"].as_array().into_iter().flatten();
            choices.extend(plain.map(|name| (name.as_str().unwrap(), None)));
            let described = group["const"].as_str();
            choices.extend(described.map(|name| (name, group["description"].as_str())));
        }
        choices
    }

    fn type_name(&self, value: &'a Json) -> String {
        let value = self.resolved(value);
        let choices = self.choices(value);
        if !choices.is_empty() {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("`{name}`")));
            return names.join(", ");
        }
        if value["properties"].is_object() {
            let mut sections = self.sections.iter();
            let section = sections.find(|section| section.schema == value).unwrap();
            let anchor = spelled(&section.places[0]).replace(['.', '[', ']'], "");
            return format!("[section](#{})", anchor.to_lowercase());
        }
        match value["type"].get(0).unwrap_or(&value["type"]).as_str() {
            Some("array") => format!("list of {}", self.type_name(&value["items"])),
            Some("object") => format!("map of {}", self.type_name(&value["additionalProperties"])),
            name => name.unwrap_or("any").to_owned(),
        }
    }

    /// A key's description, and its example as a line of YAML. A key that holds a section has no example.
    fn help(&self, key: &str, value: &'a Json) -> (String, Option<String>) {
        let comment = value["description"].as_str();
        let comment = comment.unwrap_or_else(|| panic!("give the key `{key}` a doc comment"));
        let (description, example) = match comment.split_once("Example: ") {
            Some((description, example)) => (description, Some(example.trim_matches('`'))),
            None if self.type_name(value) == "boolean" => (comment, Some("true")),
            None if self.section_under(value, vec![key.into()]).is_some() => (comment, None),
            None => panic!("end the doc comment of the key `{key}` with: Example: `VALUE`"),
        };
        let example = example.map(|example| format!("{key}: {example}"));
        (one_line(description), example)
    }

    fn page(&self) -> String {
        let mut page = INTRODUCTION.to_owned();
        for Section { schema, places } in &self.sections {
            // `defaults.resources` is named once, and not again for each section inside it.
            let places =
                (places.iter()).filter(|place| !spelled(place).starts_with("defaults.resources."));
            let places = Vec::from_iter(places.map(|place| format!("`{}`", spelled(place))));
            let is_top = *schema == self.root;
            let heading = if is_top { "Top level" } else { &places[0] };
            _ = write!(page, "\n## {heading}\n\n");
            if places.len() > 1 {
                let others = places[1..].join(", ");
                _ = write!(page, "The same keys are accepted under {others}.\n\n");
            }
            if let Some(description) = schema["description"].as_str() {
                _ = write!(page, "{}\n\n", one_line(description));
            }
            page += "| Key | Type | Meaning | Example |\n|---|---|---|---|\n";
            for (key, value) in schema["properties"].as_object().unwrap() {
                let (mut meaning, example) = self.help(key, value);
                for (name, description) in self.choices(value) {
                    meaning.extend(
                        description.map(|text| format!("<br>`{name}`: {}", one_line(text))),
                    );
                }
                let example = example.map(|line| format!("`{line}`")).unwrap_or_default();
                let kind = self.type_name(value);
                _ = writeln!(page, "| `{key}` | {kind} | {meaning} | {example} |");
            }
        }
        page
    }
}

fn spelled(place: &Place) -> String {
    place.join(".").replace(".[]", "[]")
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn the_keys_in_the_manual_are_current() {
    let (schema, folder) = (
        Config::json_schema().parse().unwrap(),
        xtask::root().join("docs"),
    );
    let old = std::fs::read_to_string(folder.join("keys.md")).unwrap_or_default();
    let [old, new] = [old, Reference::new(&schema).page()]
        .map(|text| BTreeMap::from([("keys.md".to_owned(), text)]));
    assert_current(compare(&folder, &old, &new));
}

#[test]
fn the_example_of_each_key_parses_in_each_of_its_places() {
    let schema = Config::json_schema().parse().unwrap();
    let (reference, mut checked) = (Reference::new(&schema), 0);
    for Section { schema, places } in &reference.sections {
        let keys = schema["properties"].as_object().unwrap().iter();
        for example in keys.filter_map(|(key, value)| reference.help(key, value).1) {
            for place in places {
                let line: Json = serde_yaml::from_str(&example).expect(&example);
                let tree = place.iter().rfold(line, |inner, step| match step == "[]" {
                    true => json!([inner]),
                    false => json!({ step: inner }),
                });
                let text = Text {
                    location: Location::File("tfsmith.yaml".into()),
                    content: tree.to_string(),
                };
                let errors = ConfigFile::parse(text, &mut Vec::new()).err();
                assert!(errors.is_none(), "{tree}: {errors:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 400, "{checked}");
}
