//! `.terraform.lock.hcl`, edited as text so that all else in it stays byte for byte.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hcl_edit::Span;
use semver::Version;

use super::{Address, Constraints};
use crate::base::problem::Problem;

pub const FILE_NAME: &str = ".terraform.lock.hcl";
const HEAD: &str = "# This file pins each provider's version, and its checksums on every platform.\n# `terraform init`, `tofu init` and `tfsmith lock` keep it up to date.\n";

pub struct LockFile {
    pub path: PathBuf,
    pub text: String,
}

pub struct Entry {
    pub address: Address,
    pub version: Version,
    pub hashes: BTreeSet<String>,
    block: Range<usize>,
    list: Option<Range<usize>>,
    has_constraints: bool,
}

impl LockFile {
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let path = folder.join(FILE_NAME);
        let text = if path.exists() {
            std::fs::read_to_string(&path).map_err(|error| Problem::io(&path, "be read", &error))?
        } else {
            HEAD.into()
        };
        Ok(Self { path, text })
    }

    pub fn entries(&self) -> Result<Vec<Entry>, Problem> {
        // Spaces in place of a byte-order mark keep every offset right.
        let body =
            super::requirements::parse(&self.path, &self.text.replacen('\u{feff}', "   ", 1))?;
        let entries = body.get_blocks("provider").map(|block| {
            let hashes = block
                .body
                .get_attribute("hashes")
                .map(|attribute| &attribute.value);
            let entry = || {
                Some(Entry {
                    address: block.labels.first()?.as_str().parse().ok()?,
                    version: block
                        .body
                        .get_attribute("version")?
                        .value
                        .as_str()?
                        .parse()
                        .ok()?,
                    hashes: hashes
                        .and_then(|list| list.as_array())
                        .into_iter()
                        .flatten()
                        .filter_map(|hash| hash.as_str())
                        .map(str::to_owned)
                        .collect(),
                    block: block.span()?,
                    list: hashes.and_then(Span::span),
                    has_constraints: block.body.has_attribute("constraints"),
                })
            };
            let line = self.text[..block.span().map_or(0, |span| span.start)]
                .matches('\n')
                .count()
                + 1;
            entry().ok_or_else(|| {
                Problem::new(
                    format!("{}:{line}", self.path.display()),
                    "this block lacks a valid address or version",
                    "correct it, or delete it",
                )
            })
        });
        entries.collect()
    }

    /// Gives a provider this version and these hashes. Constraints that are recorded for that
    /// version stay, since they may come from modules that only `init` can fetch.
    pub fn set(
        &mut self,
        address: &Address,
        version: &Version,
        constraints: &Constraints,
        hashes: &BTreeSet<String>,
    ) -> Result<(), Problem> {
        let list = format!(
            "[\n{}  ]",
            hashes
                .iter()
                .map(|hash| format!("    {},\n", crate::output::sample::hcl::quoted(hash)))
                .collect::<String>()
        );
        let choice = match constraints.is_empty() {
            true => format!("version = \"{version}\""),
            false => format!("version     = \"{version}\"\n  constraints = \"{constraints}\""),
        };
        let block = format!("provider \"{address}\" {{\n  {choice}\n  hashes = {list}\n}}");
        let (place, text) = match self
            .entries()?
            .into_iter()
            .filter(|entry| entry.address >= *address)
            .min_by_key(|entry| entry.address.clone())
        {
            Some(Entry {
                address: own,
                version: locked,
                list: Some(place),
                has_constraints,
                ..
            }) if own == *address
                && locked == *version
                && (has_constraints || constraints.is_empty()) =>
            {
                (place, list)
            }
            Some(entry) if entry.address == *address => (entry.block, block),
            Some(next) => (next.block.start..next.block.start, format!("{block}\n\n")),
            None => (
                self.text.len()..self.text.len(),
                format!(
                    "{}\n{block}\n",
                    if self.text.ends_with('\n') { "" } else { "\n" }
                ),
            ),
        };
        let ending = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        self.text.replace_range(place, &text.replace('\n', ending));
        Ok(())
    }
}
