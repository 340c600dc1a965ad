//! Plain async functions as gRPC methods.
//!
//! tonic sees every method as one kind, which takes bytes and gives a stream of them. Its server
//! is generic, and would otherwise be compiled once for each method.

use std::pin::Pin;
use std::task::{Context, Poll};

use hyper::body::Incoming;
use prost::bytes::{Buf, BufMut, Bytes};
use prost::{DecodeError, Message};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::Status;
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};

/// As in providers written in Go. A plan request holds three copies of the object.
const LARGEST_MESSAGE: usize = 256 << 20;

pub type Request = http::Request<Incoming>;
pub type Response = http::Response<tonic::body::Body>;

type Replies = Pin<Box<dyn Stream<Item = Result<Vec<u8>, Status>> + Send>>;
type Answer<'a> =
    Pin<Box<dyn Future<Output = Result<tonic::Response<Replies>, Status>> + Send + 'a>>;

/// Decodes a request's message, and starts the work on it.
pub struct Method<'a>(Box<dyn Fn(Bytes) -> Result<Answer<'a>, DecodeError> + Send + 'a>);

impl<'a> Method<'a> {
    pub fn unary<In, Work>(handler: impl Fn(In) -> Work + Send + 'a) -> Self
    where
        In: Message + Default,
        Work: Future<Output: Message> + Send + 'a,
    {
        Self(Box::new(move |message| {
            let work = Box::pin(handler(In::decode(message)?));
            Ok(Box::pin(async move {
                let reply = work.await.encode_to_vec();
                Ok(respond(tokio_stream::once(Ok(reply))))
            }))
        }))
    }

    /// The handler is dropped if the client stops listening.
    pub fn streaming<In, Out, Work>(
        handler: impl Fn(In, UnboundedSender<Out>) -> Work + Send + 'a,
    ) -> Self
    where
        In: Message + Default,
        Out: Message + 'static,
        Work: Future<Output = ()> + Send + 'static,
    {
        Self(Box::new(move |message| {
            let (sender, receiver) = mpsc::unbounded_channel();
            let work = handler(In::decode(message)?, sender.clone());
            spawn(Box::pin(async move {
                tokio::select! {
                    () = work => {}
                    () = sender.closed() => {}
                }
            }));
            let replies = UnboundedReceiverStream::new(receiver);
            let replies = replies.map(|event: Out| Ok(event.encode_to_vec()));
            Ok(Box::pin(std::future::ready(Ok(respond(replies)))))
        }))
    }

    pub async fn answer(self, request: Request) -> Response {
        tonic::server::Grpc::new(Verbatim)
            .max_decoding_message_size(LARGEST_MESSAGE)
            .server_streaming(self, request)
            .await
    }
}

/// tokio's task is compiled for each type of future, so all are of one type.
fn spawn(work: Pin<Box<dyn Future<Output = ()> + Send>>) {
    tokio::spawn(work);
}

fn respond(
    replies: impl Stream<Item = Result<Vec<u8>, Status>> + Send + 'static,
) -> tonic::Response<Replies> {
    tonic::Response::new(Box::pin(replies))
}

impl<'a> tower_service::Service<tonic::Request<Bytes>> for Method<'a> {
    type Response = tonic::Response<Replies>;
    type Error = Status;
    type Future = Answer<'a>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Status>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: tonic::Request<Bytes>) -> Answer<'a> {
        self.0(request.into_inner()).unwrap_or_else(|error| {
            Box::pin(std::future::ready(Err(Status::internal(error.to_string()))))
        })
    }
}

/// The codec of messages that are already encoded.
struct Verbatim;

impl Codec for Verbatim {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for Verbatim {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, message: Vec<u8>, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
