//! Rule 8: which changes replace the object, and which only look as if they should.

use super::mask::looks_masked;
use super::meaning::{is_respelling, is_same_decimal, is_same_duration, parse, same};
use super::memory::Memory;
use super::pairing::Pairs;
use super::plan::differs;
use super::shape::{Form, Shape};
use crate::value::{Path, Value};

#[derive(Debug, Default)]
pub struct Replacements {
    /// Changed attributes that no update can change.
    pub forced: Vec<Path>,
    /// Such attributes that could not be read at import, and are now taken on trust.
    pub assumed: Vec<Path>,
}

pub fn replacements(
    root: Shape,
    config: &Value,
    prior: &Value,
    memory: &Memory,
    imported: bool,
) -> Replacements {
    let mut search = Search {
        imported,
        found: Replacements::default(),
    };
    search.within(root, config, prior, memory, &Path::ROOT);
    search.found
}

struct Search {
    imported: bool,
    found: Replacements,
}

impl Search {
    fn field(&mut self, field: Shape, config: &Value, prior: &Value, memory: &Memory, path: Path) {
        if config.is_null() || field.is_computed() || !differs(field, config, prior, memory) {
            return;
        }
        if !field.field.forces_replacement {
            return self.within(field, config, prior, memory, &path);
        }
        let readable = !prior.is_null();
        // Only a tag shows for certain that the object is of another variant.
        let trusted = self.imported && (readable || field.field.tag.is_none());
        if memory.is_configured() || !resembles(field, config, prior, trusted) {
            self.found.forced.push(path);
        } else if !readable {
            self.found.assumed.push(path);
        }
    }

    fn within(
        &mut self,
        shape: Shape,
        config: &Value,
        prior: &Value,
        memory: &Memory,
        path: &Path,
    ) {
        for child in shape.fields() {
            let name = child.name();
            self.field(
                child,
                config.get(name),
                prior.get(name),
                memory.child(name),
                path.attribute(name),
            );
        }
        if shape.form(config) == Form::Object || !shape.has_attributes() {
            return;
        }
        // Only an element that stays can have its fixed attribute changed. The path stops at the
        // collection, since one into it need not exist in both the prior and the planned value.
        let before = self.found.forced.len();
        let pairs = Pairs::certain(shape, config.items(), prior.items());
        for (index, item) in config.items().iter().enumerate() {
            if let Some(position) = pairs.position(index) {
                self.within(
                    shape.element(),
                    item,
                    pairs.partner(index),
                    memory.element(position),
                    path,
                );
            }
        }
        for (key, entry) in config
            .entries()
            .iter()
            .filter(|(key, _)| !prior.get(key).is_null())
        {
            self.within(
                shape.element(),
                entry,
                prior.get(key),
                memory.child(key),
                path,
            );
        }
        if self.found.forced.drain(before..).count() > 0 {
            self.found.forced.push(path.clone());
        }
    }
}

/// Whether `prior` could be how the server shows `config`. `trusted` allows it to be unreadable.
fn resembles(shape: Shape, config: &Value, prior: &Value, trusted: bool) -> bool {
    if config.is_null() || looks_masked(prior) {
        return true;
    }
    if config.is_unknown() {
        return false;
    }
    if prior.is_null() {
        return trusted || same(shape, config, prior);
    }
    match shape.form_against(config, prior) {
        Form::Leaf => {
            same(shape, config, prior)
                || is_respelling(config, prior)
                || is_same_duration(config, prior)
                || is_same_decimal(shape, config, prior)
        }
        Form::Json => resembles(shape.element(), &parse(config), &parse(prior), trusted),
        Form::Object => {
            shape
                .variant_of(prior, config)
                .is_none_or(|variant| !config.get(variant).is_null())
                && shape.fields().all(|child| {
                    resembles(
                        child,
                        config.get(child.name()),
                        prior.get(child.name()),
                        trusted,
                    )
                })
        }
        Form::Map => config
            .entries()
            .iter()
            .all(|(key, entry)| resembles(shape.element(), entry, prior.get(key), trusted)),
        Form::List => {
            let pairs = Pairs::likely(shape, config.items(), prior.items());
            let masked = prior.items().iter().all(looks_masked)
                && config.items().len() == prior.items().len();
            let alike = |(index, item)| {
                pairs.position(index).is_some()
                    && resembles(shape.element(), item, pairs.partner(index), trusted)
            };
            masked || pairs.spare().next().is_none() && config.items().iter().enumerate().all(alike)
        }
    }
}
