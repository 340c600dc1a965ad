//! A private CA.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WebPkiClientVerifier;

#[allow(deprecated)]
pub fn crypto() -> Arc<CryptoProvider> {
    rustls::crypto::ring::default_provider().into()
}

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Self {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters
            .distinguished_name
            .push(rcgen::DnType::CommonName, "Test CA");
        Self(CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    pub fn issue(&self) -> (rcgen::Certificate, KeyPair) {
        let (names, key) = (
            ["127.0.0.1", "localhost", "api.invalid"].map(String::from),
            KeyPair::generate().unwrap(),
        );
        (
            CertificateParams::new(names)
                .unwrap()
                .signed_by(&key, &self.0)
                .unwrap(),
            key,
        )
    }

    pub fn server(&self, wants_client_certificate: bool) -> Arc<ServerConfig> {
        let builder = ServerConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()
            .unwrap();
        let mut roots = rustls::RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        let builder = match wants_client_certificate {
            true => builder.with_client_cert_verifier(
                WebPkiClientVerifier::builder_with_provider(roots.into(), crypto())
                    .build()
                    .unwrap(),
            ),
            false => builder.with_no_client_auth(),
        };
        let (certificate, key) = self.issue();
        builder
            .with_single_cert(
                vec![certificate.der().clone()],
                PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
            )
            .unwrap()
            .into()
    }
}
