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
    handler: impl FnOnce(In, UnboundedSender<Out>) -> Work,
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
        std::future::ready(Events(receiver))
    };
    tonic::server::Grpc::new(ProstCodec::<Out, In>::default())
        .max_decoding_message_size(LARGEST_MESSAGE)
        .server_streaming(Once(Some(start)), request)
        .await
}

struct Events<T>(UnboundedReceiver<T>);

impl<T> futures_core::Stream for Events<T> {
    type Item = Result<T, Status>;

    fn poll_next(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.poll_recv(task).map(|event| event.map(Ok))
    }
}

pub async fn unary<In, Out, Work>(request: Request, handler: impl FnOnce(In) -> Work) -> Response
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

struct Reply<Work>(Option<Pin<Box<Work>>>);

impl<Work: Future> Future for Reply<Work> {
    type Output = Result<tonic::Response<Work::Output>, Status>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Self::Output> {
        match &mut self.0 {
            Some(work) => work
                .as_mut()
                .poll(task)
                .map(|out| Ok(tonic::Response::new(out))),
            None => Poll::Ready(Err(Status::internal("the call was made twice"))),
        }
    }
}
