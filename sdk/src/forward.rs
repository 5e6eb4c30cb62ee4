//! A local TCP port that leads to a host, for gRPC clients that know nothing of SSH.
//!
//! It relays calls rather than bytes, so its address and token stay the same when the link is made
//! anew or the far server restarts with another port and token.

use std::convert::Infallible;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tonic::Status;
use tonic::body::Body;
use tower::ServiceExt;

use crate::v1::WatchEventsRequest;
use crate::{Backoff, Client, Error, Host, Result, Token};

/// How long a call waits for a lost link to come back.
const LINK_PATIENCE: Duration = Duration::from_secs(10);

const MAX_CONNECTIONS: usize = 200;

pub struct Forward {
    pub address: SocketAddr,
    pub token: Arc<Token>,
    listener: TcpListener,
}

impl Forward {
    /// Listens on loopback. Port 0 picks a free one.
    pub async fn bind(port: u16) -> Result<Self> {
        let failed =
            |error| Error::failed("open_tcp_failed", format!("cannot listen on port {port}: {error}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        Ok(Self {
            address: listener.local_addr().map_err(failed)?,
            token: Token::generate()?.into(),
            listener,
        })
    }

    /// Relays calls to `host`, over `client` at first, until this future is dropped.
    pub async fn serve(self, host: Host, client: Client) -> Infallible {
        let (link, linked) = watch::channel(Ok(client.clone()));
        let mut connections = JoinSet::new();
        let accept = async {
            loop {
                let Ok((stream, _)) = self.listener.accept().await else {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                };
                while connections.try_join_next().is_some() {}
                if connections.len() < MAX_CONNECTIONS && stream.set_nodelay(true).is_ok() {
                    let (token, linked) = (self.token.clone(), linked.clone());
                    let service =
                        hyper::service::service_fn(move |call| answer(call, token.clone(), linked.clone()));
                    let mut server = http2::Builder::new(TokioExecutor::new());
                    connections.spawn(
                        server.max_concurrent_streams(None).serve_connection(TokioIo::new(stream), service),
                    );
                }
            }
        };
        tokio::select! {
            never = accept => never,
            never = keep_linked(host, client, link) => never,
        }
    }
}

async fn keep_linked(host: Host, mut client: Client, link: watch::Sender<Result<Client>>) -> Infallible {
    loop {
        // A stream of a rare event is a way to hear of the connection's end.
        let request = WatchEventsRequest { types: vec!["workspace_reordered".into()], ..Default::default() };
        if let Ok(mut events) = client.server().watch_events(request).await {
            while let Ok(Some(_)) = events.get_mut().message().await {}
        }
        let mut outcome = Err(Error::unavailable(format!("lost the connection to {}", host.name())));
        let mut backoff = Backoff::default();
        client = loop {
            _ = link.send_replace(outcome.clone());
            if let Ok(client) = outcome {
                break client;
            }
            backoff.wait().await;
            outcome = host.connect().await;
        };
    }
}

async fn answer(
    mut call: http::Request<Incoming>,
    token: Arc<Token>,
    mut linked: watch::Receiver<Result<Client>>,
) -> Result<http::Response<Body>, Infallible> {
    let relayed = async {
        token.check(call.headers_mut())?;
        let is_settled = |link: &Result<Client>| !link.as_ref().is_err_and(crate::host::can_pass);
        _ = tokio::time::timeout(LINK_PATIENCE, linked.wait_for(is_settled)).await.is_ok();
        let client = linked.borrow().clone()?;
        let response = client.transport().oneshot(call.map(Body::new)).await;
        response.map_err(|error| Error::unavailable(format!("lost the server: {error}")))
    };
    Ok(relayed.await.map_or_else(|error| Status::from(error).into_http(), |response| response.map(Body::new)))
}
