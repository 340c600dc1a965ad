//! Where a `$ref` may lead. A document is often a vendor's, and is fetched on a CI runner, so it must
//! not be able to copy any file of that machine into a crate that is then published.

use std::path::{Path, PathBuf};

use super::Location;

pub struct Reach {
    /// References may lead to hosts other than the document's.
    pub allows_remote: bool,
    /// With symbolic links resolved.
    folders: Vec<PathBuf>,
}

impl Reach {
    /// The document's folder, the git work tree around it, and the `allowed` folders.
    pub fn new(document: &Location, allowed: Vec<PathBuf>, allows_remote: bool) -> Self {
        let home = match document {
            Location::File(path) => path.parent().and_then(resolved),
            Location::StandardInput => resolved(Path::new("")),
            Location::Url(_) => None,
        };
        let mut around = home.iter().flat_map(|home| home.ancestors());
        let work_tree = around.find(|folder| folder.join(".git").exists());
        let mut folders = Vec::from_iter(work_tree.map(Path::to_owned));
        folders.extend(home);
        folders.extend(allowed.iter().filter_map(|folder| resolved(folder)));
        Self {
            allows_remote,
            folders,
        }
    }

    /// Whether a file is out of reach. One that does not exist is left to fail when it is read.
    pub fn excludes(&self, file: &Path) -> bool {
        let Some(file) = resolved(file) else {
            return false;
        };
        let mut below = (self.folders.iter()).filter_map(|folder| file.strip_prefix(folder).ok());
        // A runner keeps its token in `.git`.
        !below.any(|path| path.iter().all(|name| !name.eq_ignore_ascii_case(".git")))
    }
}

/// The empty path is the current folder.
fn resolved(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}
