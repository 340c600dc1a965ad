//! The families of an RPC API, whose paths have verbs and whose keys are in the query.

use indexmap::IndexMap;

use super::found::Found;
use super::routes::Routes;
use super::update::widest;
use crate::infer::family::{Family, Op};
use crate::infer::procedure::{Procedure, Verb};
use crate::infer::rule::{Rule, rule};

type Finds = for<'d> fn(&Routes<'_, 'd>, &[(Verb, Op<'d>)]) -> Option<Family<'d>>;

const FAMILY: &[Rule<Finds>] = &[rule!(
    verbs_of_one_noun,
    "the path has this verb, and other paths have other verbs for the same noun"
)];

pub fn families<'d>(routes: &Routes<'_, 'd>) -> Vec<Found<'d>> {
    let mut by_subject = IndexMap::<_, Vec<_>>::new();
    for operation in routes.all().filter(|operation| routes.is_free(operation)) {
        if let Some(procedure) = Procedure::of(operation) {
            let calls = by_subject.entry(procedure.subject()).or_default();
            calls.push((procedure.verb, operation));
        }
    }
    let proposals = by_subject
        .values()
        .filter_map(|calls| routes.inference.first(FAMILY, |rule| rule(routes, calls)));
    proposals.map(Found::of).collect()
}

/// `POST /CreateKey`, `GET /GetKeyInfo?id=`, `POST /UpdateKey?id=` and `POST /DeleteKey?id=`. With
/// nothing that reads one key, `ListKeys` is searched.
fn verbs_of_one_noun<'d>(routes: &Routes<'_, 'd>, calls: &[(Verb, Op<'d>)]) -> Option<Family<'d>> {
    let with = |wanted: Verb| {
        let fitting = calls.iter().filter(move |(verb, _)| *verb == wanted);
        fitting.map(|(_, operation)| *operation)
    };
    let current = |verb| with(verb).min_by_key(|operation| operation.deprecated);
    let writes = Family {
        create: Some(current(Verb::Create)?),
        update: widest(routes.inference.api, with(Verb::Update).map(Some)),
        delete: current(Verb::Delete),
        ..Family::default()
    };
    let lists =
        with(Verb::List).filter(|list| current(Verb::Get).is_none() && routes.is_list(list));
    let reads = (with(Verb::Get).map(|get| (get, false))).chain(lists.map(|list| (list, true)));
    let mut families = reads.map(|(read, search)| Family {
        read: Some(read),
        search,
        ..writes
    });
    // A delete that is not told the key could remove any object.
    families.find(|family| {
        family.query_key().is_some_and(|key| {
            let mut parameters = family.delete.iter().flat_map(|delete| &delete.parameters);
            family.delete.is_none() || parameters.any(|parameter| parameter.name == key.name)
        })
    })
}
