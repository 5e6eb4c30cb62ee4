//! Accepts connections, and tells the two protocols apart by their first byte.

mod acceptor;
pub mod api;
mod authority;
pub mod bulk;
mod grpc;
mod overflow;
mod tcp;

use std::io;
use std::sync::Arc;

use herdr_sdk::config::Config;
use rustix::net::{RecvFlags, recv};
use tokio::io::Interest;
use tokio::net::UnixStream;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::acceptor::Acceptor;
use self::api::Api;
use self::authority::AuthorityFix;
pub use self::tcp::TcpPort;
use crate::json_lines;
use crate::recovery::Gate;
use crate::services::Services;

/// Serves until `shutdown`, and then until the calls under way have ended.
pub async fn serve(
    listener: std::os::unix::net::UnixListener,
    services: Services,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    let mut acceptor = Acceptor::new(listener)?;
    let api = api::new(services.clone());
    let (stop, mut connections) = (CancellationToken::new(), JoinSet::new());
    let mut shutdown = std::pin::pin!(shutdown);
    loop {
        tokio::select! {
            biased;
            () = &mut shutdown => break,
            Some(_) = connections.join_next() => {}
            stream = accept(&mut acceptor, &services.hub.gate) => {
                let (api, config, stop) = (api.clone(), services.hub.config(), stop.child_token());
                if overflow::includes(&stream, connections.len()) {
                    let conversation = converse(stream, overflow::without_waits(api), config, stop.clone());
                    connections.spawn(overflow::briefly(conversation, stop));
                } else {
                    connections.spawn(converse(stream, api, config, stop));
                }
            }
        }
    }
    stop.cancel();
    while connections.join_next().await.is_some() {}
    Ok(())
}

/// During a hand-over, connections stay in the socket for the next server.
async fn accept(acceptor: &mut Acceptor, gate: &Gate) -> UnixStream {
    loop {
        gate.opened().await;
        tokio::select! {
            biased;
            () = gate.closed() => {}
            stream = acceptor.accept() => return stream,
        }
    }
}

async fn converse(stream: UnixStream, api: Api, config: Arc<Config>, stop: CancellationToken) {
    let mut first = [0];
    let peek = stream.async_io(Interest::READABLE, || Ok(recv(&stream, &mut first, RecvFlags::PEEK)?.0));
    let Some(Ok(1)) = stop.run_until_cancelled(peek).await else { return };
    match first {
        // HTTP/2 begins with "PRI".
        [b'P'] => grpc::serve(AuthorityFix::new(stream), api, stop.cancelled()).await,
        _ => Box::pin(json_lines::serve(stream, api, &config)).await,
    }
}
