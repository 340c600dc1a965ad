//! Reads a configuration file, and points into it when something it says turns out to be wrong.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{Config, FILE_NAME, FORMAT_VERSION};
use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::format::{check_version, deserialize, walk};
use crate::facts::hashicorp;
use crate::openapi::load::{self, Location, Text};

#[derive(Default)]
pub struct ConfigFile {
    pub config: Config,
    text: Option<Text>,
    errors: RefCell<Vec<Problem>>,
}

impl ConfigFile {
    /// The named file, or else `tfsmith.yaml` if there is one.
    pub fn find(named: Option<&Path>, warnings: &mut Vec<Problem>) -> Result<Self> {
        match named.or(Some(Path::new(FILE_NAME)).filter(|path| path.exists())) {
            Some(path) => Self::parse(Text::read(&Location::File(path.to_owned()))?, warnings),
            None => Ok(Self::default()),
        }
    }

    /// What a file with mistakes in it still says about where the document is.
    pub fn salvage(named: Option<&Path>) -> Self {
        let text = Text::read(&Location::File(
            named.unwrap_or(Path::new(FILE_NAME)).to_owned(),
        ))
        .ok();
        let tree = text
            .as_ref()
            .and_then(|text| text.parse(&mut Vec::new()).ok());
        let spec = tree.and_then(|tree| Some(tree["spec"].as_str()?.to_owned()));
        Self {
            config: Config {
                spec,
                ..Config::default()
            },
            text,
            ..Self::default()
        }
    }

    pub fn parse(text: Text, warnings: &mut Vec<Problem>) -> Result<Self> {
        let (mut tree, written) = if text.content.trim().is_empty() {
            (Json::Null, None)
        } else {
            let parsed = text.parse_with_spelling(warnings)?;
            (parsed.tree, parsed.written)
        };
        check_version(&text, &tree, FORMAT_VERSION)?;
        let schema = schemars::schema_for!(Config).to_value();
        fill_empty_sections(&mut tree, &schema);
        quote_text(&mut tree, written.as_ref(), &schema);
        let config = if hashicorp::is_config(&tree) {
            hashicorp::config(&text, &tree)?
        } else {
            // A key that is indented with no-break spaces is valid YAML, and looks like a known key.
            deserialize(&text, &tree).map_err(|mut problems| {
                let mut lines = (1..).zip(text.content.lines());
                let space = lines.find_map(|(number, line)| text.false_space(number, line, true));
                problems.all.splice(..0, space);
                problems
            })?
        };
        Ok(Self {
            config,
            text: Some(text),
            errors: RefCell::default(),
        })
    }

    /// The folder that the file is in, if there is a file.
    pub fn folder(&self) -> Option<PathBuf> {
        match &self.text.as_ref()?.location {
            Location::File(path) => path.parent().map(Path::to_owned),
            _ => None,
        }
    }

    /// The place of the key that `steps` lead to.
    pub fn place(&self, steps: &[impl AsRef<str>]) -> String {
        let text = self.text.as_ref();
        text.map_or_else(|| "the command line".to_owned(), |text| text.place(steps))
    }

    /// Records an error there.
    pub fn reject(&self, steps: &[impl AsRef<str>], message: impl ToString, remedy: impl ToString) {
        let problem = Problem::new(self.place(steps), message, remedy);
        if !self.errors.borrow().contains(&problem) {
            self.errors.borrow_mut().push(problem);
        }
    }

    pub fn take_errors(&self) -> Result<()> {
        Problems::check(self.errors.take())
    }
}

/// Where text is wanted, an unquoted `1.10` is that text.
fn quote_text(tree: &mut Json, written: Option<&Json>, root: &Json) {
    walk(tree, root, &mut |node, schema, steps| {
        let pointer: String = steps
            .iter()
            .map(|step| format!("/{}", load::escape_step(step)))
            .collect();
        let written = written.and_then(|written| written.pointer(&pointer));
        let is_text = schema["type"] == "string" || schema["type"][0] == "string";
        let holds_parameters = schema["additionalProperties"] == true
            && steps
                .last()
                .is_some_and(|key| key == "query" || key == "headers");
        match node {
            Json::Number(_) if is_text => quote(node, written),
            Json::Object(parameters) if holds_parameters => {
                for (name, value) in parameters {
                    quote(value, written.and_then(|written| written.get(name)));
                }
            }
            _ => {}
        }
    });
}

fn quote(node: &mut Json, written: Option<&Json>) {
    if node.is_number() || node.is_boolean() {
        *node = written.cloned().unwrap_or_else(|| node.to_string().into());
    }
}

/// A section with nothing under it is null in YAML, and means an empty one.
fn fill_empty_sections(tree: &mut Json, root: &Json) {
    walk(
        tree,
        root,
        &mut |node, schema, _| match schema["type"].as_str() {
            Some("object") if node.is_null() => *node = serde_json::json!({}),
            Some("array") if node.is_null() => *node = serde_json::json!([]),
            _ => {}
        },
    );
}
