//! Whether a server is the one that it should be.
//!
//! Appliances sign their own certificates, which are often marked as a CA, of version 1, or named
//! only by a common name. The stock verifier refuses each of those even when told to trust it.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::verify_tls13_signature_with_raw_key;
use rustls::pki_types::{CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use super::certificate::Certificate;

#[derive(Debug)]
pub struct Verifier {
    pub stock: Arc<WebPkiServerVerifier>,
    /// The certificates of `ca_certificate` and of the system. A server that presents one of these needs no issuer.
    pub given: Vec<CertificateDer<'static>>,
    /// Any certificate will do. The server must still hold its key.
    pub is_insecure: bool,
}

impl Verifier {
    /// "Unknown issuer" would mislead someone who has given the issuer's certificate.
    fn explain<'a>(
        &self,
        error: Error,
        chain: impl Iterator<Item = &'a CertificateDer<'a>>,
        now: UnixTime,
    ) -> Error {
        if error != CertificateError::UnknownIssuer.into() {
            return error;
        }
        let issuers: Vec<_> = chain.flat_map(parse).map(|link| link.issuer).collect();
        let mut given = self.given.iter().flat_map(parse);
        let Some(issuer) = given.find(|given| issuers.contains(&given.subject)) else {
            return error;
        };
        let fault = match issuer.check_dates(now) {
            Err(CertificateError::Expired) => "has expired",
            Err(_) => "is not valid yet",
            Ok(()) if issuer.is_authority => return error,
            Ok(()) => "is not that of a CA, so it is trusted only as a server's own certificate",
        };
        Error::General(format!("the certificate of the server's issuer {fault}"))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.is_insecure {
            return Ok(ServerCertVerified::assertion());
        }
        if !self.given.contains(presented) {
            let verdict =
                (self.stock).verify_server_cert(presented, intermediates, host, ocsp, now);
            let chain = std::iter::once(presented).chain(intermediates);
            return verdict.map_err(|error| self.explain(error, chain, now));
        }
        let certificate = parse(presented)?;
        certificate.check_dates(now)?;
        check_name(presented, certificate.common_name, host)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        presented: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(presented).is_ok() {
            return (self.stock).verify_tls12_signature(message, presented, signed);
        }
        let key = public_key(presented)?;
        let key = webpki::RawPublicKeyEntity::try_from(&key)
            .map_err(|_| CertificateError::BadEncoding)?;
        let supported = crate::crypto().signature_verification_algorithms.mapping;
        // In TLS 1.2 a scheme does not say which curve the key is on.
        let is_signed = supported
            .iter()
            .filter(|(scheme, _)| *scheme == signed.scheme)
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|algorithm| {
                key.verify_signature(*algorithm, message, signed.signature())
                    .is_ok()
            });
        match is_signed {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        presented: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(presented).is_ok() {
            return (self.stock).verify_tls13_signature(message, presented, signed);
        }
        let supported = crate::crypto().signature_verification_algorithms;
        verify_tls13_signature_with_raw_key(message, &public_key(presented)?, signed, &supported)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.stock.supported_verify_schemes()
    }
}

/// As in RFC 6125, the common name counts only in a certificate that has no other names.
fn check_name(
    presented: &CertificateDer<'_>,
    common_name: Option<&[u8]>,
    host: &ServerName<'_>,
) -> Result<(), Error> {
    if let Ok(parsed) = ParsedCertificate::try_from(presented) {
        match verify_server_name(&parsed, host) {
            Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext {
                presented,
                ..
            })) if presented.is_empty() => {}
            verdict => return verdict,
        }
    }
    let name = String::from_utf8_lossy(common_name.unwrap_or_default());
    if name.eq_ignore_ascii_case(&host.to_str()) {
        return Ok(());
    }
    Err(Error::from(CertificateError::NotValidForNameContext {
        expected: host.to_owned(),
        presented: vec![format!("{name:?}")],
    }))
}

fn parse<'a>(presented: &'a CertificateDer<'_>) -> Result<Certificate<'a>, CertificateError> {
    Certificate::parse(presented).map_err(|_| CertificateError::BadEncoding)
}

fn public_key(presented: &CertificateDer<'_>) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    Ok(parse(presented)?.public_key.into())
}
