//! Brings the files that `$ref` names into the root document's tree.

use std::collections::{HashSet, VecDeque};

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;
use url::Url;

use super::files::{Files, ROOT, Spot};
use super::scan::{Names, Reference, scan};
use super::{FILES, Location};
use crate::base::problem::Problem;

/// One tree, in which every reference that leads anywhere is a pointer into that tree.
pub fn bundle(files: &mut Files, errors: &mut Vec<Problem>, warnings: &mut Vec<Problem>) -> Json {
    let mut bundler = Bundler {
        files,
        names: Names::default(),
        reached: HashSet::new(),
        refused: HashSet::new(),
        near: VecDeque::new(),
        errors,
        warnings,
    };
    bundler.reach(ROOT);
    // What is no file at hand may be the `$id` of a schema in a file that has not been read yet.
    let mut far = VecDeque::new();
    loop {
        if let Some(reference) = bundler.near.pop_front() {
            match bundler.location(&reference) {
                Some(Location::File(path)) if path.is_file() => bundler.rewrite(&reference),
                _ => far.push_back(reference),
            }
        } else if let Some(reference) = far.pop_front() {
            bundler.rewrite(&reference);
        } else {
            break;
        }
    }
    let mut trees = files.all.iter_mut().map(|file| file.tree.take());
    let mut tree = trees.next().unwrap_or_default();
    if let Some(root) = tree.as_object_mut() {
        root.insert(FILES.into(), trees.collect());
    }
    tree
}

struct Bundler<'a> {
    files: &'a mut Files,
    names: Names,
    reached: HashSet<usize>,
    refused: HashSet<Location>,
    near: VecDeque<Reference>,
    errors: &'a mut Vec<Problem>,
    warnings: &'a mut Vec<Problem>,
}

impl Bundler<'_> {
    fn reach(&mut self, index: usize) {
        if self.reached.insert(index) {
            let file = &mut self.files.all[index];
            self.errors.extend(file.error.take());
            self.warnings.append(&mut file.warnings);
            self.near.extend(scan(index, file, &mut self.names));
        }
    }

    /// The file that a reference was written in, the file or schema that it names, and its fragment.
    fn parts<'r>(&self, reference: &'r Reference) -> (usize, &'r str, &'r str) {
        let (file, text) = self.files.as_written(reference.spot.file, &reference.text);
        let (name, fragment) = text.split_once('#').unwrap_or((text, ""));
        (file, name, fragment)
    }

    fn uri(&self, reference: &Reference) -> Option<Url> {
        let base = reference.scope.uri.as_ref();
        Url::options()
            .base_url(base)
            .parse(self.parts(reference).1)
            .ok()
    }

    /// A file beside the referring one comes before the address that an `$id` gives it.
    fn location(&self, reference: &Reference) -> Option<Location> {
        let (file, name, _) = self.parts(reference);
        let beside = self.files.locate(file, name).filter(|_| !name.is_empty());
        let online = self
            .uri(reference)
            .filter(|uri| uri.scheme().starts_with("http"));
        match (beside, online) {
            _ if name.is_empty() => None,
            (Some(Location::File(path)), Some(uri)) if !path.exists() => Some(Location::Url(uri)),
            (beside, _) => beside,
        }
    }

    fn rewrite(&mut self, reference: &Reference) {
        let Some(Spot { file, pointer }) = self.resolve(reference) else {
            return;
        };
        self.reach(file);
        if let Some(node) = self.files.node_mut(&reference.spot) {
            *node = match file {
                ROOT => format!("#{pointer}").into(),
                other => format!("#/{FILES}/{}{pointer}", other - 1).into(),
            };
        }
    }

    fn resolve(&mut self, reference: &Reference) -> Option<Spot> {
        let (file, name, fragment) = self.parts(reference);
        let named = self.uri(reference).and_then(|uri| self.names.ids.get(&uri));
        let starts = match named {
            // Inside a schema with an `$id`, documents often still mean their file.
            _ if name.is_empty() && file == reference.spot.file => {
                vec![reference.scope.spot.clone(), Spot::top(file)]
            }
            _ if name.is_empty() => vec![Spot::top(file)],
            Some(spot) => vec![spot.clone()],
            None => vec![Spot::top(self.open(reference)?)],
        };
        let decoded = percent_decode_str(fragment).decode_utf8_lossy();
        if !fragment.is_empty() && !decoded.starts_with('/') {
            let anchored = |start| self.names.anchors.get(&(start, decoded.to_string()));
            return starts.into_iter().find_map(anchored).cloned();
        }
        let has_it = |start: &&Spot| self.files.node(&start.join(&decoded)).is_some();
        Some(starts.iter().find(has_it).or(starts.last())?.join(fragment))
    }

    fn open(&mut self, reference: &Reference) -> Option<usize> {
        let location = self.location(reference)?;
        let (cause, remedy) = match self.files.open(&location) {
            Ok(index) => {
                self.reach(index);
                return Some(index);
            }
            Err(refusal) => refusal,
        };
        let Spot { file, pointer } = &reference.spot;
        let problem = Problem::new(
            format!("{}#{pointer}", self.files.all[*file].location),
            format!("`$ref` leads to {location}, which {cause}"),
            remedy,
        );
        self.errors
            .extend(self.refused.insert(location).then_some(problem));
        None
    }
}
