//! The gRPC handlers. They translate: the work is done by the modules that they call.

mod agent;
mod integration;
mod layout;
mod pane;
mod params;
mod server;
mod tab;
mod workspace;
mod worktree;

use std::sync::Arc;

use herdr_proto::Result;
use tokio_stream::{Stream, StreamExt};
use tonic::codegen::BoxStream;
use tonic::{Response, Status};

use crate::hub::Hub;
use crate::listen::bulk;
use crate::viewers;

/// Implements every service of `herdr.proto`.
#[derive(Clone)]
pub struct Services {
    pub hub: Arc<Hub>,
}

impl Services {
    /// Makes the attached client with this id the one that focus calls act on.
    pub fn use_viewer(&self, id: &str) {
        if let Some(attachment) = self.hub.read(|mux| mux.viewers.attachment_of(id)) {
            viewers::attach::mark_used(&self.hub, attachment);
        }
    }
}

type Reply<T> = Result<Response<T>, Status>;

fn reply<T: prost::Message>(result: Result<T>) -> Reply<T> {
    let mut response = Response::new(result?);
    bulk::mark(&mut response);
    Ok(response)
}

fn stream<I, T>(
    items: impl Stream<Item = Result<I>> + Send + 'static,
    wrap: fn(I) -> T,
) -> Reply<BoxStream<T>>
where
    I: 'static,
    T: 'static,
{
    Ok(Response::new(Box::pin(items.map(move |item| Ok(wrap(item?))))))
}
