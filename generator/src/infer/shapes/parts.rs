//! Compares the parts of bodies by name and type.

use std::rc::Rc;

use crate::base::names::{singular, snake};
use crate::base::words::{is_same_name, last_word};
use crate::infer::vocabulary::{HOLDER, OWN_PART};
use crate::openapi::normalise::{Api, Form, Object, Schema};

/// The object that a schema describes, unless it is a union or takes further properties.
pub fn plain<'a, 'd>(schema: &'a Schema<'d>) -> Option<&'a Object<'d>> {
    let object = schema.object();
    object.filter(|object| object.variants.is_empty() && object.rest.is_none())
}

/// The properties of an object that is no union.
pub fn properties<'d>(api: &Api<'d>, schema: &Schema<'d>) -> Vec<(&'d str, Rc<Schema<'d>>)> {
    let object = schema.object().filter(|object| object.variants.is_empty());
    let all = object
        .into_iter()
        .flat_map(|object| object.properties.iter());
    all.map(|(name, handle)| (*name, api.schema(handle)))
        .collect()
}

/// Those that a request can set.
pub fn writable<'d>(api: &Api<'d>, schema: &Schema<'d>) -> Vec<(&'d str, Rc<Schema<'d>>)> {
    let mut all = properties(api, schema);
    all.retain(|(_, schema)| !schema.read_only);
    all
}

/// The object's own spelling of a name.
pub fn spelling<'d>(schema: &Schema<'d>, name: &str) -> Option<&'d str> {
    let mut names = schema.object()?.properties.keys().copied();
    names.find(|other| is_same_name(other, name))
}

pub fn property<'d>(api: &Api<'d>, schema: &Schema<'d>, name: &str) -> Option<Rc<Schema<'d>>> {
    Some(api.schema(schema.object()?.properties.get(spelling(schema, name)?)?))
}

/// Whether a name says that its object holds facts about the resource itself: `spec`, `update_info`,
/// `cluster_config` or `cluster` in a cluster; but not `owner` or `billing_info`.
pub fn is_own_part(name: &str, noun: &str) -> bool {
    let (name, noun) = (snake(name), singular(&snake(noun)));
    let is_own = |word: &str| {
        HOLDER.is(word) || OWN_PART.is(word) || noun.split('_').any(|other| other == word)
    };
    let is_holder = |word: &str| HOLDER.is(word) || OWN_PART.is(word) || word == last_word(&noun);
    is_same_name(&name, &noun) || name.split('_').all(is_own) && is_holder(last_word(&name))
}

/// Whether two schemas could describe one value.
pub fn is_alike<'d>(api: &Api<'d>, a: &Schema<'d>, b: &Schema<'d>) -> bool {
    match (&a.form, &b.form) {
        (Form::Object(_), Form::Object(_)) => {
            let theirs = api.all_properties(b);
            let is_shared = |name: &&str| theirs.keys().any(|other| is_same_name(other, name));
            api.all_properties(a).keys().any(is_shared)
        }
        (Form::Any | Form::Mixed(_), _)
        | (_, Form::Any | Form::Mixed(_))
        | (Form::Object(_) | Form::Map(_), Form::Object(_) | Form::Map(_))
        | (Form::Integer | Form::Number, Form::Integer | Form::Number) => true,
        (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// Changes the properties of an object's schema, and leaves other uses of that schema alone.
pub fn edit<'d>(schema: &mut Rc<Schema<'d>>, change: impl FnOnce(&mut Object<'d>)) {
    if let Form::Object(object) = &mut Rc::make_mut(schema).form {
        change(object);
    }
}
