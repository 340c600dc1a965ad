//! An example of each resource, with the other resources that it needs.

use serde_json::Value as Json;

use super::links::{self, Link, Links, User};
use super::variables::{Substitution, Variable};
use super::{Members, Sample, Sampler, overlap, update};
use crate::openapi::normalise::Route;
use crate::spec::{Attribute, Mode, Names, Resource, Section, Spec, Thing, Validator};

pub struct Example<'a> {
    pub resource: &'a Resource,
    /// The arguments of a create.
    pub members: Members,
    /// The arguments that an update then changes.
    pub update: Members,
    /// The positions of the resources that `members` refer to.
    pub needs: Vec<usize>,
    /// Arguments that name something which has to exist already, with the values made up for them.
    /// A real API would not know these, or would know them as somebody else's.
    pub guesses: Vec<(Names, Sample)>,
    /// The arguments that attachments manage too. `members` has those that it cannot do without.
    pub attached: Vec<&'a str>,
}

/// The examples of a specification's resources, in its order. They never refer in a circle.
pub struct Examples<'a> {
    spec: &'a Spec,
    links: Links<'a>,
    pub all: Vec<Example<'a>>,
}

/// How much an example needs an argument. A link that would close a circle gives way to a firmer one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Parent,
    Required,
    Optional,
}

/// An argument that names another object.
struct Mention {
    path: Names,
    need: Need,
    link: Option<Link>,
    /// Its made-up value cannot be right.
    is_guess: bool,
}

impl<'a> Examples<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let mut examples = Self {
            spec,
            links: Links::new(spec),
            all: Vec::new(),
        };
        let all = spec.resources.iter();
        let overlaps: Vec<_> = all.map(|resource| overlap(spec, resource)).collect();
        let mut mentions = Vec::new();
        for (index, (resource, thing)) in spec.resources.iter().zip(spec.things()).enumerate() {
            let given = resource.samples.first().and_then(|text| text.parse().ok());
            let given = given.unwrap_or_default();
            let mut members = Sampler::new(spec, &resource.name, 0).given(&given).object(
                &resource.attributes,
                &resource.rules,
                &resource.import_id,
            );
            let mut attached = Vec::new();
            for own in overlaps
                .iter()
                .flatten()
                .filter(|overlap| overlap.holder == index)
            {
                let name = &own.argument.name;
                attached.push(name.as_str());
                if !is_needed(own.argument, &resource.rules) && given[name].is_null() {
                    members.retain(|(other, _)| other != name);
                }
            }
            let call = Call {
                thing: &thing,
                own: Some(index),
            };
            let found = examples.mentions(&call, &members, &given);
            mentions.extend(found.into_iter().map(|mention| (index, mention)));
            examples.all.push(Example {
                resource,
                members,
                update: Vec::new(),
                needs: Vec::new(),
                guesses: Vec::new(),
                attached,
            });
        }
        mentions.sort_by_key(|(_, mention)| mention.need);
        for (index, mut mention) in mentions {
            // A parent that is made with a member would have the other example attached already.
            let is_taken = overlaps[index].as_ref().is_some_and(|overlap| {
                let mut set = examples.all[overlap.holder].members.iter();
                set.any(|(name, _)| *name == overlap.argument.name)
            });
            if is_taken && mention.path == spec.resources[index].key && mention.need != Need::Parent
            {
                mention.link = None;
            }
            examples.settle(index, mention);
        }
        for example in &mut examples.all {
            example.update =
                update::of(spec, example.resource, &example.members, &example.attached);
        }
        examples
    }

    /// The positions of all that a resource needs, each after its own needs, and last its own.
    pub fn in_order(&self, resource: usize) -> Vec<usize> {
        fn visit(all: &[Example], index: usize, order: &mut Vec<usize>) {
            if !order.contains(&index) {
                let needs = all[index].needs.iter();
                needs.for_each(|need| visit(all, *need, order));
                order.push(index);
            }
        }
        let mut order = Vec::new();
        visit(&self.all, resource, &mut order);
        order
    }

    /// The arguments of a resource's example as its file has them, and the variables that they use.
    pub fn written(&self, position: usize) -> (Members, Vec<Variable>) {
        let Example {
            resource,
            members,
            guesses,
            ..
        } = &self.all[position];
        let given = resource.samples.first().and_then(|text| text.parse().ok());
        let mut substitution = Substitution::new(self.spec, &resource.name, guesses);
        let mut members = members.clone();
        substitution.apply(
            &resource.attributes,
            &mut members,
            &given.unwrap_or_default(),
            &[],
        );
        (members, substitution.variables)
    }

    /// The same for a data source, an ephemeral resource, a list resource or an action.
    pub fn of_call(&self, thing: &Thing) -> (Members, Vec<Variable>) {
        let mut members =
            Sampler::new(self.spec, thing.name, 0).object(thing.attributes, &thing.rules, &[]);
        let (call, mut guesses) = (Call { thing, own: None }, Vec::new());
        for mut mention in self.mentions(&call, &members, &Json::Null) {
            // A query's file cannot refer to resources.
            mention.link.take_if(|_| thing.section == Section::Lists);
            guesses.extend(fill(self.spec, &mut members, &mention));
        }
        let mut substitution = Substitution::new(self.spec, thing.name, &guesses);
        substitution.apply(thing.attributes, &mut members, &Json::Null, &[]);
        (members, substitution.variables)
    }

    fn settle(&mut self, index: usize, mut mention: Mention) {
        let closes_circle = |link: &mut Link| self.in_order(link.resource).contains(&index);
        mention.link.take_if(closes_circle);
        let example = &mut self.all[index];
        let needed = mention.link.as_ref().map(|link| link.resource);
        example
            .needs
            .extend(needed.filter(|needed| !example.needs.contains(needed)));
        let guess = fill(self.spec, &mut example.members, &mention);
        example.guesses.extend(guess);
    }

    fn mentions(&self, call: &Call, members: &Members, given: &Json) -> Vec<Mention> {
        let (thing, operation) = (call.thing, call.thing.calls.first().copied());
        let route = Route::new(operation.map_or("", |operation| &operation.path));
        let mut search = Search {
            examples: self,
            user: User {
                name: thing.name,
                route,
            },
            own: call.own,
            found: Vec::new(),
        };
        search.object(thing.attributes, &thing.rules, members, given, &[]);
        let mut found = search.found;
        let Some(operation) = operation else {
            return found;
        };
        let parents = self.links.parents(operation, call.own);
        let own = call.own.map(|index| &self.spec.resources[index]);
        // A member is made by someone else, as a parent is.
        let own_key = own
            .filter(|resource| resource.attachment.is_none())
            .map(|resource| &resource.key[..]);
        for path in links::bound(operation).into_iter().flatten() {
            let [name] = path else { continue };
            let is_made_up =
                members.iter().any(|(other, _)| other == name) && given[name].is_null();
            let parent = parents.iter().find(|(argument, _)| argument == name);
            if !is_made_up || own_key == Some(path) && parent.is_none() {
                continue;
            }
            let by_name = found.extract_if(.., |other| other.path == path).last();
            let attribute = self.spec.attribute_at(thing.attributes, path);
            let is_free = |attribute: &Attribute| {
                attribute.server_default.is_none() && !links::has_choices(attribute)
            };
            let link = parent.map(|(_, link)| link.clone());
            found.push(Mention {
                path: path.to_vec(),
                need: Need::Parent,
                link: link.or(by_name.and_then(|mention| mention.link)),
                is_guess: attribute.is_some_and(is_free),
            });
        }
        found
    }
}

/// What an example is of.
struct Call<'c> {
    thing: &'c Thing<'c>,
    /// Its position, if it is a resource.
    own: Option<usize>,
}

/// Finds the made-up arguments that, by their names, hold another object's id.
struct Search<'s, 'a> {
    examples: &'s Examples<'a>,
    user: User<'s>,
    own: Option<usize>,
    found: Vec<Mention>,
}

impl Search<'_, '_> {
    fn object(
        &mut self,
        attributes: &[Attribute],
        rules: &[Validator],
        members: &Members,
        given: &Json,
        parent: &[String],
    ) {
        let spec = self.examples.spec;
        for (name, sample) in members.iter().filter(|(name, _)| given[name].is_null()) {
            let Some(attribute) = attributes.iter().find(|other| other.name == *name) else {
                continue;
            };
            let path = [parent, std::slice::from_ref(name)].concat();
            if attribute.r#type.innermost().is_object() {
                let rules = match attribute.r#type.is_object() {
                    true => &attribute.validators,
                    false => super::for_each(&attribute.validators),
                };
                if let Some(inner) = first_object(sample) {
                    let attributes = spec.attributes_of(&attribute.r#type);
                    self.object(attributes, rules, inner, &Json::Null, &path);
                }
                continue;
            }
            let holder = parent.last().map_or("", String::as_str);
            let link = self.examples.links.named(attribute, holder, &self.user);
            let link = link.filter(|link| Some(link.resource) != self.own);
            let is_guess = match self.own.map(|index| &spec.resources[index]) {
                Some(own) if own.key == path => links::is_borrowed_key(attribute, own),
                _ => links::is_id(attribute),
            };
            if link.is_some() || is_guess {
                self.found.push(Mention {
                    path,
                    need: if is_needed(attribute, rules) {
                        Need::Required
                    } else {
                        Need::Optional
                    },
                    link,
                    is_guess,
                });
            }
        }
    }
}

/// A null example marks what the first variant of a flattened union requires.
pub(super) fn is_needed(attribute: &Attribute, rules: &[Validator]) -> bool {
    attribute.mode == Mode::Required
        || attribute.example.as_deref() == Some("null")
        || is_ruled(rules, &attribute.name)
}

fn is_ruled(rules: &[Validator], name: &String) -> bool {
    rules.iter().any(|rule| match rule {
        Validator::ExactlyOneOf(names)
        | Validator::AtLeastOneOf(names)
        | Validator::AllOrNoneOf(names) => names.contains(name),
        _ => false,
    })
}

fn first_object(sample: &Sample) -> Option<&Members> {
    match sample {
        Sample::Object(members) => Some(members),
        Sample::List(items) => first_object(items.first()?),
        _ => None,
    }
}

/// Puts a reference in an argument's place. With none, an optional id is left out, and a needed
/// one stays as it was made up and is returned.
fn fill(spec: &Spec, members: &mut Members, mention: &Mention) -> Option<(Names, Sample)> {
    let (name, holders) = mention.path.split_last()?;
    let mut guess = None;
    visit_objects(members, holders, &mut |members| {
        let Some(position) = members.iter().position(|(other, _)| other == name) else {
            return;
        };
        match &mention.link {
            Some(link) => {
                let reference = Sample::Reference {
                    provider: spec.provider.name.clone(),
                    resource: spec.resources[link.resource].name.clone(),
                    attribute: link.attribute.clone(),
                };
                match &mut members[position].1 {
                    Sample::List(items) => *items = vec![reference],
                    other => *other = reference,
                }
            }
            None if mention.need == Need::Optional => _ = members.remove(position),
            None if mention.is_guess => {
                guess = Some((mention.path.clone(), members[position].1.clone()));
            }
            None => {}
        }
    });
    guess
}

/// Visits each object that `path` leads to, through any lists.
fn visit_objects(members: &mut Members, path: &[String], visit: &mut dyn FnMut(&mut Members)) {
    fn within(sample: &mut Sample, path: &[String], visit: &mut dyn FnMut(&mut Members)) {
        match sample {
            Sample::Object(members) => visit_objects(members, path, visit),
            Sample::List(items) => items.iter_mut().for_each(|item| within(item, path, visit)),
            _ => {}
        }
    }
    let Some((first, rest)) = path.split_first() else {
        return visit(members);
    };
    let named = members.iter_mut().filter(|(name, _)| name == first);
    named.for_each(|(_, sample)| within(sample, rest, visit));
}
