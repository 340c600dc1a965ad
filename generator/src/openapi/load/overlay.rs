//! OpenAPI Overlay 1.0 and 1.1: corrections kept apart from a vendor's document.

use serde_json::Value as Json;
use serde_json_path::JsonPath;

use super::{Location, Text};
use crate::base::problem::{Problem, Problems, Result};

/// A change that an overlay made, kept so that places still lead to the right line.
pub enum Edit {
    Updated {
        target: String,
        update: Json,
        /// The place of `update` in its overlay.
        place: String,
    },
    RemovedItem {
        list: String,
        index: usize,
    },
}

pub fn apply(
    location: &Location,
    tree: &mut Json,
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
        Action { text, index, json }.apply(tree, edits, warnings)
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
        tree: &mut Json,
        edits: &mut Vec<Edit>,
        warnings: &mut Vec<Problem>,
    ) -> Result<(), Problem> {
        let targets = self.select("target", tree)?;
        let update = self.update(tree)?;
        if targets.is_empty() {
            warnings.push(Problem::new(
                self.place("target"),
                "this target matches nothing",
                "correct it, or remove the action if the document no longer needs it",
            ));
        }
        let Some((key, update)) = update else {
            remove(tree, targets, edits);
            return Ok(());
        };
        for target in targets {
            if let Some(node) = tree.pointer_mut(&target) {
                merge(node, &update);
            }
            edits.push(Edit::Updated {
                target,
                update: update.clone(),
                place: self.place(key),
            });
        }
        Ok(())
    }

    /// What to merge into the targets, with the key that gives it. `None` to remove them.
    fn update(&self, tree: &Json) -> Result<Option<(&'static str, Json)>, Problem> {
        match (self.json.get("update"), self.json.get("copy")) {
            _ if self.json["remove"] == true => Ok(None),
            (Some(update), _) => Ok(Some(("update", update.clone()))),
            (None, Some(_)) => match &self.select("copy", tree)?[..] {
                [source] => Ok(tree.pointer(source).map(|copied| ("copy", copied.clone()))),
                all => Err(Problem::new(
                    self.place("copy"),
                    format!("`copy` selects {} values", all.len()),
                    "make it select exactly one",
                )),
            },
            (None, None) => Err(Problem::new(
                self.place("target"),
                "this action does nothing",
                "add `update`, `copy` or `remove: true`",
            )),
        }
    }

    /// The pointers of what the query under `key` finds.
    fn select(&self, key: &str, tree: &Json) -> Result<Vec<String>, Problem> {
        let query = self.json[key].as_str().unwrap_or_default();
        let path = JsonPath::parse(query).map_err(|error| {
            Problem::new(
                self.place(key),
                format!("`{key}` is not a JSONPath: {error}"),
                "write it as in RFC 9535, such as $.paths['/pets'].get",
            )
        })?;
        let found = path.query_located(tree);
        Ok(found.locations().map(|at| at.to_json_pointer()).collect())
    }

    fn place(&self, key: &str) -> String {
        self.text.place(&["actions", &self.index.to_string(), key])
    }
}

fn merge(node: &mut Json, update: &Json) {
    match (node, update) {
        (Json::Object(entries), Json::Object(updates)) => {
            updates
                .iter()
                .for_each(|(key, update)| merge(entries.entry(key).or_insert(Json::Null), update));
        }
        (Json::Array(items), Json::Array(more)) => items.extend(more.iter().cloned()),
        (Json::Array(items), item) => items.push(item.clone()),
        (node, update) => *node = update.clone(),
    }
}

fn remove(tree: &mut Json, mut targets: Vec<String>, edits: &mut Vec<Edit>) {
    // Deepest first, and array items from the back, so that no removal moves a later target.
    targets.sort_by_key(|target| {
        std::cmp::Reverse((target.matches('/').count(), target.len(), target.clone()))
    });
    targets.dedup();
    for (parent, step) in targets.iter().filter_map(|target| target.rsplit_once('/')) {
        match (tree.pointer_mut(parent), step.parse::<usize>()) {
            (Some(Json::Array(items)), Ok(index)) if index < items.len() => {
                items.remove(index);
                let list = parent.to_owned();
                edits.push(Edit::RemovedItem { list, index });
            }
            (Some(Json::Object(entries)), _) => {
                _ = entries.shift_remove(&step.replace("~1", "/").replace("~0", "~"))
            }
            _ => {}
        }
    }
}
