//! The document as overlays see it: with what other files hold in the place of references to them.

use std::collections::{HashSet, VecDeque};

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::escape_step;
use super::files::{Files, ROOT, Spot};
use super::keys::Keys;

/// Past so many nodes, what has been shown once is not shown again. Repeats can multiply.
const MOST_REPEATED: usize = 500_000;
const DEEPEST: usize = 256;
const LONGEST_CHAIN: usize = 32;

/// `None` if the root document refers to no other file, and so is its own view.
pub fn of(files: &mut Files) -> Option<Json> {
    let root = Shown {
        at: String::new(),
        source: Spot::top(ROOT),
        keys: Keys::Either,
        within: Vec::new(),
    };
    let mut waiting: VecDeque<_> = root.references(files).into();
    if waiting.is_empty() {
        return None;
    }
    let mut view = files.all[ROOT].tree.clone();
    let (mut seen, mut repeated) = (HashSet::new(), 0);
    while let Some(mut shown) = waiting.pop_front() {
        let Some(target) = behind(files, &shown.source) else {
            continue;
        };
        let is_repeat = !seen.insert(target.clone());
        let is_endless = shown.within.contains(&target) || shown.at.matches('/').count() > DEEPEST;
        if is_endless || is_repeat && repeated > MOST_REPEATED {
            continue;
        }
        if let (Some(Json::Object(own)), Some(node @ Json::Object(more))) =
            (view.pointer_mut(&shown.at), files.node(&target))
        {
            repeated += if is_repeat { size(node) } else { 0 };
            for (key, value) in more {
                own.entry(key).or_insert_with(|| value.clone());
            }
            shown.within.push(target.clone());
            shown.source = target;
            waiting.extend(shown.references(files));
        }
    }
    Some(view)
}

/// Where the node at this pointer of the view is written.
pub fn source_of(files: &mut Files, pointer: &str) -> Option<Spot> {
    let mut steps = pointer.split('/').skip(1);
    steps.try_fold(Spot::top(ROOT), |mut parent, step| {
        for _ in 0..LONGEST_CHAIN {
            let child = parent.join(&format!("/{step}"));
            if files.node(&child).is_some() {
                return Some(child);
            }
            parent = behind(files, &parent)?;
        }
        None
    })
}

/// The end of the references to other files that start at `spot`.
pub fn last_behind(files: &mut Files, spot: Spot) -> Spot {
    (0..LONGEST_CHAIN).fold(spot, |spot, _| behind(files, &spot).unwrap_or(spot))
}

/// What the node at `spot` refers to, unless that is in the root document, where queries find it
/// anyway. A file that cannot be had is left for the bundler to report: an overlay may yet mend it.
fn behind(files: &mut Files, spot: &Spot) -> Option<Spot> {
    let written = files.node(spot)?["$ref"].as_str()?.to_owned();
    let (from, reference) = files.as_written(spot.file, &written);
    let (name, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    let file = match name {
        "" => from,
        _ => files.open(&files.locate(from, name)?).ok()?,
    };
    let target = Spot::top(file).join(&percent_decode_str(fragment).decode_utf8_lossy());
    (file != ROOT && files.node(&target).is_some()).then_some(target)
}

/// A node of the view, and the node of a file that it shows.
struct Shown {
    at: String,
    source: Spot,
    keys: Keys,
    /// What is shown around it.
    within: Vec<Spot>,
}

impl Shown {
    /// The references in it that may lead to other files.
    fn references(&self, files: &Files) -> Vec<Self> {
        let mut found = Vec::new();
        if let Some(node) = files.node(&self.source) {
            self.find(node, self.keys, &mut String::new(), &mut found);
        }
        found
    }

    fn find(&self, node: &Json, keys: Keys, steps: &mut String, found: &mut Vec<Self>) {
        let is_outward = |text: &str| self.source.file != ROOT || !text.starts_with('#');
        if node["$ref"].as_str().is_some_and(is_outward) {
            found.push(Self {
                at: format!("{}{steps}", self.at),
                source: self.source.join(steps),
                keys,
                within: self.within.clone(),
            });
        }
        let mut visit = |step: &str, child, keys| {
            let length = steps.len();
            steps.extend(["/", step]);
            self.find(child, keys, steps, found);
            steps.truncate(length);
        };
        for (index, item) in node.as_array().into_iter().flatten().enumerate() {
            visit(&index.to_string(), item, Keys::Keywords);
        }
        if let Some(entries) = node.as_object() {
            for (key, entry) in entries
                .iter()
                .filter(|(key, _)| !keys.is_data(key, entries))
            {
                visit(&escape_step(key), entry, keys.under(key));
            }
        }
    }
}

fn size(node: &Json) -> usize {
    1 + match node {
        Json::Object(entries) => entries.values().map(size).sum(),
        Json::Array(items) => items.iter().map(size).sum(),
        _ => 0,
    }
}
