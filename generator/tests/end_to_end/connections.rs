//! TLS as appliances have it, proxies' exceptions, and servers that are slow or busy.

use std::sync::Arc;

use base64::Engine;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair, KeyUsagePurpose,
    PublicKeyData, SigningKey,
};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};
use rustls::{DigitallySignedStruct, ServerConfig, SupportedProtocolVersion};
use serde_json::json;
use xtask::tools::TERRAFORM;

use crate::support::mock::{Mock, Reply};
use crate::support::{Run, assert_says, tls};

const PASSES: &str = r#"data "lab_passes" "x" {}"#;

struct Identity {
    certificate: Vec<u8>,
    key: KeyPair,
}

impl Identity {
    /// Marked as a CA, as `openssl req -x509` makes it.
    fn self_signed(common_name: &str, names: &[&str], last_year: i32) -> Self {
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        let mut parameters = CertificateParams::new(names).unwrap();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters
            .distinguished_name
            .push(DnType::CommonName, common_name);
        parameters.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let key = KeyPair::generate().unwrap();
        let certificate = parameters.self_signed(&key).unwrap().der().to_vec();
        Self { certificate, key }
    }

    /// rcgen makes only version 3.
    fn version_1(common_name: &str) -> Self {
        fn der(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
            let content = parts.concat();
            let length = match u16::try_from(content.len()).unwrap().to_be_bytes() {
                [0, short @ ..128] => vec![short],
                [0, low] => vec![0x81, low],
                [high, low] => vec![0x82, high, low],
            };
            [vec![tag], length, content].concat()
        }
        let sequence = |parts: &[&[u8]]| der(0x30, parts);
        let ecdsa_with_sha256 = sequence(&[&der(6, &[&[42, 134, 72, 206, 61, 4, 3, 2]])]);
        let pair = sequence(&[&der(6, &[&[85, 4, 3]]), &der(12, &[common_name.as_bytes()])]);
        let name = sequence(&[&der(0x31, &[&pair])]);
        let validity = sequence(&[
            &der(23, &[b"200101000000Z"]),
            &der(24, &[b"29990101000000Z"]),
        ]);
        let key = KeyPair::generate().unwrap();
        let (serial, public) = (der(2, &[&[1]]), key.subject_public_key_info());
        let signed = sequence(&[
            &serial,
            &ecdsa_with_sha256,
            &name,
            &validity,
            &name,
            &public,
        ]);
        let signature = der(3, &[&[0], &key.sign(&signed).unwrap()]);
        let certificate = sequence(&[&signed, &ecdsa_with_sha256, &signature]);
        Self { certificate, key }
    }

    fn pem(&self) -> String {
        let encoded = base64::engine::general_purpose::STANDARD.encode(&self.certificate);
        format!("-----BEGIN CERTIFICATE-----\n{encoded}\n-----END CERTIFICATE-----\n")
    }

    fn serve(
        &self,
        version: &'static SupportedProtocolVersion,
        client: Option<&Self>,
    ) -> (Run, Mock) {
        let builder = ServerConfig::builder_with_provider(tls::crypto());
        let builder = builder.with_protocol_versions(&[version]).unwrap();
        let builder = match client {
            Some(client) => builder
                .with_client_cert_verifier(Arc::new(Only(client.key.subject_public_key_info()))),
            None => builder.with_no_client_auth(),
        };
        let key = PrivatePkcs8KeyDer::from(self.key.serialize_der());
        let key = tls::crypto()
            .key_provider
            .load_private_key(key.into())
            .unwrap();
        let own = CertifiedKey::new(vec![self.certificate.clone().into()], key);
        let config = builder.with_cert_resolver(Arc::new(SingleCertAndKey::from(own)));
        let mock = Mock::listen(Some(config.into()));
        let mut run = Run::served_snapshot("lab");
        run.module
            .set("LAB_ENDPOINT", &mock.url.replace("http", "https"));
        run.write(PASSES);
        (run, mock)
    }
}

/// Admits the holder of one public key, as rustls itself reads no certificate of version 1.
#[derive(Debug)]
struct Only(Vec<u8>);

impl ClientCertVerifier for Only {
    fn root_hint_subjects(&self) -> &[rustls::DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: UnixTime,
    ) -> Result<ClientCertVerified, rustls::Error> {
        Ok(ClientCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::Error::General("only TLS 1.3 is served".into()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        _: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = tls::crypto().signature_verification_algorithms;
        rustls::crypto::verify_tls13_signature_with_raw_key(
            message,
            &self.0[..].into(),
            signed,
            &algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<rustls::SignatureScheme> {
        tls::crypto()
            .signature_verification_algorithms
            .supported_schemes()
    }
}

#[test]
fn a_self_signed_certificate_is_trusted_once_it_is_given() {
    for (server, version) in [
        (Identity::self_signed("box", &["127.0.0.1"], 2999), &TLS13),
        (Identity::self_signed("127.0.0.1", &[], 2999), &TLS12),
        (Identity::version_1("127.0.0.1"), &TLS13),
        (Identity::version_1("127.0.0.1"), &TLS12),
    ] {
        let (mut run, mock) = server.serve(version, None);
        run.apply_fails(&["could not set up TLS", "self-signed"]);
        run.module.set("LAB_CA_CERTIFICATE", &server.pem());
        run.apply();
        assert_eq!(mock.requests("").len(), 1);
    }
}

#[test]
fn a_given_certificate_must_still_be_current_for_this_host_and_the_servers_own() {
    let stolen = || Identity {
        key: KeyPair::generate().unwrap(),
        ..Identity::version_1("127.0.0.1")
    };
    for (server, version, fault) in [
        (
            Identity::self_signed("box", &["127.0.0.1"], 2020),
            &TLS13,
            "Expired",
        ),
        (
            Identity::self_signed("127.0.0.1", &["other.invalid"], 2999),
            &TLS13,
            "not valid for name",
        ),
        (
            Identity::version_1("other.invalid"),
            &TLS13,
            "not valid for name",
        ),
        (stolen(), &TLS13, "BadSignature"),
        (stolen(), &TLS12, "BadSignature"),
    ] {
        let (mut run, mock) = server.serve(version, None);
        run.module.set("LAB_CA_CERTIFICATE", &server.pem());
        run.apply_fails(&["could not set up TLS", fault]);
        assert_eq!(mock.requests("").len(), 0);
    }
}

#[test]
fn only_a_current_ca_vouches_for_another_certificate() {
    const CA: IsCa = IsCa::Ca(BasicConstraints::Unconstrained);
    for (is_ca, usage, last_year, fault) in [
        (CA, Some(KeyUsagePurpose::KeyCertSign), 2999, None),
        (CA, None, 2020, Some("issuer has expired")),
        (
            CA,
            Some(KeyUsagePurpose::DigitalSignature),
            2999,
            Some("is not that of a CA"),
        ),
        (IsCa::ExplicitNoCa, None, 2999, Some("is not that of a CA")),
        (IsCa::NoCa, None, 2999, Some("is not that of a CA")),
    ] {
        let mut parameters = CertificateParams::new(["other.invalid".to_owned()]).unwrap();
        parameters
            .distinguished_name
            .push(DnType::CommonName, "issuer");
        (parameters.is_ca, parameters.key_usages) = (is_ca, Vec::from_iter(usage));
        parameters.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let [key, server_key] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let issued = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&server_key, &Issuer::from_params(&parameters, &key))
            .unwrap();
        let certificate = parameters.self_signed(&key).unwrap().der().to_vec();
        let server = Identity {
            certificate: issued.der().to_vec(),
            key: server_key,
        };
        let (mut run, mock) = server.serve(&TLS13, None);
        run.module
            .set("LAB_CA_CERTIFICATE", &Identity { certificate, key }.pem());
        match fault {
            Some(fault) => run.apply_fails(&["could not set up TLS", fault]),
            None => run.apply(),
        };
        assert_eq!(mock.requests("").is_empty(), fault.is_some());
    }
}

#[test]
fn a_header_parameter_stays_with_its_origin_however_links_and_redirects_lead() {
    let document = "openapi: 3.0.3
info: { title: Club, version: '1' }
paths:
  /cards:
    get:
      parameters: [{ name: Pin, in: header, required: true, schema: { type: string } }]
      responses:
        '200': { content: { application/json: { schema: { type: array, items: { properties: { id: { type: string } } } } } } }
";
    let (mut run, api, mirror) = (
        Run::served(TERRAFORM, "club", document, ""),
        Mock::start(),
        Mock::start(),
    );
    run.module.set("CLUB_ENDPOINT", &api.url);
    let page = |id: &str| Reply::new(200, json!([{ "id": id }]));
    let next = |url: &str| format!(r#"<{url}>; rel="next""#);
    let (away, home) = (
        next(&format!("{}/cards?p=2", mirror.url)),
        next(&format!("{}/cards?p=5", api.url)),
    );
    api.script(move |request, _| match &*request.line {
        "GET /cards" => Some(page("1").header("Link", &away)),
        _ => Some(page("5")),
    });
    mirror.script(move |request, _| match &*request.line {
        "GET /cards?p=2" => Some(page("2").header("Link", &next("/cards?p=3"))),
        "GET /cards?p=3" => Some(Reply::new(302, "").header("Location", "/cards?p=4")),
        _ => Some(page("4").header("Link", &home)),
    });
    run.write(r#"data "club_cards" "all" { pin = "wren" }"#)
        .apply();
    let pins = |mock: &Mock| {
        Vec::from_iter(
            mock.requests("")
                .iter()
                .map(|request| request.header("pin").to_owned()),
        )
    };
    assert_eq!(pins(&api), ["wren", "wren"]);
    assert_eq!(pins(&mirror), ["", "", ""]);
}

#[test]
fn insecure_takes_any_certificate_and_warns() {
    let (mut run, _mock) = Identity::version_1("other.invalid").serve(&TLS12, None);
    run.module.set("LAB_INSECURE", "perhaps");
    run.apply_fails(&["LAB_INSECURE must be `true` or `false`"]);
    run.module.set("LAB_INSECURE", "true");
    assert_says(&run.apply(), &["Warning: `insecure` is set"]);
    run.write(&format!(
        r#"provider "lab" {{ insecure = false }}; {PASSES}"#
    ))
    .apply_fails(&["could not set up TLS"]);
}

#[test]
fn a_client_certificate_may_be_of_version_1() {
    let server = Identity::self_signed("box", &["127.0.0.1"], 2999);
    let client = Identity::version_1("someone");
    let (mut run, mock) = server.serve(&TLS13, Some(&client));
    run.module.set("LAB_CA_CERTIFICATE", &server.pem());
    run.module.set("LAB_CLIENT_CERTIFICATE", &client.pem());
    run.module
        .set("LAB_CLIENT_KEY", &server.key.serialize_pem());
    run.apply_fails(&["does not belong to the first client certificate"]);
    run.module
        .set("LAB_CLIENT_KEY", &client.key.serialize_pem());
    run.apply();
    assert_eq!(mock.requests("GET /passes").len(), 1);
}

#[test]
fn no_proxy_takes_a_wildcard_and_a_port() {
    let ((mut run, api), proxy) = (Run::lab(), Mock::start());
    proxy.script(|_, _| Some(Reply::new(200, "[]")));
    // The resolver takes this for 127.0.0.1, and the rule that loopback is never proxied does not.
    let host = api.url.replace("http://127.0.0.1", "127.1");
    run.module.set("LAB_ENDPOINT", &format!("http://{host}"));
    run.module.set("HTTP_PROXY", &proxy.url);
    for (exceptions, direct, proxied) in [(&*host, 1, 0), ("*.1", 2, 0), ("127.1:1", 2, 1)] {
        run.module.set("NO_PROXY", exceptions);
        run.write(PASSES).apply();
        let counts = [&api, &proxy].map(|mock| mock.requests("").len());
        assert_eq!(counts, [direct, proxied], "{exceptions}");
    }
}

#[test]
fn a_socks_proxy_is_given_the_host_by_name() {
    let (mut run, proxy) = (Run::served_snapshot("lab"), Mock::start());
    // To the provider this is a name, and so not loopback.
    let host = Mock::start().url.replace("http://127.0.0.1", "127.1");
    run.module.set("LAB_ENDPOINT", &format!("http://{host}"));
    run.module.set("NO_PROXY", "other.invalid");
    run.module
        .set("HTTP_PROXY", &proxy.url.replace("http:", "socks5:"));
    run.write(PASSES).apply();
    assert_eq!(proxy.state().socks_targets, [host]);
    assert_eq!(proxy.last("GET").line, "GET /passes");
}

#[test]
fn a_server_with_no_usable_cipher_is_not_blamed_on_trust() {
    const HANDSHAKE_FAILURE: [u8; 7] = [21, 3, 3, 0, 2, 2, 40];
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut run = Run::served_snapshot("lab");
    run.module.set(
        "LAB_ENDPOINT",
        &format!("https://{}", listener.local_addr().unwrap()),
    );
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = std::io::Read::read(&mut stream, &mut [0; 4096]);
            _ = std::io::Write::write_all(&mut stream, &HANDSHAKE_FAILURE);
        }
    });
    let text = run.write(PASSES).apply_fails(&["could not agree on TLS"]);
    assert!(!text.contains("ca_certificate"), "{text}");
}

#[test]
fn a_read_may_take_over_a_minute() {
    let (run, mock) = Run::lab();
    mock.script(|_, _| Some(Reply::new(200, json!([{ "id": "1" }])).after(62)));
    run.write(PASSES).apply();
    assert_eq!(mock.requests("").len(), 1);
}

#[test]
fn a_refusal_that_names_a_time_is_waited_out_even_by_a_create() {
    let (run, mock) = Run::lab();
    mock.script(|request, _| match (&*request.line, request.repeat) {
        ("POST /widgets", 0) => Some(Reply::new(409, "busy").header("Retry-After", "0")),
        ("POST /widgets", 1) => Some(Reply::new(403, "slow down").header("Retry-After", "1")),
        ("POST /widgets", 2) => Some(
            Reply::new(403, "used up")
                .header("X-RateLimit-Remaining", "0")
                .header("X-RateLimit-Reset", "1"),
        ),
        _ => None,
    });
    run.write(r#"resource "lab_widget" "w" { name = "a" }"#)
        .apply();
    assert_eq!(mock.requests("POST").len(), 4);

    for status in [403, 409] {
        mock.script(move |request, _| {
            request
                .line
                .starts_with("PUT")
                .then(|| Reply::new(status, "never"))
        });
        run.write(r#"resource "lab_widget" "w" { name = "b" }"#)
            .apply_fails(&["never"]);
        assert_eq!(mock.requests("PUT").len(), 1, "{status}");
    }
}
