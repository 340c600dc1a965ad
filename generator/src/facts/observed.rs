//! `tfsmith.observed.yaml`: facts that `probe` saw on the live API, each with its evidence.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::config::{ResourceConfig, deserialize};
use crate::base::names;
use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::format::check_version;
use crate::openapi::load::{Location, Text};

pub const FORMAT_VERSION: u32 = 2;
/// The version of tfsmith 0.2.0, whose probe recorded destructive facts without a control.
const UNCONTROLLED_VERSION: u32 = 1;
/// The status with which a message of that version counts, since it recorded none.
const ASSUMED_STATUS: u16 = 400;
pub const FILE_NAME: &str = "tfsmith.observed.yaml";

const HEADING: &str = "# What `tfsmith probe` saw on the live API. Commit this file; to overrule a fact, use tfsmith.yaml.\n";
const RESTORE: &str = "restore it from version control, or delete it and run `tfsmith probe`";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fact {
    /// The value, as `tfsmith.yaml` would have it.
    pub is: Json,
    /// The evidence, in a few words.
    pub seen: String,
    /// It could destroy or lose an object, and was recorded with no control. It counts as a doubt.
    #[serde(default, skip_serializing_if = "crate::spec::is_default")]
    pub unconfirmed: bool,
}

impl Fact {
    pub fn new(is: Json, seen: &str) -> Self {
        Self {
            is,
            seen: seen.to_owned(),
            unconfirmed: false,
        }
    }

    /// Marks a fact of an uncontrolled probe, if it is of a kind that can destroy or lose an object.
    fn doubt_if_destructive(&mut self, key: &str) {
        self.unconfirmed = match key {
            "key" | "gone" => true,
            "update" => self.is == "none",
            _ => key.ends_with(".forces_replacement") && self.is == true,
        };
        if key == "gone" && self.is["message"].is_string() && self.is["message_status"].is_null() {
            self.is["message_status"] = ASSUMED_STATUS.into();
        }
    }
}

/// One resource's facts, by their keys in `tfsmith.yaml`. An attribute's is `attributes.PATH.KEY`.
pub type Facts = BTreeMap<String, Fact>;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct File {
    version: u32,
    /// By the resource's read, as `METHOD /path`.
    pub resources: BTreeMap<String, Facts>,
}

/// The file's facts, in the form that the resolver weighs.
#[derive(Clone, Debug, Default)]
pub struct Observed {
    pub resources: BTreeMap<String, Observation>,
}

#[derive(Clone, Debug, Default)]
pub struct Observation {
    pub facts: ResourceConfig,
    /// By attribute, in snake_case, and key.
    sources: BTreeMap<(Vec<String>, String), Fact>,
}

impl Default for File {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            resources: BTreeMap::new(),
        }
    }
}

impl File {
    /// The file in `folder`, or an empty one.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let restore = |problem: Problem| Problem {
            remedy: RESTORE.into(),
            ..problem
        };
        let text = Text::read(&Location::File(path))?;
        let tree = text.parse(&mut Vec::new()).map_err(restore)?;
        check_version(&text, &tree, FORMAT_VERSION)?;
        let mut file: Self = deserialize(&text, &tree).map_err(|problems| Problems {
            all: problems.all.into_iter().map(restore).collect(),
            ..problems
        })?;
        for (read, facts) in &file.resources {
            for (key, fact) in facts {
                Observation::of(&Facts::from([(key.clone(), fact.clone())])).map_err(|error| {
                    let place = text.place(&["resources", read, key]);
                    Problem::new(
                        place,
                        format!("`{key}` is not a valid fact: {error}"),
                        RESTORE,
                    )
                })?;
            }
        }
        if std::mem::replace(&mut file.version, FORMAT_VERSION) == UNCONTROLLED_VERSION {
            for (key, fact) in file.resources.values_mut().flatten() {
                fact.doubt_if_destructive(key);
            }
        }
        Ok(file)
    }

    pub fn observed(&self) -> Observed {
        let each = |(read, facts): (&String, _)| Some((read.clone(), Observation::of(facts).ok()?));
        Observed {
            resources: self.resources.iter().filter_map(each).collect(),
        }
    }

    /// One line for each fact, so that a diff shows what changed.
    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADING}version: {}\nresources:", self.version);
        text += if self.resources.is_empty() {
            " {}\n"
        } else {
            "\n"
        };
        for (read, facts) in &self.resources {
            _ = writeln!(text, "  {}:", json!(read));
            for (key, fact) in facts {
                let (key, is, seen) = (json!(key), &fact.is, json!(fact.seen));
                let doubt = if fact.unconfirmed {
                    ", unconfirmed: true"
                } else {
                    ""
                };
                _ = writeln!(text, "    {key}: {{ is: {is}, seen: {seen}{doubt} }}");
            }
        }
        text
    }
}

impl Observation {
    pub fn of(facts: &Facts) -> serde_json::Result<Self> {
        let (mut section, mut sources) = (json!({}), BTreeMap::new());
        for (key, fact) in facts {
            let of_attribute = key
                .strip_prefix("attributes.")
                .and_then(|rest| rest.rsplit_once('.'));
            let (path, key) = of_attribute.unwrap_or(("", key));
            match of_attribute {
                Some(_) if section["attributes"].is_object() || section["attributes"].is_null() => {
                    section["attributes"][path][key] = fact.is.clone();
                }
                _ => section[key] = fact.is.clone(),
            }
            let steps = path.split_terminator('.').map(names::attribute).collect();
            sources.insert((steps, key.to_owned()), fact.clone());
        }
        Ok(Self {
            facts: serde_json::from_value(section)?,
            sources,
        })
    }

    /// `attribute` is empty for a fact about the resource itself.
    pub fn fact(&self, attribute: &[String], key: &str) -> Option<&Fact> {
        self.sources.get(&(attribute.to_vec(), key.to_owned()))
    }

    /// The attribute and key of each fact that counts as a doubt.
    pub fn unconfirmed(&self) -> impl Iterator<Item = &(Vec<String>, String)> {
        let sources = self.sources.iter();
        sources
            .filter(|(_, fact)| fact.unconfirmed)
            .map(|(place, _)| place)
    }

    pub fn evidence(&self, attribute: &[String], key: &str) -> String {
        self.fact(attribute, key)
            .map(|fact| fact.seen.clone())
            .unwrap_or("this follows from another observation".into())
    }
}
