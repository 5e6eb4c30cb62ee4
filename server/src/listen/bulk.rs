//! Answers so large that encoding them on the server's thread would hold up typing.

use std::convert::Infallible;

use http_body_util::BodyExt;
use tokio::runtime::Handle;
use tonic::body::Body;

use super::api::Response;

/// About a millisecond of encoding.
const BULKY_BYTES: usize = 1 << 20;

#[derive(Clone)]
struct Bulky;

pub fn mark(response: &mut tonic::Response<impl prost::Message>) {
    if response.get_ref().encoded_len() > BULKY_BYTES {
        response.extensions_mut().insert(Bulky);
    }
}

pub fn is_marked(extensions: &http::Extensions) -> bool {
    extensions.get::<Bulky>().is_some()
}

/// Tonic encodes a message when its body is first read, so a bulky one's is read here.
pub async fn encode(
    call: impl Future<Output = Result<Response, Infallible>>,
) -> Result<Response, Infallible> {
    let (head, body) = call.await?.into_parts();
    if !is_marked(&head.extensions) {
        return Ok(Response::from_parts(head, body));
    }
    let encoded = aside(body.collect()).await;
    Ok(encoded.map_or_else(tonic::Status::into_http, |body| Response::from_parts(head, Body::new(body))))
}

/// Runs `work` on another thread.
pub async fn aside<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    herdr_pty::off_thread_unless(false, || Handle::current().block_on(work)).await
}
