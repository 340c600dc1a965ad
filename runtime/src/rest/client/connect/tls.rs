//! The provider's TLS settings, as a configuration for rustls.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{ClientConfig, RootCertStore};

use super::certificate::Certificate;
use super::verify::Verifier;
use crate::provider::{Error, Result};
use crate::rest::settings::Settings;

pub struct Tls {
    /// What `ca_certificate` holds.
    given: Vec<CertificateDer<'static>>,
    is_insecure: bool,
    /// It has the client certificate, and trusts no server.
    pub base: ClientConfig,
}

impl Tls {
    pub fn new(settings: &Settings) -> Result<Self> {
        let given = certificates(settings, "ca_certificate")?.unwrap_or_default();
        for certificate in &given {
            Certificate::parse(certificate)
                .map_err(|error| unusable(settings, "ca_certificate", error))?;
        }
        let builder = ClientConfig::builder_with_provider(crate::crypto())
            .with_safe_default_protocol_versions()?
            .with_root_certificates(RootCertStore::empty());
        let base = match identity(settings)? {
            Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => builder.with_no_client_auth(),
        };
        Ok(Self {
            given,
            is_insecure: settings.is_insecure(),
            base,
        })
    }

    /// With Mozilla's roots and the system's, which take a while to load.
    pub fn trusting(&self) -> ClientConfig {
        let given = [self.given.clone(), system_roots()].concat();
        // rustls checks nothing of a root: neither its dates, nor that it is a CA's.
        let may_issue = |der: &&CertificateDer| {
            Certificate::parse(der).is_ok_and(|certificate| {
                certificate.is_authority && certificate.check_dates(UnixTime::now()).is_ok()
            })
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(given.iter().filter(may_issue).cloned());
        roots.extend(webpki_roots::TLS_SERVER_ROOTS.iter().cloned());
        let mut config = self.base.clone();
        let stock = WebPkiServerVerifier::builder_with_provider(roots.into(), crate::crypto());
        // That fails only for want of roots.
        if let Ok(stock) = stock.build() {
            let verifier = Verifier {
                stock,
                given,
                is_insecure: self.is_insecure,
            };
            config
                .dangerous()
                .set_certificate_verifier(Arc::new(verifier));
        }
        config
    }
}

/// The client's certificate with its key. They are matched here, as rustls would refuse version 1.
fn identity(settings: &Settings) -> Result<Option<CertifiedKey>> {
    let (chain, key) = match (
        certificates(settings, "client_certificate")?,
        pem(settings, "client_key")?,
    ) {
        (Some(chain), Some(key)) => (chain, key),
        (None, None) => return Ok(None),
        _ => {
            let [certificate, key] =
                ["client_certificate", "client_key"].map(|role| settings.name(role));
            return Err(Error::new(format!(
                "`{certificate}` and `{key}` must be set together"
            )));
        }
    };
    let key = PrivateKeyDer::from_pem_slice(&key)
        .map_err(|_| unusable(settings, "client_key", "The value holds no unencrypted key"))?;
    let key = crate::crypto()
        .key_provider
        .load_private_key(key)
        .map_err(|error| unusable(settings, "client_key", error))?;
    let leaf = Certificate::parse(&chain[0])
        .map_err(|error| unusable(settings, "client_certificate", error))?;
    if key
        .public_key()
        .is_some_and(|public| *public != *leaf.public_key)
    {
        let cause = "The key does not belong to the first client certificate";
        return Err(unusable(settings, "client_key", cause));
    }
    Ok(Some(CertifiedKey::new(chain, key)))
}

/// At least one, if the setting is set.
fn certificates(settings: &Settings, role: &str) -> Result<Option<Vec<CertificateDer<'static>>>> {
    let Some(pem) = pem(settings, role)? else {
        return Ok(None);
    };
    match CertificateDer::pem_slice_iter(&pem).collect::<Result<Vec<_>, _>>() {
        Ok(found) if !found.is_empty() => Ok(Some(found)),
        _ => Err(unusable(settings, role, "The value holds no certificate")),
    }
}

fn pem(settings: &Settings, role: &str) -> Result<Option<Vec<u8>>> {
    match settings.text(role) {
        Some(text) if text.contains("-----BEGIN") => Ok(Some(text.as_bytes().to_vec())),
        Some(path) => std::fs::read(path)
            .map(Some)
            .map_err(|error| unusable(settings, role, error)),
        None => Ok(None),
    }
}

fn unusable(settings: &Settings, role: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("`{}` is not usable", settings.name(role))).detail(format!(
        "{cause}. Give PEM text, or the path of a PEM file."
    ))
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
