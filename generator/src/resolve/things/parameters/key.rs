//! The field that tells an object from its siblings.

use crate::base::names;
use crate::facts::config::ResourceConfig;
use crate::infer::arguments::{self, Argument};
use crate::infer::attributes::case::Case;
use crate::infer::attributes::reading;
use crate::infer::family::{Family, Op, Role};
use crate::infer::fields::field::{self, Field, FieldKind, Use};
use crate::infer::keys::{self, Found, Key, Missing, Sought};
use crate::infer::parameters::fill::{name_of, plain_name};
use crate::infer::parameters::paths::is_named_then_assigned;
use crate::infer::rule::{Inference, Proposal};
use crate::infer::{beside_object, bulk, envelopes, procedure};
use crate::openapi::normalise::Parameter;
use crate::resolve::published;
use crate::resolve::resolver::decision::Origin;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Flag, Mode, Names, Place};

/// The key's path. `own` is the parameter that it fills. Fails, with the reason, if objects could
/// not be found again.
pub fn decide<'d>(
    stated: &Stated<'_, 'd, ResourceConfig>,
    family: &Family<'d>,
    fields: &mut Vec<Field<'d>>,
    own: Option<&'d Parameter<'d>>,
) -> Result<Names, String> {
    let inference = &stated.resolver.inputs.inference;
    if let Some(member) = fields
        .iter()
        .find(|field| family.is_attachment && field.is_key())
    {
        let mut named = stated
            .layers
            .iter()
            .filter_map(|layer| layer.says.parameters.get(own?.name));
        if let Some(own) = own.filter(|_| named.any(|name| *name != member.name)) {
            let fault = Fault::new(
                format!(
                    "the parameter `{}` holds the member of this attachment",
                    own.name
                ),
                "name the member's argument with `member.name`",
            );
            stated.resolver.reject(&["parameters", own.name], fault);
        }
        return Ok(vec![member.name.clone()]);
    }
    let Some((item, own)) = family.item().zip(own) else {
        let question = stated.about("key", |config| config.key.clone());
        let key = question.check(|path| held(fields, path).map(drop)).or(None);
        return Ok(key
            .and_then(|path| held(fields, &path.value).ok())
            .unwrap_or_default());
    };
    let in_create = family
        .create
        .filter(|create| create.route.key() == item.route.key());
    let is_chosen =
        in_create.is_some() && own.place == Place::Path && !is_named_then_assigned(family);
    let proposal = propose(inference, family, fields, (item, own), is_chosen);
    let named = proposal
        .as_ref()
        .map(|found| found.with(spelled(&path_of(fields, &found.value.key))));

    let kept = published_key(stated.resolver, fields, item);
    let is_proposed = |path: &String| {
        named
            .as_ref()
            .is_some_and(|proposal| proposal.value == *path)
    };
    // Under `parameters`, a plain new name makes a new argument.
    let is_new = |path: &String| {
        let mut layers = stated.layers.iter();
        names::is_attribute_name(path)
            && layers.any(|layer| layer.says.parameters.get(own.name) == Some(path))
    };
    let decided = stated
        .about("key", |config| {
            config
                .key
                .as_ref()
                .or(config.parameters.get(own.name))
                .cloned()
        })
        .check(|path| match is_proposed(path) || is_new(path) {
            true => Ok(()),
            false => held(fields, path).map(drop),
        })
        .published(kept.as_ref().map(|key| spelled(&path_of(fields, key))))
        .or(named.clone());
    let kept = kept.filter(|_| {
        decided
            .as_ref()
            .is_some_and(|path| path.origin == Origin::Published)
    });
    let key = match (decided, proposal, kept) {
        (_, _, Some(kept)) => kept,
        (Some(path), ..) if path.overrides => {
            held(fields, &path.value).map_or(Key::Argument(path.value), Key::Held)
        }
        (Some(path), Some(found), _) => {
            if !found.value.is_sure && !path.origin.is_fact() && stated.has_lines {
                stated.resolver.notes.borrow_mut().unsure_key = Some((own, found.ground.says));
            }
            found.value.key
        }
        _ => {
            return Err(format!(
                "the items of the list have no property that could fill `{{{}}}`",
                own.name
            ));
        }
    };
    let path = place(inference, fields, own, key, is_chosen);
    let is_nested = path.len() > 1;
    if let Some(key) = field::at_mut(fields, &path).filter(|_| !is_nested) {
        beside_object::find_key(inference, family, key);
    }
    field::mark(
        fields,
        &path,
        Use::Key {
            is_chosen,
            is_nested,
        },
    );
    if let Some(key) = field::at(fields, &path).filter(|_| !is_nested)
        && keys::must_be_given(inference, family, key)
    {
        field::mark(fields, &path, Use::FillsRequired);
    }
    if let Some(field) = field::at(fields, &path).filter(|_| family.search) {
        check_search(&Case::new(inference, field), family, is_chosen)?;
    }
    Ok(path)
}

/// The key that was published for this path, unless the API has dropped its property.
fn published_key(resolver: &Resolver, fields: &[Field], item: Op) -> Option<Key> {
    let baseline = resolver.intact_baseline()?;
    let (entry, text) = (baseline.entry, item.to_string());
    let is_item = |role: &Role| entry.operation_in(role.key()).as_ref() == Some(&text);
    let path = entry
        .identity
        .last()
        .filter(|_| Role::ALL.iter().any(is_item))?;
    let (old, found) = published::fields::locate(baseline, fields, path)?;
    let name = names::attribute(old.wire_name());
    let is_in_variant =
        |field: &Field| field.is_variant() && field.children.iter().any(|child| child.name == name);
    match found {
        _ if old.has(Flag::Parameter) => Some(Key::Argument(name)),
        Some(path) => Some(Key::Held(path)),
        None if path.len() > 1 => None,
        None if old.mode != Mode::Computed => Some(Key::Argument(name)),
        None if fields.iter().any(is_in_variant) => Some(Key::InVariants(name)),
        None => (baseline.has_same_calls() || old.has(Flag::Unread) || !baseline.has_digests())
            .then_some(Key::Assigned(name)),
    }
}

fn held(fields: &[Field], path: &str) -> Result<Names, Fault> {
    let found = locate(fields, &dotted(path));
    found.map_err(|remedy| Fault::new(format!("there is no attribute `{path}`"), remedy))
}

fn propose<'d>(
    inference: &Inference<'d>,
    family: &Family<'d>,
    fields: &[Field<'d>],
    (item, own): (Op<'d>, &Parameter<'d>),
    is_chosen: bool,
) -> Option<Proposal<Found>> {
    let in_create = || {
        family
            .create
            .into_iter()
            .flat_map(|create| &create.parameters)
    };
    let is_scope = |scope: &Parameter| {
        scope.place == Place::Query
            && in_create().any(|other| other.required && other.name == scope.name)
    };
    let sought = Sought {
        parameter: plain_name(own),
        noun: &procedure::noun(item),
        schema: &inference.api.schema(&own.schema),
        description: own.description,
        is_scoped: item.parameters.iter().any(is_scope),
        is_chosen: is_chosen && !family.search,
    };
    // What a link's read shows is the thing linked to, and not the link.
    let is_link = sought.is_chosen && family.create.is_some_and(|create| create.request.is_none());
    let missing = Missing {
        fields,
        parameter: own.name,
        argument: name_of(item, own),
        is_in_create: is_chosen,
        is_searched: family.search,
    };
    keys::held(inference, fields, &sought)
        .filter(|_| !is_link)
        .or_else(|| keys::in_variants(inference, fields, &sought))
        .or_else(|| keys::missing(inference, &missing))
}

/// The path that the key's field has, or will have.
fn path_of(fields: &[Field], key: &Key) -> Names {
    match key {
        Key::Held(path) => path.clone(),
        Key::InVariants(name) => vec![field::free_name(fields, name)],
        Key::Argument(name) => vec![names::attribute(name)],
        Key::Assigned(name) => vec![name.clone()],
    }
}

/// Adds whatever field the key needs, and returns its path.
fn place<'d>(
    inference: &Inference<'d>,
    fields: &mut Vec<Field<'d>>,
    own: &Parameter<'d>,
    key: Key,
    is_chosen: bool,
) -> Names {
    let path = path_of(fields, &key);
    let is_argument = matches!(key, Key::Argument(_));
    match key {
        Key::Assigned(name) => {
            fields.insert(0, Field::bare(&name, name.clone(), FieldKind::AssignedKey))
        }
        Key::InVariants(name) => {
            let variant = fields.iter().find(|field| field.is_variant());
            let inner = variant.and_then(|other| field::at(&other.children, &[name]));
            let common = inner.map(|inner| Field {
                read_as: inner.read_as.clone(),
                r#type: inner.r#type.clone(),
                ..Field::bare(&inner.wire, path[0].clone(), FieldKind::CommonKey)
            });
            fields.splice(..0, common);
        }
        Key::Held(_) | Key::Argument(_) => {}
    }
    match &path[..] {
        [name] if is_chosen || is_argument => {
            let argument = Argument {
                name: name.clone(),
                is_required: true,
                addresses: is_argument,
            };
            vec![arguments::add(inference, fields, own, &argument)]
        }
        _ => path,
    }
}

/// A search needs a key that the list shows, and that is known once the object is made.
fn check_search<'d>(
    key: &Case<'_, 'd>,
    family: &Family<'d>,
    is_chosen: bool,
) -> Result<(), String> {
    let name = &key.field.name;
    if key.denies(reading::RETURNED) && !is_chosen {
        return Err(format!(
            "the items of the list lack the `{name}` that identifies the object"
        ));
    }
    let is_told = family.create.is_none_or(|create| {
        create.response.is_some() && envelopes::list(key.inference, create).is_none()
            || key.field.sides.written.is_some() && bulk::takes_many(key.inference.api, create)
            || !create.response_headers.is_empty()
    });
    match key.mode == Mode::Computed && !is_told {
        true => Err(format!(
            "the create is not documented to return the `{name}` that identifies the object"
        )),
        false => Ok(()),
    }
}
