//! Plugin protocol 6: the handshake, mutual TLS and gRPC. Wire types stay in this module.

mod calls;
mod convert;
mod describe;
mod grpc;
mod listener;
mod logging;
mod service;
mod tls;
mod wire;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use crate::provider::host::Host;
use crate::provider::{Error, Provider, Result, inspect};
use listener::Listener;

const COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// Serves `provider` until Terraform is done with it. This is all that `main` has to do.
///
/// With the argument `--debug`, optionally followed by the provider's source address, it prints a
/// `TF_REATTACH_PROVIDERS` value and serves any number of runs until interrupted. `--schema`
/// prints what `tfsmith docs` needs, and `--inspect` answers `tfsmith export`.
pub fn serve(provider: impl Provider) -> ExitCode {
    match run(Box::new(provider)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(provider: Box<dyn Provider>) -> Result<()> {
    let mut arguments = std::env::args_os()
        .skip(1)
        .map(|a| a.to_string_lossy().into_owned());
    let flag = arguments.next().unwrap_or_default();
    if flag == "--schema" {
        let schema = describe::describe(&Host::new(provider)).to_string();
        return Ok(std::io::stdout().write_all(schema.as_bytes())?);
    }
    if flag == "--tables" {
        return Ok(std::io::stdout().write_all(provider.tables().as_bytes())?);
    }
    if flag == "--inspect" {
        logging::start();
        return inspect::serve(provider);
    }
    let debug = flag == "--debug" || flag == "-debug";
    if !debug {
        check_parent()?;
    }
    logging::start();
    let address = debug.then(|| {
        arguments
            .next()
            .unwrap_or_else(|| provider.source_address())
    });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .thread_stack_size(8 << 20)
        .build()?;
    let host = Arc::new(Host::new(provider));
    let result = runtime.block_on(async {
        match address {
            Some(address) => serve_for_debugging(host, &address).await,
            None => serve_for_parent(host).await,
        }
    });
    runtime.shutdown_background();
    result
}

fn check_parent() -> Result<()> {
    if std::env::var("TF_PLUGIN_MAGIC_COOKIE").as_deref() != Ok(COOKIE) {
        return Err(Error::new("This program is a Terraform and OpenTofu provider")
            .detail("they start it when a configuration needs it. To attach a debugger, run it with --debug."));
    }
    match std::env::var("PLUGIN_PROTOCOL_VERSIONS") {
        Ok(versions) if !versions.split(',').any(|version| version.trim() == "6") => {
            Err(Error::new("This provider uses plugin protocol 6")
                .detail("use Terraform 1.0 or later, or OpenTofu."))
        }
        _ => Ok(()),
    }
}

async fn serve_for_parent(host: Arc<Host>) -> Result<()> {
    // Ctrl-C, and a CI runner's SIGTERM, reach the whole process group. Terraform follows either
    // with an orderly Stop, and must still be told what was created.
    #[cfg(unix)]
    let _ignored = {
        use tokio::signal::unix::{SignalKind, signal};
        [
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
        ]
    };
    #[cfg(windows)]
    let _ignored = {
        use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close};
        (ctrl_c()?, ctrl_break()?, ctrl_close()?)
    };

    let client = std::env::var("PLUGIN_CLIENT_CERT")
        .ok()
        .filter(|pem| !pem.is_empty());
    let (acceptor, certificate) = client.map(|pem| tls::pinned_to(&pem)).transpose()?.unzip();
    let listener = Listener::bind().await?;
    let (network, address) = listener.address();
    let orphaned = orphaned();
    let mut stdout = std::io::stdout();
    writeln!(
        stdout,
        "1|6|{network}|{address}|grpc|{}",
        certificate.unwrap_or_default()
    )?;
    stdout.flush()?;
    tokio::select! {
        result = grpc::serve(host, &listener, acceptor) => result,
        () = orphaned => Ok(()),
    }
}

/// Completes if the CLI is killed, since it then sends no Shutdown.
fn orphaned() -> impl Future<Output = ()> {
    #[cfg(unix)]
    let is_wanted = {
        let first = std::os::unix::process::parent_id();
        move || std::os::unix::process::parent_id() == first
    };
    // Windows gives an orphan no new parent. The CLI reads and discards what follows the handshake.
    #[cfg(not(unix))]
    let is_wanted = || writeln!(std::io::stdout()).is_ok();
    async move {
        while is_wanted() {
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}

async fn serve_for_debugging(host: Arc<Host>, source: &str) -> Result<()> {
    let listener = Listener::bind().await?;
    let (network, address) = listener.address();
    let reattach = json!({ source: {
        "Protocol": "grpc",
        "ProtocolVersion": 6,
        "Pid": std::process::id(),
        "Test": true,
        "Addr": { "Network": network, "String": address },
    }});
    eprintln!("Serving {source}. Set this where you run Terraform; Ctrl-C here ends it.");
    writeln!(std::io::stdout(), "TF_REATTACH_PROVIDERS='{reattach}'")?;
    tokio::select! {
        result = grpc::serve(host, &listener, None) => result,
        interrupted = tokio::signal::ctrl_c() => Ok(interrupted?),
    }
}
