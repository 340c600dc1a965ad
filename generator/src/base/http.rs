//! The generator's own HTTP client.

use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

/// It trusts the system's roots, which include a company's own CA, and `private_roots`.
pub fn agent(private_roots: &[Certificate<'static>]) -> ureq::Agent {
    // ring is deprecated there, but the alternative would add a large C build to installing.
    #[allow(deprecated)]
    let mut tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into());
    let system = rustls_native_certs::load_native_certs().certs;
    let mut roots: Vec<_> = system
        .iter()
        .map(|root| Certificate::from_der(root).to_owned())
        .collect();
    roots.extend_from_slice(private_roots);
    if !roots.is_empty() {
        tls = tls.root_certs(RootCerts::from(roots));
    }
    let config = ureq::Agent::config_builder().timeout_global(Some(Duration::from_secs(120)));
    config.tls_config(tls.build()).build().new_agent()
}
