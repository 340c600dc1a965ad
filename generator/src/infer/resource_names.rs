//! An object whose name is its whole path, such as `shelves/1/books/2`, as in Google's AIP-122.

use super::arguments::{self, Argument};
use super::family::{Family, Op};
use super::field_behaviour::opens_with;
use super::fields::field::{self, Field, FieldKind, Use};
use super::operations::routes::noun;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{CALLED_RESOURCE_NAME, IDENTIFIER, RESOURCE_NAME};
use crate::base::names::{self, snake_text};
use crate::base::words::{is_same_name, last_word};
use crate::openapi::normalise::Parameter;
use crate::spec::{Names, Place, Type};

/// An object's `name`, and the GET of one such object.
struct Named<'a, 'd> {
    name: &'a Field<'d>,
    item: Op<'d>,
    /// The create takes the new object's id in its query.
    is_id_chosen: bool,
}

const WHOLE_PATH: &[Rule<fn(&Named) -> bool>] = &[
    rule!(
        name_has_collection,
        "the object's name is described as a path through its collection"
    ),
    rule!(
        name_set_by_server,
        "the server gives the object a resource name, which is a whole path"
    ),
];

/// The property that holds the whole path of the object at `item`.
pub fn whole_name<'d>(
    inference: &Inference<'d>,
    fields: &[Field<'d>],
    item: Op<'d>,
    is_id_chosen: bool,
) -> Option<Proposal<Names>> {
    let parameter = key_parameter(item)?;
    let is_plain_key = |field: &Field| {
        field.name == "id"
            || is_same_name(&field.name, parameter.name)
            || field.name == id_name(item)
    };
    if parameter.pattern.is_none() && fields.iter().any(is_plain_key) {
        return None;
    }
    let is_name = |field: &&Field| {
        RESOURCE_NAME.is(&field.name) && field.r#type == Type::String && field.sides.read.is_some()
    };
    fields.iter().filter(is_name).find_map(|name| {
        let named = Named {
            name,
            item,
            is_id_chosen,
        };
        inference.first(WHOLE_PATH, |rule| {
            rule(&named).then(|| vec![name.wire.clone()])
        })
    })
}

/// `book_id`, for `/books/{book}`.
pub fn id_name(item: Op) -> String {
    names::attribute(&format!("{}_id", noun(item)))
}

/// Adds the field for the last segment of such a name: an argument if the create takes it, as in
/// `?bookId=` (AIP-133), and otherwise an output, if the item's path needs it.
pub fn add_id<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    fields: &mut Vec<Field<'d>>,
) -> Option<()> {
    let (create, item) = family.create.zip(family.item())?;
    if create.route.own_parameter().is_some() {
        return None;
    }
    let chosen = id_parameter(create, item);
    let whole = whole_name(inference, fields, item, chosen.is_some())?;
    let name = fields
        .iter_mut()
        .find(|field| field.wire == whole.value[0])?;
    // No update renames the object, and a create that takes the id passes over the name.
    name.sides.update = None;
    if chosen.is_some() || opens_with(name.description, &IDENTIFIER) {
        name.sides.create = None;
    }
    name.uses.push(Use::WholeName);

    let id = match chosen {
        Some(parameter) => {
            let argument = Argument {
                name: names::attribute(parameter.name),
                is_required: parameter.required,
                addresses: false,
            };
            arguments::add(inference, fields, parameter, &argument)
        }
        None if key_parameter(item)?.pattern.is_some() => return None,
        None => {
            let id = id_name(item);
            let description = "The last segment of the object's name.";
            fields.insert(
                0,
                Field {
                    description,
                    ..Field::bare(&id, id.clone(), FieldKind::CommonKey)
                },
            );
            id
        }
    };
    let id = field::at_mut(fields, &[id])?;
    if let FieldKind::Parameter(from) = &mut id.kind {
        from.is_shown = true;
    }
    id.read_as = Some(whole);
    id.uses.push(Use::LastSegment);
    Some(())
}

/// `?bookId=` or `?id=`.
pub fn id_parameter<'d>(create: Op<'d>, item: Op<'d>) -> Option<&'d Parameter<'d>> {
    let noun = noun(item);
    let names = [
        format!("{noun}_id"),
        format!("{}_id", last_word(&noun)),
        "id".to_owned(),
    ];
    create.parameters.iter().find(|parameter| {
        parameter.place == Place::Query
            && names.iter().any(|name| is_same_name(name, parameter.name))
    })
}

fn key_parameter<'d>(item: Op<'d>) -> Option<&'d Parameter<'d>> {
    let name = item.route.own_parameter()?;
    item.parameters
        .iter()
        .find(|parameter| parameter.name == name)
}

/// "Format: shelves/{shelf}/books/{book}", or such an example or pattern; or `GET /v1/{name}`,
/// whose parameter has such a pattern.
fn name_has_collection(Named { name, item, .. }: &Named) -> bool {
    let collection = format!("{}/", item.route.last_literal());
    let schemas = name.sides.schemas();
    let stated = schemas.flat_map(|schema| {
        [
            Some(schema.description),
            schema.pattern.as_deref(),
            schema.example.and_then(|example| example.as_str()),
        ]
    });
    let patterns = key_parameter(item).map(|parameter| parameter.pattern.as_deref());
    stated
        .chain(patterns)
        .flatten()
        .any(|text| text.contains(&collection) && !text.contains("://"))
}

/// "Output only. The resource name of the book", or a `name` that no request sets beside `?bookId=`.
fn name_set_by_server(
    Named {
        name, is_id_chosen, ..
    }: &Named,
) -> bool {
    let is_output = !name.is_input() || opens_with(name.description, &IDENTIFIER);
    let described = snake_text(name.description);
    let is_called_so = CALLED_RESOURCE_NAME
        .iter()
        .any(|term| described.contains(term));
    is_output && (is_called_so || *is_id_chosen) || is_called_so && *is_id_chosen
}
