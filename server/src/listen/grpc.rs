//! One HTTP/2 connection.

use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tonic::body::Body;
use tower::ServiceExt;

use super::api::Api;

/// Further calls on one connection wait their turn.
const MAX_CALLS: u32 = 4096;

/// Serves calls until the client leaves, or until `stop` and the end of those under way.
pub async fn serve(io: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, api: Api, stop: impl Future) {
    let service = hyper::service::service_fn(move |request: http::Request<_>| {
        api.clone().oneshot(request.map(Body::new))
    });
    let connection = http2::Builder::new(TokioExecutor::new())
        .max_concurrent_streams(MAX_CALLS)
        // A client may cancel all of its waits at once.
        .max_pending_accept_reset_streams(MAX_CALLS as usize)
        .auto_date_header(false)
        .serve_connection(TokioIo::new(io), service);
    let mut connection = std::pin::pin!(connection);
    let ended = tokio::select! {
        biased;
        ended = &mut connection => ended,
        _ = stop => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!("a connection ended: {error}");
    }
}
