//! Connections to the API, pooled, over TLS and through proxies.

mod certificate;
mod proxy;
mod tls;
mod verify;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rustls::{AlertDescription, CertificateError, ClientConfig};

use super::retry::{Failure, causes};
use crate::provider::Result;
use crate::rest::settings::Settings;
use proxy::{Proxied, Proxies};
use tls::Tls;

type Pool = Client<HttpsConnector<Proxied>, Full<Bytes>>;

pub struct Http {
    tls: Tls,
    proxies: Arc<Proxies>,
    /// Apart, so that an API on plain HTTP never waits for the system's roots to load.
    plain: OnceLock<Pool>,
    secure: OnceLock<Pool>,
}

impl Http {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            tls: Tls::new(settings)?,
            proxies: Proxies::from_environment().into(),
            plain: OnceLock::new(),
            secure: OnceLock::new(),
        })
    }

    pub async fn send(
        &self,
        mut request: http::Request<Full<Bytes>>,
    ) -> Result<http::Response<Incoming>, Failure> {
        let secure = request.uri().scheme_str() == Some("https");
        let proxy = self.proxies.choose(request.uri());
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
            true => self.secure.get_or_init(|| self.pool(self.tls.trusting())),
            false => self.plain.get_or_init(|| self.pool(self.tls.base.clone())),
        };
        pool.request(request).await.map_err(|error| {
            let text = causes(&error);
            match tls_error(&error) {
                Some(cause) if is_incompatible(cause) => Failure::Incompatible(text),
                Some(_) => Failure::Untrusted(text),
                None if error.is_connect() => Failure::Unreachable(text),
                None => Failure::Broken(text),
            }
        })
    }

    fn pool(&self, tls: ClientConfig) -> Pool {
        let tls = Arc::new(tls);
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(Duration::from_secs(20)));
        // A slow answer may take the whole timeout, so this is what tells it from a dead peer.
        tcp.set_keepalive(Some(Duration::from_secs(30)));
        tcp.set_keepalive_interval(Some(Duration::from_secs(10)));
        tcp.set_keepalive_retries(Some(3));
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
fn tls_error<'e>(error: &'e (dyn std::error::Error + 'static)) -> Option<&'e rustls::Error> {
    let wrapped = error
        .downcast_ref::<std::io::Error>()
        .and_then(std::io::Error::get_ref);
    (error.downcast_ref())
        .or_else(|| tls_error(wrapped?))
        .or_else(|| tls_error(error.source()?))
}

/// Whether the server's protocol, cipher or key is at fault, so that trusting it would not help.
fn is_incompatible(error: &rustls::Error) -> bool {
    use AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion};
    use CertificateError::{
        UnsupportedSignatureAlgorithmContext, UnsupportedSignatureAlgorithmForPublicKeyContext,
    };
    matches!(
        error,
        rustls::Error::PeerIncompatible(_)
            | rustls::Error::PeerMisbehaved(_)
            | rustls::Error::InvalidMessage(_)
            | rustls::Error::AlertReceived(
                HandshakeFailure | InsufficientSecurity | ProtocolVersion
            )
            | rustls::Error::InvalidCertificate(
                UnsupportedSignatureAlgorithmContext { .. }
                    | UnsupportedSignatureAlgorithmForPublicKeyContext { .. }
            )
    )
}
