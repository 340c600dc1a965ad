//! Accepts connections and routes gRPC calls.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio_rustls::TlsAcceptor;
use tonic::Status;
use tonic_prost::ProstCodec;

use super::listener::{Listener, Stream};
use super::{calls, wire};
use crate::provider::Result;
use crate::provider::host::Host;

/// As in providers written in Go. A plan request holds three copies of the object.
const LARGEST_MESSAGE: usize = 256 << 20;

type Request = http::Request<Incoming>;
type Response = http::Response<tonic::body::Body>;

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

async fn route(host: &Host, shutdown: &watch::Sender<bool>, request: Request) -> Response {
    let path = request.uri().path().to_owned();
    log::trace!("call {path}");
    macro_rules! call {
        ($name:ident) => {
            Box::pin(unary(request, |message| calls::$name(host, message))).await
        };
    }
    match path.strip_prefix("/tfplugin6.Provider/").unwrap_or(&path) {
        "GetProviderSchema" => call!(get_schema),
        "ValidateProviderConfig" => call!(validate_provider),
        "ValidateResourceConfig" => call!(validate_resource),
        "ValidateDataResourceConfig" => call!(validate_data_source),
        "ConfigureProvider" => call!(configure),
        "StopProvider" => call!(stop),
        "UpgradeResourceState" => call!(upgrade),
        "ReadResource" => call!(read),
        "PlanResourceChange" => call!(plan),
        "ApplyResourceChange" => call!(apply),
        "ImportResourceState" => call!(import),
        "ReadDataSource" => call!(read_data_source),
        "/grpc.health.v1.Health/Check" => {
            let serving = wire::HealthCheckResponse {
                status: wire::HEALTH_SERVING,
            };
            unary(request, |wire::Empty {}| async { serving }).await
        }
        "/plugin.GRPCController/Shutdown" => {
            shutdown.send_replace(true);
            unary(request, |wire::Empty {}| async { wire::Empty {} }).await
        }
        _ => Status::unimplemented(path).into_http(),
    }
}

async fn unary<In, Out, Work>(request: Request, handler: impl FnOnce(In) -> Work) -> Response
where
    In: prost::Message + Default + 'static,
    Out: prost::Message + 'static,
    Work: Future<Output = Out>,
{
    tonic::server::Grpc::new(ProstCodec::<Out, In>::default())
        .max_decoding_message_size(LARGEST_MESSAGE)
        .unary(Once(Some(handler)), request)
        .await
}

/// A function as the service of a single call.
struct Once<F>(Option<F>);

impl<F, In, Work> tower_service::Service<tonic::Request<In>> for Once<F>
where
    F: FnOnce(In) -> Work,
    Work: Future,
{
    type Response = tonic::Response<Work::Output>;
    type Error = Status;
    type Future = Reply<Work>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: tonic::Request<In>) -> Self::Future {
        Reply(
            self.0
                .take()
                .map(|handler| Box::pin(handler(request.into_inner()))),
        )
    }
}

struct Reply<Work>(Option<std::pin::Pin<Box<Work>>>);

impl<Work: Future> Future for Reply<Work> {
    type Output = Result<tonic::Response<Work::Output>, Status>;

    fn poll(mut self: std::pin::Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        match &mut self.0 {
            Some(work) => work
                .as_mut()
                .poll(task)
                .map(|out| Ok(tonic::Response::new(out))),
            None => Poll::Ready(Err(Status::internal("the call was made twice"))),
        }
    }
}
