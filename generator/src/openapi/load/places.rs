//! From a node of a document's tree back to the file and pointer at which it was written.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::files::ROOT;
use super::overlay::Edit;
use super::{Document, FILES, address, escape_step};

/// In a node that was moved or made up, the key of a reference to where it came from.
pub const ORIGIN: &str = "x-tfsmith-origin";

impl Document {
    /// The place of each of these nodes of the tree, as a file and a JSON pointer.
    ///
    /// Later stages hold plain references into the tree, and pay for a place only when they warn.
    /// Each call walks the whole tree.
    pub fn places(&self, nodes: &[&Json]) -> Vec<String> {
        let mut places: BTreeMap<_, _> = nodes
            .iter()
            .map(|node| (address(node), self.name.clone()))
            .collect();
        if !places.is_empty() {
            self.find(&self.tree, &mut String::new(), &mut places);
        }
        nodes
            .iter()
            .map(|node| places[&address(node)].clone())
            .collect()
    }

    fn find(&self, node: &Json, pointer: &mut String, places: &mut BTreeMap<usize, String>) {
        let mut origin = node[ORIGIN].as_str().map(|reference| {
            let pointer = percent_decode_str(reference.trim_start_matches('#'));
            pointer.decode_utf8_lossy().into_owned()
        });
        let pointer = origin.as_mut().unwrap_or(pointer);
        if let Some(place) = places.get_mut(&address(node)) {
            *place = self.place(node, pointer);
        }
        let length = pointer.len();
        let mut visit = |step: &str, child: &Json| {
            pointer.push('/');
            match step.contains(['~', '/']) {
                true => pointer.push_str(&escape_step(step)),
                false => pointer.push_str(step),
            }
            self.find(child, pointer, places);
            pointer.truncate(length);
        };
        match node {
            Json::Object(entries) => entries.iter().for_each(|(k, v)| visit(k, v)),
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| visit(&index.to_string(), item)),
            _ => {}
        }
    }

    fn place(&self, node: &Json, pointer: &str) -> String {
        let inside = item_of(&format!("/{FILES}"), pointer)
            .and_then(|(index, rest)| Some((index + 1, self.files.get(index)?, rest)));
        let (file, name, pointer) = inside.unwrap_or((ROOT, &self.name, pointer));
        let mut pointer = pointer.to_owned();
        for edit in self.edits.iter().rev() {
            match edit {
                Edit::Updated {
                    target,
                    update,
                    place,
                } => {
                    if target.file == file
                        && let Some(rest) = pointer.strip_prefix(&target.pointer)
                        && update.pointer(rest) == Some(node)
                    {
                        return format!("{place}{rest}");
                    }
                }
                Edit::RemovedItem { list, index } => {
                    if list.file == file
                        && let Some((own, rest)) = item_of(&list.pointer, &pointer)
                        && own >= *index
                    {
                        pointer = format!("{}/{}{rest}", list.pointer, own + 1);
                    }
                }
            }
        }
        format!("{name}#{pointer}")
    }
}

/// Which item of `list` a pointer leads into, and the rest of the pointer.
fn item_of<'p>(list: &str, pointer: &'p str) -> Option<(usize, &'p str)> {
    let inside = pointer.strip_prefix(list)?.strip_prefix('/')?;
    let (index, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
    Some((index.parse().ok()?, rest))
}
