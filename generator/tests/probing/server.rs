//! A depot that departs from its document.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value as Json, json};

/// Answers in the depot's place, given a request and those before it.
pub type Fault = fn(&str, &[String]) -> Option<(u16, Json)>;

pub type Handler = Box<dyn FnMut(&mut Objects, &Request) -> (u16, Json) + Send>;
/// By path.
pub type Objects = BTreeMap<String, Json>;

#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    pub body: Json,
}

#[derive(Default)]
pub struct Depot {
    pub objects: Objects,
    pub requests: Vec<String>,
    pub bodies: Vec<Json>,
    /// The next request that starts so takes effect, and is never answered.
    pub stall: Option<&'static str>,
    pub fault: Option<Fault>,
    /// Answers every request in the depot's place.
    pub handler: Option<Handler>,
    pub default_size: u64,
    pub serial: u64,
}

pub struct Server {
    pub url: String,
    depot: Arc<Mutex<Depot>>,
}

impl Server {
    /// It has other people's objects, under the ids that a guess would hit.
    pub fn start() -> Self {
        let mut depot = Depot {
            default_size: 3,
            serial: 30,
            ..Depot::default()
        };
        depot
            .objects
            .insert("/settings".into(), json!({"motto": "Mind the gap"}));
        for id in 1..=99 {
            depot.objects.insert(
                format!("/crates/{id}"),
                json!({"id": 0, "number": id, "name": "theirs"}),
            );
        }
        depot.objects.insert(
            "/boxes/1".into(),
            json!({"id": 1, "name": "their-box", "size": 9}),
        );
        let dock = json!({"id": 1, "name": "their-dock"});
        depot.objects.insert("/docks/1".into(), dock);
        let depot = Arc::new(Mutex::new(depot));
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (url, shared) = (
            format!("http://{}", listener.local_addr().unwrap()),
            depot.clone(),
        );
        let handle = async move |method: Method, uri: Uri, body: Bytes| {
            let line = format!("{method} {}", uri.path());
            let ((status, answer), is_stalled) = {
                let mut depot = shared.lock().unwrap();
                let fault = depot.fault.and_then(|fault| fault(&line, &depot.requests));
                depot.requests.push(line.clone());
                let body: Json = serde_json::from_slice(&body).unwrap_or_default();
                depot.bodies.push(body.clone());
                let request = Request {
                    method: method.to_string(),
                    path: uri.path().into(),
                    query: uri.query().unwrap_or_default().into(),
                    body: body.clone(),
                };
                let Depot {
                    handler, objects, ..
                } = &mut *depot;
                let reply = fault
                    .or_else(|| Some(handler.as_mut()?(objects, &request)))
                    .or_else(|| crate::yard::answer(&mut depot, method.as_str(), &uri, &body))
                    .unwrap_or_else(|| depot.answer(method.as_str(), uri.path(), body));
                (
                    reply,
                    depot
                        .stall
                        .take_if(|start| line.starts_with(*start))
                        .is_some(),
                )
            };
            if is_stalled {
                std::future::pending::<()>().await;
            }
            let (kind, text) = match answer {
                Json::String(page) => ("text/html", page),
                other => ("application/json", other.to_string()),
            };
            (
                StatusCode::from_u16(status).unwrap(),
                [("content-type", kind)],
                text,
            )
        };
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap();
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                axum::serve(listener, axum::Router::new().fallback(handle))
                    .await
                    .unwrap();
            });
        });
        Self { url, depot }
    }

    pub fn depot(&self) -> MutexGuard<'_, Depot> {
        self.depot.lock().unwrap()
    }
}

impl Depot {
    fn answer(&mut self, method: &str, path: &str, body: Json) -> (u16, Json) {
        let is_box = path.starts_with("/boxes") && !path.contains("labels");
        let (status, answer) = match (method, self.objects.get_mut(path)) {
            ("GET", _) if path == "/boxes" => {
                let boxes = self
                    .objects
                    .iter()
                    .filter(|(path, _)| path.starts_with("/boxes") && !path.contains("labels"));
                (200, boxes.map(|(_, stored)| stored.clone()).collect())
            }
            ("POST", _) => self.create(path, body),
            // A missing box is no 404.
            (_, None) if is_box => (
                400,
                json!({"errors": [format!("No such box in this depot: {path}")]}),
            ),
            (_, None) => (404, json!({"message": "Not found"})),
            ("GET", Some(object)) => (200, object.clone()),
            ("DELETE", _) => (200, self.objects.remove(path).unwrap()),
            (_, Some(object)) => {
                // A label's PATCH blanks what it is not sent, and a box's ignores `wood`.
                if path.contains("labels") {
                    object["note"] = "".into();
                }
                store(object, &body, "wood");
                (200, object.clone())
            }
        };
        // Boxes come in an envelope.
        (
            status,
            if is_box && status == 200 {
                json!({"data": answer, "warnings": []})
            } else {
                answer
            },
        )
    }

    fn create(&mut self, path: &str, body: Json) -> (u16, Json) {
        self.serial += 1;
        let (mut object, mut key) = (json!({"id": self.serial}), self.serial);
        match path {
            "/boxes" if body["password"].is_null() => {
                return (422, json!({"errors": ["password is missing"]}));
            }
            "/boxes" => store(
                &mut object,
                &json!({"size": self.default_size, "wood": "oak", "ttl": "1h"}),
                "",
            ),
            // A crate's URL takes its number, and its id is some other crate's number.
            "/crates" => {
                key += 1_000;
                object["number"] = key.into();
            }
            _ => object["created_by"] = "someone@example.org".into(),
        }
        store(&mut object, &body, "");
        self.objects.insert(format!("{path}/{key}"), object.clone());
        (200, object)
    }
}

/// Lists are sorted, hours become seconds, and a password is kept out of sight.
fn store(object: &mut Json, body: &Json, ignored: &str) {
    for (name, value) in body
        .as_object()
        .unwrap()
        .iter()
        .filter(|(name, _)| ![ignored, "password"].contains(&name.as_str()))
    {
        let hours = value
            .as_str()
            .and_then(|text| text.strip_suffix('h')?.parse::<u64>().ok());
        object[name] = hours.map_or(value.clone(), |hours| (hours * 3600).into());
        if let Some(items) = object[name].as_array_mut() {
            items.sort_by_key(Json::to_string);
        }
    }
}
