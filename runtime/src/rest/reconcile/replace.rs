//! Rule 8: which changes replace the object, and which only look as if they should.

use super::mask::{is_withheld, looks_masked};
use super::meaning::{
    input_digest, is_default, is_empty, is_respelling, is_same_decimal, is_same_duration, parse,
    same,
};
use super::memory::Memory;
use super::pairing::Pairs;
use super::plan::differs;
use super::shape::{Form, Shape};
use crate::rest::encode::encode;
use crate::rest::wire;
use crate::value::{Path, Value};

#[derive(Debug, Default)]
pub struct Replacements {
    /// Changed attributes that no update can change.
    pub forced: Vec<Path>,
    /// Such attributes that cannot be compared with what the object has, and are taken on trust.
    pub assumed: Vec<Path>,
    /// The secrets among `forced` that move to their write-only twin and change at the same time.
    pub moved: Vec<Path>,
}

/// A digest of what the user set of a value. It is the same for the configuration that set it.
pub fn configured_digest(shape: Shape, value: &Value, memory: &Memory) -> u64 {
    input_digest(shape, &memory.configured_part(value))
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
        // A value that is not known yet may well be the one that a call gives.
        let is_out_of_reach =
            |only| !config.is_unknown() && encode(field, config) != wire::literal(only);
        if !field.field.forces_replacement && !field.field.only_to.is_some_and(is_out_of_reach) {
            return self.within(field, config, prior, memory, &path);
        }
        let config = &without_spelled_defaults(field, config, prior);
        if config.is_null() || !differs(field, config, prior, memory) {
            return;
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

    /// Whether `field` is a create-only secret, or its version, and the write-only twin is being
    /// taken up or given up. It then notes what follows from that.
    fn is_moving(
        &mut self,
        object: Shape,
        field: Shape,
        [config, prior]: [&Value; 2],
        path: &Path,
    ) -> bool {
        let mut secrets = object
            .fields()
            .filter(|secret| secret.field.forces_replacement);
        let Some((secret, twin, version)) = secrets.find_map(|secret| {
            let (twin, version) = secret.field.twins?;
            [secret.name(), version]
                .contains(&field.name())
                .then_some((secret, twin, version))
        }) else {
            return false;
        };
        let (new, old) = (config.get(twin), prior.get(secret.name()));
        let place = path.attribute(field.name());
        match (prior.get(version).is_null(), config.get(version).is_null()) {
            (true, true) | (false, false) => return false,
            // State never held the secret, so there is nothing to compare the new one with.
            (false, true) if !config.get(field.name()).is_null() => self.found.assumed.push(place),
            (true, false) if field.name() == version => match is_withheld(old) {
                true if self.imported => self.found.assumed.push(place),
                true => self.found.forced.push(place),
                false if new.is_unknown() => self.found.assumed.push(place),
                false if same(secret, new, old) => {}
                false => {
                    self.found.moved.push(place.clone());
                    self.found.forced.push(place);
                }
            },
            _ => {}
        }
        true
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
            if self.is_moving(shape, child, [config, prior], path) {
                continue;
            }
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

/// `config`, without the values that only spell out what the create got by leaving them out.
fn without_spelled_defaults(shape: Shape, config: &Value, prior: &Value) -> Value {
    let is_usual = match shape.field.default {
        Some(_) => is_default(shape, config),
        None => !shape.field.variant && is_empty(shape, config),
    };
    match config {
        _ if prior.is_null() && is_usual => Value::Null,
        Value::Object(_) if shape.form(config) == Form::Object => {
            let object = Value::object(shape.fields().map(|child| {
                let name = child.name();
                (
                    name,
                    without_spelled_defaults(child, config.get(name), prior.get(name)),
                )
            }));
            let is_void = prior.is_null() && object.entries().values().all(Value::is_null);
            if is_void && !shape.field.variant {
                Value::Null
            } else {
                object
            }
        }
        Value::List(items) if shape.has_attributes() && items.len() == prior.items().len() => {
            let pairs = items.iter().zip(prior.items());
            pairs
                .map(|(item, prior)| without_spelled_defaults(shape.element(), item, prior))
                .collect()
        }
        _ => config.clone(),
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
        Form::Json => resembles(
            shape.element(),
            &parse(shape, config),
            &parse(shape, prior),
            trusted,
        ),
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
