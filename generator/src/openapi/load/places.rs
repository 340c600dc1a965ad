//! From a node of a document's tree back to the file and pointer at which it was written.

use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::files::ROOT;
use super::overlay::Edit;
use super::{Document, FILES, address, escape_step};

/// In a node that was moved or made up, the key of a reference to where it came from.
pub const ORIGIN: &str = "x-tfsmith-origin";

enum Step<'t> {
    Key(&'t str),
    Item(usize),
}

impl Document {
    /// The place of each of these nodes of the tree, as a file and a JSON pointer.
    ///
    /// Later stages hold plain references into the tree, and pay for a place only when they warn.
    /// Each call walks the whole tree.
    pub fn places(&self, nodes: &[&Json]) -> Vec<String> {
        let mut places: HashMap<_, _> = nodes
            .iter()
            .map(|node| (address(node), self.name.clone()))
            .collect();
        if !places.is_empty() {
            self.find(&self.tree, &mut Vec::new(), &mut places);
        }
        nodes
            .iter()
            .map(|node| places[&address(node)].clone())
            .collect()
    }

    /// `way` leads from the root to `node`.
    fn find<'t>(
        &self,
        node: &'t Json,
        way: &mut Vec<(Step<'t>, &'t Json)>,
        places: &mut HashMap<usize, String>,
    ) {
        if let Some(place) = places.get_mut(&address(node)) {
            *place = self.place(node, &self.pointer(way));
        }
        let mut visit = |step, child| {
            way.push((step, child));
            self.find(child, way, places);
            way.pop();
        };
        match node {
            Json::Object(entries) => entries.iter().for_each(|(k, v)| visit(Step::Key(k), v)),
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| visit(Step::Item(index), item)),
            _ => {}
        }
    }

    /// Where the last node of `way` was, before anything was moved.
    fn pointer(&self, way: &[(Step, &Json)]) -> String {
        let origin = |node: &Json| {
            let pointer = percent_decode_str(node[ORIGIN].as_str()?.trim_start_matches('#'));
            Some(pointer.decode_utf8_lossy().into_owned())
        };
        let root = origin(&self.tree).unwrap_or_default();
        way.iter().fold(root, |parent, (step, node)| {
            origin(node).unwrap_or_else(|| match step {
                Step::Key(key) => format!("{parent}/{}", escape_step(key)),
                Step::Item(index) => format!("{parent}/{index}"),
            })
        })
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
