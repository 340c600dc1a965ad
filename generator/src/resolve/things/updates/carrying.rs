//! Extra calls for attributes that the resource's own bodies describe.

use super::placing::{self, Places};
use crate::facts::config::ExtraConfig;
use crate::history::Call;
use crate::infer::attributes::case::Case;
use crate::infer::attributes::{reading, writing};
use crate::infer::body::Body;
use crate::infer::changes::{Change, Placed, in_query};
use crate::infer::family::Op;
use crate::infer::fields::build;
use crate::infer::fields::field::{Carried, Field, Use};
use crate::infer::fields::sides::Sides;
use crate::openapi::normalise::Parameter;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::published::baseline::Baseline;
use crate::resolve::published::fields as published_fields;
use crate::resolve::resolver::inputs::{Fault, Inputs};
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::things::parameters::requests::{Binding, set_body};
use crate::spec::{Constant, Extra, Mode, Move, Place, Source, Type, Validator, plain_text};

pub struct Carrying<'d> {
    pub write: Op<'d>,
    pub read: Option<Op<'d>>,
    body: Option<Body<'d>>,
    pub carries: Vec<Placed>,
    sends: Vec<Placed>,
    /// The body is the value of the one field.
    is_bare: bool,
    config: ExtraConfig,
}

/// A proposal, as `tfsmith.yaml` would state it.
pub fn stated(change: &Change) -> ExtraConfig {
    let constants = change.constants.iter();
    ExtraConfig {
        write: Some(change.write.to_string()),
        read: change.read.as_ref().map(|(read, _)| read.to_string()),
        read_at: change.read.as_ref().map(|(_, at)| spelled(at)),
        attribute: None,
        carries: placing::written(&change.carries),
        sends: placing::written(&change.sends),
        constants: constants
            .map(|(at, value)| (spelled(at), value.clone()))
            .collect(),
        sets: change.sets.clone().filter(|value| !value.is_null()),
        unsets: change.sets.as_ref().is_some_and(|value| value.is_null()),
        required_first: change.required_first,
        elements: change.elements,
        partial: change.partial && change.sets.is_none(),
    }
}

/// A published call with its read, as `tfsmith.yaml` would state them. None if an attribute is gone.
pub fn published(baseline: &Baseline, call: &Call, fields: &[Field]) -> Option<ExtraConfig> {
    let write = &call.operation;
    let place = |name: &String| {
        let (old, found) = published_fields::locate(baseline, fields, std::slice::from_ref(name))?;
        let field = found.map_or(old.wire_name().to_owned(), |path| spelled(&path));
        let is_moved = |moved: &&Move| {
            moved
                .from
                .first()
                .is_some_and(|wire| wire == old.wire_name())
        };
        let source = Source::Sent(vec![name.clone()]);
        if let Some(parameter) = write.parameters.iter().find(|found| found.source == source) {
            return Some(Places::from([(
                field,
                spelled(&[format!("?{}", parameter.name)]),
            )]));
        }
        let moves = write.moves.iter().filter(is_moved).map(|moved| Placed {
            field: [std::slice::from_ref(&field), &moved.from[1..]].concat(),
            at: moved.to.clone(),
        });
        let mut places = placing::written(&moves.collect::<Vec<_>>());
        if places.is_empty() {
            let is_whole =
                write.sends_only.is_some() || write.sets.is_some() && call.carries.contains(name);
            places.insert(
                field,
                if is_whole {
                    String::new()
                } else {
                    spelled(&[old.wire_name()])
                },
            );
        }
        Some(places)
    };
    let places = |names: &[String]| -> Option<Places> {
        let each: Option<Vec<_>> = names.iter().map(place).collect();
        Some(each?.into_iter().flatten().collect())
    };
    let mut calls = baseline.entry.calls.iter();
    let read = calls.find(|other| other.role == "extra_read" && other.carries == call.carries);
    let sets: Option<serde_json::Value> = write.sets.as_ref().and_then(|text| text.parse().ok());
    let constant = |fixed: &Constant| Some((spelled(&fixed.at), fixed.value.parse().ok()?));
    Some(ExtraConfig {
        write: Some(write.to_string()),
        read: read.map(|read| read.operation.to_string()),
        read_at: read.map(|read| spelled(&read.operation.response_envelope)),
        attribute: None,
        carries: places(&call.carries)?,
        sends: places(&write.sends)?,
        constants: write.constants.iter().filter_map(constant).collect(),
        unsets: sets.as_ref().is_some_and(|value| value.is_null()),
        sets: sets.filter(|value| !value.is_null()),
        required_first: write.required_first,
        elements: write.elements,
        partial: write.partial,
    })
}

/// Refuses keys that contradict each other, or would have no effect.
pub fn check(config: &ExtraConfig) -> Result<(), Fault> {
    let is_switch = config.sets.is_some() || config.unsets;
    Fault::unless(
        is_switch || !config.required_first,
        "`required_first` needs `sets` or `unsets`",
        "say which value the operation gives its attribute",
    )?;
    Fault::unless(
        config.elements.is_none() || config.carries.len() == 1 && !is_switch,
        "`elements` applies only to a request that carries exactly one list",
        "name that list alone under `carries`, with no `sets` or `unsets`",
    )?;
    if config.carries.is_empty() {
        let is_plain = config.sends.is_empty() && config.constants.is_empty();
        return Fault::unless(
            is_plain && !is_switch && !config.partial && config.read_at.is_none(),
            "`sends`, `constants`, `sets`, `unsets`, `partial` and `read_at` need `carries`",
            "list the operation's attributes under `carries`",
        );
    }
    Fault::unless(
        config.write.is_some() && config.attribute.is_none(),
        "`carries` needs a `write`, and cannot be combined with `attribute`",
        "give `write`, and remove `attribute`",
    )?;
    Fault::unless(
        config.carries.len() == 1 || !is_switch && config.read.is_none(),
        "`sets`, `unsets` and `read` apply to only one attribute",
        "give each attribute its own entry in `extra_calls`",
    )?;
    Fault::unless(
        !(config.sets.is_some() && config.unsets)
            && (config.read.is_some() || config.read_at.is_none()),
        "`sets` cannot be combined with `unsets`, and `read_at` needs a `read`",
        "remove the key that does not apply",
    )
}

/// Tells the fields of their call, and adds those that only the call needs.
pub fn apply<'d>(
    inputs: &Inputs<'d>,
    write: Op<'d>,
    config: &ExtraConfig,
    fields: &mut Vec<Field<'d>>,
) -> Result<Carrying<'d>, Fault> {
    let mut call = Carrying {
        write,
        read: config.read.as_ref().and_then(|text| inputs.operation(text)),
        body: Body::request(inputs.api, write),
        carries: Vec::new(),
        sends: Vec::new(),
        is_bare: false,
        config: config.clone(),
    };
    let carried = config.carries.values().filter(|_| !call.is_switch());
    for at in carried
        .chain(config.sends.values())
        .chain(config.constants.keys())
    {
        check_place(write, &dotted(at), call.body.is_some())?;
    }
    for mut placed in placing::read(&config.carries) {
        let index = placing::find(fields, &placed)?;
        call.carry(inputs, &mut fields[index], &placed)?;
        placed.field[0].clone_from(&fields[index].name);
        call.carries.push(placed);
    }
    call.sends = call.companions(inputs, &config.sends, fields)?;
    Ok(call)
}

fn check_place(write: Op, at: &[String], has_body: bool) -> Result<(), Fault> {
    match in_query(at) {
        Some(name) => Fault::unless(
            query_parameter(write, at).is_some() && !has_body,
            format!("{write} has a body, or has no query parameter `{name}`"),
            "name a query parameter of an operation that has no body",
        ),
        None => Fault::unless(
            has_body,
            format!("{write} has no body to hold these values"),
            "give the operation a body in an overlay, write `?NAME` for a query parameter, or use `sets`",
        ),
    }
}

fn query_parameter<'d>(write: Op<'d>, at: &[String]) -> Option<&'d Parameter<'d>> {
    let (name, mut parameters) = (in_query(at)?, write.parameters.iter());
    parameters.find(|parameter| parameter.place == Place::Query && parameter.name == name)
}

impl<'d> Carrying<'d> {
    /// Fills the query parameters that stand for the call's body.
    pub fn bind_query(&self, binding: &mut Binding<'d>) {
        let fields = self.carries.iter().chain(&self.sends);
        let fields = fields.map(|placed| (placed.at.clone(), Source::Sent(placed.field.clone())));
        let constants = self.config.constants.iter();
        let constants =
            constants.map(|(at, value)| (dotted(at), Source::Constant(plain_text(value))));
        for (at, source) in fields.chain(constants) {
            if let Some(parameter) = query_parameter(self.write, &at) {
                binding.set(self.write, parameter, source);
            }
        }
    }

    fn is_switch(&self) -> bool {
        self.config.sets.is_some() || self.config.unsets
    }

    fn carry(
        &mut self,
        inputs: &Inputs<'d>,
        field: &mut Field<'d>,
        placed: &Placed,
    ) -> Result<(), Fault> {
        let is_whole = placed.field.len() == 1 && !self.is_switch();
        if is_whole && placed.at.is_empty() && !field.r#type.is_object() {
            self.is_bare = true;
            Fault::unless(
                self.config.carries.len() + self.config.sends.len() + self.config.constants.len()
                    == 1,
                format!(
                    "`{}` is the whole body, so the request can hold no other value",
                    field.name
                ),
                "give the attribute a location in the body",
            )?;
        }
        if self.config.elements.is_some() {
            Fault::unless(
                matches!(field.r#type, Type::List(_) | Type::Set(_)),
                format!(
                    "`{}` is not a list, so `elements` does not apply",
                    field.name
                ),
                "remove that key",
            )?;
            field.uses.push(Use::ChangedByElement);
        }
        // If the update takes this attribute too, it is still sent the attribute's current value.
        if self.is_switch() && field.sides.update.is_some() && field.carried().is_none() {
            return Ok(());
        }
        let case = Case::new(&inputs.inference, field);
        let is_in_create = case.mode != Mode::Computed && !case.denies(writing::IN_CREATE);
        let carried = Carried {
            is_in_create,
            is_required_in_create: is_in_create && case.mode == Mode::Required,
            is_read: self.read.is_some() || !case.denies(reading::RETURNED),
        };
        if let (false, Type::String, Some(serde_json::Value::String(value))) =
            (is_in_create, &field.r#type, &self.config.sets)
        {
            allow(field, value);
        }
        if field.carried().is_none() {
            field.uses.extend([Use::Carried(carried), Use::Placed]);
            let schema = placing::schema_at(inputs.api, self.body.as_ref(), &placed.at);
            placing::offer(inputs.api, field, schema.filter(|_| is_whole));
        }
        Ok(())
    }

    fn companions(
        &self,
        inputs: &Inputs<'d>,
        sends: &Places,
        fields: &mut Vec<Field<'d>>,
    ) -> Result<Vec<Placed>, Fault> {
        let mut all = placing::read(sends);
        for placed in &mut all {
            let schema = placing::schema_at(inputs.api, self.body.as_ref(), &placed.at);
            let index = match (placing::find(fields, placed), schema, &placed.field[..]) {
                (Ok(index), ..) => index,
                (Err(_), Some(schema), [name]) => {
                    let mut argument =
                        build::of_value(&inputs.inference, name, &Sides::of_request(schema));
                    argument.uses.push(Use::Carried(Carried {
                        is_in_create: false,
                        is_required_in_create: false,
                        is_read: false,
                    }));
                    fields.push(argument);
                    fields.len() - 1
                }
                (Err(fault), ..) => return Err(fault),
            };
            placed.field[0].clone_from(&fields[index].name);
        }
        Ok(all)
    }

    /// `None` if nothing that it carries is left as an attribute.
    pub fn finish(&self, binding: &Binding<'d>, outcome: &Outcome) -> Option<Extra> {
        let attributes = outcome.names(&placing::field_names(&self.carries));
        let first = attributes.first()?.clone();
        let mut write = binding.call(self.write, outcome);
        if let Some(body) = &self.body {
            set_body(&mut write, self.write, body, outcome);
        }
        let carried = self
            .carries
            .iter()
            .filter(|_| !self.is_bare && !self.is_switch());
        let placed: Vec<_> = carried.chain(&self.sends).cloned().collect();
        let constant = |(at, value): (&String, &serde_json::Value)| Constant {
            at: dotted(at),
            value: value.to_string(),
        };
        let value = self.config.sets.clone().unwrap_or_default();
        write.moves = placing::moves(&placed, outcome);
        write.sends = outcome.names(&placing::field_names(&self.sends));
        write.sends_only = self.is_bare.then(|| first.clone());
        write.constants = self.config.constants.iter().map(constant).collect();
        if self.body.is_none() {
            (write.moves, write.constants) = (Vec::new(), Vec::new());
        }
        (write.required_first, write.elements) = (self.config.required_first, self.config.elements);
        write.sets = self.is_switch().then(|| value.to_string());
        write.partial = self.config.partial || self.config.elements.is_some();
        write.returns_other = true;
        let read = self.read.map(|operation| {
            let mut read = binding.call(operation, outcome);
            read.response_envelope = dotted(self.config.read_at.as_deref().unwrap_or_default());
            read.returns_only = Some(first);
            read
        });
        Some(Extra {
            attributes,
            write: Some(write),
            read,
        })
    }
}

/// Lets users set a status to `value`. Only the server can set it to a value that no call gives.
fn allow(field: &mut Field, value: &str) {
    if field.carried().is_none() {
        field.validators = vec![Validator::OneOf(Vec::new())];
    }
    if let [Validator::OneOf(choices)] = &mut field.validators[..] {
        choices.push(value.to_owned());
    }
}
