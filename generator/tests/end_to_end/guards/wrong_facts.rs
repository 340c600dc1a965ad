//! A seeded property test: one fact of the tables is wrong, on a server that holds other people's
//! objects. Theirs never change, and ours is in state or a diagnostic has told of it.
//!
//! `SEEDS=2000` searches further, and `SEED=7` runs that one alone.

use std::sync::{Arc, LazyLock, Mutex};

use fastrand::Rng;
use serde_json::{Value as Json, json};
use tfsmith_runtime::session::{Object, Report};

use super::support::{Shop, body, document, remove, specification, yaml};
use crate::support::mock::{Reply, Request};

/// How objects are addressed and found.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// By a `number`, beside an `id` from the same range. A create returns a namesake that exists.
    Numbered,
    /// By name. A create overwrites a namesake.
    Named,
    /// By `id`, and only in the list.
    Searched,
    /// By name, and only in the list.
    SearchedByName,
}

const STYLES: [Style; 4] = [
    Style::Numbered,
    Style::Named,
    Style::Searched,
    Style::SearchedByName,
];

impl Style {
    fn key(self) -> &'static str {
        match self {
            Self::Numbered => "number",
            Self::Named | Self::SearchedByName => "name",
            Self::Searched => "id",
        }
    }

    fn is_searched(self) -> bool {
        matches!(self, Self::Searched | Self::SearchedByName)
    }

    /// The specification that is right about the server.
    fn specification(self) -> Json {
        let fields = "number: {type: string, readOnly: true}, state: {type: string},
            owner: {readOnly: true, properties: {id: {type: string}, number: {type: string}, name: {type: string}}}";
        let edit = |paths: &mut Json| {
            let list = &mut paths["/things"]["get"];
            let rows = list["responses"]["200"]["content"]["application/json"]["schema"].take();
            let page = json!({"properties": {"things": rows, "next_cursor": {"type": "string"}}});
            list["responses"]["200"] = body(page);
            list["parameters"] = yaml("[{name: cursor, in: query, schema: {type: string}}]");
            if self.is_searched() {
                remove(paths, "/things/{id}", "get");
            }
            let item = paths
                .as_object_mut()
                .unwrap()
                .remove("/things/{id}")
                .unwrap();
            paths[format!("/things/{{{}}}", self.key())] = item;
        };
        let lines = if self == Self::Searched {
            ""
        } else {
            "creation: upsert"
        };
        specification(&document(fields, edit), lines)
    }
}

static SPECIFICATIONS: LazyLock<[Json; 4]> = LazyLock::new(|| STYLES.map(Style::specification));

/// Makes one fact of a resource wrong, and says which.
fn spoil(rng: &mut Rng, style: Style, resource: &mut Json) -> String {
    let (place, wrong) = match rng.u8(..5) {
        // A search cannot show that a DELETE would take its key for another object's.
        0 if !style.is_searched() => {
            let [right, wrong] = [style.key(), "id"].map(|name| format!("[{name:?}]"));
            for part in ["key", "import_id", "read", "update", "delete"] {
                resource[part] = resource[part]
                    .to_string()
                    .replace(&right, &wrong)
                    .parse()
                    .unwrap();
            }
            resource["unique_by"] = json!(["name"]);
            return "key".to_owned();
        }
        0 | 1 => {
            let operation = rng.choice(["create", "read", "update"]).unwrap();
            (
                vec![operation, "response_envelope"],
                json!([rng.choice(["owner", "data"]).unwrap()]),
            )
        }
        2 => {
            let ways = [
                json!("link_header"),
                json!({"page": {"parameter": "page"}}),
                json!({"offset": {"parameter": "offset"}}),
                json!({"next_url": ["next_cursor"]}),
                json!({"cursor": {"parameter": "after", "next": ["next_cursor"]}}),
            ];
            let list = if style.is_searched() {
                vec!["read", "paging"]
            } else {
                vec!["list", "read", "paging"]
            };
            (list, rng.choice(ways).unwrap())
        }
        3 => {
            let signs = [
                json!({"status": 403}),
                json!({"message": "busy"}),
                json!({"field": {"at": ["state"], "is": "closed"}}),
            ];
            (vec!["gone"], json!([rng.choice(signs).unwrap()]))
        }
        _ => (
            vec!["creation"],
            json!(if style == Style::Searched {
                "upsert"
            } else {
                "new"
            }),
        ),
    };
    let fact = format!("{place:?} = {wrong}");
    *place
        .into_iter()
        .fold(resource, |json, name| &mut json[name]) = wrong;
    fact
}

struct Server {
    style: Style,
    things: Vec<Json>,
    made: usize,
    /// Reads of single objects are refused for now.
    is_busy: bool,
}

impl Server {
    fn new_thing(&mut self, mut thing: Json) -> Json {
        self.made += 1;
        // Each id is the number of an older thing, and each owner's that of the first.
        thing["id"] = self.made.to_string().into();
        thing["number"] = (self.made + 2).to_string().into();
        thing["owner"] = json!({"id": "3", "number": "3", "name": "theirs-0"});
        self.things.push(thing.clone());
        thing
    }

    fn answer(&mut self, request: &Request) -> Reply {
        let (method, target) = request.line.split_once(' ').unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let sought = match path.strip_prefix("/things/") {
            Some(key) => (self.style.key(), json!(key)),
            None => ("name", request.json()["name"].clone()),
        };
        let found = self
            .things
            .iter()
            .position(|thing| thing[sought.0] == sought.1);
        let overwrite = |thing: &mut Json| {
            for name in ["note", "state"] {
                thing[name] = request.json()[name].clone();
            }
            Reply::new(200, thing)
        };
        match (method, found) {
            ("GET", _) if path == "/things" => {
                let start = query
                    .strip_prefix("cursor=c")
                    .map_or(0, |row| row.parse().unwrap());
                let rows: Vec<_> = self.things.iter().skip(start).take(3).collect();
                let next = (start + 3 < self.things.len()).then(|| format!("c{}", start + 3));
                Reply::new(200, json!({"things": rows, "next_cursor": next}))
            }
            ("POST", Some(at)) if self.style == Style::Numbered => {
                Reply::new(200, &self.things[at])
            }
            ("POST", Some(at)) if self.style != Style::Searched => overwrite(&mut self.things[at]),
            ("POST", _) => Reply::new(201, self.new_thing(request.json())),
            ("GET", _) if self.is_busy => Reply::new(403, r#"{"message": "busy"}"#),
            (_, None) => Reply::new(404, "{}"),
            ("GET", Some(at)) => Reply::new(200, &self.things[at]),
            ("PUT", Some(at)) => overwrite(&mut self.things[at]),
            (_, Some(at)) => Reply::new(200, self.things.remove(at)),
        }
    }
}

/// Takes one object through its life. Says whether every step passed in silence.
fn live(rng: &mut Rng, is_spoiled: bool) -> bool {
    let position = rng.usize(..STYLES.len());
    let (style, mut specification) = (STYLES[position], SPECIFICATIONS[position].clone());
    let fact = is_spoiled.then(|| spoil(rng, style, &mut specification["resources"][0]));
    let mut server = Server {
        style,
        things: Vec::new(),
        made: 0,
        is_busy: false,
    };
    let count = rng.usize(4..9);
    for index in 0..count {
        let state = rng.choice(["open", "closed"]).unwrap();
        server.new_thing(
            json!({"name": format!("theirs-{index}"), "note": "hands off", "state": state}),
        );
    }
    let theirs = server.things.clone();
    let (shop, server) = (Shop::of(specification), Arc::new(Mutex::new(server)));
    let shared = server.clone();
    shop.mock
        .script(move |request, _| Some(shared.lock().unwrap().answer(request)));

    let is_taken = is_spoiled && rng.bool();
    let name = if is_taken {
        format!("theirs-{}", rng.usize(..count))
    } else {
        "ours".to_owned()
    };
    let state = rng.choice(["open", "closed"]).unwrap();
    // The limit only cuts short the wait for an object that a wrong fact hides.
    let limit = if is_spoiled { "1s" } else { "10m" };
    let config = |note: &str| json!({"name": name, "note": note, "state": state, "timeouts": {"create": limit, "update": limit, "delete": limit}});
    let (mut object, mut is_told) = (Object::default(), false);
    for step in ["create", "refresh", "update", "refresh", "delete"] {
        server.lock().unwrap().is_busy = is_spoiled && rng.u8(..4) == 0;
        let report: Report<Object> = match step {
            "create" => shop.create(config("first")),
            _ if object.state.is_null() => break,
            "refresh" => shop.refresh(&object),
            "update" => shop.update(&object, config("second")),
            _ => shop.delete(&object),
        };
        let is_said = !report.errors.is_empty() || !report.warnings.is_empty();
        let things = server.lock().unwrap().things.clone();
        let story = format!("{style:?} with {fact:?}, named {name}, at {step}: {report:#?}");
        assert_eq!(things.get(..count), Some(&theirs[..]), "{story}");
        let is_held = !report.value.state.is_null();
        assert!(
            things.len() == count || is_held || is_said,
            "ours is lost. {story}"
        );
        assert!(
            things.len() > count || !is_held || is_said,
            "theirs is in state. {story}"
        );
        (object, is_told) = (report.value, is_told || is_said);
    }
    !is_told && object.state.is_null() && server.lock().unwrap().things == theirs
}

fn each_seed(usual: u64, test: impl Fn(&mut Rng) + Sync) {
    const AT_ONCE: usize = 8;
    let setting = |name| std::env::var(name).ok().map(|text| text.parse().unwrap());
    let all = 0..setting("SEEDS").unwrap_or(usual);
    let seeds = Mutex::new(setting("SEED").map_or(all, |seed| seed..seed + 1));
    let (next, failed) = (|| seeds.lock().unwrap().next(), Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        for _ in 0..AT_ONCE {
            scope.spawn(|| {
                for seed in std::iter::from_fn(next) {
                    let run = std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)));
                    let has_failed = std::panic::catch_unwind(run).is_err();
                    failed.lock().unwrap().extend(has_failed.then_some(seed));
                }
            });
        }
    });
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "these seeds failed");
}

#[test]
fn with_the_right_facts_no_guard_objects() {
    each_seed(16, |rng| assert!(live(rng, false)));
}

#[test]
fn with_a_wrong_fact_their_objects_never_change_and_ours_is_never_lost() {
    each_seed(160, |rng| {
        live(rng, true);
    });
}
