//! Guard 6: a replacement was asked for. It needs a change of meaning in the configuration, and a
//! decision with no doubt on it.

use std::borrow::Cow;

use crate::provider::{Context, Diagnostic, Error, Result};
use crate::rest::reconcile::{self, Memory, Shape};
use crate::rest::resource::allowed::{AllowedReplacements, type_name};
use crate::rest::resource::private::Private;
use crate::rest::table::{ProviderTable, ResourceTable};
use crate::value::{Path, Step, Value};

/// How many earlier values of one attribute are remembered. The configuration has one of the first.
const MOST_FORMER_VALUES: usize = 16;

/// The field that a path of attributes leads to, with the names on the way.
fn follow(root: Shape, path: &Path) -> (Shape, Vec<&'static str>) {
    let (mut shape, mut names) = (root, Vec::new());
    for step in path.steps() {
        if let Step::Attribute(name) = step {
            shape = shape.child(name);
            names.push(shape.name());
        }
    }
    (shape, names)
}

fn digest(shape: Shape, value: &Value, memory: &Memory) -> String {
    format!("{:x}", reconcile::configured_digest(shape, value, memory))
}

/// Remembers each create-only value that the server has changed, since the plan sees only the new
/// one. Without `is_held`, the plan is to undo a change by replacing the object.
pub fn note_drift(root: Shape, [old, new]: [&Value; 2], is_held: bool, private: &mut Private) {
    if old == new {
        return;
    }
    for path in reconcile::replacements(root, old, new, &private.memory, false).forced {
        let (shape, names) = follow(root, &path);
        if !is_held && !new.at(&names).is_null() {
            continue;
        }
        let memory = names
            .iter()
            .fold(&private.memory, |memory, name| memory.child(name));
        let former = private.former_values.entry(path.to_string()).or_default();
        if former.len() < MOST_FORMER_VALUES {
            former.insert(digest(shape, old.at(&names), memory));
        }
    }
}

/// The plan of one object that exists.
pub struct Replacing<'a> {
    pub provider: &'a ProviderTable,
    pub table: &'a ResourceTable,
    pub context: &'a Context,
    pub private: &'a Private,
    /// `None` until the provider's settings are known.
    pub allowed: Option<&'a AllowedReplacements>,
}

impl Replacing<'_> {
    fn root(&self) -> Shape {
        Shape::root(self.table.fields)
    }

    fn find(&self, config: &Value, prior: &Value) -> reconcile::Replacements {
        // Another provider may have stored a digest of the value, so a difference proves nothing.
        let mut prior = Cow::Borrowed(prior);
        for names in self.private.carried_paths() {
            if config.at(&names) != prior.at(&names) && !prior.at(&names).is_null() {
                prior.to_mut().set_at(&names, Value::Null);
            }
        }
        reconcile::replacements(
            self.root(),
            config,
            &prior,
            &self.private.memory,
            self.private.imported,
        )
    }

    /// Whether `config` has a value at `path` that the object had until the server changed it.
    fn is_former(&self, path: &Path, config: &Value) -> bool {
        let (shape, names) = follow(self.root(), path);
        let former = self.private.former_values.get(&path.to_string());
        former.is_some_and(|former| {
            former.contains(&digest(shape, config.at(&names), &Memory::default()))
        })
    }

    /// Gives `config` the server's value of each create-only attribute that only the server changed,
    /// and warns of it. Returns those attributes, which the plan must leave as they are.
    pub fn hold_back_drift(&self, config: &mut Value, prior: &Value) -> Vec<Vec<&'static str>> {
        let mut held = Vec::new();
        for path in self.find(config, prior).forced {
            let (shape, names) = follow(self.root(), &path);
            let (ours, theirs) = (config.at(&names), prior.at(&names));
            if theirs.is_null() || !self.is_former(&path, config) {
                continue;
            }
            let values = match reconcile::holds_secret(shape) {
                true => "The API shows a value other than the configured one".to_owned(),
                false => format!(
                    "The API shows {}",
                    reconcile::quote_difference(shape, &path, theirs, [ours, &Value::Null])
                ),
            };
            self.context.warn(
                Diagnostic::new(format!("`{path}` differs on the server, and no update can change it"))
                    .detail(format!("{values}. The configuration did not change, so the {} is not replaced.", self.table.name))
                    .detail("To accept the server's value, write it in the configuration. To destroy the object and create it with the configured value, apply with `-replace`.")
                    .at(path),
            );
            config.set_at(&names, theirs.clone());
            held.push(names);
        }
        held
    }

    /// The changes that replace the object. Fails for one in doubt that the user has not allowed.
    pub fn asked_for(&self, config: &Value, prior: &Value) -> Result<Vec<Path>> {
        let mut found = self.find(config, prior);
        // A value that reads no longer show has not changed.
        found.forced.retain(|path| {
            !prior.at(&follow(self.root(), path).1).is_null() || !self.is_former(path, config)
        });
        for path in found.assumed.iter().filter(|_| found.forced.is_empty()) {
            self.context.warn(
                Diagnostic::new("A value is recorded without being sent")
                    .detail(format!("The API does not return `{path}` and cannot change it, so the object is assumed to have the configured value. To make sure of that, apply with `-replace`."))
                    .at(path.clone()),
            );
        }
        // Any other difference may come of having the wrong object, so none excuses this one.
        let mut guesses = found.forced.iter().filter(|path| self.is_guessed_key(path));
        if let Some(error) = guesses.find_map(|path| self.refusal(path, [config, prior], false)) {
            return Err(error);
        }
        // One change that is certain to replace the object makes any doubt about the others moot.
        let refusals = found
            .forced
            .iter()
            .map(|path| self.refusal(path, [config, prior], found.moved.contains(path)));
        match refusals
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().next())
        {
            Some(error) => Err(error),
            None => Ok(found.forced),
        }
    }

    /// Whether `path` is a part of a moved object's key that no write has confirmed since.
    fn is_guessed_key(&self, path: &Path) -> bool {
        let names = follow(self.root(), path).1;
        let memory = (names.iter()).fold(&self.private.memory, |memory, name| memory.child(name));
        self.private.guessed_key
            && self.table.import_id.contains(&names.as_slice())
            && !memory.is_configured()
    }

    fn refusal(&self, path: &Path, [config, prior]: [&Value; 2], is_moved: bool) -> Option<Error> {
        let (shape, names) = follow(self.root(), path);
        let name = self.table.name;
        let top = self.root().child(names.first()?);
        // The version of a write-only value stands for its secret.
        let is_versioned = |secret: &Shape| {
            secret
                .field
                .twins
                .is_some_and(|(_, version)| version == top.name())
        };
        let top = self.root().fields().find(is_versioned).unwrap_or(top);
        let entry = format!("{}.{}", type_name(self.provider, self.table), top.name());
        if self.allowed.is_some_and(|allowed| allowed.has(&entry)) {
            return None;
        }
        let has_drifted = self.private.former_values.contains_key(&path.to_string())
            && config.at(&names).to_text().is_none()
            && !config.at(&names).is_unknown();
        let [new, old] = [config, prior].map(|object| object.at(&names).items());
        let is_reordered = shape.field.unique
            && !new.is_empty()
            && new.len() == old.len()
            && new.iter().all(|item| old.contains(item));
        let reason = match shape.field.replacement_doubt.or(top.field.replacement_doubt) {
            _ if self.is_guessed_key(path) => format!("The key of this {name} was worked out from another provider's state, and the configuration has another `{path}`, so state may hold the wrong {name}. If it does, remove it from state and import the right one."),
            Some(doubt) => format!("The provider's author has not resolved this doubt under `resources.{name}` in tfsmith.yaml: {doubt}."),
            None if shape.field.only_to.is_some() => format!("The provider knows an operation that changes `{path}` one way, and none that changes it back. If the API has one, the provider's author can add it to `resources.{name}.extra_calls` in tfsmith.yaml."),
            None if is_moved => "The secret is moving to its write-only argument with a value that differs from the one in state, and no update can change the secret. To keep the object, give the secret's current value.".to_owned(),
            None if has_drifted => format!("The server has changed `{path}` by itself, so the difference from the configuration may not be yours. To keep the object, write the server's value in the configuration."),
            None if is_reordered => "Only the order of the list's elements changes, which may mean nothing to the API. To keep the object, write the elements in their old order.".to_owned(),
            None => return None,
        };
        Some(
            Error::new(format!("Changing `{path}` would destroy the {name}, which may not be needed"))
                .detail(reason)
                .detail(format!("Nothing was changed. To destroy the {name} and create a new one, add `allow_replacement = [\"{entry}\"]` to the provider block."))
                .at(path.clone()),
        )
    }
}
