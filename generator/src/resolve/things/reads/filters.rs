//! The parameters of a data source or a list, as arguments.

use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::DataSourceConfig;
use crate::infer::arguments;
use crate::infer::family::Op;
use crate::infer::fields::field::Field;
use crate::infer::paging::read_parameters;
use crate::infer::parameters::fill::{self, Fill};
use crate::infer::parameters::lookups::{self, Asked};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::spelled;
use crate::resolve::resolver::stated::{Layer, Stated, Voice};
use crate::resolve::things::parameters::binding::{or_published, remark};
use crate::resolve::things::parameters::requests::Binding;
use crate::spec::{Paging, Place, Source};

/// A GET, and how its response is taken.
pub struct Reading<'a, 'd> {
    pub read: Op<'d>,
    pub paging: Option<&'a Paging>,
    /// The name of the field that is the whole response, if that is not an object.
    pub whole: Option<&'a str>,
}

pub fn bind<'d>(
    stated: &Stated<'_, 'd, DataSourceConfig>,
    &Reading {
        read,
        paging,
        whole,
    }: &Reading<'_, 'd>,
    binding: &mut Binding<'d>,
    fields: &mut Vec<Field<'d>>,
) {
    let inputs = stated.resolver.inputs;
    check_names(stated, read);
    let parameters = read_parameters(inputs.api, read);
    for (index, parameter) in parameters.clone().enumerate() {
        let is_supplied =
            fill::is_supplied(inputs.api, parameter) || binding.has_constant(parameter);
        let asked = Asked {
            inference: &inputs.inference,
            fields,
            read,
            parameter,
            paging,
            whole,
        };
        let proposal =
            lookups::fill(&asked).filter(|_| !is_supplied || parameter.place == Place::Path);
        let key = format!("parameters.{}", parameter.name);
        // Where two parameters have one name, a line of `parameters` applies to the first.
        let is_first = parameters
            .clone()
            .take(index)
            .all(|other| other.name != parameter.name);
        let is_stated =
            |layer: &Layer<DataSourceConfig>| layer.says.parameters.contains_key(parameter.name);
        let proposal = match stated.layers.iter().any(is_stated) || binding.has_constant(parameter)
        {
            true => proposal,
            false => or_published(stated, &key, fields, (read, parameter), proposal),
        };
        let named = proposal
            .as_ref()
            .and_then(|proposal| Some(proposal.with(spelled(&proposal.value.field()?))));
        let decided = is_first.then(|| {
            let pick = |config: &DataSourceConfig| {
                Some(names::attribute(config.parameters.get(parameter.name)?))
            };
            stated.about(&key, pick).or(named)
        });
        let fill = match (decided.flatten(), proposal) {
            (Some(name), _) if name.overrides => asked.argument(name.value),
            (Some(_), Some(proposal)) => proposal.value,
            (None, Some(proposal)) => {
                remark(stated, &key, &proposal);
                proposal.value
            }
            (_, None) => continue,
        };
        let source = match fill {
            Fill::From(source) => source,
            Fill::Argument(argument) => Source::Attribute(vec![arguments::add(
                &inputs.inference,
                fields,
                parameter,
                &argument,
            )]),
            _ => continue,
        };
        binding.set(read, parameter, source);
    }
}

/// Refuses the entries under `parameters` that name none.
fn check_names<'d>(stated: &Stated<'_, 'd, DataSourceConfig>, read: Op<'d>) {
    let known =
        || read_parameters(stated.resolver.inputs.api, read).map(|parameter| parameter.name);
    for layer in stated
        .layers
        .iter()
        .filter(|layer| matches!(layer.voice, Voice::Own(_)))
    {
        stated.note_used_in(&layer.voice, "parameters");
        for name in layer.says.parameters.keys() {
            if known().all(|other| other != name) {
                let remedy = suggest(name, known(), "remove this line");
                let fault = Fault::new(format!("{read} has no parameter `{name}`"), remedy);
                stated.resolver.reject(&["parameters", name], fault);
            }
        }
    }
}
