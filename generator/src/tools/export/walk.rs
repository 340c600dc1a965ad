//! Finds and reads the objects of each resource, parents first.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::account::{Account, Object, Outcome, at, put, text};
use super::choice::Choice;
use super::labels;
use super::provider::{Answer, Provider};
use super::sources::{self, Source, Sources, Way};
use crate::base::problem::Problem;
use crate::base::words::count;
use crate::output::sample::links;
use crate::spec::{Names, Resource, Spec, Type, plain_text};

/// If this many resources fail with no answer of the API's, the others would too.
const MOST_UNANSWERED: usize = 3;

/// One value for each parameter of a source.
#[derive(Clone, Default)]
struct Scope {
    ancestors: Vec<usize>,
    values: Vec<Json>,
}

pub struct Walk<'a, 'w, 'p> {
    account: Account<'a>,
    sources: &'w Sources<'a>,
    choice: &'w Choice,
    provider: &'w mut Provider<'p>,
    visited: HashSet<usize>,
    /// How many resources have failed, as long as the API has answered nothing.
    unanswered: Option<usize>,
}

pub fn read<'a>(
    spec: &'a Spec,
    resources: &[usize],
    sources: &Sources<'a>,
    choice: &Choice,
    provider: &mut Provider,
) -> Result<Account<'a>, Problem> {
    let mut walk = Walk {
        account: Account {
            spec,
            objects: Vec::new(),
            outcomes: spec.resources.iter().map(|_| Outcome::default()).collect(),
        },
        sources,
        choice,
        provider,
        visited: HashSet::new(),
        unanswered: Some(0),
    };
    resources
        .iter()
        .try_for_each(|resource| walk.visit(*resource))?;
    Ok(walk.account)
}

impl Walk<'_, '_, '_> {
    fn visit(&mut self, position: usize) -> Result<(), Problem> {
        if !self.visited.insert(position) {
            return Ok(());
        }
        let spec = self.account.spec;
        let source = match self.sources.of(position) {
            Ok(source) => source,
            Err(reason) => {
                self.account.outcomes[position].skipped = Some(reason.to_owned());
                return Ok(());
            }
        };
        for parent in &source.parents {
            self.visit(*parent)?;
            if !self.account.outcomes[*parent].failures.is_empty() {
                let name = &spec.resources[*parent].name;
                self.fail(
                    position,
                    format!("Not every {name} was read, and it is found through those."),
                );
            }
        }
        let scopes = self.scopes(position, source);
        let found = self.find(position, source, &scopes)?;
        let first = self.account.objects.len();
        self.import(position, source, found)?;
        let outcome = &mut self.account.outcomes[position];
        outcome.objects = first..self.account.objects.len();
        let (name, total) = (&spec.resources[position].name, outcome.objects.len());
        (self.provider.progress)(&format!("Read {name}: {}", count(total, "object")));
        if let Some(unanswered) = self.unanswered.as_mut().filter(|_| !scopes.is_empty()) {
            *unanswered += 1;
            if let Some(failure) = outcome
                .failures
                .last()
                .filter(|_| *unanswered == MOST_UNANSWERED)
            {
                let remedy = "check the endpoint and the credentials in the provider's variables";
                return Err(Problem::new("the API", failure, remedy));
            }
        }
        Ok(())
    }

    fn fail(&mut self, resource: usize, message: String) {
        self.account.outcomes[resource].failures.push(message);
    }

    /// The value of an answer. An error is recorded after `doing`.
    fn take(&mut self, resource: usize, answer: Answer, doing: &str) -> Option<Json> {
        match answer {
            Answer::Value(value) => {
                self.unanswered = None;
                Some(value)
            }
            Answer::Error(failure) => {
                self.unanswered.take_if(|_| failure.is_refusal);
                self.fail(resource, format!("{doing}: {}", failure.message));
                None
            }
        }
    }

    /// Each combination of parents, and of the values that were given.
    fn scopes(&self, position: usize, source: &Source) -> Vec<Scope> {
        let objects = &self.account.objects;
        let of_resource = |scope: &Scope, resource: usize| {
            let mut ancestors = scope.ancestors.iter().map(|at| &objects[*at]);
            ancestors.find(|object| object.resource == resource)
        };
        let mut scopes = vec![Scope::default()];
        for parent in &source.parents {
            let under_each = |scope: Scope| match of_resource(&scope, *parent) {
                Some(_) => vec![scope],
                None => (self.account.outcomes[*parent].objects.clone())
                    .map(|at| Scope {
                        ancestors: [&scope.ancestors[..], &[at], &objects[at].ancestors].concat(),
                        values: Vec::new(),
                    })
                    .collect(),
            };
            scopes = scopes.into_iter().flat_map(under_each).collect();
        }
        // A resource that `--parent` names, or that leads to one, is searched everywhere.
        let mut named = self.choice.parents.iter().map(|(resource, _)| *resource);
        if named.len() > 0 && !named.any(|other| self.sources.is_below(other, position)) {
            let is_below = |resource| self.sources.is_below(position, resource);
            if self
                .choice
                .parents
                .iter()
                .any(|(resource, _)| is_below(*resource))
            {
                scopes.retain(|scope| {
                    scope
                        .ancestors
                        .iter()
                        .any(|at| objects[*at].is_under_parent)
                });
            }
        }
        for parameter in &source.parameters {
            let with_each = |scope: Scope| {
                let link = parameter.link.as_ref();
                let link = link.filter(|link| source.parents.contains(&link.resource));
                let inherited = link.and_then(|link| {
                    let value = at(&of_resource(&scope, link.resource)?.state, &link.attribute);
                    let value = text(value).unwrap_or_default();
                    // The provider refuses a value of the wrong type, and that is reported.
                    Some(sources::typed(parameter.attribute, &value).unwrap_or(value.into()))
                });
                let values = match inherited {
                    Some(value) if parameter.values.is_empty() => vec![value],
                    Some(value) => {
                        Vec::from_iter(parameter.values.contains(&value).then_some(value))
                    }
                    None => parameter.values.clone(),
                };
                values.into_iter().map(move |value| {
                    let mut scope = scope.clone();
                    scope.values.push(value);
                    scope
                })
            };
            scopes = scopes.into_iter().flat_map(with_each).collect();
        }
        scopes
    }

    /// The import id of each object, with the first scope that has it.
    fn find<'s>(
        &mut self,
        position: usize,
        source: &Source,
        scopes: &'s [Scope],
    ) -> Result<IndexMap<String, &'s Scope>, Problem> {
        let (spec, resource) = (self.account.spec, &self.account.spec.resources[position]);
        let arguments = |scope: &Scope| {
            let mut arguments = json!({});
            for (parameter, value) in source.parameters.iter().zip(&scope.values) {
                put(&mut arguments, &parameter.path, value.clone());
            }
            arguments
        };
        let (ask, name) = match &source.way {
            Way::List => ("list", &*resource.name),
            Way::Rows => ("rows", &*resource.name),
            Way::Items(neighbour) => ("data", neighbour.name),
            Way::Read => {
                let id = |scope| (resource.import_id_of(&arguments(scope)), scope);
                return Ok(scopes.iter().map(id).collect());
            }
        };
        let work = format!("Listing {}", resource.name);
        let answers = self.provider.ask_each(&work, scopes, |scope| {
            let arguments = match &source.way {
                Way::Items(neighbour) => neighbour.arguments_from(&arguments(scope)),
                _ => arguments(scope),
            };
            json!({ "ask": ask, "resource": name, "arguments": arguments })
        })?;
        let mut found = IndexMap::new();
        for (scope, answer) in scopes.iter().zip(answers) {
            let doing = match (scope.ancestors.first(), &scope.values[..]) {
                (Some(parent), _) => format!("Listing those of {}", self.account.describe(*parent)),
                (None, []) => "Listing them".to_owned(),
                (None, _) => format!("Listing those for {}", arguments(scope)),
            };
            let Some(answer) = self.take(position, answer, &doing) else {
                continue;
            };
            let rows = match &source.way {
                Way::Items(neighbour) => &answer[neighbour.items],
                _ => &answer,
            };
            let with_key = |key: &Json| {
                let mut row = arguments(scope);
                put(&mut row, sources::shown(resource), key.clone());
                row
            };
            for row in rows.as_array().into_iter().flatten() {
                let row = match &source.way {
                    Way::Rows => &with_key(member(spec, resource, row)),
                    Way::Items(neighbour) => &with_key(neighbour.key.map_or(row, |key| &row[key])),
                    _ => row,
                };
                match resource.missing_from_import_id(row) {
                    None => _ = found.entry(resource.import_id_of(row)).or_insert(scope),
                    Some(names) => {
                        let name = names.join(".");
                        self.fail(position, format!("{doing}: An item has no `{name}`."));
                    }
                }
            }
        }
        Ok(found)
    }

    fn import(
        &mut self,
        position: usize,
        source: &Source,
        found: IndexMap<String, &Scope>,
    ) -> Result<(), Problem> {
        let (spec, resource) = (self.account.spec, &self.account.spec.resources[position]);
        let (found, work) = (Vec::from_iter(found), format!("Reading {}", resource.name));
        let answers = self.provider.ask_each(
            &work,
            &found,
            |(id, _)| json!({ "ask": "import", "resource": resource.name, "id": id }),
        )?;
        for ((id, scope), answer) in found.into_iter().zip(answers) {
            let doing = format!("Reading {id:?}");
            let Some(state) = self.take(position, answer, &doing) else {
                continue;
            };
            if state.is_null() {
                // A parent need not have its singleton.
                if !matches!(source.way, Way::Read) || !resource.key.is_empty() {
                    self.fail(
                        position,
                        format!("{doing}: The API says that it does not exist."),
                    );
                }
                continue;
            }
            let parameters = source.parameters.iter().zip(&scope.values);
            let implied = parameters.filter_map(|(parameter, value)| {
                let names = parameter.stands_for.as_ref()?;
                at(&state, names)
                    .is_null()
                    .then(|| (names.clone(), value.clone()))
            });
            let name = labels::name_of(spec, resource, &state);
            let is_named = |(other, wanted): &(usize, String)| {
                *other == position && (*wanted == id || Some(wanted) == name.as_ref())
            };
            let mut ancestors = scope.ancestors.iter().map(|at| &self.account.objects[*at]);
            let object = Object {
                resource: position,
                is_under_parent: self.choice.parents.iter().any(is_named)
                    || ancestors.any(|ancestor| ancestor.is_under_parent),
                ancestors: scope.ancestors.clone(),
                implied: implied.collect(),
                name,
                state,
                id,
            };
            self.account.objects.push(object);
        }
        Ok(())
    }
}

/// Of the ids and names that a row has for its member, the one that the argument is meant to take.
fn member<'j>(spec: &Spec, resource: &Resource, keys: &'j Json) -> &'j Json {
    let attribute = spec.attribute_at(&resource.attributes, sources::shown(resource));
    let (Some(attachment), Some(attribute)) = (&resource.attachment, attribute) else {
        return &keys[0];
    };
    let takes_name = attribute.r#type == Type::String && !links::is_id(attribute);
    let is_for_name = attribute.name.ends_with("name") || attribute.name.ends_with("login");
    let rank = |(place, way): &(usize, &Names)| {
        let is_id = way
            .last()
            .is_some_and(|name| links::IDS.contains(&&*name.to_lowercase()));
        let is_number = plain_text(&keys[place]).parse::<u64>().is_ok();
        let is_unfit = match takes_name {
            true => is_id && (is_number || is_for_name),
            false => !is_id,
        };
        (keys[place].is_null(), is_unfit)
    };
    let best = attachment.at.iter().enumerate().min_by_key(rank);
    &keys[best.map_or(0, |(place, _)| place)]
}
