//! From a document's files and overlays to one JSON tree. It uses only `base`.

mod bundle;
mod files;
mod keys;
mod overlay;
mod places;
mod reach;
mod scan;
mod view;

use serde_json::Value as Json;

pub use places::ORIGIN;
pub use reach::Reach;

pub use crate::base::text::{Location, Parsed, Text, escape_step, follow, target};

use crate::base::problem::{Problem, Result};

/// The key under which the root of a bundled tree holds the other files.
const FILES: &str = "x-tfsmith-files";

/// A document with its overlays applied and the files that it refers to bundled in.
pub struct Document {
    pub name: String,
    pub tree: Json,
    /// Its overlays and all that it refers to are files, so it stays the same as long as they do.
    pub is_from_files: bool,
    /// The names of the files under [`FILES`].
    files: Vec<String>,
    edits: Vec<overlay::Edit>,
}

impl Document {
    pub fn load(
        text: &Text,
        tree: Json,
        overlays: &[Location],
        reach: Reach,
        warnings: &mut Vec<Problem>,
    ) -> Result<Self> {
        let (mut errors, mut edits) = (Vec::new(), Vec::new());
        let mut files = files::Files::new(&text.location, tree, reach);
        for location in overlays {
            if let Err(problems) = overlay::apply(location, &mut files, &mut edits, warnings) {
                errors.extend(problems.all);
            }
        }
        let tree = bundle::bundle(&mut files, &mut errors, warnings);
        let is_file = |overlay: &Location| matches!(overlay, Location::File(_));
        let others = files.all.iter().skip(1);
        crate::base::problem::Problems::check(errors)?;
        Ok(Self {
            name: text.location.to_string(),
            tree,
            is_from_files: files.are_all_found() && overlays.iter().all(is_file),
            files: others.map(|file| file.location.to_string()).collect(),
            edits,
        })
    }

    /// The other files and URLs that it refers to.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The name of the schema that a reference leads to: its key, or else its file's.
    pub fn name_of(&self, reference: &str) -> Option<String> {
        let (parent, last) = reference.rsplit_once('/')?;
        if parent.ends_with(FILES) {
            let file = self
                .files
                .get(last.parse::<usize>().ok()?)?
                .rsplit(['/', '\\'])
                .next()?;
            return file.split('.').next().map(str::to_owned);
        }
        Some(
            percent_encoding::percent_decode_str(last)
                .decode_utf8_lossy()
                .into_owned(),
        )
    }
}

/// A node's identity.
pub fn address(node: &Json) -> usize {
    std::ptr::from_ref(node).addr()
}
