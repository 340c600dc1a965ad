//! Which arguments name an object of another resource.

use std::collections::HashMap;

use crate::base::names;
use crate::base::words::last_word;
use crate::openapi::normalise::{Route, Segment};
use crate::spec::{
    Attribute, Flag, Mode, Names, Operation, Resource, Source, Spec, Type, Validator,
};

/// What ends the name of an argument that holds an id.
pub const IDS: [&str; 4] = ["id", "uuid", "guid", "sid"];
/// The other endings of an argument that names an object, as in `team_slug`.
pub const HANDLES: [&str; 4] = ["name", "slug", "key", "number"];

/// Words that are too common to be taken for a resource's name when they stand alone.
const PLAIN: [&str; 9] = [
    "config", "content", "endpoint", "key", "message", "secret", "source", "token", "value",
];
/// The arguments that name an existing user, so that an example cannot make up a value.
const LOGINS: [&str; 2] = ["username", "login"];

/// What an argument may call a user.
const PEOPLE: [&str; 5] = ["owner", "author", "assignee", "creator", "manager"];

/// An attribute of another resource's example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// The resource's position in the specification.
    pub resource: usize,
    pub attribute: Names,
}

/// What takes an argument: its name, and where it is sent.
pub struct User<'a> {
    pub name: &'a str,
    pub route: Route,
}

pub struct Links<'a> {
    spec: &'a Spec,
    /// By the key of an item's route.
    items: HashMap<String, (usize, &'a Operation)>,
    by_name: HashMap<&'a str, usize>,
    /// By the singular of the collection, which several resources may share.
    by_noun: HashMap<String, Vec<(usize, Route)>>,
}

impl<'a> Links<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let mut links = Self {
            spec,
            items: HashMap::new(),
            by_name: HashMap::new(),
            by_noun: HashMap::new(),
        };
        let resources = spec.resources.iter().enumerate();
        let is_object =
            |resource: &Resource| !resource.key.is_empty() && resource.attachment.is_none();
        for (index, resource) in resources.filter(|(_, resource)| is_object(resource)) {
            links.by_name.insert(&resource.name, index);
            let read = resource.read.iter().filter(|_| !resource.is_held());
            for item in read.chain(&resource.delete) {
                let key = Route::of_call(item).key();
                links.items.entry(key).or_insert((index, item));
            }
            // What is created on its own path is often only the attachment of such an object.
            let route = resource.create.as_ref().map(Route::of_call);
            if let Some(route) = route.filter(|route| route.own_parameter().is_none()) {
                let noun = names::singular(&names::snake(route.last_literal()));
                links.by_noun.entry(noun).or_default().push((index, route));
            }
        }
        links
    }

    /// The arguments in an operation's path that another resource's item has in its own, each with
    /// the nearest such resource. `own` is the resource whose operation it is.
    pub fn parents(&self, operation: &Operation, own: Option<usize>) -> Vec<(String, Link)> {
        let (route, arguments) = (Route::of_call(operation), bound(operation));
        let mut found: Vec<(String, Link)> = Vec::new();
        for length in (1..=route.0.len()).rev() {
            let item = self.items.get(&route.key_of(length));
            let Some(&(resource, item)) = item
                .filter(|(resource, _)| Some(*resource) != own && arguments[length - 1].is_some())
            else {
                continue;
            };
            for (argument, theirs) in arguments.iter().zip(bound(item)) {
                if let (Some([argument]), Some(theirs)) = (argument, theirs)
                    && found.iter().all(|(other, _)| other != argument)
                {
                    let attribute = theirs.to_vec();
                    let link = Link {
                        resource,
                        attribute,
                    };
                    found.push((argument.clone(), link));
                }
            }
        }
        found
    }

    /// What an argument refers to by its name: `team_id`, `owner_team_ids`, `team = { id }`, or a
    /// bare `team`. `holder` is the attribute that it is in.
    pub fn named(&self, argument: &Attribute, holder: &str, user: &User) -> Option<Link> {
        let is_list = argument.r#type.element().is_some();
        let wants_several = |rule: &Validator| is_list && matches!(rule, Validator::MinLength(2..));
        // `user_name` and `tags` may well be free text, so they are links only where it costs
        // nothing to be wrong: an example has to set them to something.
        let ends_in_id = IDS.contains(&last_word(&one(&argument.name, &argument.r#type)));
        if argument.validators.iter().any(wants_several)
            || !ends_in_id && argument.mode != Mode::Required
        {
            return None;
        }
        let mut candidates = self.candidates(argument, holder, user).into_iter();
        candidates.find(|link| {
            let other = &self.spec.resources[link.resource];
            let theirs = self.spec.attribute_at(&other.attributes, &link.attribute);
            theirs.is_some_and(|theirs| fits(other, &link.attribute, theirs, argument))
        })
    }

    /// The attributes of the resource that an argument is named for, likeliest first. They need
    /// not exist.
    pub fn candidates(&self, argument: &Attribute, holder: &str, user: &User) -> Vec<Link> {
        if has_choices(argument)
            || argument.has(Flag::Sensitive)
            || PLAIN.contains(&&*argument.name)
        {
            return Vec::new();
        }
        let name = one(&argument.name, &argument.r#type);
        let (noun, ending) = match name.rsplit_once('_') {
            _ if LOGINS.contains(&&*name) && argument.has(Flag::Parameter) => ("user".into(), ""),
            _ if IDS.contains(&&*name) => (names::singular(holder), &*name),
            Some((noun, ending)) if IDS.contains(&ending) || HANDLES.contains(&ending) => {
                (noun.to_owned(), ending)
            }
            _ => (name.clone(), ""),
        };
        let is_id = IDS.contains(&ending);
        let shorter = noun.match_indices('_').map(|(at, _)| &noun[at + 1..]);
        let mut nouns = [&*noun].into_iter().chain(shorter.filter(|_| is_id));
        let Some(resource) = nouns.find_map(|noun| self.resource_called(noun, user)) else {
            return Vec::new();
        };
        let other = &self.spec.resources[resource];
        let same = [ending.to_owned(), name.clone()].map(|name| vec![name]);
        let key = Some(other.key.clone()).filter(|_| is_id || ending.is_empty());
        // A number can only be an id, even where URLs take a name.
        let id = Some(vec![IDS[0].to_owned()]).filter(|_| is_id || ending.is_empty());
        let link = |attribute| Link {
            resource,
            attribute,
        };
        same.into_iter().chain(key).chain(id).map(link).collect()
    }

    /// Of several collections with one name, the one under the nearest parent of the user's route.
    pub fn resource_called(&self, noun: &str, User { name, route }: &User) -> Option<usize> {
        let siblings = self.by_noun.get(noun).into_iter().flatten();
        let scoped = siblings.filter_map(|(index, theirs)| {
            let noun_at = theirs.0.iter().rposition(|step| step.literal().is_some())?;
            let is_parameter = |step: &Segment| step.literal().is_none();
            let scope = theirs.0[..noun_at].iter().rposition(is_parameter)? + 1;
            (theirs.key_of(scope) == route.key_of(scope)).then_some((scope, *index))
        });
        let nearest = scoped.rev().max_by_key(|(scope, _)| *scope);
        // To `internet_gateway_address`, the `gateway` is an `internet_gateway`.
        let mut prefixes = name.match_indices('_').map(|(at, _)| &name[..at]);
        let qualified = prefixes.find(|prefix| prefix.ends_with(&format!("_{noun}")));
        nearest
            .map(|(_, index)| index)
            .or(qualified.and_then(|name| self.by_name.get(name).copied()))
            .or(self.by_name.get(noun).copied())
            .or(self
                .by_name
                .get("user")
                .copied()
                .filter(|_| PEOPLE.contains(&noun)))
    }
}

/// Whether an argument holds an id, or ids, which no example can make up.
pub fn is_id(argument: &Attribute) -> bool {
    let name = one(&argument.name, &argument.r#type);
    IDS.contains(&name.rsplit('_').next().unwrap_or_default())
        && argument.r#type.innermost().can_be_key()
        && !has_choices(argument)
}

/// Whether an object's key is that of some other object, as a member's is a user's.
pub fn is_borrowed_key(key: &Attribute, resource: &Resource) -> bool {
    if resource.attachment.is_some() {
        return true;
    }
    let noun = resource.name.rsplit('_').next().unwrap_or_default();
    let is_own_name = match key.name.rsplit_once('_') {
        Some((start, _)) => start.ends_with(noun),
        None => key.r#type == Type::String,
    };
    is_id(key) && !is_own_name
        || LOGINS.contains(&&*key.name) && key.has(Flag::Parameter) && noun != "user"
}

pub fn has_choices(argument: &Attribute) -> bool {
    let mut rules = argument.validators.iter();
    rules.any(|rule| matches!(rule, Validator::OneOf(_)))
}

/// The name of one element, if the attribute is a list.
pub fn one(name: &str, of: &Type) -> String {
    match of {
        Type::List(_) | Type::Set(_) => names::singular(name),
        _ => name.to_owned(),
    }
}

/// Whether `theirs` is sure to have a value, and one that the argument can take.
fn fits(other: &Resource, names: &Names, theirs: &Attribute, argument: &Attribute) -> bool {
    let wanted = match &argument.r#type {
        Type::List(element) | Type::Set(element) => element,
        other => other,
    };
    let is_set = theirs.mode != Mode::Optional || other.import_id.contains(names);
    is_set
        && wanted.can_be_key()
        && theirs.r#type.can_be_key()
        && (*wanted == Type::String || theirs.r#type != Type::String)
}

/// The attribute that fills each of a path's parameters, by segment.
pub fn bound(operation: &Operation) -> Vec<Option<&[String]>> {
    let source = |segment: &Segment| {
        let Segment::Parameter(name) = segment else {
            return None;
        };
        let mut parameters = operation.parameters.iter();
        match &parameters.find(|parameter| parameter.name == *name)?.source {
            Source::Attribute(names) => Some(&names[..]),
            _ => None,
        }
    };
    Route::of_call(operation).0.iter().map(source).collect()
}
