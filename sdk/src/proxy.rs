//! Taking calls on one connection, and making them on another.

use std::convert::Infallible;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tonic::body::Body;
use tonic::{Code, ConnectError, Status};
use tower::ServiceExt;

use crate::v1::WatchEventsRequest;
use crate::{Client, Error};

/// The pause after a failure to accept, since the kernel does not say when a descriptor becomes free.
pub const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub type Call = http::Request<Incoming>;
pub type Answer = Result<http::Response<Body>, Status>;

/// Answers the calls on a connection until the caller leaves.
pub async fn serve<F: Future<Output = Answer> + Send + 'static>(
    connection: impl AsyncRead + AsyncWrite + Unpin,
    answer: impl Fn(Call) -> F,
) {
    let service = hyper::service::service_fn(move |call| {
        let answer = answer(call);
        async { Ok::<_, Infallible>(answer.await.unwrap_or_else(Status::into_http)) }
    });
    let mut server = http2::Builder::new(TokioExecutor::new());
    _ = server.max_concurrent_streams(None).serve_connection(TokioIo::new(connection), service).await;
}

pub async fn pass_on(call: Call, client: Client) -> Answer {
    match client.transport().oneshot(call.map(Body::new)).await {
        Ok(response) => Ok(response.map(Body::new)),
        Err(error) if was_never_sent(&error) => {
            let message = "the connection to the server has ended; the call did not run, so repeat it";
            Err(Error::new(Code::Unavailable, "server_restarting", message).into())
        }
        Err(error) => Err(Error::unavailable(format!("lost the server: {error}")).into()),
    }
}

fn was_never_sent(error: &(dyn std::error::Error + 'static)) -> bool {
    error.is::<ConnectError>() || error.source().is_some_and(was_never_sent)
}

/// Resolves when the client's connection ends, or its server stops or hands over.
pub async fn lost(client: &Client) {
    // A stream of a rare event costs nothing until then.
    let request = WatchEventsRequest { types: vec!["workspace_reordered".into()], ..Default::default() };
    if let Ok(mut events) = client.server().watch_events(request).await {
        while let Ok(Some(_)) = events.get_mut().message().await {}
    }
}
