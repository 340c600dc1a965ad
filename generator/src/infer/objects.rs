//! The fields of one resource, data source or call, from its bodies.

use std::rc::Rc;

use super::attributes::case::Case;
use super::attributes::{mode, reading, writing};
use super::body::Body;
use super::family::{Family, Op};
use super::fields::build::{self, Object};
use super::fields::examples;
use super::fields::field::{self, Carried, Field, FieldKind, Use};
use super::fields::sides::{BySide, Sides};
use super::rule::{Dialect, Inference};
use super::views::Views;
use super::vocabulary::HOLDER;
use crate::base::names;
use crate::openapi::normalise::{Form, Schema};
use crate::spec::{Creation, Mode, Type};

/// Fields, and the name of the one that is the whole body if that is not an object.
pub struct Shape<'d> {
    pub object: Object<'d>,
    pub whole: Option<String>,
}

pub fn of_resource<'d>(
    inference: &Inference<'d>,
    name: &str,
    family: &Family<'d>,
    bodies: BySide<Option<&Body<'d>>>,
) -> Shape<'d> {
    let of_kind = |is_object: bool| {
        bodies.map(|body| {
            Some(
                body.filter(|body| body.is_object() == is_object)?
                    .schema
                    .clone(),
            )
        })
    };
    let (mut objects, bare) = (of_kind(true), of_kind(false));
    // A free-form response most likely holds what was sent.
    let echoed = objects.create.clone().filter(|_| bare.read.is_some());
    let read = objects.read.take().or(echoed).unwrap_or_default();
    let is_shared = objects.create.as_ref().map(|schema| schema.identity) == Some(read.identity);
    objects.read = Some(read);
    let mut object = build::of_object(inference, name, &objects);
    let always_exists = family.creation == Creation::Adopt && family.delete.is_none();
    let has_no_body = family
        .create
        .is_some_and(|operation| operation.request.is_none());
    for field in &mut object.fields {
        field.uses.extend(has_no_body.then_some(Use::AfterCreate));
        field.uses.extend(always_exists.then_some(Use::Exists));
        field.uses.extend(is_shared.then_some(Use::SharedSchema));
    }
    let is_bare =
        objects.create.is_none() && bare.request().is_some_and(|schema| schema.node.is_some());
    let whole = is_bare.then(|| {
        let kind = FieldKind::Body {
            has_update: bodies.update.is_some(),
        };
        add_bare_body(inference, &mut object.fields, &objects, bare, kind)
    });
    if let Some((create, body)) = family.create.zip(bodies.create) {
        spread_examples(&mut object.fields, create, body);
    }
    Shape { object, whole }
}

/// Adds the field that is the whole body, and returns its name.
fn add_bare_body<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    objects: &Sides<'d>,
    mut bare: Sides<'d>,
    kind: FieldKind,
) -> String {
    let api = inference.api;
    let is_array = |schema: &Schema| matches!(schema.form, Form::Array(_));
    let sent = bare.request().cloned().unwrap_or_default();
    // A bare array is often the one list in the object that comes back.
    let shown = api.all_properties(&objects.read.clone().unwrap_or_default());
    let lists: Vec<_> = shown
        .iter()
        .map(|(name, handle)| (*name, api.schema(handle)))
        .filter(|(_, schema)| is_array(&sent) && is_array(schema))
        .collect();
    let wire = match &lists[..] {
        [(name, schema)] => {
            bare.read = Some(schema.clone());
            fields.retain(|field| field.wire != *name);
            name
        }
        _ if is_array(&sent) => "items",
        _ if sent.is_scalar() => "value",
        _ => "body",
    };
    let field = build::of_value(inference, wire, &bare);
    add(fields, Field { kind, ..field })
}

/// Adds a field under a free name, and returns that.
fn add<'d>(fields: &mut Vec<Field<'d>>, field: Field<'d>) -> String {
    let name = field::free_name(fields, &field.name);
    fields.push(Field {
        name: name.clone(),
        ..field
    });
    name
}

fn spread_examples<'d>(fields: &mut [Field<'d>], create: Op<'d>, body: &Body<'d>) {
    let whole = create.request.as_ref().and_then(|content| content.example);
    let inside = whole.map(|whole| {
        let steps = body.envelope.iter();
        steps.fold(whole, |json, step| {
            json.get(step.as_str()).unwrap_or(&json[0])
        })
    });
    for example in body.schema.example.into_iter().chain(inside) {
        examples::spread(fields, example);
    }
}

pub fn of_data_source<'d>(inference: &Inference<'d>, name: &str, body: &Body<'d>) -> Shape<'d> {
    let sides = Sides::of_response(body.schema.clone());
    if body.is_object() {
        return Shape {
            object: build::of_object(inference, name, &sides),
            whole: None,
        };
    }
    let is_hashicorp = inference.dialect == Dialect::Hashicorp;
    let wire = match body.is_array() {
        true if is_hashicorp => name,
        true => "items",
        false => "value",
    };
    let mut field = build::of_value(inference, wire, &sides);
    if let (true, Type::List(element)) = (is_hashicorp, &field.r#type) {
        field.r#type = Type::Set(element.clone());
    }
    // Elements are named after the data source, not after `items`.
    for child in field
        .children
        .iter_mut()
        .filter(|field| field.name == "value")
    {
        child.owner = names::singular(name);
    }
    let mut object = Object::default();
    let whole = Some(add(&mut object.fields, field));
    Shape { object, whole }
}

/// The arguments of an action or an ephemeral resource, and the outputs in its `result`.
pub fn of_call<'d>(
    inference: &Inference<'d>,
    name: &str,
    operation: Op<'d>,
    result: Option<&Body<'d>>,
) -> Shape<'d> {
    let request = Body::request(inference.api, operation).map(|body| body.schema);
    let sides = Sides {
        create: request.clone().filter(|schema| schema.object().is_some()),
        read: result.map(|body| body.schema.clone()),
        ..Sides::default()
    };
    let mut object = build::of_object(inference, name, &sides);
    let example = operation
        .request
        .as_ref()
        .and_then(|content| content.example);
    if let Some(example) = sides
        .create
        .as_ref()
        .and_then(|schema| example.or(schema.example))
    {
        examples::spread(&mut object.fields, example);
    }
    let bare = request.filter(|schema| schema.object().is_none() && schema.node.is_some());
    let whole = bare.map(|schema| {
        let body = build::of_value(inference, "body", &Sides::of_request(schema));
        add(&mut object.fields, body)
    });
    Shape { object, whole }
}

/// What an extra call carries: its bodies' properties, or the one value that they are.
pub fn of_extra_call<'d>(
    inference: &Inference<'d>,
    owner: &str,
    bare: Option<&str>,
    [sent, shown]: [Option<Rc<Schema<'d>>>; 2],
) -> Vec<Field<'d>> {
    let sides = Sides {
        create: sent.clone(),
        update: sent,
        read: shown,
        written: None,
    };
    match bare {
        Some(wire) => vec![build::of_value(inference, wire, &sides)],
        None => build::of_object(inference, owner, &sides).fields,
    }
}

/// Puts what an extra call carries in place of any field of its name. False for an output that is
/// there already.
pub fn carry<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    mut carried: Field<'d>,
    has_read: bool,
) -> bool {
    let place = fields.iter().position(|other| other.name == carried.name);
    if place.is_some() && !carried.is_input() {
        return false;
    }
    let existing = place.map(|place| Case::new(inference, &fields[place]));
    let in_create = existing
        .as_ref()
        .filter(|case| case.mode != Mode::Computed && !case.denies(writing::IN_CREATE));
    carried.uses.push(Use::Carried(Carried {
        is_in_create: in_create.is_some(),
        is_required_in_create: in_create.is_some_and(|case| case.mode == Mode::Required),
        is_read: has_read || existing.iter().any(|case| !case.denies(reading::RETURNED)),
    }));
    match place {
        Some(place) => fields[place] = carried,
        None => fields.push(carried),
    }
    true
}

/// Adds the properties that a delete's body requires, and returns their names.
pub fn add_delete_arguments<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    body: &Body<'d>,
) -> Vec<String> {
    let object = build::of_object(inference, "", &Sides::of_request(body.schema.clone()));
    let mut names = Vec::new();
    for mut needed in object.fields.into_iter().filter(mode::needs_value) {
        names.push(needed.name.clone());
        if fields.iter().all(|other| other.name != needed.name) {
            needed.kind = FieldKind::DeleteArgument;
            fields.push(needed);
        }
    }
    names
}

pub fn is_holder(field: &Field) -> bool {
    field.r#type.is_object() && HOLDER.is(&field.name)
}

/// Marks the fields at the top, and those inside a variant or an object such as `metadata`.
pub fn mark_own_facts(fields: &mut [Field]) {
    for field in fields {
        field.uses.push(Use::OwnFact);
        if is_holder(field) || field.is_variant() {
            for child in field.children.iter_mut() {
                child.uses.push(Use::OwnFact);
            }
        }
    }
}

impl<'d> Views<'d> {
    /// The schema's own description, the read's before the create's.
    pub fn description(&self) -> &'d str {
        let views = [&self.read, &self.create].into_iter().flatten();
        let mut texts = views.map(|body| body.schema.description);
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }
}
