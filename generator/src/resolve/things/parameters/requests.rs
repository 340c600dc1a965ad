//! The parts of a call to the API that do not depend on its role.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;

use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::requests::{JSON, as_sent};
use crate::openapi::normalise::Parameter;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::stated::Stated;
use crate::spec::{self, Encoding, Names, PartKind, Place, Source, plain_text};

/// Where each parameter gets its value. Paths are in inferred names.
#[derive(Default)]
pub struct Binding<'d> {
    sources: IndexMap<(Op<'d>, Place, &'d str), Source>,
    /// The query parameters and headers that every call has.
    constants: Vec<spec::Parameter>,
    pub key: Names,
    pub import_id: Vec<Names>,
}

impl<'d> Binding<'d> {
    /// With the constants that a section has under `query` and `headers`.
    pub fn new<C>(stated: &Stated<C>, maps: fn(&C) -> [&IndexMap<String, Json>; 2]) -> Self {
        let mut constants = Vec::new();
        let places = [("query", Place::Query), ("headers", Place::Header)];
        for (index, (key, place)) in places.into_iter().enumerate() {
            let layers = stated.layers.iter();
            let names: IndexSet<_> = layers
                .flat_map(|layer| maps(layer.says)[index].keys())
                .collect();
            for name in names {
                let key = format!("{key}.{name}");
                let value = stated
                    .about(&key, |config| maps(config)[index].get(name))
                    .or(None);
                constants.extend(value.map(|decided| spec::Parameter {
                    name: name.clone(),
                    place,
                    source: Source::Constant(plain_text(decided.value)),
                    ..spec::Parameter::default()
                }));
            }
        }
        Self {
            constants,
            ..Self::default()
        }
    }

    /// The same constants, for other operations.
    pub fn emptied(&self) -> Self {
        Self {
            constants: self.constants.clone(),
            ..Self::default()
        }
    }

    pub fn has_constant(&self, parameter: &Parameter) -> bool {
        let mut constants = self.constants.iter();
        constants.any(|other| other.name.eq_ignore_ascii_case(parameter.name))
    }

    pub fn set(&mut self, operation: Op<'d>, parameter: &Parameter<'d>, source: Source) {
        let key = (operation, parameter.place, parameter.name);
        self.sources.entry(key).or_insert(source);
    }

    pub fn get(&self, operation: Op<'d>, parameter: &Parameter<'d>) -> Option<&Source> {
        self.sources
            .get(&(operation, parameter.place, parameter.name))
    }

    /// The field that fills a parameter, if one does.
    pub fn field(&self, operation: Op<'d>, parameter: &Parameter<'d>) -> Option<&Names> {
        match self.get(operation, parameter)? {
            Source::Attribute(names) => Some(names),
            _ => None,
        }
    }

    pub fn fills(&self, operation: Op<'d>, source: &Source) -> bool {
        let mut parameters = operation.parameters.iter();
        parameters.any(|parameter| self.get(operation, parameter) == Some(source))
    }

    /// The fields without which the object could not be found.
    pub fn addressing(&self) -> Vec<Names> {
        let in_paths = self
            .sources
            .iter()
            .filter_map(|((_, place, _), source)| match source {
                Source::Attribute(names) if *place == Place::Path => Some(names),
                _ => None,
            });
        in_paths
            .chain(&self.import_id)
            .chain([&self.key])
            .cloned()
            .collect()
    }

    /// The call, with no body. How it travels is decided for the whole provider.
    pub fn call(&self, operation: Op<'d>, outcome: &Outcome) -> spec::Operation {
        let bound = operation.parameters.iter().filter_map(|parameter| {
            Some(spec::Parameter {
                name: parameter.name.to_owned(),
                place: parameter.place,
                source: outcome.source(self.get(operation, parameter)?)?,
                pattern: parameter.pattern.clone(),
                ..spec::Parameter::default()
            })
        });
        let in_body = self
            .sources
            .iter()
            .filter_map(|((other, place, name), source)| {
                (*other == operation && *place == Place::Body).then_some(())?;
                Some(spec::Parameter {
                    name: (*name).to_owned(),
                    place: *place,
                    source: outcome.source(source)?,
                    ..spec::Parameter::default()
                })
            });
        spec::Operation {
            method: operation.method.to_string(),
            path: operation.path.to_owned(),
            parameters: bound
                .chain(in_body)
                .chain(self.constants.iter().cloned())
                .collect(),
            answers: operation.promises.success,
            not_found: operation.promises.not_found,
            not_found_has: operation.promises.not_found_has.clone(),
            security: operation.security.clone(),
            ..spec::Operation::default()
        }
    }
}

pub fn set_body(call: &mut spec::Operation, operation: Op, body: &Body, outcome: &Outcome) {
    let Some(content) = &operation.request else {
        return;
    };
    call.encoding = content.encoding;
    call.media = Some(as_sent(content.media).to_owned())
        .filter(|media| media != JSON && content.encoding == Some(Encoding::Json));
    let files = body.schema.files().map(|name| spec::Part {
        name: name.to_owned(),
        kind: PartKind::File,
        media: None,
    });
    call.parts = files.collect();
    call.request_envelope = body.way();
    call.withheld.clone_from(&outcome.withheld);
}
