//! TLS for the tests' servers.

use std::sync::Arc;

use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WebPkiClientVerifier;
use xtask::pki::Authority;

#[allow(deprecated)]
pub fn crypto() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

pub fn server(authority: &Authority, wants_client_certificate: bool) -> Arc<ServerConfig> {
    let builder = ServerConfig::builder_with_provider(crypto())
        .with_safe_default_protocol_versions()
        .unwrap();
    let mut roots = rustls::RootCertStore::empty();
    roots.add(authority.certificate().der().clone()).unwrap();
    let builder = match wants_client_certificate {
        true => builder.with_client_cert_verifier(
            WebPkiClientVerifier::builder_with_provider(roots.into(), crypto())
                .build()
                .unwrap(),
        ),
        false => builder.with_no_client_auth(),
    };
    let (certificate, key) = authority.issue().unwrap();
    builder
        .with_single_cert(
            vec![certificate.der().clone()],
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        )
        .unwrap()
        .into()
}
