//! Which resources are probed, and in what order.

use std::collections::{BTreeMap, HashSet};

use crate::facts::observed::{Fact, Facts};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::openapi::normalise::{Api, Method};
use crate::output::sample::Examples;
use crate::spec::{Creation, Resource, Spec};

pub struct Item {
    /// The resource's position in the specification.
    pub index: usize,
    pub read: String,
    /// It was asked for, and not only needed by another.
    pub is_wanted: bool,
    pub is_needed: bool,
}

#[derive(Default)]
pub struct Plan {
    /// Each after those that it needs.
    pub items: Vec<Item>,
    /// Names, each with the reason.
    pub left_out: Vec<(String, &'static str)>,
}

pub fn is_singleton(resource: &Resource) -> bool {
    resource.creation == Creation::Adopt
}

/// `named` has the reads of the resources on the command line. With none, it is all that is safe.
pub fn plan(spec: &Spec, named: &[String], is_read_only: bool) -> Plan {
    let reads: Vec<_> = spec
        .resources
        .iter()
        .map(|own| own.read.as_ref().filter(|_| own.attachment.is_none()))
        .map(|read| read.map(ToString::to_string))
        .collect();
    let is_named = |index: usize| {
        reads[index]
            .as_ref()
            .is_some_and(|read| named.contains(read))
    };
    let fault = |index: usize| {
        let resource = &spec.resources[index];
        match &reads[index] {
            _ if resource.attachment.is_some() => Some("it only joins two other objects"),
            None => Some("it is read by a hook"),
            Some(_) if reads[..index].contains(&reads[index]) => {
                Some("it shares its read with another")
            }
            _ if is_read_only => None,
            _ if resource.create.is_none() => Some("it is made by a hook"),
            _ if is_named(index) => None,
            _ if is_singleton(resource) => {
                Some("it exists already; name it to have it changed and put back")
            }
            _ if resource.delete.is_none() => {
                Some("it has no delete; name it to have it made all the same")
            }
            _ => None,
        }
    };
    let examples = Examples::new(spec);
    let (mut plan, mut order, mut needed) =
        (Plan::default(), indexmap::IndexSet::new(), HashSet::new());
    let wanted = |index: &usize| named.is_empty() || is_named(*index);
    for index in (0..reads.len()).filter(wanted) {
        let all = if is_read_only {
            vec![index]
        } else {
            examples.in_order(index)
        };
        let unmade = all
            .iter()
            .any(|other| fault(*other).is_some())
            .then_some("it needs something that is left out");
        match fault(index).or(unmade) {
            Some(reason) => plan
                .left_out
                .push((spec.resources[index].name.clone(), reason)),
            None => {
                needed.extend(all.iter().copied().filter(|other| *other != index));
                order.extend(all);
            }
        }
    }
    let item = |index: usize| Item {
        index,
        read: reads[index].clone().unwrap_or_default(),
        is_wanted: wanted(&index),
        is_needed: needed.contains(&index),
    };
    plan.items = order.into_iter().map(item).collect();
    plan
}

/// The writes that could make what `read` reads: those on its own path, and POSTs on the paths just
/// above it that take the same properties.
pub fn other_creates<'d>(api: &'d Api<'d>, read: &str) -> Vec<String> {
    let Some(item) = api.operations.iter().find(|own| own.to_string() == read) else {
        return Vec::new();
    };
    let names = |write: Op<'d>| {
        Body::request(api, write)
            .map(|body| body.names(api))
            .unwrap_or_default()
    };
    let writes = || {
        api.operations
            .iter()
            .filter(|own| matches!(own.method, Method::Post | Method::Put) && own.request.is_some())
    };
    let own: Vec<_> = writes().filter(|write| write.path == item.path).collect();
    let known: HashSet<_> = own.iter().flat_map(|write| names(write)).collect();
    let length = item.route.0.len();
    let above = writes().filter(|post| {
        let (steps, taken) = (post.route.0.len(), names(post));
        post.method == Method::Post
            && (length.saturating_sub(2)..length).contains(&steps)
            && post.route.key() == item.route.key_of(steps)
            && post.route.parameter_count() + 1 == item.route.parameter_count()
            && 2 * taken.intersection(&known).count() > taken.len()
    });
    above
        .chain(own.iter().copied())
        .map(ToString::to_string)
        .collect()
}

/// First facts for the items that can be read and deleted, and that inference made nothing of.
/// `unused` has the operations that nothing calls.
pub fn seeds<'d>(api: &'d Api<'d>, unused: &HashSet<&str>) -> BTreeMap<String, Facts> {
    let deletes = api
        .operations
        .iter()
        .filter(|own| own.method == Method::Delete && own.route.own_parameter().is_some());
    let mut taken = HashSet::new();
    let each = |delete: Op<'d>| {
        let read = api.get_at(&delete.route.key())?.to_string();
        let mut creates = other_creates(api, &read).into_iter();
        let create =
            creates.find(|own| unused.contains(&**own) && unused.contains(&*delete.to_string()))?;
        // An object that can be read both by id and by name is one resource.
        taken.insert(create.clone()).then_some(())?;
        let fact = |is: &str, seen: &str| Fact {
            is: is.into(),
            seen: seen.into(),
        };
        let facts = [
            ("create".into(), fact(&create, "it makes the object")),
            ("read".into(), fact(&read, "it reads what was made")),
        ];
        Some((read, Facts::from(facts)))
    };
    deletes.filter_map(each).collect()
}
