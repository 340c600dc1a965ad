//! Accepts connections and routes gRPC calls.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tonic::Status;

use super::calls::{self, ephemeral, function, provider, resource, streams};
use super::listener::{Listener, Stream};
use super::service::{Method, Request, Response};
use super::wire;
use crate::provider::Result;
use crate::provider::host::Host;

/// Serves until the CLI calls Shutdown.
pub async fn serve(host: Arc<Host>, listener: &Listener, tls: Option<TlsAcceptor>) -> Result<()> {
    let (shutdown, mut shutting_down) = watch::channel(false);
    let mut connections = JoinSet::new();
    loop {
        let stream = tokio::select! {
            stream = listener.accept() => stream?,
            _ = shutting_down.changed() => break,
        };
        connections.spawn(connection(
            host.clone(),
            stream,
            tls.clone(),
            shutdown.clone(),
        ));
    }
    // The reply to Shutdown has to leave before the process does.
    _ = tokio::time::timeout(Duration::from_millis(500), connections.join_all()).await;
    Ok(())
}

async fn connection(
    host: Arc<Host>,
    mut stream: Box<dyn Stream>,
    tls: Option<TlsAcceptor>,
    shutdown: watch::Sender<bool>,
) {
    if let Some(tls) = tls {
        stream = match tls.accept(stream).await {
            Ok(stream) => Box::new(stream),
            // All that the CLI shows for this is "Plugin did not respond".
            Err(error) => return log::error!("refused a connection: {error}"),
        };
    }
    host.resume();
    let service = hyper::service::service_fn(move |request| {
        let (host, shutdown) = (host.clone(), shutdown.clone());
        async move { Ok::<_, Infallible>(route(&host, &shutdown, request).await) }
    });
    let mut http2 = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
    http2.max_concurrent_streams(None);
    if let Err(error) = http2.serve_connection(TokioIo::new(stream), service).await {
        log::debug!("a connection ended: {error}");
    }
}

async fn route(host: &Arc<Host>, shutdown: &watch::Sender<bool>, request: Request) -> Response {
    let path = request.uri().path().to_owned();
    log::trace!("call {path}");
    macro_rules! call {
        ($handler:path) => {
            Method::unary(|message| $handler(host, message))
        };
    }
    macro_rules! stream {
        ($handler:path) => {
            Method::streaming(|message, events| {
                let host = host.clone();
                async move { $handler(&host, message, events).await }
            })
        };
    }
    let method = match path.strip_prefix("/tfplugin6.Provider/").unwrap_or(&path) {
        "GetProviderSchema" => call!(provider::get_schema),
        "GetResourceIdentitySchemas" => call!(provider::get_identities),
        "ValidateProviderConfig" => call!(provider::validate),
        "ConfigureProvider" => call!(provider::configure),
        "StopProvider" => call!(provider::stop),
        "ValidateResourceConfig" => call!(resource::validate),
        "UpgradeResourceState" => call!(resource::upgrade),
        "UpgradeResourceIdentity" => call!(resource::upgrade_identity),
        "MoveResourceState" => call!(resource::take_over),
        "ReadResource" => call!(resource::read),
        "PlanResourceChange" => call!(resource::plan),
        "ApplyResourceChange" => call!(resource::apply),
        "ImportResourceState" => call!(resource::import),
        "GenerateResourceConfig" => call!(resource::generate_config),
        "ValidateDataResourceConfig" => call!(calls::validate_data_source),
        "ReadDataSource" => call!(calls::read_data_source),
        "GetFunctions" => call!(function::all),
        "CallFunction" => call!(function::call),
        "ValidateEphemeralResourceConfig" => call!(ephemeral::validate),
        "OpenEphemeralResource" => call!(ephemeral::open),
        "RenewEphemeralResource" => call!(ephemeral::renew),
        "CloseEphemeralResource" => call!(ephemeral::close),
        "ValidateListResourceConfig" => call!(streams::validate_list),
        "ListResource" => stream!(streams::list),
        "ValidateActionConfig" | "PlanAction" => call!(streams::validate_action),
        "InvokeAction" => stream!(streams::invoke),
        "/grpc.health.v1.Health/Check" => {
            let status = wire::HEALTH_SERVING;
            Method::unary(move |wire::Empty {}| async move { wire::HealthCheckResponse { status } })
        }
        "/plugin.GRPCController/Shutdown" => {
            shutdown.send_replace(true);
            Method::unary(|wire::Empty {}| async { wire::Empty {} })
        }
        _ => return Status::unimplemented(path).into_http(),
    };
    method.answer(request).await
}
