//! An event stream that outlasts its connections.

use tokio_stream::Stream;

use crate::v1::WatchEventsRequest;
pub use crate::v1::watch_events_response::Kind as Item;
use crate::{Client, Error, Host, Result};

/// Follows a host's events, over `client` at first. When the connection is lost it connects again and
/// resumes after the last event seen, so every event arrives once or [`Item::Missed`] says otherwise.
///
/// It ends with an error when the server is stopped or the request is refused.
pub fn watch(
    host: Host,
    mut client: Client,
    mut request: WatchEventsRequest,
) -> impl Stream<Item = Result<Item>> {
    let wants_snapshot = request.snapshot;
    let mut started = false;
    async_stream::try_stream! {
        'subscribe: loop {
            let gives_snapshots = request.snapshot;
            let mut stream = client.server().watch_events(request.clone()).await.map(tonic::Response::into_inner);
            let error = loop {
                let message = match &mut stream {
                    Ok(stream) => stream.message().await,
                    Err(status) => Err(status.clone()),
                };
                let item = match message {
                    Ok(Some(response)) => response.kind,
                    Ok(None) => break Error::unavailable("the server ended the event stream"),
                    Err(status) => break Error::from(status),
                };
                let Some(item) = item else { continue };
                // From here a snapshot is asked for only while one is owed, since asking skips events.
                (request.after, request.snapshot) = match &item {
                    Item::Started(start) => (Some(start.seq), request.snapshot),
                    Item::Missed(gap) => (Some(gap.seq), wants_snapshot),
                    Item::Snapshot(snapshot) => (Some(snapshot.seq), false),
                    Item::Event(event) => (Some(event.seq), false),
                };
                if !matches!(item, Item::Started(_)) || !std::mem::replace(&mut started, true) {
                    yield item;
                }
                if request.snapshot && !gives_snapshots {
                    continue 'subscribe;
                }
            };
            if !crate::can_pass(&error) {
                Err(error)?;
            }
            client = host.reconnect().await?;
        }
    }
}
