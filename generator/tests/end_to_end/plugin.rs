//! The provider's process: who may connect, how it ends, and debug mode.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::Engine;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use serde_json::json;
use xtask::pki::Authority;
use xtask::tools::Cli;

use crate::support::mock::{Mock, Reply};
use crate::support::tls::crypto;
use crate::support::{Run, assert_says, build};

in_both!(
    debug_mode_serves_run_after_run,
    ctrl_c_keeps_what_was_created,
    a_panic_is_a_diagnostic,
    every_snapshot_loads
);

fn provider() -> Command {
    build("tests/snapshots");
    Command::new(xtask::providers_target().join("debug/terraform-provider-lab"))
}

struct Process(Child);

impl Process {
    /// Also gives its first line.
    fn start(command: &mut Command) -> (Self, String) {
        let (mut child, mut line) = (
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
            String::new(),
        );
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        (Self(child), line.trim().to_owned())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn started_by_hand_it_explains_itself() {
    let output = provider().output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &[][..]));
    assert_says(
        &String::from_utf8_lossy(&output.stderr),
        &["Terraform and OpenTofu provider"],
    );
}

#[test]
fn only_the_holder_of_the_pinned_certificate_is_served() {
    let (authority, sockets) = (Authority::new().unwrap(), tempfile::tempdir().unwrap());
    let ((pinned, pinned_key), (other, other_key)) =
        (authority.issue().unwrap(), authority.issue().unwrap());
    let (_process, handshake) = Process::start(
        provider()
            .env(
                "TF_PLUGIN_MAGIC_COOKIE",
                "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
            )
            .env("PLUGIN_UNIX_SOCKET_DIR", sockets.path())
            .env("PLUGIN_CLIENT_CERT", pinned.pem()),
    );
    let ["1", "6", "unix", socket, "grpc", certificate] =
        handshake.split('|').collect::<Vec<_>>()[..]
    else {
        panic!("{handshake}")
    };
    let is_served = |identity: Option<(&rcgen::Certificate, &rcgen::KeyPair)>| {
        let mut roots = rustls::RootCertStore::empty();
        roots
            .add(
                base64::engine::general_purpose::STANDARD_NO_PAD
                    .decode(certificate)
                    .unwrap()
                    .into(),
            )
            .unwrap();
        let builder = rustls::ClientConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots);
        let config = match identity {
            Some((certificate, key)) => {
                let key = crypto()
                    .key_provider
                    .load_private_key(PrivatePkcs8KeyDer::from(key.serialize_der()).into())
                    .unwrap();
                builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(
                    CertifiedKey::new(vec![certificate.der().clone()], key),
                )))
            }
            None => builder.with_no_client_auth(),
        };
        let connection =
            rustls::ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
        let mut stream = rustls::StreamOwned::new(connection, UnixStream::connect(socket).unwrap());
        // A server that accepts answers HTTP/2's preface with a frame of settings.
        stream
            .write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
            .and_then(|()| stream.read_exact(&mut [0; 9]))
            .is_ok()
    };
    assert!(!is_served(Some((&other, &other_key))));
    assert!(
        !is_served(Some((&pinned, &other_key))),
        "the certificate is no secret"
    );
    assert!(!is_served(None));
    assert!(is_served(Some((&pinned, &pinned_key))));
}

fn debug_mode_serves_run_after_run(cli: Cli) {
    let mock = Mock::start();
    let mut run = Run::snapshot(cli, "lab");
    let (_process, line) = Process::start(
        provider()
            .arg("--debug")
            .env("LAB_ENDPOINT", &mock.url)
            .env("PLUGIN_UNIX_SOCKET_DIR", &run.module.folder),
    );
    let (variable, value) = line.split_once('=').unwrap();
    run.module.set(variable, value.trim_matches('\''));
    run.write(r#"resource "lab_widget" "w" { name = "a" }"#)
        .settle();
    assert_eq!(mock.object("/widgets/1")["name"], "a");
}

fn ctrl_c_keeps_what_was_created(cli: Cli) {
    let mock = Mock::start();
    let run = Run::lab_in(cli, &mock);
    mock.script(|request, _| {
        request
            .line
            .starts_with("GET")
            .then(|| Reply::new(200, json!({})).after(600))
    });
    run.write(r#"resource "lab_widget" "w" { name = "a" }"#);
    let mut apply = run
        .module
        .command(&["apply", "-auto-approve"])
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    mock.await_request(&mut apply, "GET /widgets/1");
    xtask::run(Command::new("kill").args(["-INT", "--", &format!("-{}", apply.id())])).unwrap();
    assert_says(
        &String::from_utf8_lossy(&apply.wait_with_output().unwrap().stderr),
        &["Interrupted while waiting for"],
    );
    assert_eq!(run.attributes("lab_widget.w")["id"], "1");
}

fn a_panic_is_a_diagnostic(cli: Cli) {
    let run = Run::lab_in(cli, &Mock::start());
    run.write(r#"resource "lab_gadget" "g" { name = "panic" }"#)
        .apply_fails(&["The provider panicked", "a hook gave up"]);
    assert_eq!(run.attributes("lab_gadget.g")["id"], "1");
}

fn every_snapshot_loads(cli: Cli) {
    for name in ["names", "patterns", "shapes", "split", "swagger"] {
        assert_says(
            &Run::snapshot(cli, name).run("providers schema -json", 0),
            &[&format!("\"{name}_")],
        );
    }
}
