//! Which operations together manage one kind of object.

mod intent;

use std::collections::HashSet;

use indexmap::IndexMap;

use super::bodies::{self, Body};
use super::{Family, LeftOut, Op};
use crate::base::names::{self, snake};
use crate::openapi::normalise::{Api, Form};
use crate::spec::{Creation, Encoding, Place};
use intent::{creates, is_action};

pub fn infer<'d>(
    api: &'d Api<'d>,
    operations: &[Op<'d>],
    left_out: &mut LeftOut,
) -> Vec<Family<'d>> {
    let mut routes = IndexMap::<_, Vec<_>>::new();
    operations.iter().for_each(|operation| {
        routes
            .entry(operation.route.key())
            .or_default()
            .push(*operation)
    });
    let mut finder = Finder {
        api,
        operations,
        routes: &routes,
        claimed: HashSet::new(),
        left_out,
    };

    // Paths that can delete choose their create first; then those that can at least update.
    let mut order: Vec<_> = routes.values().map(|here| here[0]).collect();
    order.sort_by_key(|at| {
        let lacks = |method| finder.on(&at.route.key(), method).is_none();
        (
            at.route.own_parameter().is_none(),
            finder.on(&at.route.parent_key(), "POST").is_none(),
            lacks("DELETE"),
            lacks("GET"),
        )
    });
    let mut families = Vec::new();
    for at in order {
        let family = if at.route.own_parameter().is_some() {
            finder.item(at)
        } else {
            finder.keyless(at)
        };
        let Some(family) = family else { continue };
        match unworkable(api, &family) {
            Some(reason) => finder.left_out.add(
                family
                    .operations()
                    .filter(|operation| operation.method != "GET"),
                &reason,
            ),
            None => {
                finder
                    .claimed
                    .extend(family.operations().map(ToString::to_string));
                families.push(family);
            }
        }
    }
    families
}

fn unworkable<'d>(api: &Api<'d>, family: &Family<'d>) -> Option<String> {
    let body = family.create?.request.as_ref();
    if let Some(body) = body.filter(|body| body.encoding.is_none()) {
        return Some(format!(
            "the create takes {}, and providers send only JSON and forms",
            body.media
        ));
    }
    if family.read.is_none() {
        return Some(
            "neither an item's GET nor a list shows the object, so drift could not be seen".into(),
        );
    }
    if let Some(content) = family
        .read?
        .response
        .as_ref()
        .filter(|content| content.encoding.is_none())
    {
        return Some(format!("the read returns {}, not JSON", content.media));
    }
    if body.is_none()
        && Body::whole(api, family.read?.response.as_ref())
            .is_some_and(|read| matches!(read.schema.form, Form::String))
    {
        return Some(
            "it takes no body and reads as text, so it has no properties to manage".into(),
        );
    }
    (family.update.is_none() && family.delete.is_none()).then(|| {
        "what it creates can be neither changed nor deleted, so it is a record or an action".into()
    })
}

struct Finder<'a, 'd> {
    api: &'d Api<'d>,
    operations: &'a [Op<'d>],
    routes: &'a IndexMap<String, Vec<Op<'d>>>,
    claimed: HashSet<String>,
    left_out: &'a mut LeftOut,
}

/// An operation, with the reason for choosing it.
type Choice<'d> = Option<(Op<'d>, &'static str)>;

fn because<'d>(operation: Option<Op<'d>>, reason: &'static str) -> Choice<'d> {
    operation.map(|operation| (operation, reason))
}

fn family<'d>([create, read, update, delete]: [Choice<'d>; 4], creation: Creation) -> Family<'d> {
    let choices = [
        ("create", create),
        ("read", read),
        ("update", update),
        ("delete", delete),
    ];
    let reasons = choices
        .iter()
        .filter_map(|(key, choice)| Some((*key, (*choice)?.1.to_owned())))
        .collect();
    let [create, read, update, delete] =
        [create, read, update, delete].map(|choice| Some(choice?.0));
    Family {
        create,
        read,
        update,
        delete,
        creation,
        reasons,
        ..Family::default()
    }
}

impl<'d> Finder<'_, 'd> {
    fn on(&self, key: &str, method: &str) -> Option<Op<'d>> {
        self.routes
            .get(key)?
            .iter()
            .copied()
            .filter(|operation| operation.method == method)
            .min_by_key(|operation| operation.deprecated)
    }

    fn is_free(&self, operation: Op) -> bool {
        !self.claimed.contains(&operation.to_string())
    }

    /// A POST on a path that goes on from `key` with one of these verbs.
    fn verb(&self, key: &str, verbs: &[&str]) -> Option<Op<'d>> {
        verbs
            .iter()
            .find_map(|verb| self.on(&format!("{key}/{verb}"), "POST"))
    }

    /// The family of a path that ends in a parameter.
    fn item(&mut self, at: Op<'d>) -> Option<Family<'d>> {
        let (key, parent) = (at.route.key(), at.route.parent_key());
        let get = self.on(&key, "GET");
        if get.is_some_and(|get| !self.is_free(get)) {
            return None;
        }
        let delete = because(self.on(&key, "DELETE"), "DELETE on the item's path").or(because(
            self.verb(&key, &["delete", "destroy"]),
            "a POST named for deleting, below the item's path",
        ));
        let (put, post) = (self.on(&key, "PUT"), self.on(&key, "POST"));
        let in_collection = self.on(&parent, "POST").filter(|post| {
            self.is_free(post)
                && !is_action(post)
                && (get.is_some() || creates(post) != Some(false))
        });
        let create = because(in_collection, "POST on the item's collection")
            .or(because(
                self.verb(&parent, &["create", "new", "add"]),
                "a POST named for creating, beside the item's path",
            ))
            .or(because(
                post.filter(|post| creates(post) == Some(true) && delete.is_some()),
                "a POST on the item's path that is described as creating it",
            ))
            .or(because(
                put.filter(|put| creates(put) == Some(true)),
                "a PUT on the item's path that is described as creating it",
            ))
            .or_else(|| {
                because(
                    self.create_elsewhere(at),
                    "a POST on a collection of the same name, which returns the same schema",
                )
            })
            .or(because(
                put.filter(|put| self.put_creates(put, delete.is_some())),
                "a PUT on an item that nothing else creates",
            ))
            .or(because(
                post.filter(|post| {
                    creates(post).is_none()
                        && delete.is_some()
                        && (put.is_some() || post.request.is_none())
                }),
                "a POST on an item that nothing else creates",
            ))?;

        let list = || {
            self.on(&parent, "GET")
                .filter(|list| bodies::list(self.api, list).is_some())
        };
        let read = because(get, "GET on the item's path").or_else(|| {
            because(
                self.read_elsewhere(at, create.0),
                "a GET on another path with the same name and schema",
            )
        });
        let search = read.is_none();
        let read = read.or_else(|| {
            because(
                list(),
                "the item has no GET, so its collection's list is searched",
            )
        });
        let post = post.filter(|post| !std::ptr::eq(*post, create.0));
        let update = self
            .best_update([
                self.on(&key, "PATCH"),
                put,
                post,
                self.verb(&key, &["update", "edit"]),
            ])
            .or_else(|| {
                let has_one_object = |operation: &Op<'d>| {
                    Body::whole(self.api, operation.request.as_ref())
                        .is_some_and(|body| body.schema.object().is_some())
                };
                because(
                    self.on(&parent, "PUT").filter(has_one_object),
                    "a PUT on the collection that takes one object",
                )
            });
        let creation = if create.0.method == "PUT" || create.0.route.key() == key {
            Creation::Upsert
        } else {
            Creation::New
        };
        Some(Family {
            search,
            ..family([Some(create), read, update, delete], creation)
        })
    }

    /// The family of a path that ends in a word: a singleton, or an item named in the query.
    fn keyless(&mut self, at: Op<'d>) -> Option<Family<'d>> {
        let key = at.route.key();
        let get = self.on(&key, "GET").filter(|get| self.is_free(get))?;
        let [post, put, patch, delete] = ["POST", "PUT", "PATCH", "DELETE"]
            .map(|method| self.on(&key, method).filter(|found| self.is_free(found)));
        let is_list = bodies::list(self.api, get).is_some();
        let read = Some((get, "GET on the same path"));
        let required_query = |operation: Op<'d>| {
            operation
                .parameters
                .iter()
                .filter(|p| p.required && p.place == Place::Query)
                .count()
        };
        if let (Some(post), Some(delete)) = (post, delete) {
            let keyed = required_query(delete) > required_query(post);
            let update = self.best_update([patch, put, None, None]);
            let chosen = [
                Some((post, "a POST whose own path has a GET and a DELETE")),
                read,
                update,
                Some((delete, "DELETE on the same path")),
            ];
            let is_item = keyed
                || !is_list
                    && !self.routes.contains_key(&format!("{key}/{{}}"))
                    && creates(post) != Some(false);
            return is_item.then(|| Family {
                search: is_list && required_query(get) < required_query(delete),
                ..family(chosen, Creation::New)
            });
        }
        // A list that can be added to is a collection, and its PUT a bulk update.
        if is_list && (self.on(&key, "POST").is_some() || put.is_none()) {
            return None;
        }
        let setter = post.filter(|post| creates(post) == Some(false));
        let (update, _) = self.best_update([patch.filter(|_| !is_list), put, setter, None])?;
        let parent = self
            .on(&at.route.parent_key(), "GET")
            .filter(|parent| !self.is_free(parent));
        if parent.is_some_and(|parent| {
            self.returned(get).is_some() && self.returned(parent) == self.returned(get)
        }) {
            self.left_out.add(
                [update],
                "it changes the object above it in the path, which is a resource already",
            );
            return None;
        }
        if !self.changes_what_is_read(update, get) {
            self.left_out.add(
                [update],
                "the GET on its path returns none of what it sends",
            );
            return None;
        }
        // A DELETE may remove something far bigger than a setting, unless the PUT is known to make it.
        let made_by_put = put.filter(|put| {
            put.answers("201") || get.answers("404") && at.route.parameter_count() > 0
        });
        let delete = because(
            delete.filter(|_| made_by_put.is_some()),
            "DELETE on the same path, which undoes the PUT",
        );
        let create = Some((
            made_by_put.unwrap_or(update),
            "a singleton is adopted and then updated",
        ));
        Some(family(
            [
                create,
                read,
                Some((update, "it changes what the GET on its path returns")),
                delete,
            ],
            Creation::Adopt,
        ))
    }

    fn changes_what_is_read(&self, update: Op<'d>, get: Op<'d>) -> bool {
        let (Some(sent), Some(read)) = (
            Body::whole(self.api, update.request.as_ref()),
            Body::whole(self.api, get.response.as_ref()),
        ) else {
            return false;
        };
        let is_open = |body: &Body| body.schema.object().is_none();
        if matches!(read.schema.form, Form::Array(_)) && is_paged_or_filtered(get) {
            return false;
        }
        let inner = sent
            .clone()
            .unwrapped_by_name(self.api, update.route.last_literal());
        is_open(&sent) && is_open(&read)
            || is_open(&sent) && update.method == "PATCH" && update.route.parameter_count() == 0
            || [sent, inner].iter().any(|sent| {
                read.unwrapped_to_match(self.api, &sent.names(self.api))
                    .is_some()
            })
    }

    /// The update that can change most. Among equals a PATCH leaves most alone.
    fn best_update(&self, candidates: [Option<Op<'d>>; 4]) -> Choice<'d> {
        let reach = |operation: Op<'d>| {
            let body = Body::whole(self.api, operation.request.as_ref());
            let is_typed = |_: &Body| {
                operation
                    .request
                    .as_ref()
                    .is_some_and(|content| content.encoding != Some(Encoding::JsonPatch))
            };
            match body {
                Some(body) => Some(
                    Some(body)
                        .filter(is_typed)
                        .map_or(1, |body| 1 + body.names(self.api).len()),
                ),
                None => (operation.request.is_none()
                    && operation.parameters.iter().any(|p| p.place == Place::Query))
                .then_some(0),
            }
        };
        let usable = candidates
            .into_iter()
            .flatten()
            .filter_map(|operation| Some((reach(operation)?, operation)));
        let best = usable.min_by_key(|(reach, operation)| {
            (
                operation.deprecated,
                operation.method == "POST",
                std::cmp::Reverse(*reach),
            )
        });
        because(
            best.map(|(_, operation)| operation),
            "of the writes on the item's path, it can change most",
        )
    }

    fn put_creates(&self, put: Op<'d>, can_delete: bool) -> bool {
        let is_numbered = put
            .parameters
            .iter()
            .rfind(|p| p.place == Place::Path)
            .is_some_and(|p| matches!(self.api.schema(&p.schema).form, Form::Integer));
        let is_link = put.request.is_none() && put.route.parameter_count() > 1;
        creates(put).map_or(can_delete && (is_link || !is_numbered), |creates| {
            creates || is_link && can_delete
        })
    }

    /// The definition that an operation's response is, if it is one.
    fn returned(&self, operation: Op<'d>) -> Option<usize> {
        Some(bodies::object(self.api, operation)?.schema.identity).filter(|identity| *identity != 0)
    }

    fn namesakes(&self, at: Op<'d>, method: &'static str) -> impl Iterator<Item = Op<'d>> {
        let noun = |operation: Op| names::singular(&snake(operation.route.last_literal()));
        let wanted = noun(at);
        self.operations.iter().copied().filter(move |other| {
            other.method == method && noun(other) == wanted && self.is_free(other)
        })
    }

    fn create_elsewhere(&self, at: Op<'d>) -> Option<Op<'d>> {
        let get = self.on(&at.route.key(), "GET")?;
        let shown = bodies::object(self.api, get)?;
        let returns_it = |post: &Op<'d>| match bodies::object(self.api, post) {
            Some(made) => {
                made.schema.identity == shown.schema.identity
                    || 10 * made.overlap(self.api, &shown.names(self.api))
                        > 8 * shown.names(self.api).len()
            }
            None => {
                post.answers("201")
                    && Body::whole(self.api, post.request.as_ref()).is_some_and(|sent| {
                        2 * sent.overlap(self.api, &shown.names(self.api))
                            > sent.names(self.api).len()
                    })
            }
        };
        let has_own_items = |post: &Op<'d>| {
            ["GET", "DELETE"].iter().any(|method| {
                self.on(&format!("{}/{{}}", post.route.key()), method)
                    .is_some()
            })
        };
        let is_collection = |post: &Op<'d>| {
            let word = snake(post.route.last_literal());
            post.route.own_parameter().is_none()
                && (names::singular(&word) != word || creates(post) == Some(true))
        };
        let posts = self
            .namesakes(at, "POST")
            .filter(|post| is_collection(post) && !has_own_items(post));
        // The best supplies the item's other parameters, by the shortest path.
        let supplies =
            |post: &Op<'d>| post.route.parameter_count() + 1 >= at.route.parameter_count();
        posts
            .filter(returns_it)
            .min_by_key(|post| (!supplies(post), post.deprecated, post.route.0.len()))
    }

    fn read_elsewhere(&self, at: Op<'d>, create: Op<'d>) -> Option<Op<'d>> {
        let made = self.returned(create)?;
        let is_alike = |get: &Op<'d>| {
            get.route.own_parameter().is_some()
                && get.route.parameter_count() <= at.route.parameter_count()
        };
        self.namesakes(at, "GET")
            .filter(is_alike)
            .find(|get| self.returned(get) == Some(made))
    }
}

fn is_paged_or_filtered(get: Op) -> bool {
    get.parameters
        .iter()
        .any(|parameter| parameter.place == Place::Query && !parameter.required)
}
