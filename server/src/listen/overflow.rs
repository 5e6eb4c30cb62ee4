//! Connections past the limit. Each gets a moment for quick calls, such as closing panes, and no waits.

use std::time::Duration;

use herdr_proto::Error;
use herdr_proto::schema::{self, METHODS};
use tokio::net::UnixStream;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::api::{Api, Request, refusal};

const MAX_CONNECTIONS: usize = 10_000;
/// Lasting connections leave this many descriptors to brief ones and to the server's own files.
const SPARE_DESCRIPTORS: u64 = 24;
/// How long a brief connection has to make its calls, and then to take their answers.
const MOMENT: Duration = Duration::from_millis(250);
const FAREWELL: Duration = Duration::from_secs(5);

/// Whether a new connection is past the limit, beside those that are `open`.
pub fn includes(stream: &UnixStream, open: usize) -> bool {
    open >= MAX_CONNECTIONS || herdr_os::descriptors_left_after(stream) < SPARE_DESCRIPTORS
}

/// Refuses the calls that would hold a connection.
pub fn without_waits(api: Api) -> Api {
    Api::new(tower::service_fn(move |request: Request| {
        let (path, api) = (request.uri().path(), api.clone());
        let lasts = |method: &schema::Method| method.waits || method.streams;
        let is_refused = METHODS.iter().any(|method| method.path == path && lasts(method));
        async move {
            if is_refused {
                let message =
                    "the server has too many connections to wait on another; end some, or raise `ulimit -Hn`";
                return Ok(refusal(Error::limit(message)));
            }
            api.oneshot(request).await
        }
    }))
}

/// Asks a conversation to `stop` after a moment, and ends it if it does not.
pub async fn briefly(conversation: impl Future<Output = ()>, stop: CancellationToken) {
    let limit = async {
        sleep(MOMENT).await;
        stop.cancel();
        sleep(FAREWELL).await;
    };
    tokio::select! {
        () = conversation => {}
        () = limit => {}
    }
}
