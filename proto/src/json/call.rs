//! Calls any RPC with JSON, over a connection or straight into a server's own handlers.

use bytes::{Buf, BufMut, Bytes};
use serde_json::Value;
use tonic::client::{Grpc, GrpcService};
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::codegen::http::uri::PathAndQuery;
use tonic::codegen::{Body, StdError};
use tonic::{Extensions, Request, Status, Streaming};

use crate::schema::Method;
use crate::{Error, MAX_REQUEST_BYTES, Result};

/// Starts a call. On the wire a unary call is a stream of one, so this serves for both.
pub async fn call<T>(transport: T, method: &'static Method, params: &Value) -> Result<Replies>
where
    T: GrpcService<tonic::body::Body>,
    T::ResponseBody: Body<Data = Bytes, Error: Into<StdError> + Send> + Send + 'static,
{
    let request = super::to_wire(method.request, params)?;
    if request.len() > MAX_REQUEST_BYTES {
        return Err(Error::limit(format!("a request can have {} MiB", MAX_REQUEST_BYTES >> 20)));
    }
    let mut grpc = Grpc::new(transport).max_decoding_message_size(usize::MAX);
    grpc.ready().await.map_err(|error| Error::unavailable(error.into()))?;
    let path = PathAndQuery::from_static(method.path);
    let (_, stream, extensions) =
        grpc.server_streaming(Request::new(request), path, Verbatim).await?.into_parts();
    Ok(Replies { method, stream, extensions })
}

/// The responses to one call.
pub struct Replies {
    method: &'static Method,
    stream: Streaming<Bytes>,
    /// What a handler in this same process attached to its response.
    pub extensions: Extensions,
}

impl Replies {
    /// The next result, with its `type`.
    pub async fn next(&mut self) -> Result<Option<Value>> {
        self.stream.message().await?.map(|bytes| self.result(&bytes)).transpose()
    }

    /// Waits for a response without reading it. False at the end.
    pub async fn skip(&mut self) -> Result<bool> {
        Ok(self.stream.message().await?.is_some())
    }

    /// The only result of a unary call, or the one that ends a wait.
    pub async fn last(mut self) -> Result<Value> {
        let mut last = None;
        while let Some(bytes) = self.stream.message().await? {
            last = Some(bytes);
        }
        self.result(&last.ok_or_else(|| Error::unavailable("the server ended the call without an answer"))?)
    }

    fn result(&self, bytes: &[u8]) -> Result<Value> {
        let mut result = super::from_wire(self.method.response, bytes)?;
        if !self.method.result.is_empty() {
            result["type"] = self.method.result.into();
        }
        Ok(result)
    }
}

/// Passes encoded messages through.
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

    fn encode(&mut self, message: Vec<u8>, out: &mut EncodeBuf<'_>) -> Result<(), Status> {
        out.put_slice(&message);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
