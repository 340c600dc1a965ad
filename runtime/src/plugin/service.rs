//! Plain async functions as gRPC methods.

use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::Incoming;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tonic::Status;
use tonic_prost::ProstCodec;

/// As in providers written in Go. A plan request holds three copies of the object.
const LARGEST_MESSAGE: usize = 256 << 20;

pub type Request = http::Request<Incoming>;
pub type Response = http::Response<tonic::body::Body>;

/// The handler is dropped if the client stops listening.
pub async fn streaming<In, Out, Work>(
    request: Request,
    handler: impl Fn(In, UnboundedSender<Out>) -> Work,
) -> Response
where
    In: prost::Message + Default + 'static,
    Out: prost::Message + 'static,
    Work: Future<Output = ()> + Send + 'static,
{
    let start = |message| {
        let (sender, receiver) = mpsc::unbounded_channel();
        let work = handler(message, sender.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = work => {}
                () = sender.closed() => {}
            }
        });
        std::future::ready(Ok(tonic::Response::new(Events(receiver))))
    };
    tonic::server::Grpc::new(ProstCodec::<Out, In>::default())
        .max_decoding_message_size(LARGEST_MESSAGE)
        .server_streaming(Method(start), request)
        .await
}

struct Events<T>(UnboundedReceiver<T>);

impl<T> futures_core::Stream for Events<T> {
    type Item = Result<T, Status>;

    fn poll_next(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.poll_recv(task).map(|event| event.map(Ok))
    }
}

pub async fn unary<In, Out, Work>(request: Request, handler: impl Fn(In) -> Work) -> Response
where
    In: prost::Message + Default + 'static,
    Out: prost::Message + 'static,
    Work: Future<Output = Out>,
{
    let reply = move |message| {
        let work = handler(message);
        async move { Ok(tonic::Response::new(work.await)) }
    };
    tonic::server::Grpc::new(ProstCodec::<Out, In>::default())
        .max_decoding_message_size(LARGEST_MESSAGE)
        .unary(Method(reply), request)
        .await
}

/// An async function as a service.
struct Method<F>(F);

impl<F, In, Out, Work> tower_service::Service<tonic::Request<In>> for Method<F>
where
    F: Fn(In) -> Work,
    Work: Future<Output = Result<tonic::Response<Out>, Status>>,
{
    type Response = tonic::Response<Out>;
    type Error = Status;
    type Future = Work;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: tonic::Request<In>) -> Work {
        self.0(request.into_inner())
    }
}
