//! Which proxy the environment names for a URL, and connections through it.

use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use http::Uri;
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use tower_service::Service;

type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// The proxy variables, read as Go reads them, and so as Terraform and other providers do.
#[derive(Default)]
pub struct Proxies {
    all: String,
    http: String,
    https: String,
    exceptions: String,
}

impl Proxies {
    pub fn from_environment() -> Self {
        let variable = |name: &str| {
            let values = [name.to_owned(), name.to_lowercase()].map(std::env::var);
            let mut values = values.into_iter().flatten();
            values.find(|value| !value.is_empty()).unwrap_or_default()
        };
        Self {
            all: variable("ALL_PROXY"),
            http: variable("HTTP_PROXY"),
            https: variable("HTTPS_PROXY"),
            exceptions: variable("NO_PROXY"),
        }
    }

    /// This machine is never reached through a proxy.
    pub fn choose(&self, uri: &Uri) -> Option<Intercept> {
        let host = uri.host()?.trim_matches(['[', ']']);
        let is_local = host.eq_ignore_ascii_case("localhost")
            || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
        let is_secure = uri.scheme_str() == Some("https");
        let port = uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 });
        let exceptions = self.exceptions.split(',');
        let exceptions: Vec<_> = exceptions
            .filter_map(|entry| excepted_host(entry.trim(), port))
            .collect();
        if is_local || exceptions.contains(&"*") {
            return None;
        }
        let matcher = Matcher::builder()
            .all(&self.all)
            .http(&self.http)
            .https(&self.https)
            .no(exceptions.join(","));
        matcher.build().intercept(uri)
    }
}

/// An entry of `NO_PROXY` as hyper takes it, which is without a port or a leading `*`. `None` if
/// it is for another port.
fn excepted_host(entry: &str, port: u16) -> Option<&str> {
    let host = match entry.rsplit_once(':') {
        // The colons of a bare IPv6 address set off no port.
        Some((host, only)) if !host.contains(':') || host.ends_with(']') => {
            (only.parse() == Ok(port)).then_some(host)?
        }
        _ => entry,
    };
    let wild = host.strip_prefix('*').filter(|rest| rest.starts_with('.'));
    Some(wild.unwrap_or(host).trim_matches(['[', ']']))
}

fn is_socks(proxy: &Intercept) -> bool {
    matches!(proxy.uri().scheme_str(), Some("socks5" | "socks5h"))
}

/// hyper would ask a SOCKS proxy for port 443 even for plain HTTP.
fn with_port(target: &Uri) -> Result<Uri, BoxError> {
    match (target.scheme_str(), target.host(), target.port()) {
        (Some("http"), Some(host), None) => Ok(format!("http://{host}:80").parse()?),
        _ => Ok(target.clone()),
    }
}

/// Connects directly, through SOCKS, through a tunnel for HTTPS, or to the proxy itself for plain HTTP.
#[derive(Clone)]
pub struct Proxied {
    pub proxies: Arc<Proxies>,
    pub direct: HttpConnector,
    pub to_proxy: HttpsConnector<HttpConnector>,
}

impl Service<Uri> for Proxied {
    type Response = Link;
    type Error = BoxError;
    type Future = Pin<Box<dyn Future<Output = Result<Link, BoxError>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, target: Uri) -> Self::Future {
        let Self {
            proxies,
            mut direct,
            mut to_proxy,
        } = self.clone();
        Box::pin(async move {
            let Some(proxy) = proxies.choose(&target) else {
                return Ok(Link {
                    stream: Box::pin(direct.call(target).await?),
                    forwards: false,
                });
            };
            if is_socks(&proxy) {
                // As in Go, the proxy resolves the name, whichever of the two schemes it has.
                let mut socks = SocksV5::new(proxy.uri().clone(), direct);
                if let Some((user, password)) = proxy.raw_auth() {
                    socks = socks.with_auth(user.to_owned(), password.to_owned());
                }
                return Ok(Link {
                    stream: Box::pin(socks.call(with_port(&target)?).await?),
                    forwards: false,
                });
            }
            if target.scheme_str() != Some("https") {
                return Ok(Link {
                    stream: Box::pin(to_proxy.call(proxy.uri().clone()).await?),
                    forwards: true,
                });
            }
            let mut tunnel = Tunnel::new(proxy.uri().clone(), to_proxy);
            if let Some(credentials) = proxy.basic_auth() {
                tunnel = tunnel.with_auth(credentials.clone());
            }
            Ok(Link {
                stream: Box::pin(tunnel.call(target).await?),
                forwards: false,
            })
        })
    }
}

trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub struct Link {
    stream: Pin<Box<dyn Stream>>,
    /// The other end is a proxy that needs whole URLs.
    forwards: bool,
}

impl Connection for Link {
    fn connected(&self) -> Connected {
        Connected::new().proxy(self.forwards)
    }
}

impl Read for Link {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<std::io::Result<()>> {
        self.stream.as_mut().poll_read(task, buffer)
    }
}

impl Write for Link {
    fn poll_write(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<std::io::Result<usize>> {
        self.stream.as_mut().poll_write(task, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<std::io::Result<()>> {
        self.stream.as_mut().poll_flush(task)
    }

    fn poll_shutdown(
        mut self: Pin<&mut Self>,
        task: &mut Context<'_>,
    ) -> Poll<std::io::Result<()>> {
        self.stream.as_mut().poll_shutdown(task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_takes_wildcards_ports_and_networks() {
        for (exceptions, url, is_direct) in [
            ("*.corp.test", "https://api.corp.test", true),
            ("*.corp.test", "https://api.notcorp.test", false),
            ("a.test, API.test:8443", "https://api.test:8443", true),
            ("api.test:8443", "https://api.test", false),
            ("api.test:443", "https://api.test", true),
            ("api.test:443", "http://api.test", false),
            ("*.corp.test:80", "http://a.corp.test", true),
            ("192.0.2.1:81", "http://192.0.2.1:81", true),
            ("192.0.2.0/24", "http://192.0.2.1:81", true),
            ("[2001:db8::1]:81", "http://[2001:db8::1]:81", true),
            ("[2001:db8::1]:81", "http://[2001:db8::1]", false),
            ("2001:db8::1", "http://[2001:db8::1]:81", true),
            ("*", "http://192.0.2.1", true),
            ("", "http://api.test", false),
            ("", "http://[::1]:81", true),
        ] {
            let proxies = Proxies {
                all: "http://proxy.test".into(),
                exceptions: exceptions.into(),
                ..Proxies::default()
            };
            let chosen = proxies.choose(&url.parse().unwrap());
            assert_eq!(chosen.is_none(), is_direct, "{exceptions} {url}");
        }
    }
}
