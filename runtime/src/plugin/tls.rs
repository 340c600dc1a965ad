//! Mutual TLS with the one client certificate that the CLI put in our environment.

use std::sync::Arc;

use base64::Engine;
use p521::ecdsa::signature::Verifier;
use rcgen::{CertificateParams, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, PrivatePkcs8KeyDer,
    SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::{CertificateError, DigitallySignedStruct, DistinguishedName, SignatureScheme};
use tokio_rustls::TlsAcceptor;

use crate::provider::{Error, Result};

/// An acceptor that admits only the holder of `client_pem`, and our certificate in the
/// handshake line's spelling.
pub fn pinned_to(client_pem: &str) -> Result<(TlsAcceptor, String)> {
    let client = CertificateDer::from_pem_slice(client_pem.as_bytes()).map_err(|error| {
        Error::new("PLUGIN_CLIENT_CERT is not a certificate").detail(error.to_string())
    })?;
    // ring has fast code for this curve. With rcgen's default, P-384, the key is most of a start.
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    let ours = CertificateParams::new(["localhost".to_owned()])?.self_signed(&key)?;
    let key = PrivatePkcs8KeyDer::from(key.serialize_der());
    let crypto = crate::crypto();
    let verifier = Pinned {
        client,
        others: crypto.signature_verification_algorithms,
    };
    let mut config = rustls::ServerConfig::builder_with_provider(crypto)
        .with_safe_default_protocol_versions()?
        .with_client_cert_verifier(Arc::new(verifier))
        .with_single_cert(vec![ours.der().clone()], key.into())?;
    config.alpn_protocols = vec![b"h2".to_vec()];
    let announced = base64::engine::general_purpose::STANDARD_NO_PAD.encode(ours.der());
    Ok((Arc::new(config).into(), announced))
}

/// The CLI's certificate is marked as a CA, which the stock verifier refuses, so its bytes are
/// compared instead. They are no secret: the proof is the handshake signature.
#[derive(Debug)]
struct Pinned {
    client: CertificateDer<'static>,
    others: WebPkiSupportedAlgorithms,
}

impl Pinned {
    fn algorithms_for(&self, signed: &DigitallySignedStruct) -> &WebPkiSupportedAlgorithms {
        static P521_ONLY: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
            all: &[&P521],
            mapping: &[(SignatureScheme::ECDSA_NISTP521_SHA512, &[&P521])],
        };
        match signed.scheme {
            SignatureScheme::ECDSA_NISTP521_SHA512 => &P521_ONLY,
            _ => &self.others,
        }
    }
}

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _now: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        if *end_entity != self.client {
            return Err(CertificateError::UnknownIssuer.into());
        }
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, self.algorithms_for(signed))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, self.algorithms_for(signed))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        [
            vec![SignatureScheme::ECDSA_NISTP521_SHA512],
            self.others.supported_schemes(),
        ]
        .concat()
    }
}

/// The curve of the CLI's key, which ring lacks.
#[derive(Debug)]
struct P521;

impl SignatureVerificationAlgorithm for P521 {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let key = p521::ecdsa::VerifyingKey::from_sec1_bytes(key).map_err(|_| InvalidSignature)?;
        let signature =
            p521::ecdsa::Signature::from_der(signature).map_err(|_| InvalidSignature)?;
        key.verify(message, &signature)
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}
