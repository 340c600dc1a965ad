//! How the objects of each resource are found, and where the parameters for that come from.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::choice::Assignment;
use super::neighbours::{self, Neighbour};
use crate::openapi::normalise::Route;
use crate::output::sample::links::{self, Link, Links, User};
use crate::spec::{Attribute, Flag, List, Mode, Names, Operation, Resource, Spec, Type};

pub enum Way<'a> {
    /// The list that `terraform query` uses.
    List,
    /// The rows that the resource's read searches, as an attachment's does.
    Rows,
    /// The items of a data source.
    Items(Neighbour<'a>),
    /// The parameters are a whole import id, as a singleton's are.
    Read,
}

pub struct Source<'a> {
    pub way: Way<'a>,
    pub parameters: Vec<Parameter<'a>>,
    /// The resources whose objects supply parameters, nearest first.
    pub parents: Vec<usize>,
}

pub struct Parameter<'a> {
    /// Its place among the arguments of the list, or else of the resource.
    pub path: Names,
    pub attribute: &'a Attribute,
    /// The attribute of the resource that has the same value.
    pub stands_for: Option<Names>,
    pub link: Option<Link>,
    /// If there are none, it has the value of each parent in turn.
    pub values: Vec<Json>,
}

pub struct Sources<'a> {
    spec: &'a Spec,
    links: &'a Links<'a>,
    given: &'a [Assignment],
    /// For each resource that was asked about, its source or why it has none.
    all: Vec<Option<Result<Source<'a>, String>>>,
    /// The positions in `given` that some parameter has taken.
    used: HashSet<usize>,
}

impl<'a> Sources<'a> {
    pub fn new(spec: &'a Spec, links: &'a Links<'a>, given: &'a [Assignment]) -> Self {
        Self {
            spec,
            links,
            given,
            all: spec.resources.iter().map(|_| None).collect(),
            used: HashSet::new(),
        }
    }

    /// Decides the source of a resource, and those of its parents.
    pub fn decide(&mut self, resource: usize) {
        if self.all[resource].is_none() {
            // What leads back to a resource while it is being decided is no parent.
            self.all[resource] = Some(Err(String::new()));
            self.all[resource] = Some(self.find(resource));
        }
    }

    pub fn of(&self, resource: usize) -> Result<&Source<'a>, &str> {
        let decided = self.all[resource].as_ref().ok_or("")?;
        decided.as_ref().map_err(String::as_str)
    }

    pub fn parents(&self, resource: usize) -> &[usize] {
        self.of(resource).map_or(&[], |source| &source.parents)
    }

    /// Whether it is `other`, or its objects are found through those of `other`.
    pub fn is_below(&self, resource: usize, other: usize) -> bool {
        let mut parents = self.parents(resource).iter();
        resource == other || parents.any(|parent| self.is_below(*parent, other))
    }

    pub fn unused(&self) -> Option<&Assignment> {
        let mut given = self.given.iter().enumerate();
        Some(given.find(|(at, _)| !self.used.contains(at))?.1)
    }

    fn find(&mut self, position: usize) -> Result<Source<'a>, String> {
        let (spec, resource) = (self.spec, &self.spec.resources[position]);
        let is_secret = |names: &&Names| {
            let mut along = spec.attributes_along(&resource.attributes, names);
            along.any(|attribute| attribute.has(Flag::Sensitive))
        };
        if let Some(names) = resource.import_id.iter().find(is_secret) {
            let name = names.join(".");
            return Err(format!("Its import id would hold the secret `{name}`."));
        }
        let (way, mut parameters) = parameters(spec, resource);
        let calls = match &resource.list {
            Some(list) => vec![&list.read],
            None => resource.read.iter().chain(&resource.create).collect(),
        };
        let by_path = calls
            .iter()
            .flat_map(|call| self.links.parents(call, Some(position)));
        let by_path: Vec<_> = by_path.collect();
        let user = User {
            name: &resource.name,
            route: calls
                .first()
                .map_or(Route::new(""), |call| Route::of_call(call)),
        };
        let is_filter = |parameter: &Parameter| {
            matches!(way, Way::List)
                && parameter.attribute.mode != Mode::Required
                && !calls.iter().any(|call| is_in_path(call, &parameter.path))
        };
        let (mut parents, mut missing) = (Vec::new(), Vec::new());
        for parameter in &mut parameters {
            let is_key = matches!(way, Way::Read) && parameter.path == resource.key;
            let is_needed = !is_filter(parameter);
            let mut in_path = by_path
                .iter()
                .filter(|(name, _)| parameter.path == [&**name]);
            let by_name = || self.links.named(parameter.attribute, "", &user);
            let link = in_path.next().map(|(_, link)| link.clone());
            parameter.link = link.or_else(|| by_name().filter(|_| !is_key));
            parameter.values = self.given_for(resource, parameter, is_needed && !is_key)?;
            if !parameter.values.is_empty() || !is_needed {
                continue;
            }
            let parent = parameter.link.as_ref().map(|link| link.resource);
            let setting = setting(spec, parameter.attribute);
            if let Some(parent) =
                parent.filter(|parent| setting.is_none() && self.can_find(*parent))
            {
                parents.push(parent);
            } else if let Some(text) = setting.or(parameter.attribute.fallback.clone()) {
                parameter.values.push(typed(parameter.attribute, &text)?);
            } else if is_key {
                let name = format!("{}.{}", resource.name, parameter.path.join("."));
                missing.push(format!("--set {name}=VALUE"));
            } else {
                missing.push(format!("--set {}=VALUE", parameter.path.join(".")));
            }
        }
        if !missing.is_empty() {
            let lack = match matches!(way, Way::Read) && !resource.key.is_empty() {
                true => "The API has no list of these objects",
                false => "Nothing lists the values of a parameter",
            };
            return Err(format!("{lack}. Pass `{}`.", missing.join(" ")));
        }
        parents.reverse();
        let parents = Vec::from_iter(indexmap::IndexSet::<usize>::from_iter(parents));
        parameters.retain(|parameter| !parameter.values.is_empty() || !is_filter(parameter));
        Ok(Source {
            way,
            parameters,
            parents,
        })
    }

    fn can_find(&mut self, resource: usize) -> bool {
        self.decide(resource);
        self.of(resource).is_ok()
    }

    /// A name with no type before it is only for the parameters that are `shared`, since many
    /// types have an `id`, or a filter of the same name.
    fn given_for(
        &mut self,
        resource: &Resource,
        parameter: &Parameter,
        shared: bool,
    ) -> Result<Vec<Json>, String> {
        let name = parameter.path.join(".");
        let qualified = [resource.name.clone(), self.spec.type_name(resource)];
        let qualified = qualified.map(|owner| format!("{owner}.{name}"));
        let mut values = Vec::new();
        for (at, given) in self.given.iter().enumerate() {
            if qualified.contains(&given.name) || shared && given.name == name {
                self.used.insert(at);
                values.push(typed(parameter.attribute, &given.value)?);
            }
        }
        Ok(values)
    }
}

fn parameters<'a>(spec: &'a Spec, resource: &'a Resource) -> (Way<'a>, Vec<Parameter<'a>>) {
    let parameter = |path: Names, attribute, stands_for| Parameter {
        path,
        attribute,
        stands_for,
        link: None,
        values: Vec::new(),
    };
    if let Some(list) = &resource.list {
        let arguments = list.arguments.iter().map(|argument| {
            let path = vec![argument.name.clone()];
            parameter(path, argument, counterpart(resource, list, &argument.name))
        });
        return (Way::List, arguments.collect());
    }
    let is_search = resource.read.iter().any(|read| read.paging.is_some());
    let way = match is_search && !shown(resource).is_empty() {
        true => Way::Rows,
        false => neighbours::find(spec, resource).map_or(Way::Read, Way::Items),
    };
    let in_rows = Some(shown(resource)).filter(|_| !matches!(way, Way::Read));
    let parts = resource.import_id.iter();
    let parts = parts
        .filter(|names| Some(*names) != in_rows)
        .filter_map(|names| {
            let attribute = spec.attribute_at(&resource.attributes, names)?;
            Some(parameter(names.clone(), attribute, Some(names.clone())))
        });
    (way, parts.collect())
}

/// The attribute that the rows of a searched list show.
pub fn shown(resource: &Resource) -> &Names {
    (resource.attachment.as_ref()).map_or(&resource.key, |attachment| &attachment.shown)
}

/// The resource's attribute for an argument of its list. Only the create may have it.
fn counterpart(resource: &Resource, list: &List, argument: &str) -> Option<Names> {
    let in_create = || {
        let create = resource.create.as_ref()?;
        let mut bound = links::bound(&list.read).into_iter();
        let at = bound.position(|names| names.is_some_and(|names| names == [argument]))?;
        let [ours, theirs] = [&list.read, create].map(|call| Route::of_call(call).key_of(at + 1));
        let names = (*links::bound(create).get(at)?)?;
        (ours == theirs).then(|| names.to_vec())
    };
    list.carries.get(argument).cloned().or_else(in_create)
}

fn is_in_path(call: &Operation, path: &[String]) -> bool {
    links::bound(call).contains(&Some(path))
}

/// What the environment gives the provider's setting that stands in for an argument.
pub fn setting(spec: &Spec, attribute: &Attribute) -> Option<String> {
    let variable = spec.provider.variable(attribute.default_from.as_ref()?);
    std::env::var(variable).ok().filter(|text| !text.is_empty())
}

pub fn typed(attribute: &Attribute, text: &str) -> Result<Json, String> {
    let fits: fn(&Json) -> bool = match attribute.r#type.innermost() {
        Type::Integer | Type::Number | Type::Float32 | Type::Float64 => Json::is_number,
        Type::Bool => Json::is_boolean,
        _ => |_| false,
    };
    let is_text = matches!(attribute.r#type.innermost(), Type::String | Type::DateTime);
    let value = text
        .parse()
        .ok()
        .filter(fits)
        .or(is_text.then(|| text.into()));
    let value = value.ok_or_else(|| {
        let wanted = attribute.r#type.in_terraform();
        format!(
            "`{}` takes a {wanted}, and {text:?} is none.",
            attribute.name
        )
    })?;
    Ok(match attribute.r#type {
        Type::List(_) | Type::Set(_) => Json::Array(vec![value]),
        _ => value,
    })
}
