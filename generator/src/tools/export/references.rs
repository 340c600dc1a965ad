//! Which object an argument names. Its name or its place in a path gives the type, and only then
//! does its value choose the object, since small ids recur in every type.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::account::{Account, at, text};
use crate::base::names::{singular, snake};
use crate::infer::vocabulary::REFERENCE_ROLE;
use crate::openapi::normalise::Route;
use crate::output::sample::links::{self, Link, Links, User};
use crate::spec::{Attribute, Flag, Names, Resource};

/// The objects that have each value, by their nearest parent, and under `None` all of them.
type Index = HashMap<(String, Option<usize>), Vec<usize>>;
/// The attributes that an argument may refer to, by its resource's position and its path.
type Candidates = HashMap<(usize, Names), Rc<[Link]>>;

pub struct Target {
    pub object: usize,
    pub attribute: Names,
}

pub struct Targets<'a> {
    account: &'a Account<'a>,
    links: &'a Links<'a>,
    candidates: RefCell<Candidates>,
    indexes: RefCell<HashMap<Link, Rc<Index>>>,
}

impl<'a> Targets<'a> {
    pub fn new(account: &'a Account<'a>, links: &'a Links<'a>) -> Self {
        Self {
            account,
            links,
            candidates: RefCell::default(),
            indexes: RefCell::default(),
        }
    }

    /// The object that `object` names with the attribute at `path`.
    pub fn at(&self, object: usize, path: &[String]) -> Option<usize> {
        let value = text(at(&self.account.objects[object].state, path))?;
        Some(self.find(object, path, &value)?.object)
    }

    /// The same for one value of that attribute. `path` has no steps for lists and maps.
    pub fn find(&self, object: usize, path: &[String], value: &str) -> Option<Target> {
        let objects = &self.account.objects;
        let (resource, ancestors) = (objects[object].resource, &objects[object].ancestors);
        self.candidates(resource, path).iter().find_map(|link| {
            let is_it = |other: &usize| {
                objects[*other].resource == link.resource
                    && text(at(&objects[*other].state, &link.attribute)).as_deref() == Some(value)
            };
            let index = self.index(link);
            let only = |parent: Option<usize>| match index.get(&(value.to_owned(), parent))?[..] {
                [only] => Some(only),
                _ => None,
            };
            // Two parents may each have a child of some name, and a child's id is its own.
            let is_id = link
                .attribute
                .last()
                .is_some_and(|name| links::IDS.contains(&&**name));
            let anywhere =
                || only(None).filter(|other| is_id || objects[*other].ancestors.is_empty());
            let mut scopes = [&object].into_iter().chain(ancestors);
            let found = (ancestors.iter().copied().find(is_it))
                .or_else(|| scopes.find_map(|parent| only(Some(*parent))))
                .or_else(anywhere);
            Some(Target {
                object: found.filter(|found| *found != object)?,
                attribute: link.attribute.clone(),
            })
        })
    }

    fn index(&self, link: &Link) -> Rc<Index> {
        let make = || {
            let mut index = Index::new();
            for position in self.account.outcomes[link.resource].objects.clone() {
                let object = &self.account.objects[position];
                let Some(value) = text(at(&object.state, &link.attribute)) else {
                    continue;
                };
                let parent = object.ancestors.first().map(|parent| Some(*parent));
                for scope in parent.into_iter().chain([None]) {
                    index
                        .entry((value.clone(), scope))
                        .or_default()
                        .push(position);
                }
            }
            Rc::new(index)
        };
        let mut indexes = self.indexes.borrow_mut();
        indexes.entry(link.clone()).or_insert_with(make).clone()
    }

    fn candidates(&self, resource: usize, path: &[String]) -> Rc<[Link]> {
        let mut all = self.candidates.borrow_mut();
        let entry = all.entry((resource, path.to_vec()));
        entry
            .or_insert_with(|| self.guess(resource, path).into())
            .clone()
    }

    fn guess(&self, position: usize, path: &[String]) -> Vec<Link> {
        let (spec, resource) = (self.account.spec, &self.account.spec.resources[position]);
        let Some(argument) = spec.attribute_at(&resource.attributes, path) else {
            return Vec::new();
        };
        let calls = [&resource.create, &resource.read];
        let in_paths = calls.into_iter().flatten();
        let in_paths = in_paths.flat_map(|call| self.links.parents(call, Some(position)));
        let in_paths = in_paths.filter(|(name, _)| path == [&**name]);
        let mut found: Vec<_> = in_paths.map(|(_, link)| link).collect();
        let user = User {
            name: &resource.name,
            route: (resource.create.as_ref()).map_or(Route::new(""), Route::of_call),
        };
        let holder = path.iter().rev().nth(1).map_or("", String::as_str);
        let is_own_key = resource.key == path && !links::is_borrowed_key(argument, resource);
        if found.is_empty() && !is_own_key && !self.is_foreign(argument, holder, &user) {
            found = self.links.candidates(argument, holder, &user);
        }
        if found.is_empty() && !is_own_key && !links::has_choices(argument) {
            let other = self.less_plainly_named(position, argument, &user);
            found.extend(other.into_iter().flat_map(|resource| {
                let attributes = [spec.resources[resource].key.clone(), vec!["id".to_owned()]];
                attributes.map(|attribute| Link {
                    resource,
                    attribute,
                })
            }));
        }
        found.retain(|link| {
            let theirs = &spec.resources[link.resource].attributes;
            let mut along = spec.attributes_along(theirs, &link.attribute);
            !along.any(|attribute| attribute.has(Flag::Sensitive))
        });
        found
    }

    /// Whether an id's name has an unknown word before a type's name. `gcp_project_id` is the id of
    /// another system's project, even if one of ours has the same.
    fn is_foreign(&self, argument: &Attribute, holder: &str, user: &User) -> bool {
        let name = links::one(&argument.name, &argument.r#type);
        let noun = match name.rsplit_once('_') {
            Some((noun, ending)) if links::IDS.contains(&ending) => noun.to_owned(),
            None if links::IDS.contains(&name.as_str()) => singular(holder),
            _ => return false,
        };
        let is_type = |noun: &str| self.links.resource_called(noun, user).is_some();
        let is_known = |word: &str| REFERENCE_ROLE.is(word) || is_type(word);
        let mut splits = noun
            .match_indices('_')
            .map(|(at, _)| (&noun[..at], &noun[at + 1..]));
        match splits.find(|(_, rest)| is_type(rest)) {
            Some((qualifier, _)) if !is_type(&noun) => {
                !is_type(qualifier) && !qualifier.split('_').all(is_known)
            }
            _ => false,
        }
    }

    /// The type of a JSON:API relationship, the resource's own for a `parent_id`, or the only one
    /// whose name ends in the argument's, as `dcim_site` does for `site`.
    fn less_plainly_named(&self, own: usize, argument: &Attribute, user: &User) -> Option<usize> {
        let name = match &argument.links_to {
            Some(other) => singular(&snake(other)),
            None => links::one(&argument.name, &argument.r#type),
        };
        let noun = name.trim_end_matches("_id");
        if noun == "parent" {
            return Some(own);
        }
        let is_handle = argument.links_to.is_some()
            || links::is_id(argument)
            || *argument.r#type.innermost() == crate::spec::Type::Integer;
        let ending = format!("_{noun}");
        let fits = |other: &Resource| other.attachment.is_none() && other.name.ends_with(&ending);
        let resources = self.account.spec.resources.iter().enumerate();
        let mut fitting = resources.filter(|(_, other)| fits(other)).map(|(at, _)| at);
        let only = fitting.next().filter(|_| fitting.next().is_none());
        self.links
            .resource_called(noun, user)
            .or(only)
            .filter(|_| is_handle)
    }
}
