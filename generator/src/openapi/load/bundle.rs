//! Brings the files that `$ref` names into the root document's tree.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::{FILES, Location, Text};
use crate::base::problem::Problem;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: usize = 256 << 20;

/// Rewrites every reference to point into `tree`, and returns the names of the files added to it.
pub fn bundle(
    root: &Text,
    tree: &mut Json,
    remote: bool,
    errors: &mut Vec<Problem>,
    warnings: &mut Vec<Problem>,
) -> Vec<String> {
    let mut bundler = Bundler {
        root: &root.location,
        remote,
        known: HashMap::new(),
        texts: Vec::new(),
        bytes: 0,
        errors,
    };
    bundler
        .known
        .insert(tidy(root.location.clone()), Some("#".into()));
    bundler.walk(root, "#", tree, Keys::Either, &mut Vec::new());
    let (mut names, mut trees) = (Vec::new(), Vec::new());
    while let Some(text) = bundler.texts.get_mut(trees.len()).and_then(Option::take) {
        let mut tree = text.parse(warnings).unwrap_or_else(|problem| {
            bundler.errors.push(problem);
            Json::Null
        });
        bundler.walk(
            &text,
            &format!("#/{FILES}/{}", trees.len()),
            &mut tree,
            Keys::Either,
            &mut Vec::new(),
        );
        names.push(text.location.to_string());
        trees.push(tree);
    }
    if let Some(root) = tree.as_object_mut() {
        root.insert(FILES.into(), trees.into());
    }
    names
}

struct Bundler<'a> {
    root: &'a Location,
    remote: bool,
    /// Where in the tree each file is; `None` if it could not be had.
    known: HashMap<Location, Option<String>>,
    texts: Vec<Option<Text>>,
    bytes: usize,
    errors: &'a mut Vec<Problem>,
}

impl Bundler<'_> {
    fn walk<'t>(
        &mut self,
        file: &Text,
        prefix: &str,
        node: &'t mut Json,
        keys: Keys,
        steps: &mut Vec<Step<'t>>,
    ) {
        let entries = match node {
            Json::Object(entries) => entries,
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    steps.push(Step::Index(index));
                    self.walk(file, prefix, item, Keys::Keywords, steps);
                    steps.pop();
                }
                return;
            }
            _ => return,
        };
        let has_type = entries.get("type").is_some_and(|name| !name.is_object());
        for (key, value) in entries {
            // Nothing is made from data, so what looks like a reference in it is none.
            let is_data = match key.as_str() {
                "example" | "examples" => true,
                "default" | "const" => has_type,
                "enum" => value.is_array(),
                other => other.starts_with("x-"),
            };
            if is_data && matches!(keys, Keys::Keywords | Keys::Discriminator) {
                continue;
            }
            steps.push(Step::Key(key));
            match value {
                // A discriminator's mapping holds references, or else bare schema names.
                Json::String(reference)
                    if key == "$ref" || keys == Keys::Mapping && is_reference(reference) =>
                {
                    self.rewrite(file, prefix, reference, steps);
                }
                _ => self.walk(file, prefix, value, keys.under(key), steps),
            }
            steps.pop();
        }
    }

    fn rewrite(&mut self, file: &Text, prefix: &str, reference: &mut String, steps: &[Step]) {
        let (other, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        if other.is_empty() {
            if prefix != "#" {
                *reference = format!("{prefix}{pointer}");
            }
            return;
        }
        let Some(location) = locate(&file.location, other) else {
            return;
        };
        if !self.known.contains_key(&location) {
            let added = self.add(&location).map_err(|(cause, remedy)| {
                let steps: Vec<_> = steps.iter().map(Step::text).collect();
                self.errors.push(Problem::new(
                    file.place(&steps),
                    format!("`$ref` leads to {location}, which {cause}"),
                    remedy,
                ));
            });
            self.known.insert(location.clone(), added.ok());
        }
        if let Some(Some(prefix)) = self.known.get(&location) {
            *reference = format!("{prefix}{pointer}");
        }
    }

    fn add(&mut self, location: &Location) -> Result<String, (String, String)> {
        let beside_root = |url: &url::Url| matches!(self.root, Location::Url(root) if root.origin() == url.origin());
        match location {
            Location::Url(url) if !self.remote && !beside_root(url) => {
                let remedy =
                    "to fetch it, pass --allow-remote-refs or set `allow_remote_refs: true`";
                return Err(("is on the network".into(), remedy.into()));
            }
            Location::File(path) if path.exists() && !path.is_file() => {
                return Err(("is not a file".into(), "correct the reference".into()));
            }
            _ if self.texts.len() >= MOST_FILES || self.bytes > MOST_BYTES => {
                let cause = format!(
                    "is past the limit of {MOST_FILES} files or {} MiB in all",
                    MOST_BYTES >> 20
                );
                return Err((
                    cause,
                    "check that the references do not go on for ever".into(),
                ));
            }
            _ => {}
        }
        let text = Text::read(location).map_err(|problem| (problem.message, problem.remedy))?;
        self.bytes += text.content.len();
        self.texts.push(Some(text));
        Ok(format!("#/{FILES}/{}", self.texts.len() - 1))
    }
}

/// What the keys of an object are. A property may be called `mapping` or `example`.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Keywords,
    Names,
    /// At the top of a file, which may hold one schema or several by name.
    Either,
    Discriminator,
    Mapping,
}

impl Keys {
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Names, _) => Self::Keywords,
            (Self::Discriminator, "mapping") => Self::Mapping,
            (_, "discriminator") => Self::Discriminator,
            (
                _,
                "$defs"
                | "definitions"
                | "headers"
                | "parameters"
                | "pathItems"
                | "patternProperties"
                | "properties"
                | "requestBodies"
                | "responses"
                | "schemas"
                | "securityDefinitions"
                | "securitySchemes",
            ) => Self::Names,
            _ => Self::Keywords,
        }
    }
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl Step<'_> {
    fn text(&self) -> String {
        match self {
            Self::Key(key) => (*key).to_owned(),
            Self::Index(index) => index.to_string(),
        }
    }
}

fn is_reference(text: &str) -> bool {
    text.contains('#')
        || [".json", ".yaml", ".yml"]
            .iter()
            .any(|extension| text.ends_with(extension))
}

/// A document from the network can never name a local file.
fn locate(from: &Location, other: &str) -> Option<Location> {
    let folder = match from {
        Location::Url(url) => {
            return url
                .join(other)
                .ok()
                .filter(|url| url.scheme().starts_with("http"))
                .map(Location::Url);
        }
        Location::File(path) => path.parent()?,
        Location::StandardInput => Path::new(""),
    };
    match Location::new(Path::new(other), folder) {
        Location::Url(url) => Some(Location::Url(url)),
        // A bare word is a schema's name written without its pointer, and `urn:x` is no file.
        _ if other.contains(':')
            || !other.contains(['/', '.']) && !folder.join(other).is_file() =>
        {
            None
        }
        _ => Some(tidy(Location::File(
            folder.join(&*percent_decode_str(other).decode_utf8_lossy()),
        ))),
    }
}

/// One spelling for each file, so that it is bundled once and its schemas keep one identity.
fn tidy(location: Location) -> Location {
    let Location::File(path) = location else {
        return location;
    };
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => _ = tidied.pop(),
            other => tidied.push(other),
        }
    }
    Location::File(tidied)
}
