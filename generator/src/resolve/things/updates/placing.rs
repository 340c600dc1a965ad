//! Fields in a body that holds them elsewhere, or otherwise, than the create's does.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::infer::body::Body;
use crate::infer::changes::Placed;
use crate::infer::fields::field::{Field, FieldKind};
use crate::openapi::normalise::{Api, Form, Schema};
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::spec::{Move, Names};

/// As `tfsmith.yaml` has them: each attribute, with its place.
pub type Places = IndexMap<String, String>;

pub fn written<'a>(all: impl IntoIterator<Item = &'a Placed>) -> Places {
    let each = |placed: &Placed| (spelled(&placed.field), spelled(&placed.at));
    all.into_iter().map(each).collect()
}

pub fn read(places: &Places) -> Vec<Placed> {
    let each = |(field, at): (&String, &String)| Placed {
        field: dotted(field),
        at: dotted(at),
    };
    places.iter().map(each).collect()
}

/// A published move, if its field is still there.
pub fn of_move(moved: &Move, fields: &[Field]) -> Option<Placed> {
    let (wire, inside) = moved.from.split_first()?;
    let field = fields.iter().find(|field| field.wire == *wire)?;
    Some(Placed {
        field: [std::slice::from_ref(&field.name), inside].concat(),
        at: moved.to.clone(),
    })
}

/// The index of the field that is placed.
pub fn find(fields: &[Field], placed: &Placed) -> Result<usize, Fault> {
    let fault = |remedy| {
        Fault::new(
            format!("there is no attribute `{}`", spelled(&placed.field)),
            remedy,
        )
    };
    let name = placed.field.get(..1).unwrap_or_default();
    let path = locate(fields, name).map_err(fault)?;
    let index = fields
        .iter()
        .position(|field| Some(&field.name) == path.first());
    index.ok_or_else(|| fault("name a top-level attribute of the resource".into()))
}

pub fn schema_at<'d>(
    api: &Api<'d>,
    body: Option<&Body<'d>>,
    at: &[String],
) -> Option<Rc<Schema<'d>>> {
    let found = at
        .iter()
        .try_fold(body?.clone(), |body, name| body.property(api, name));
    found.map(|body| body.schema)
}

/// Tells a field that it can be updated, with the schema at its place if that is for all of it.
pub fn offer<'d>(api: &Api<'d>, field: &mut Field<'d>, schema: Option<Rc<Schema<'d>>>) {
    let Some(schema) = schema else {
        field.sides.update = field.sides.lead().cloned();
        return;
    };
    let mut inner = schema.clone();
    for _ in &field.elements {
        if let Form::Array(element) | Form::Map(element) = &inner.form {
            inner = api.schema(element);
        }
    }
    field.sides.update = Some(schema);
    // An object that names no properties takes whatever the create's does.
    if inner.object().is_some() {
        offer_children(api, &mut field.children, &inner);
    }
}

fn offer_children<'d>(api: &Api<'d>, children: &mut [Field<'d>], object: &Rc<Schema<'d>>) {
    let properties = api.all_properties(object);
    for child in children.iter_mut().filter(|child| child.is_input()) {
        if child.is_variant() {
            offer_children(api, &mut child.children, object);
        } else if let FieldKind::Property(presence) = &mut child.kind {
            presence.around.update = true;
            if let Some(handle) = properties.get(&*child.wire) {
                offer(api, child, Some(api.schema(handle)));
            }
        }
    }
}

/// What a call must move, of the fields that still are attributes.
pub fn moves(all: &[Placed], outcome: &Outcome) -> Vec<Move> {
    let each = |placed: &Placed| {
        let name = outcome.name(placed.field.first()?)?;
        let attribute = outcome
            .attributes
            .iter()
            .find(|attribute| attribute.name == name)?;
        let from: Names = [&[attribute.wire_name().to_owned()], &placed.field[1..]].concat();
        (from != placed.at).then(|| Move {
            from,
            to: placed.at.clone(),
        })
    };
    all.iter().filter_map(each).collect()
}

pub fn field_names(all: &[Placed]) -> Names {
    all.iter()
        .filter_map(|placed| placed.field.first().cloned())
        .collect()
}
