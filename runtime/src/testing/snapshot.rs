//! Compares the schema that a built provider serves with the one that is committed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value as Json;

use crate::provider::Result;

const ACCEPT: &str = "ACCEPT_SCHEMA";
const HEAD: &str = "# What hooks add to generated.txt, and take from it.\n";

/// Checks that the provider in `binary` serves the schema that is committed in `folder`.
///
/// `generated.txt` there is written by `tfsmith gen`. What hooks change is in `hooks.txt`, which
/// the first run writes if they only add, and any run with `ACCEPT_SCHEMA=yes` in the environment.
///
/// # Panics
///
/// If the schemas differ, or either cannot be read.
#[track_caller]
pub fn assert_schema(binary: impl AsRef<Path>, folder: impl AsRef<Path>) {
    let folder = folder.as_ref();
    match unaccepted(binary.as_ref(), folder) {
        Ok(lines) => assert!(
            lines.is_empty(),
            "the schema is not the one in {}:\n\n{lines}\nIf hooks are meant to do this, run `{ACCEPT}=yes cargo test` and commit the result. If not, run `tfsmith gen`.",
            folder.display()
        ),
        Err(error) => panic!("cannot compare with {}: {error}", folder.display()),
    }
}

fn unaccepted(binary: &Path, folder: &Path) -> Result<String> {
    let generated = fs::read_to_string(folder.join("generated.txt"))?;
    let output = Command::new(binary).arg("--schema").output()?;
    let pages: Json = serde_json::from_slice(&output.stdout)?;
    let mut outline = Outline::with_repeats_of(&generated);
    items(&pages).iter().for_each(|page| outline.page(page));
    let served: BTreeSet<_> = outline.lines.iter().map(String::as_str).collect();
    let by_hooks = changes(&lines(&generated), &served);

    let path = folder.join("hooks.txt");
    let only_adds = !by_hooks.is_empty() && by_hooks.lines().all(|line| line.starts_with('+'));
    if std::env::var(ACCEPT).is_ok_and(|value| value == "yes") || only_adds && !path.exists() {
        fs::write(&path, format!("{HEAD}{by_hooks}"))?;
    }
    let accepted = match path.exists() {
        true => fs::read_to_string(path)?,
        false => String::new(),
    };
    let mut committed = lines(&generated);
    for line in lines(&accepted) {
        match line.split_at_checked(2) {
            Some(("+ ", added)) => _ = committed.insert(added),
            Some(("- ", taken)) => _ = committed.remove(taken),
            _ => {}
        }
    }
    Ok(changes(&committed, &served))
}

fn lines(text: &str) -> BTreeSet<&str> {
    text.lines().filter(|line| !line.starts_with('#')).collect()
}

fn changes(old: &BTreeSet<&str>, new: &BTreeSet<&str>) -> String {
    let mut text = String::new();
    for line in old.symmetric_difference(new) {
        let sign = if old.contains(line) { '-' } else { '+' };
        text += &format!("{sign} {line}\n");
    }
    text
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn facts(member: &Json) -> String {
    let words = [&member["type"], &member["mode"]].into_iter();
    let words: Vec<_> = words.chain(items(&member["flags"])).map(text).collect();
    words.join(", ")
}

/// One line for each thing and attribute, as the generator writes them.
struct Outline<'a> {
    /// The objects that the snapshot does not spell out, each with the one that it repeats.
    repeats: BTreeMap<&'a str, &'a str>,
    seen: BTreeMap<String, &'a [Json]>,
    lines: Vec<String>,
}

impl<'a> Outline<'a> {
    fn with_repeats_of(snapshot: &'a str) -> Self {
        let repeats = snapshot
            .lines()
            .filter_map(|line| line.split_once(".*: as "));
        Self {
            repeats: repeats.collect(),
            seen: BTreeMap::new(),
            lines: Vec::new(),
        }
    }

    fn page(&mut self, page: &'a Json) {
        let name = page.get("signature").unwrap_or(&page["name"]);
        let path = format!("{} {}", text(&page["kind"]), text(name));
        self.lines.push(path.trim_end().to_owned());
        if page["kind"] != "function" {
            self.members(path.trim_end(), items(&page["members"]));
        }
    }

    fn members(&mut self, parent: &str, members: &'a [Json]) {
        if let Some(first) = self.repeats.get(parent)
            && self
                .seen
                .get(*first)
                .is_some_and(|entry| are_alike(entry, members))
        {
            return self.lines.push(format!("{parent}.*: as {first}"));
        }
        self.seen.insert(parent.to_owned(), members);
        // The runtime gives every generated resource this block.
        let is_own = |entry: &&Json| entry["name"] != "timeouts" || entry["type"] != "block";
        for member in members.iter().filter(is_own) {
            let path = format!("{parent}.{}", text(&member["name"]));
            self.lines.push(format!("{path}: {}", facts(member)));
            self.members(&path, items(&member["members"]));
        }
    }
}

fn are_alike(first: &[Json], second: &[Json]) -> bool {
    first.len() == second.len()
        && first.iter().zip(second).all(|(a, b)| {
            a["name"] == b["name"]
                && facts(a) == facts(b)
                && are_alike(items(&a["members"]), items(&b["members"]))
        })
}
