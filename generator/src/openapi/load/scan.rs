//! Finds a file's references, and the schemas to which `$id` and `$anchor` give a name.

use std::collections::HashMap;
use std::fmt::Write;
use std::rc::Rc;

use serde_json::{Map, Value as Json};
use url::Url;

use super::files::{File, ROOT, Spot};
use super::keys::Keys;
use super::{Location, escape_step};

/// A file, or a schema with an `$id`. References inside it start from it.
pub struct Scope {
    pub spot: Spot,
    pub uri: Option<Url>,
}

pub struct Reference {
    /// Where its text is.
    pub spot: Spot,
    pub text: String,
    pub scope: Rc<Scope>,
}

#[derive(Default)]
pub struct Names {
    pub ids: HashMap<Url, Spot>,
    /// By the scope that each is in, and by its file too, as documents often mean that.
    pub anchors: HashMap<(Spot, String), Spot>,
}

/// The references that may have to be rewritten.
pub fn scan(index: usize, file: &File, names: &mut Names) -> Vec<Reference> {
    let uri = match &file.location {
        Location::Url(url) => Some(url.clone()),
        Location::File(path) => file_uri(path),
        Location::StandardInput => file_uri("-".as_ref()),
    };
    let mut scanner = Scanner {
        names,
        at: Spot::top(index),
        found: Vec::new(),
    };
    let spot = Spot::top(index);
    scanner.walk(&file.tree, Keys::Either, &Rc::new(Scope { spot, uri }));
    scanner.found
}

fn file_uri(path: &std::path::Path) -> Option<Url> {
    Url::from_file_path(std::path::absolute(path).ok()?).ok()
}

struct Scanner<'a> {
    names: &'a mut Names,
    at: Spot,
    found: Vec<Reference>,
}

impl Scanner<'_> {
    fn walk(&mut self, node: &Json, keys: Keys, scope: &Rc<Scope>) {
        let length = self.at.pointer.len();
        for (index, item) in node.as_array().into_iter().flatten().enumerate() {
            _ = write!(self.at.pointer, "/{index}");
            self.walk(item, Keys::Keywords, scope);
            self.at.pointer.truncate(length);
        }
        let Some(entries) = node.as_object() else {
            return;
        };
        let own = self.note_names(entries, scope);
        let scope = own.as_ref().unwrap_or(scope);
        for (key, value) in entries {
            // A discriminator's mapping holds references, or else bare schema names.
            let reference = value
                .as_str()
                .filter(|text| key == "$ref" || keys == Keys::Mapping && is_reference(text));
            let is_nested = value.is_object() || value.is_array();
            if reference.is_none() && !is_nested || keys.is_data(key, entries) {
                continue;
            }
            self.at.pointer.extend(["/", &escape_step(key)]);
            match reference {
                Some(text) if text.starts_with("#/") && scope.spot == Spot::top(ROOT) => {}
                Some(text) => self.found.push(Reference {
                    spot: self.at.clone(),
                    text: text.to_owned(),
                    scope: scope.clone(),
                }),
                None => self.walk(value, keys.under(key), scope),
            }
            self.at.pointer.truncate(length);
        }
    }

    /// Gives the scope that this object starts, if it starts one.
    fn note_names(&mut self, entries: &Map<String, Json>, outer: &Scope) -> Option<Rc<Scope>> {
        // Most objects are small, and are looked through sooner than a key is hashed.
        let text = |key: &str| entries.iter().find(|(own, _)| *own == key)?.1.as_str();
        let id = text("$id").or_else(|| text("$self").filter(|_| self.at.pointer.is_empty()));
        // Before `$anchor`, an `$id` that was only a fragment did its job.
        let (id, old_anchor) = id.map_or(("", ""), |id| id.split_once('#').unwrap_or((id, "")));
        let uri = Some(id)
            .filter(|id| !id.is_empty())
            .and_then(|id| Url::options().base_url(outer.uri.as_ref()).parse(id).ok());
        let own = uri.map(|uri| {
            let spot = self.at.clone();
            self.names.ids.entry(uri.clone()).or_insert(spot.clone());
            Rc::new(Scope {
                spot,
                uri: Some(uri),
            })
        });
        let anchors = [text("$anchor"), text("$dynamicAnchor"), Some(old_anchor)];
        for anchor in anchors
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty())
        {
            let scope = own.as_deref().unwrap_or(outer).spot.clone();
            let anchors = &mut self.names.anchors;
            anchors.insert((scope, anchor.to_owned()), self.at.clone());
            let in_file = (Spot::top(self.at.file), anchor.to_owned());
            anchors.entry(in_file).or_insert(self.at.clone());
        }
        own
    }
}

fn is_reference(text: &str) -> bool {
    text.contains(['#', ':'])
        || [".json", ".yaml", ".yml"]
            .iter()
            .any(|extension| text.ends_with(extension))
}
