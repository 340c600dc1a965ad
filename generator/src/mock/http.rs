//! Just enough HTTP/1.1. Connections have threads of their own, and one thread gives all answers.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};

use serde_json::Value as Json;

const LARGEST_HEAD: u64 = 64 << 10;
const LARGEST_BODY: u64 = 64 << 20;

pub struct Request {
    pub method: String,
    pub path: String,
    pub query: Vec<(String, String)>,
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| &**value)
    }
}

pub struct Reply {
    pub status: u16,
    /// Null for none.
    pub body: Json,
    pub location: Option<String>,
}

type Exchange = (Request, Sender<Reply>);

pub fn listen(port: u16) -> io::Result<(SocketAddr, Receiver<Exchange>)> {
    let (listener, (requests, incoming)) = (
        TcpListener::bind((Ipv4Addr::LOCALHOST, port))?,
        mpsc::channel(),
    );
    let address = listener.local_addr()?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (requests, mut reader) = (requests.clone(), BufReader::new(stream));
            std::thread::spawn(move || while exchange(&mut reader, &requests).is_some() {});
        }
    });
    Ok((address, incoming))
}

fn exchange(reader: &mut BufReader<TcpStream>, requests: &Sender<Exchange>) -> Option<()> {
    let (mut head, mut limited) = (Vec::new(), reader.take(LARGEST_HEAD));
    while !head.ends_with(b"\r\n\r\n") {
        limited
            .read_until(b'\n', &mut head)
            .ok()
            .filter(|length| *length > 0)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut parsed = httparse::Request::new(&mut headers);
    parsed.parse(&head).ok()?;
    let (path, query) = parsed.path?.split_once('?').unwrap_or((parsed.path?, ""));
    let mut request = Request {
        method: parsed.method?.to_owned(),
        path: path.to_owned(),
        query: url::form_urlencoded::parse(query.as_bytes())
            .into_owned()
            .collect(),
        headers: parsed
            .headers
            .iter()
            .map(|header| {
                (
                    header.name.to_owned(),
                    String::from_utf8_lossy(header.value).into_owned(),
                )
            })
            .collect(),
        body: Vec::new(),
    };
    let length = request
        .header("content-length")
        .map_or(Some(0), |text| text.parse().ok());
    let Some(length) = length
        .filter(|length| *length <= LARGEST_BODY && request.header("transfer-encoding").is_none())
    else {
        _ = reader.get_mut().write_all(
            b"HTTP/1.1 411 Length Required\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
        );
        return None;
    };
    if request.header("expect").is_some() {
        reader
            .get_mut()
            .write_all(b"HTTP/1.1 100 Continue\r\n\r\n")
            .ok()?;
    }
    reader.take(length).read_to_end(&mut request.body).ok()?;

    let (is_head, (answer, answered)) = (request.method == "HEAD", mpsc::channel());
    requests.send((request, answer)).ok()?;
    let Reply {
        status,
        body,
        location,
    } = answered.recv().ok()?;
    let body = if body.is_null() || status == 204 || is_head {
        String::new()
    } else {
        body.to_string()
    };
    let location = location
        .map(|path| format!("Location: {}\r\n", path.replace(char::is_control, "")))
        .unwrap_or_default();
    let text = format!(
        "HTTP/1.1 {status} \r\nContent-Type: application/json\r\nContent-Length: {}\r\n{location}\r\n{body}",
        body.len()
    );
    reader.get_mut().write_all(text.as_bytes()).ok()
}
