//! Binds every parameter of a resource's operations to a field, adding those that no body has.

use serde::Serialize;

use super::key;
use super::requests::Binding;
use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::ResourceConfig;
use crate::infer::arguments::{self, Argument};
use crate::infer::family::{Family, Op, Role};
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::parameters::fill::{self, Fill, in_path};
use crate::infer::parameters::others::{self, Other};
use crate::infer::parameters::paths::{self, Elsewhere, Parent};
use crate::infer::rule::Proposal;
use crate::infer::{paging, resource_names};
use crate::openapi::normalise::Parameter;
use crate::resolve::published;
use crate::resolve::resolver::decision::as_published;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::{Layer, Stated, Voice};
use crate::spec::{Names, Place, Source};

/// An operation, with the word for it in the keys under `parameters`.
pub type Labelled<'d> = (String, Op<'d>);

/// `others` are the operations beyond the family's. Fails, with the reason, if the resource could
/// not find its objects again.
pub fn bind<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    others: Vec<Labelled<'d>>,
    fields: &mut Vec<Field<'d>>,
) -> Result<Binding<'d>, String> {
    bind_rest(stated, family, others, fields, |_| {})
}

/// The same for the parameters that `fill` leaves open.
pub fn bind_rest<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    others: Vec<Labelled<'d>>,
    fields: &mut Vec<Field<'d>>,
    fill: impl FnOnce(&mut Binding<'d>),
) -> Result<Binding<'d>, String> {
    let mut binding = Binding::new(stated, |config| [&config.query, &config.headers]);
    fill(&mut binding);
    let own = Role::ALL
        .into_iter()
        .filter_map(|role| Some((role.key().to_owned(), family.get(role)?)));
    let operations: Vec<_> = own.chain(others).collect();
    check_names(stated, &operations);
    let item = operations
        .iter()
        .find(|(_, operation)| Some(*operation) == family.item());
    let Some(item) = item else {
        return Ok(binding);
    };
    let mut binder = Binder {
        stated,
        family,
        fields,
        binding,
    };
    let own = paths::own_parameter(family, item.1);
    let is_parent =
        |parameter: &&Parameter| own.is_none_or(|other| !std::ptr::eq(other, *parameter));
    let parents: Vec<_> = in_path(item.1).filter(is_parent).collect();
    for parameter in &parents {
        binder.bind_parent(item, parameter);
    }
    resource_names::add_id(&stated.resolver.inputs.inference, family, binder.fields);
    binder.binding.key = key::decide(stated, family, binder.fields, own)?;
    if let Some(own) = own {
        let source = Source::Attribute(binder.binding.key.clone());
        binder.binding.set(item.1, own, source);
    }
    for operation in &operations {
        binder.bind_path(operation, item.1);
    }
    for operation in &operations {
        binder.bind_others(operation, item.1);
    }
    binder.binding.import_id = binder.import_id(item.1, &parents, own);
    Ok(binder.binding)
}

/// Those of the read include the properties of its body.
fn parameters_of<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    (label, operation): &Labelled<'d>,
) -> Vec<&'d Parameter<'d>> {
    match label == Role::Read.key() {
        true => paging::read_parameters(stated.resolver.inputs.api, operation).collect(),
        false => operation.parameters.iter().collect(),
    }
}

/// Refuses the entries under `parameters` that name none.
fn check_names<'d>(stated: &Stated<'_, 'd, ResourceConfig>, operations: &[Labelled<'d>]) {
    let own = stated
        .layers
        .iter()
        .filter(|layer| matches!(layer.voice, Voice::Own(_)));
    for layer in own.filter(|layer| !layer.says.parameters.is_empty()) {
        stated.note_used_in(&layer.voice, "parameters");
        let known = operations.iter().flat_map(|operation| {
            let parameters = parameters_of(stated, operation).into_iter();
            parameters.flat_map(move |parameter| {
                [parameter.name.to_owned(), qualified(operation, parameter)]
            })
        });
        let known: Vec<_> = known.collect();
        for name in layer
            .says
            .parameters
            .keys()
            .filter(|name| !known.contains(name))
        {
            let fault = Fault::new(
                format!("none of this resource's operations has a parameter `{name}`"),
                suggest(
                    name,
                    &known,
                    "`tfsmith explain --all` shows the resource's operations",
                ),
            );
            stated.resolver.reject(&["parameters", name], fault);
        }
    }
}

/// The key for one operation's parameter alone, such as `create.id`.
fn qualified((label, operation): &Labelled, parameter: &Parameter) -> String {
    let has_namesake = in_path(operation).any(|other| other.name == parameter.name);
    match parameter.place != Place::Path && has_namesake {
        true => format!("{label}.other.{}", parameter.name),
        false => format!("{label}.{}", parameter.name),
    }
}

struct Binder<'a, 'd> {
    stated: &'a Stated<'a, 'd, ResourceConfig>,
    family: &'a Family<'d>,
    fields: &'a mut Vec<Field<'d>>,
    binding: Binding<'d>,
}

impl<'d> Binder<'_, 'd> {
    fn bind_parent(&mut self, item: &Labelled<'d>, parameter: &'d Parameter<'d>) {
        let proposal = paths::parent(&Parent {
            inference: &self.stated.resolver.inputs.inference,
            family: self.family,
            fields: self.fields,
            item: item.1,
            parameter,
        });
        self.decide(item, parameter, proposal);
    }

    fn bind_path(&mut self, labelled: &Labelled<'d>, item: Op<'d>) {
        let operation = labelled.1;
        let inference = &self.stated.resolver.inputs.inference;
        let takes_name =
            Some(operation) == self.family.create && paths::is_named_then_assigned(self.family);
        for (parameter, counterpart) in paths::counterparts(operation, item) {
            let is_name = takes_name && operation.route.own_parameter() == Some(parameter.name);
            let is_create = Some(operation) == self.family.create;
            let is_given_otherwise = |parent: &&Parameter<'d>| {
                let held = self
                    .binding
                    .field(item, parent)
                    .and_then(|path| field::at(self.fields, path));
                let is_in_body =
                    |field: &Field| field.has(Use::ChosenParent) || field.presence().is_some();
                is_create
                    && held.is_some_and(is_in_body)
                    && paths::is_under_other_parent(operation, item, parent)
            };
            let counterpart = counterpart.filter(|parent| !is_name && !is_given_otherwise(parent));
            if self.binding.get(operation, parameter).is_some() {
                continue;
            }
            let is_key = |other: &&Parameter| item.route.own_parameter() == Some(other.name);
            let elsewhere = Elsewhere {
                inference,
                fields: self.fields,
                key: counterpart.filter(|other| !is_create && is_key(other)),
                operation,
                parameter,
                counterpart: counterpart.and_then(|other| self.binding.get(item, other)),
            };
            let proposal = paths::elsewhere(&elsewhere);
            self.decide(labelled, parameter, proposal);
        }
    }

    /// Query, header and cookie parameters.
    fn bind_others(&mut self, labelled: &Labelled<'d>, item: Op<'d>) {
        let (inputs, operation) = (self.stated.resolver.inputs, labelled.1);
        let key = Source::Attribute(self.binding.key.clone());
        for parameter in parameters_of(self.stated, labelled) {
            if parameter.place == Place::Path || self.binding.get(operation, parameter).is_some() {
                continue;
            }
            let is_key = |other: &Parameter<'d>| {
                other.name == parameter.name && self.binding.get(item, other) == Some(&key)
            };
            let other = Other {
                inference: &inputs.inference,
                family: self.family,
                fields: self.fields,
                operation,
                parameter,
                key: item.parameters.iter().any(is_key).then_some(&key),
            };
            let is_supplied =
                fill::is_supplied(inputs.api, parameter) || self.binding.has_constant(parameter);
            let proposal = others::fill(&other).filter(|_| !is_supplied);
            self.decide(labelled, parameter, proposal);
        }
    }

    fn decide(
        &mut self,
        labelled: &Labelled<'d>,
        parameter: &'d Parameter<'d>,
        proposal: Option<Proposal<Fill>>,
    ) {
        let entry = qualified(labelled, parameter);
        let key = format!("parameters.{entry}");
        let asked = (labelled.1, parameter);
        let is_stated = |layer: &Layer<ResourceConfig>| {
            let entries = &layer.says.parameters;
            entries.contains_key(&entry) || entries.contains_key(parameter.name)
        };
        let proposal = match self.stated.layers.iter().any(is_stated)
            || self.binding.has_constant(parameter)
        {
            true => proposal,
            false => or_published(self.stated, &key, self.fields, asked, proposal),
        };
        let named = proposal
            .as_ref()
            .and_then(|proposal| Some(proposal.with(spelled(&proposal.value.field()?))));
        let fields = &*self.fields;
        let stated = self
            .stated
            .about(&key, |config| {
                let entries = &config.parameters;
                entries.get(&entry).or(entries.get(parameter.name)).cloned()
            })
            .check(|path| stated_fill(fields, parameter, path).map(drop))
            .citing(parameter.schema.node())
            .or(named);
        let fill = match (stated, proposal) {
            (Some(path), _) if path.overrides => stated_fill(fields, parameter, &path.value).ok(),
            (None, Some(proposal)) => {
                remark(self.stated, &key, &proposal);
                Some(proposal.value)
            }
            (_, proposal) => proposal.map(|proposal| proposal.value),
        };
        if let Some(source) = fill.and_then(|fill| self.apply(parameter, fill)) {
            self.binding.set(labelled.1, parameter, source);
        }
    }

    fn apply(&mut self, parameter: &Parameter<'d>, fill: Fill) -> Option<Source> {
        let inference = &self.stated.resolver.inputs.inference;
        let path = match fill {
            Fill::Nothing => return None,
            Fill::From(source) => return Some(source),
            Fill::Argument(argument) => {
                vec![arguments::add(inference, self.fields, parameter, &argument)]
            }
            Fill::OtherParent(argument) => {
                let path = vec![arguments::add(inference, self.fields, parameter, &argument)];
                let shown = arguments::shown_parent(inference, self.fields, &path[0]);
                if let Some((field, shown)) = field::at_mut(self.fields, &path).zip(shown) {
                    field.read_as = Some(shown);
                }
                path
            }
            Fill::ChosenParent(name) => {
                let path = vec![name];
                field::mark(self.fields, &path, Use::ChosenParent);
                path
            }
        };
        Some(Source::Attribute(path))
    }

    /// What a search needs, the item's scopes, its parents, and then the key.
    fn import_id(
        &self,
        item: Op<'d>,
        parents: &[&'d Parameter<'d>],
        own: Option<&'d Parameter<'d>>,
    ) -> Vec<Names> {
        let is_needed_by_create = |name: &str| {
            let mut parameters = self
                .family
                .create
                .into_iter()
                .flat_map(|operation| &operation.parameters);
            parameters.any(|other| other.required && other.name == name)
        };
        let scopes = item.parameters.iter().filter(|scope| {
            scope.place != Place::Path
                && own.is_none_or(|parameter| parameter.name != scope.name)
                && (scope.required || is_needed_by_create(scope.name))
        });
        let of_item = scopes.chain(parents.iter().copied()).chain(own);
        let of_item = of_item.filter_map(|parameter| self.binding.field(item, parameter));
        let mut parts: Vec<_> = of_item.cloned().collect();
        if let Some(read) = self.family.read.filter(|_| self.family.search) {
            let parameters = paging::read_parameters(self.stated.resolver.inputs.api, read);
            let needed = Vec::from_iter(parameters.filter(|parameter| parameter.required))
                .into_iter()
                .rev();
            for path in needed.filter_map(|parameter| self.binding.field(read, parameter)) {
                if !parts.contains(path) {
                    parts.insert(0, path.clone());
                }
            }
        }
        if !self.binding.key.is_empty() && !parts.contains(&self.binding.key) {
            parts.push(self.binding.key.clone());
        }
        parts
    }
}

/// The proposal for a parameter that no line is about, unless what filled it has to stay.
pub fn or_published<'d, C>(
    stated: &Stated<'_, 'd, C>,
    key: &str,
    fields: &[Field<'d>],
    parameter: (Op<'d>, &Parameter<'d>),
    proposal: Option<Proposal<Fill>>,
) -> Option<Proposal<Fill>> {
    let proposed = proposal.as_ref().map(|proposal| &proposal.value);
    let Some(fill) = published::calls::fill(stated.resolver, fields, parameter, proposed) else {
        return proposal;
    };
    stated.hold_back(
        key,
        proposed.and_then(Fill::field).map(|path| spelled(&path)),
    );
    Some(as_published(fill))
}

/// Records what fills a parameter, where that is no field.
pub fn remark<C: Serialize>(stated: &Stated<C>, key: &str, proposal: &Proposal<Fill>) {
    match &proposal.value {
        Fill::From(source) => stated.remark(key, proposal.with(source)),
        _ => stated.remark(key, proposal.with("left out")),
    }
}

/// A plain new name makes a new argument.
fn stated_fill(fields: &[Field], parameter: &Parameter, path: &str) -> Result<Fill, Fault> {
    match locate(fields, &dotted(path)) {
        Ok(found) => Ok(Fill::From(Source::Attribute(found))),
        Err(_) if names::is_attribute_name(path) => Ok(Fill::Argument(Argument {
            name: path.to_owned(),
            is_required: parameter.required,
            addresses: true,
        })),
        Err(remedy) => Err(Fault::new(
            format!("there is no attribute `{path}`"),
            remedy,
        )),
    }
}
