//! Serves Filebox on loopback: `filebox-server PORT PASSWORD`. The user is `admin`.
//!
//! It makes a certificate at each start, and writes it to `certificate.pem`.

mod routes;

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Result, bail};
use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

#[tokio::main]
async fn main() -> Result<()> {
    let [port, password] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: filebox-server PORT PASSWORD");
    };
    let listener = Https {
        tls: self_signed()?,
        tcp: TcpListener::bind(("127.0.0.1", port.parse()?)).await?,
    };
    Ok(axum::serve(listener, routes::all(password)).await?)
}

/// Marked as a CA, as `openssl req -x509` makes it.
fn self_signed() -> Result<TlsAcceptor> {
    let mut parameters = CertificateParams::new(["127.0.0.1", "localhost"].map(String::from))?;
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    let key = KeyPair::generate()?;
    let certificate = parameters.self_signed(&key)?;
    std::fs::write("certificate.pem", certificate.pem())?;
    // rustls prefers aws-lc, which would add a large C build.
    #[allow(deprecated)]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let config = rustls::ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(vec![certificate.der().clone()], key.into())?;
    Ok(Arc::new(config).into())
}

struct Https {
    tcp: TcpListener,
    tls: TlsAcceptor,
}

impl axum::serve::Listener for Https {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = axum::serve::Listener::accept(&mut self.tcp).await;
            if let Ok(stream) = self.tls.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.tcp.local_addr()
    }
}
