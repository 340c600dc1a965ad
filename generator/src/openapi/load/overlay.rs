//! OpenAPI Overlay 1.0 and 1.1: corrections kept apart from a vendor's document.

use std::collections::HashSet;

use serde_json::Value as Json;
use serde_json_path::JsonPath;

use super::files::{Files, ROOT, Spot, mark_as_moved};
use super::{Location, Text, escape_step, view};
use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::unescape_step;

/// A change that an overlay made, kept so that places still lead to the right line.
pub enum Edit {
    Updated {
        target: Spot,
        update: Json,
        /// The place of `update` in its overlay.
        place: String,
    },
    RemovedItem {
        list: Spot,
        index: usize,
    },
}

pub fn apply(
    location: &Location,
    files: &mut Files,
    edits: &mut Vec<Edit>,
    warnings: &mut Vec<Problem>,
) -> Result<()> {
    let text = Text::read(location)?;
    let overlay = text.parse(warnings)?;
    let Some(actions) = overlay["actions"]
        .as_array()
        .filter(|_| overlay.get("overlay").is_some())
    else {
        return Err(Problem::new(
            location,
            "is not an OpenAPI Overlay",
            "an overlay has the keys `overlay` and `actions`",
        )
        .into());
    };
    let outcomes = actions.iter().enumerate().map(|(index, json)| {
        let text = &text;
        Action { text, index, json }.apply(files, edits, warnings)
    });
    Problems::check(outcomes.filter_map(Result::err).collect())
}

struct Action<'a> {
    text: &'a Text,
    index: usize,
    json: &'a Json,
}

impl Action<'_> {
    fn apply(
        &self,
        files: &mut Files,
        edits: &mut Vec<Edit>,
        warnings: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        let view = view::of(files);
        let targets = self.select("target", view.as_ref(), files)?;
        let update = self.update(view.as_ref(), files)?;
        if targets.is_empty() {
            warnings.push(Problem::new(
                self.place("target"),
                "this target matches nothing",
                "correct it, or remove the action if the document no longer needs it",
            ));
        }
        if self.json["remove"] == true {
            remove(files, targets, edits);
            return Ok(());
        }
        // The standard allows an action that has only a target.
        let Some((key, from, update)) = update else {
            return Ok(());
        };
        let mut merger = Merger {
            files,
            edits,
            from,
            done: HashSet::new(),
        };
        for target in targets {
            merger.merge(target, &update, self.place(key));
        }
        Ok(())
    }

    /// What to merge into the targets, with the key that gives it and the file that its references
    /// start from. `None` if there is nothing to merge.
    fn update(
        &self,
        view: Option<&Json>,
        files: &mut Files,
    ) -> Result<Option<(&'static str, usize, Json)>, Problem> {
        match (self.json.get("update"), self.json.get("copy")) {
            _ if self.json["remove"] == true => Ok(None),
            (Some(update), _) => Ok(Some(("update", ROOT, update.clone()))),
            (None, Some(_)) => match &self.select("copy", view, files)?[..] {
                [source] => {
                    let source = view::last_behind(files, source.clone());
                    let copied = files.node(&source).cloned().unwrap_or_default();
                    Ok(Some(("copy", source.file, copied)))
                }
                all => Err(Problem::new(
                    self.place("copy"),
                    format!("`copy` selects {} values", all.len()),
                    "make it select exactly one",
                )),
            },
            (None, None) => Ok(None),
        }
    }

    /// What the query under `key` finds, each once.
    fn select(
        &self,
        key: &str,
        view: Option<&Json>,
        files: &mut Files,
    ) -> Result<Vec<Spot>, Problem> {
        let query = self.json[key].as_str().unwrap_or_default();
        let path = JsonPath::parse(query).map_err(|error| {
            Problem::new(
                self.place(key),
                format!("`{key}` is not a JSONPath: {error}"),
                "write it as in RFC 9535, such as $.paths['/pets'].get",
            )
        })?;
        let found = path.query_located(view.unwrap_or(&files.all[ROOT].tree));
        let pointers: Vec<_> = found.locations().map(|at| at.to_json_pointer()).collect();
        let mut seen = HashSet::new();
        let spots = pointers.iter().filter_map(|at| view::source_of(files, at));
        Ok(spots.filter(|spot| seen.insert(spot.clone())).collect())
    }

    fn place(&self, key: &str) -> String {
        self.text.place(&["actions", &self.index.to_string(), key])
    }
}

struct Merger<'a> {
    files: &'a mut Files,
    edits: &'a mut Vec<Edit>,
    /// The file that the update's references start from.
    from: usize,
    /// Several targets may lead to one node, and a list must grow only once.
    done: HashSet<(Spot, String)>,
}

impl Merger<'_> {
    fn merge(&mut self, mut target: Spot, update: &Json, place: String) {
        if update.is_object() && update.get("$ref").is_none() && !is_use_of_schema(&target) {
            target = view::last_behind(self.files, target);
        }
        if !self.done.insert((target.clone(), place.clone())) {
            return;
        }
        let Some(node) = self.files.node_mut(&target) else {
            return;
        };
        if let (Json::Object(entries), Json::Object(updates)) = (&mut *node, update) {
            for key in updates.keys() {
                entries.entry(key).or_insert(Json::Null);
            }
            for (key, update) in updates {
                let step = format!("/{}", escape_step(key));
                self.merge(target.join(&step), update, format!("{place}{step}"));
            }
            return;
        }
        let mut update = update.clone();
        if target.file != self.from {
            let key = target.pointer.rsplit('/').next().unwrap_or_default();
            mark_as_moved(key, &mut update, self.from);
        }
        match (node, update.clone()) {
            (Json::Array(items), Json::Array(more)) => items.extend(more),
            (Json::Array(items), item) => items.push(item),
            (node, update) => *node = update,
        }
        self.edits.push(Edit::Updated {
            target,
            update,
            place,
        });
    }
}

/// Where a schema is used, an update goes beside its `$ref`, and leaves its other uses alone.
fn is_use_of_schema(spot: &Spot) -> bool {
    let mut steps = spot.pointer.rsplit('/');
    matches!(
        (steps.next(), steps.next()),
        (Some("schema" | "items" | "additionalProperties"), _)
            | (_, Some("properties" | "allOf" | "anyOf" | "oneOf"))
    )
}

fn remove(files: &mut Files, mut targets: Vec<Spot>, edits: &mut Vec<Edit>) {
    // Deepest first, and array items from the back, so that no removal moves a later target.
    targets.sort_by_key(|Spot { pointer, .. }| {
        std::cmp::Reverse((pointer.matches('/').count(), pointer.len(), pointer.clone()))
    });
    for Spot { file, pointer } in targets {
        let Some((parent, step)) = pointer.rsplit_once('/') else {
            continue;
        };
        let list = Spot::top(file).join(parent);
        match (files.node_mut(&list), step.parse::<usize>()) {
            (Some(Json::Array(items)), Ok(index)) if index < items.len() => {
                items.remove(index);
                edits.push(Edit::RemovedItem { list, index });
            }
            (Some(Json::Object(entries)), _) => _ = entries.shift_remove(&unescape_step(step)),
            _ => {}
        }
    }
}
