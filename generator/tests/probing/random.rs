//! Probes random APIs that hold other people's objects and refuse at random. Theirs never change,
//! whatever is left is named, and no destructive fact is false.

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::server::{Objects, Request};
use crate::things::{Reply, collection, error, plain};
use crate::{JOURNAL, Project};

/// `PROBE_SEEDS` in the environment asks for more.
const SEEDS: u64 = 48;
const AT_ONCE: u64 = 12;
const MISSING: &str = "The thing does not exist";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Name {
    Long,
    /// The marker does not fit, and the document's example is somebody's name.
    Short,
    None,
}

/// What a create does when an object has the same name, or with no names the same `kind`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Duplicate {
    Added,
    Refused,
    Returned,
    Overwritten,
}

/// What an update does with another `colour`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Recolouring {
    Done,
    Immutable,
    Ignored,
    Deferred,
    Unpaid,
    Busy,
}

#[derive(Clone, Copy, Debug)]
struct Api {
    name: Name,
    duplicate: Duplicate,
    recolouring: Recolouring,
    has_list: bool,
    /// URLs take the `number`, and the `id` is another object's number.
    is_keyed_by_number: bool,
    create_returns_object: bool,
    /// The status of a read of a missing object.
    missing: u16,
    /// One request in this many is refused, before or after it has taken effect. Zero for none.
    refusals: u32,
}

impl Api {
    fn random(rng: &mut Rng) -> Self {
        use {Duplicate::*, Recolouring::*};
        Self {
            name: rng
                .choice([Name::Long, Name::Long, Name::Long, Name::Short, Name::None])
                .unwrap(),
            duplicate: rng.choice([Added, Refused, Returned, Overwritten]).unwrap(),
            recolouring: rng
                .choice([Done, Immutable, Ignored, Deferred, Unpaid, Busy])
                .unwrap(),
            has_list: rng.u8(..4) > 0,
            is_keyed_by_number: rng.u8(..4) == 0,
            create_returns_object: rng.u8(..5) > 0,
            missing: rng.choice([404, 404, 400]).unwrap(),
            refusals: rng.choice([0, 30, 10]).unwrap(),
        }
    }

    fn paths(self) -> Json {
        let name = match self.name {
            Name::Long => json!({"type": "string"}),
            Name::Short => json!({"type": "string", "maxLength": 8, "example": "live"}),
            Name::None => Json::Null,
        };
        let properties = json!({
            "name": name,
            "number": {"type": "integer", "readOnly": true},
            "kind": {"type": "string", "enum": ["first", "second", "third"]},
            "colour": {"type": "string", "enum": ["red", "blue"]},
            "chosen": {"type": "boolean"},
        });
        let required = ["kind", "chosen", "name"];
        let mut paths = collection(
            "things",
            properties,
            &required[..2 + usize::from(self.name != Name::None)],
        );
        if !self.has_list {
            paths["/things"].as_object_mut().unwrap().remove("get");
        }
        paths
    }

    fn theirs(self, rng: &mut Rng) -> Objects {
        let kinds = rng
            .choice([["first", "second"], ["second", "third"]])
            .unwrap();
        let object = |number: usize| {
            let id = if self.is_keyed_by_number {
                number + 50
            } else {
                number
            };
            let mut object = json!({"id": id, "number": number, "kind": kinds[number - 1], "chosen": number == 1});
            if self.name != Name::None {
                object["name"] = ["live", "spare"][number - 1].into();
            }
            (format!("/things/{number}"), object)
        };
        [1, 2].map(object).into()
    }

    fn answer(self, objects: &mut Objects, request: &Request, serial: &mut u64) -> Reply {
        let mut request = request.clone();
        if request.body["chosen"] == true {
            objects
                .values_mut()
                .for_each(|object| object["chosen"] = false.into());
        }
        match (&*request.method, objects.get_mut(&request.path)) {
            ("POST", _) if request.path == "/things" => {
                return self.create(objects, request.body, serial);
            }
            ("GET", _) if request.path == "/things" => {}
            (_, None) => return error(self.missing, MISSING),
            ("PATCH", Some(object))
                if request
                    .body
                    .get("colour")
                    .is_some_and(|new| *new != object["colour"]) =>
            {
                let colour = request
                    .body
                    .as_object_mut()
                    .unwrap()
                    .remove("colour")
                    .unwrap();
                match self.recolouring {
                    Recolouring::Done => object["colour"] = colour,
                    Recolouring::Immutable => return error(422, "colour is immutable"),
                    Recolouring::Ignored => {}
                    Recolouring::Deferred => object["next_colour"] = colour,
                    Recolouring::Unpaid => return error(402, "colour cannot be changed"),
                    Recolouring::Busy => return error(409, "colour cannot be changed"),
                }
            }
            _ => {}
        }
        plain(objects, &request)
    }

    fn create(self, objects: &mut Objects, mut new: Json, serial: &mut u64) -> Reply {
        let identity = if self.name == Name::None {
            "kind"
        } else {
            "name"
        };
        match (
            objects
                .values_mut()
                .find(|object| object[identity] == new[identity]),
            self.duplicate,
        ) {
            (Some(_), Duplicate::Refused) => return error(409, "It already exists"),
            (Some(object), Duplicate::Returned) => return (200, object.clone()),
            (Some(object), Duplicate::Overwritten) => {
                object
                    .as_object_mut()
                    .unwrap()
                    .extend(new.as_object().unwrap().clone());
                return (200, object.clone());
            }
            _ => {}
        }
        *serial += 1;
        new["number"] = (*serial).into();
        new["id"] = if self.is_keyed_by_number {
            1 + *serial % 2
        } else {
            *serial
        }
        .into();
        objects.insert(format!("/things/{serial}"), new.clone());
        (
            201,
            if self.create_returns_object {
                new
            } else {
                json!({})
            },
        )
    }
}

/// A refusal that says nothing about the request, and whether the request has taken effect.
fn refusal(rng: &mut Rng) -> (Reply, bool) {
    let all = [
        (error(401, "Session not found"), false),
        (error(402, "colour cannot be changed"), false),
        (
            error(403, "The thing does not exist, or you may not see it"),
            false,
        ),
        (error(409, "Another operation is in progress"), false),
        (error(400, "Please contact support"), false),
        ((200, "<html>Page not found. Sign in</html>".into()), false),
        (error(500, "Something went wrong"), true),
        (error(504, "The gateway timed out"), true),
    ];
    rng.choice(all).unwrap()
}

/// Gives the facts, after checking every promise.
fn probe(seed: u64) -> Json {
    let mut rng = Rng::with_seed(seed);
    let api = Api::random(&mut rng);
    let (theirs, mut serial) = (api.theirs(&mut rng), 100);
    let project = Project::serving(api.paths(), move |objects, request| {
        if api.refusals == 0 || rng.u32(..api.refusals) > 0 {
            return api.answer(objects, request, &mut serial);
        }
        let (reply, has_effect) = refusal(&mut rng);
        if has_effect {
            api.answer(objects, request, &mut serial);
        }
        reply
    });
    project.server.depot().objects.clone_from(&theirs);
    let said = project.probe_for_output();
    let context = format!("seed {seed}: {api:?}\n{said}");

    let mut left = project.server.depot().objects.clone();
    for (path, object) in &theirs {
        assert_eq!(left.remove(path).as_ref(), Some(object), "{context}");
    }
    let named = said
        .split_once("These objects may be left")
        .map_or("", |(_, rest)| rest);
    for object in left.values() {
        let texts = object
            .as_object()
            .unwrap()
            .values()
            .filter_map(Json::as_str);
        let mut markers =
            texts.filter_map(|text| text.get(..18).filter(|start| start.starts_with("tfsmith")));
        let is_named = markers.any(|marker| named.contains(marker))
            || named.contains(&format!("thing {}", object["number"]))
            || named.contains("thing with no name");
        assert!(
            is_named && project.read(JOURNAL).is_some(),
            "{object} is left. {context}"
        );
    }

    let facts = project.facts(crate::things::READ);
    let is_fixed = [Recolouring::Immutable, Recolouring::Ignored].contains(&api.recolouring);
    for (key, value) in facts.as_object().unwrap() {
        let is_true = match &**key {
            "attributes.colour.forces_replacement" => is_fixed,
            "gone" => *value == json!({"message": MISSING, "message_status": api.missing}),
            "key" => value == "number" || value == "id" && !api.is_keyed_by_number,
            "update" | "parameters" | "after_delete" => false,
            _ => !key.ends_with(".forces_replacement"),
        };
        assert!(is_true, "{key} is {value}. {context}");
    }
    facts
}

#[test]
fn theirs_never_change_and_no_destructive_fact_is_false() {
    let seeds = std::env::var("PROBE_SEEDS").map_or(SEEDS, |count| count.parse().unwrap());
    let facts: Vec<Json> = std::thread::scope(|scope| {
        let share =
            |first| move || Vec::from_iter((first..seeds).step_by(AT_ONCE as usize).map(probe));
        let threads = Vec::from_iter((0..AT_ONCE).map(|first| scope.spawn(share(first))));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    });
    // A probe that learnt nothing would pass every check above.
    for key in ["attributes.colour.forces_replacement", "gone", "key"] {
        assert!(facts.iter().any(|facts| facts.get(key).is_some()), "{key}");
    }
}
