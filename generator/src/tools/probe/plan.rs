//! Which resources are probed, and in what order.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexSet;

use super::values::references::{self, Reference};
use crate::facts::observed::{Fact, Facts};
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::openapi::normalise::{Api, Method};
use crate::spec::{Creation, Resource, Spec};

pub struct Item {
    /// The resource's position in the specification.
    pub index: usize,
    /// The operation by which its facts and samples are filed.
    pub read: String,
    /// The objects of other resources that its create needs.
    pub references: Vec<Reference>,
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

/// `named` has the positions of the resources on the command line. With none, all that is safe is
/// planned. `nouns` are what the API has collections of.
pub fn plan(spec: &Spec, nouns: &HashSet<String>, named: &[usize], is_read_only: bool) -> Plan {
    let read_of = |index: usize| spec.resources[index].identity().map(ToString::to_string);
    let reads: Vec<_> = (0..spec.resources.len()).map(read_of).collect();
    let references = match is_read_only {
        true => vec![Vec::new(); reads.len()],
        false => references::all(spec, nouns),
    };
    let fault = |index: usize| {
        let resource = &spec.resources[index];
        let has_own_parent =
            (references[index].iter()).any(|found| resource.import_id.contains(&found.path));
        let shares_read = |other: usize| {
            reads[other] == reads[index] && spec.resources[other].attachment.is_none()
        };
        match resource.attachment {
            _ if resource.read.is_none() => Some("a hook reads this resource"),
            Some(_) if is_read_only => Some("this resource only links two other objects"),
            None if (0..index).any(shares_read) => Some("another resource has the same read"),
            _ if is_read_only => None,
            _ if resource.create.is_none() => Some("a hook creates this resource"),
            _ if named.contains(&index) || is_singleton(resource) && has_own_parent => None,
            _ if is_singleton(resource) => Some(
                "the object exists already; name the resource on the command line to have the probe change and restore it",
            ),
            _ if resource.delete.is_none() => Some(
                "this resource has no delete; name it on the command line to have the probe create an object anyway",
            ),
            _ => None,
        }
    };
    let (mut plan, mut order, mut needed) = (Plan::default(), IndexSet::new(), HashSet::new());
    let is_wanted = |index: &usize| named.is_empty() || named.contains(index);
    for index in (0..reads.len()).filter(is_wanted) {
        let all = references::in_order(&references, index);
        let lacks_need = all.iter().any(|other| fault(*other).is_some());
        match fault(index).or(lacks_need.then_some("this resource needs another that is left out"))
        {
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
        references: references[index].clone(),
        is_wanted: is_wanted(&index),
        is_needed: needed.contains(&index),
    };
    plan.items = order.into_iter().map(item).collect();
    plan
}

/// The writes that could make what `read` reads: those on its own path, and POSTs on the paths just
/// above it that take the same properties.
pub fn other_creates<'d>(api: &'d Api<'d>, read: &str) -> Vec<String> {
    let Some(item) = api.find(read) else {
        return Vec::new();
    };
    let names = |write: Op<'d>| {
        Body::request(api, write)
            .map(|body| body.names(api))
            .unwrap_or_default()
    };
    let writes = || {
        api.operations.iter().filter(|write| {
            matches!(write.method, Method::Post | Method::Put) && write.request.is_some()
        })
    };
    let on_item: Vec<_> = writes().filter(|write| write.path == item.path).collect();
    let known: HashSet<_> = on_item.iter().flat_map(|write| names(write)).collect();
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
        .chain(on_item.iter().copied())
        .map(ToString::to_string)
        .collect()
}

/// First facts for the items that can be read and deleted, and that inference made nothing of.
/// `unused` has the operations that nothing calls.
pub fn seeds<'d>(api: &'d Api<'d>, unused: &HashSet<&str>) -> BTreeMap<String, Facts> {
    let deletes = api
        .operations
        .iter()
        .filter(|delete| delete.method == Method::Delete && delete.route.own_parameter().is_some());
    let mut taken = HashSet::new();
    let each = |delete: Op<'d>| {
        let read = api.get_at(&delete.route.key())?.to_string();
        let mut creates = other_creates(api, &read).into_iter();
        let create = creates
            .find(|create| unused.contains(&**create) && unused.contains(&*delete.to_string()))?;
        // An object that can be read both by id and by name is one resource.
        taken.insert(create.clone()).then_some(())?;
        let fact = |is: &str, seen: &str| Fact::new(is.into(), seen);
        let facts = [
            (
                "create".into(),
                fact(&create, "this operation created the object"),
            ),
            (
                "read".into(),
                fact(&read, "this operation read the object that was created"),
            ),
        ];
        Some((read, Facts::from(facts)))
    };
    deletes.filter_map(each).collect()
}
