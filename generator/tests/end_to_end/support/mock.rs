//! An API on loopback that stores objects by path, except where a test scripts its answer.
//!
//! It works on raw connections, so that it sees requests exactly as sent and can misbehave.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value as Json, json};

#[derive(Clone, Debug)]
pub struct Request {
    /// As in `GET /widgets/1?x=y`.
    pub line: String,
    headers: BTreeMap<String, String>,
    pub body: String,
    pub bytes: Vec<u8>,
    /// How many requests before it had the same line.
    pub repeat: usize,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn json(&self) -> Json {
        match self.header("content-type").contains("form") {
            true => url::form_urlencoded::parse(self.body.as_bytes()).collect(),
            false => self.body.parse().unwrap_or_default(),
        }
    }
}

pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    delay: Duration,
}

impl Reply {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            headers: String::new(),
            body: body.to_string().into(),
            delay: Duration::ZERO,
        }
    }

    pub fn bytes(body: Vec<u8>) -> Self {
        Self {
            body,
            ..Self::new(200, "")
        }
    }

    /// Closes the connection without an answer.
    pub fn hang_up() -> Self {
        Self::new(0, "")
    }

    pub fn header(self, name: &str, value: &str) -> Self {
        Self {
            headers: format!("{}{name}: {value}\r\n", self.headers),
            ..self
        }
    }

    pub fn after(self, seconds: u64) -> Self {
        Self {
            delay: Duration::from_secs(seconds),
            ..self
        }
    }
}

#[derive(Default)]
pub struct Store {
    pub objects: BTreeMap<String, Json>,
    last_id: u32,
}

impl Store {
    /// What a plain, honest API would do.
    pub fn serve(&mut self, request: &Request) -> Reply {
        let (method, target) = request.line.split_once(' ').unwrap();
        let path = target
            .split('?')
            .next()
            .unwrap()
            .trim_start_matches("http://api.invalid");
        let is_item = path.matches('/').count() > 1 || path == "/preferences";
        let path = match (method, self.objects.contains_key(path)) {
            ("POST", _) if !is_item => {
                self.last_id += 1;
                let path = format!("{path}/{}", self.last_id);
                self.objects
                    .insert(path.clone(), json!({ "id": self.last_id.to_string() }));
                path
            }
            ("GET", _) if !is_item => {
                let members = self
                    .objects
                    .iter()
                    .filter(|(other, _)| other.starts_with(path));
                return Reply::new(
                    200,
                    members.map(|(_, object)| object.clone()).collect::<Json>(),
                );
            }
            ("DELETE", true) => return Reply::new(200, self.objects.remove(path).unwrap()),
            ("PUT", _) | (_, true) => path.to_owned(),
            _ => return Reply::new(404, "no such object"),
        };
        let object = self.objects.entry(path).or_default();
        match method {
            "GET" => return Reply::new(200, object),
            "PUT" => *object = json!({ "id": object["id"] }),
            _ => {}
        }
        merge(object, request.json());
        Reply::new(if is_item { 200 } else { 201 }, object)
    }
}

fn merge(held: &mut Json, patch: Json) {
    let Json::Object(changes) = patch else {
        return *held = patch;
    };
    if !held.is_object() {
        *held = json!({});
    }
    changes
        .into_iter()
        .for_each(|(name, change)| merge(&mut held[name], change));
    held.as_object_mut()
        .unwrap()
        .retain(|_, value| !value.is_null());
}

type Script = Box<dyn FnMut(&Request, &mut Store) -> Option<Reply> + Send>;

#[derive(Default)]
pub struct State {
    pub store: Store,
    /// The hosts and ports that it was asked for as a SOCKS proxy.
    pub socks_targets: Vec<String>,
    requests: Vec<Request>,
    script: Option<Script>,
}

#[derive(Clone)]
pub struct Mock {
    pub url: String,
    state: Arc<Mutex<State>>,
    tls: Option<Arc<ServerConfig>>,
}

impl Mock {
    pub fn start() -> Self {
        Self::listen(None)
    }

    /// It then speaks TLS too: at once, or after a proxy's CONNECT.
    pub fn listen(tls: Option<Arc<ServerConfig>>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
            tls,
        };
        let shared = mock.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mock = shared.clone();
                std::thread::spawn(move || mock.connection(stream));
            }
        });
        mock
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// `None` leaves a request to the store. Earlier requests are forgotten.
    pub fn script(
        &self,
        script: impl FnMut(&Request, &mut Store) -> Option<Reply> + Send + 'static,
    ) {
        let mut state = self.state();
        state.script = Some(Box::new(script));
        state.requests.clear();
    }

    /// The requests whose line starts with `start`.
    pub fn requests(&self, start: &str) -> Vec<Request> {
        self.state()
            .requests
            .iter()
            .filter(|request| request.line.starts_with(start))
            .cloned()
            .collect()
    }

    #[track_caller]
    pub fn last(&self, start: &str) -> Request {
        self.requests(start)
            .pop()
            .unwrap_or_else(|| panic!("no {start} among {:#?}", self.requests("")))
    }

    pub fn await_request(&self, client: &mut Child, start: &str) {
        self.await_that(client, start, || !self.requests(start).is_empty());
    }

    /// Waits for as long as `client` runs. A deadline would fail on a busy machine.
    pub fn await_that(&self, client: &mut Child, awaited: &str, is_so: impl Fn() -> bool) {
        while !is_so() {
            let has_ended = client.try_wait().unwrap().is_some();
            assert!(!has_ended || is_so(), "the client ended before {awaited}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn object(&self, path: &str) -> Json {
        self.state()
            .store
            .objects
            .get(path)
            .cloned()
            .unwrap_or_default()
    }

    fn connection(&self, mut stream: TcpStream) -> Option<()> {
        const HANDSHAKE: u8 = 22;
        const SOCKS: u8 = 5;
        let mut first = [0];
        stream.peek(&mut first).ok()?;
        match first[0] {
            b'C' => self.exchange(&mut stream)?,
            SOCKS => return self.behind_socks(&mut stream),
            HANDSHAKE => {}
            _ => return self.exchange(&mut stream),
        }
        self.exchange(&mut StreamOwned::new(
            ServerConnection::new(self.tls.clone()?).ok()?,
            stream,
        ))
    }

    /// Acts as a SOCKS 5 proxy that asks for no password, and then as whatever host it was asked for.
    fn behind_socks(&self, stream: &mut TcpStream) -> Option<()> {
        let mut message = [0; 512];
        _ = stream.read(&mut message).ok()?;
        stream.write_all(&[5, 0]).ok()?;
        let length = stream.read(&mut message).ok()?;
        let (host, port) = message[5..length].split_last_chunk()?;
        self.state().socks_targets.push(format!(
            "{}:{}",
            String::from_utf8_lossy(host),
            u16::from_be_bytes(*port)
        ));
        stream.write_all(&[5, 0, 0, 1, 127, 0, 0, 1, 0, 0]).ok()?;
        self.exchange(stream)
    }

    fn exchange(&self, stream: &mut (impl Read + Write)) -> Option<()> {
        let mut reader = BufReader::new(&mut *stream);
        let head: Vec<_> = (&mut reader)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let line = head.first()?.trim_end_matches(" HTTP/1.1").to_owned();
        let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> = headers
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            .collect();
        let mut bytes = Vec::new();
        reader
            .take(
                headers
                    .get("content-length")
                    .map_or(0, |length| length.parse().unwrap()),
            )
            .read_to_end(&mut bytes)
            .ok()?;
        let reply = {
            let State {
                store,
                requests,
                script,
                ..
            } = &mut *self.state();
            let repeat = requests
                .iter()
                .filter(|earlier| earlier.line == line)
                .count();
            let request = Request {
                line,
                headers,
                body: String::from_utf8_lossy(&bytes).into_owned(),
                bytes,
                repeat,
            };
            requests.push(request.clone());
            if request.line.starts_with("CONNECT") {
                return stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok();
            }
            script
                .as_mut()
                .and_then(|script| script(&request, store))
                .unwrap_or_else(|| store.serve(&request))
        };
        std::thread::sleep(reply.delay);
        let Reply {
            status: status @ 1..,
            headers,
            body,
            ..
        } = reply
        else {
            return None;
        };
        write!(
            stream,
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
            body.len()
        )
        .ok()?;
        stream.write_all(&body).and_then(|()| stream.flush()).ok()
    }
}
