//! A private CA for servers on loopback.

use anyhow::Result;
use rcgen::{
    BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair,
};

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    pub fn new() -> Result<Self> {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters
            .distinguished_name
            .push(DnType::CommonName, "Test CA");
        Ok(Self(CertifiedIssuer::self_signed(
            parameters,
            KeyPair::generate()?,
        )?))
    }

    pub fn certificate(&self) -> &Certificate {
        self.0.as_ref()
    }

    pub fn issue(&self) -> Result<(Certificate, KeyPair)> {
        let (names, key) = (
            ["127.0.0.1", "localhost", "api.invalid"].map(String::from),
            KeyPair::generate()?,
        );
        Ok((
            CertificateParams::new(names)?.signed_by(&key, &self.0)?,
            key,
        ))
    }
}
