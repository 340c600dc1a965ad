//! Connections: trust roots, client certificates and proxies.

use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll};
use std::time::Duration;

use http::Uri;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::legacy::connect::{Connected, Connection, HttpConnector};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore};
use tower_service::Service;

use super::retry::{Failure, causes};
use crate::provider::{Error, Result};
use crate::rest::settings::Settings;

type BoxError = Box<dyn std::error::Error + Send + Sync>;
type Pool = Client<HttpsConnector<Proxied>, Full<Bytes>>;

pub struct Http {
    trust: Trust,
    proxies: Arc<Matcher>,
    /// Apart, so that an API on plain HTTP never waits for the system's roots to load.
    plain: OnceLock<Pool>,
    secure: OnceLock<Pool>,
}

impl Http {
    pub fn new(settings: &Settings) -> Result<Self> {
        let trust = Trust::new(settings)?;
        Ok(Self {
            trust,
            proxies: Matcher::from_env().into(),
            plain: OnceLock::new(),
            secure: OnceLock::new(),
        })
    }

    pub async fn send(
        &self,
        mut request: http::Request<Full<Bytes>>,
    ) -> Result<http::Response<Incoming>, Failure> {
        let secure = request.uri().scheme_str() == Some("https");
        let proxy = proxy_for(&self.proxies, request.uri());
        if let Some(credentials) = proxy
            .as_ref()
            .and_then(|proxy| proxy.basic_auth())
            .filter(|_| !secure)
        {
            request
                .headers_mut()
                .insert("proxy-authorization", credentials.clone());
        }
        let pool = match secure || proxy.is_some() {
            true => self
                .secure
                .get_or_init(|| self.pool(self.trust.with_public_roots())),
            false => self
                .plain
                .get_or_init(|| self.pool(self.trust.config.clone())),
        };
        pool.request(request).await.map_err(|error| {
            let text = causes(&error);
            match error.is_connect() {
                _ if is_tls_error(&error) => Failure::Untrusted(text),
                true => Failure::Unreachable(text),
                false => Failure::Broken(text),
            }
        })
    }

    fn pool(&self, tls: ClientConfig) -> Pool {
        let tls = Arc::new(tls);
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(Duration::from_secs(20)));
        let proxied = Proxied {
            proxies: self.proxies.clone(),
            to_proxy: (tcp.clone(), tls.clone()).into(),
            direct: tcp,
        };
        // Many servers close an idle connection after five seconds. A POST that met that could not
        // be repeated, so connections are dropped sooner.
        Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .pool_idle_timeout(Duration::from_secs(4))
            .build((proxied, tls).into())
    }
}

/// `io::Error` hides what it wraps from `source`, and rustls's error can be two of them deep.
fn is_tls_error(error: &(dyn std::error::Error + 'static)) -> bool {
    let wrapped = error
        .downcast_ref::<std::io::Error>()
        .and_then(std::io::Error::get_ref);
    error.is::<rustls::Error>()
        || wrapped.is_some_and(|inner| is_tls_error(inner))
        || error.source().is_some_and(is_tls_error)
}

/// As in Go, and so in other providers, this machine is never reached through a proxy.
fn proxy_for(
    proxies: &Matcher,
    uri: &Uri,
) -> Option<hyper_util::client::proxy::matcher::Intercept> {
    let host = uri.host()?.trim_matches(['[', ']']);
    let local = host == "localhost"
        || host
            .parse::<std::net::IpAddr>()
            .is_ok_and(|ip| ip.is_loopback());
    proxies.intercept(uri).filter(|_| !local)
}

struct Trust {
    private_roots: RootCertStore,
    config: ClientConfig,
}

impl Trust {
    fn new(settings: &Settings) -> Result<Self> {
        let invalid = |role: &str, cause: &dyn std::fmt::Display| {
            Error::new(format!("`{}` is not usable", settings.name(role))).detail(format!(
                "{cause}. It takes PEM text, or the path of a PEM file."
            ))
        };
        let pem = |role: &str| match settings.text(role) {
            Some(text) if text.contains("-----BEGIN") => Ok(Some(text.as_bytes().to_vec())),
            Some(path) => std::fs::read(path)
                .map(Some)
                .map_err(|error| invalid(role, &error)),
            None => Ok(None),
        };
        let certificates = |role: &str, pem: &[u8]| match CertificateDer::pem_slice_iter(pem)
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(found) if !found.is_empty() => Ok(found),
            _ => Err(invalid(role, &"It holds no certificate")),
        };
        let mut private_roots = RootCertStore::empty();
        if let Some(pem) = pem("ca_certificate")? {
            for root in certificates("ca_certificate", &pem)? {
                private_roots
                    .add(root)
                    .map_err(|error| invalid("ca_certificate", &error))?;
            }
        }
        let builder = ClientConfig::builder_with_provider(crate::crypto())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(private_roots.clone());
        let config = match (pem("client_certificate")?, pem("client_key")?) {
            (None, None) => builder.with_no_client_auth(),
            (Some(chain), Some(key)) => {
                let key = PrivateKeyDer::from_pem_slice(&key)
                    .map_err(|_| invalid("client_key", &"It holds no unencrypted key"))?;
                let chain = certificates("client_certificate", &chain)?;
                builder
                    .with_client_auth_cert(chain, key)
                    .map_err(|error| invalid("client_key", &error))?
            }
            _ => {
                return Err(Error::new(
                    "`client_certificate` and `client_key` must be set together",
                ));
            }
        };
        Ok(Self {
            private_roots,
            config,
        })
    }

    fn with_public_roots(&self) -> ClientConfig {
        let mut roots = self.private_roots.clone();
        roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        roots.add_parsable_certificates(system_roots());
        let mut config = self.config.clone();
        let verifier = rustls::client::WebPkiServerVerifier::builder_with_provider(
            roots.into(),
            crate::crypto(),
        );
        if let Ok(verifier) = verifier.build() {
            config.dangerous().set_certificate_verifier(verifier);
        }
        config
    }
}

#[cfg(not(target_os = "macos"))]
fn system_roots() -> Vec<CertificateDer<'static>> {
    rustls_native_certs::load_native_certs().certs
}

#[cfg(target_os = "macos")]
fn system_roots() -> Vec<CertificateDer<'static>> {
    let file = std::env::var_os("SSL_CERT_FILE").unwrap_or_else(|| "/etc/ssl/cert.pem".into());
    CertificateDer::pem_file_iter(file)
        .into_iter()
        .flatten()
        .flatten()
        .collect()
}

/// Connects directly, through a tunnel for HTTPS, or to the proxy itself for plain HTTP.
#[derive(Clone)]
struct Proxied {
    proxies: Arc<Matcher>,
    direct: HttpConnector,
    to_proxy: HttpsConnector<HttpConnector>,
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
            let Some(proxy) = proxy_for(&proxies, &target) else {
                return Ok(Link {
                    stream: Box::pin(direct.call(target).await?),
                    forwards: false,
                });
            };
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

struct Link {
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
