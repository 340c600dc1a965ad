use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{print, show_warnings};
use crate::base::problem::{Problem, Problems, Result, printable};
use crate::base::text::markdown;
use crate::facts::config::ConfigFile;
use crate::history::{self, Difference, DifferenceKind, Lock};
use crate::openapi::load::{Location, Text};
use crate::pipeline::{Input, is_code_specification};
use crate::spec;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tfsmith diff v1/openapi.json v2/openapi.json\n  git show v1.2.0:tfsmith.lock | tfsmith diff - tfsmith.lock --format markdown"
)]
pub struct Diff {
    /// The old version: an OpenAPI document, a provider code specification or a tfsmith.lock
    old: PathBuf,
    /// The new version, in any of the same forms
    new: PathBuf,
    /// The format of the output
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The provider's name [default: from the old document's title]
    #[arg(long)]
    name: Option<String>,
    /// The configuration file, which applies to both documents [default: ./tfsmith.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

struct Side {
    lock: Lock,
    is_document: bool,
    /// What the new one of two documents would give if nothing had been published.
    unpublished: Option<Lock>,
}

impl Diff {
    pub fn run(self) -> Result<ExitCode> {
        let file = ConfigFile::find(self.config.as_deref(), &mut Vec::new())?;
        let old = self.read(&file, &self.old, None)?;
        let new = self.read(&file, &self.new, Some(&old))?;
        let unused = if self.config.is_some() && !old.is_document && !new.is_document {
            Some((
                "--config",
                "has no use when neither side is an OpenAPI document".to_owned(),
            ))
        } else if self
            .name
            .as_ref()
            .is_some_and(|name| *name != old.lock.provider)
        {
            Some((
                "--name",
                format!("is not the lock's provider, `{}`", old.lock.provider),
            ))
        } else {
            None
        };
        if let Some((flag, fault)) = unused {
            return Err(Problems::usage(Problem::new(flag, fault, "leave it out")));
        }
        let mut differences = history::compare(&old.lock, &new.lock);
        if let Some(unpublished) = new.unpublished {
            differences.extend(kept_secrets(&new.lock, &unpublished));
        }
        if !old.lock.knows_behaviour() || !new.lock.knows_behaviour() {
            show_warnings(&[Problem::new(
                history::FILE_NAME,
                "has format version 1, so validators, defaults and writes are not compared",
                "give that version's provider_code_spec.json to compare them too",
            )]);
        }
        differences.sort_by_key(|difference| !difference.breaking);
        let raise = match differences.first() {
            Some(Difference { breaking: true, .. }) => "major",
            Some(_) => "minor",
            None => "patch",
        };
        if self.format == Format::Json {
            return print(&spec::to_text(
                &json!({ "raise": raise, "changes": differences }),
            ));
        }
        let mut text = String::new();
        for group in differences.chunk_by(|a, b| a.breaking == b.breaking) {
            let title = if group[0].breaking {
                "Breaking changes"
            } else {
                "Other changes"
            };
            _ = match self.format {
                Format::Markdown => writeln!(text, "## {title}\n"),
                _ => writeln!(text, "{title}:"),
            };
            for difference in group {
                _ = match self.format {
                    Format::Markdown => {
                        writeln!(text, "- {}", markdown::line(&difference.to_string()))
                    }
                    _ => writeln!(text, "  {difference}"),
                };
            }
            text.push('\n');
        }
        if let Some(lines) = history::keeping_names(&differences) {
            let lines = match self.format {
                Format::Markdown => markdown::block("yaml", &lines),
                _ => lines,
            };
            _ = writeln!(
                text,
                "If those are renames, these lines in tfsmith.yaml keep the published names:\n\n{lines}"
            );
        }
        let same = if differences.is_empty() {
            "The schemas are the same. "
        } else {
            ""
        };
        print(&printable(&format!(
            "{text}{same}Raise the {raise} version number.\n"
        )))
    }

    /// The new side keeps the old one's names, as `gen` would.
    fn read(&self, file: &ConfigFile, path: &Path, earlier: Option<&Side>) -> Result<Side> {
        let text = Text::read(&Location::new(path, Path::new("")))?;
        let tree = text.parse(&mut Vec::new())?;
        if tree["tfsmith"].is_string() {
            return Lock::parse(&text, &tree).map(|lock| Side {
                lock,
                is_document: false,
                unpublished: None,
            });
        }
        // A code specification had its configuration applied when it was made.
        let (is_document, none) = (!is_code_specification(&tree), ConfigFile::default());
        let name = earlier
            .map(|side| side.lock.provider.clone())
            .or(self.name.clone())
            .or(file.config.name.clone().filter(|_| !is_document));
        let file = if is_document { file } else { &none };
        let lock_after = |history: Option<&Lock>, tree| -> Result<Lock> {
            let input = Input {
                name: name.clone(),
                history: history.cloned(),
                ..Input::default()
            };
            let build = input.build_from(file, &text, tree, None, Vec::new())?;
            Ok(build.next_lock())
        };
        let unpublished = match is_document && earlier.is_some_and(|side| side.is_document) {
            true => Some(lock_after(Some(&Lock::default()), tree.clone())?),
            false => None,
        };
        Ok(Side {
            lock: lock_after(earlier.map(|side| &side.lock), tree)?,
            is_document,
            unpublished,
        })
    }
}

/// A published secret stays hidden whatever the document says, so comparing the two providers does
/// not show that the document has stopped marking it.
fn kept_secrets(kept: &Lock, unpublished: &Lock) -> impl Iterator<Item = Difference> {
    let differences = history::compare(kept, unpublished).into_iter();
    differences
        .filter(|difference| difference.kind == DifferenceKind::NoLongerSensitive)
        .map(|difference| Difference {
            kind: DifferenceKind::Behaviour,
            breaking: false,
            text: "is no longer a secret in the document, but stays sensitive".into(),
            ..difference
        })
}
