//! `herdr events`: a line of JSON for each event, across restarts of the server.

use herdr_sdk::events;
use herdr_sdk::proto::{json, schema};
use herdr_sdk::v1::WatchEventsResponse;
use tokio_stream::StreamExt;

use super::no_args;
use crate::catalog::Written;
use crate::invocation::{Invocation, block_on};
use crate::output::{Outcome, print_line};

pub const COMMANDS: &[Written] = &[Written::extending("events", no_args, run)];

fn run(invocation: &Invocation) -> Outcome {
    let request = json::parse(&schema::WATCH_EVENTS_REQUEST, &invocation.rpc().request(invocation)?)?;
    block_on(async {
        let host = invocation.host()?;
        let client = host.connect_interactively().await?;
        let mut items = std::pin::pin!(events::watch(host, client, request));
        while let Some(item) = items.next().await {
            print_line(json::of(
                &schema::WATCH_EVENTS_RESPONSE,
                &WatchEventsResponse { kind: Some(item?) },
            )?)?;
        }
        Ok(())
    })
}
