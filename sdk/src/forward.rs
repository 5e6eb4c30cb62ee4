//! A local TCP port that leads to a host, for gRPC clients that know nothing of SSH.
//!
//! It relays calls rather than bytes, so its address and token stay the same when the link is made
//! anew or the far server restarts with another port and token.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::proxy::{self, Answer, Call};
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
    pub async fn serve(self, host: Host, client: Client) -> ! {
        let (link, linked) = watch::channel(Ok(client.clone()));
        let mut connections = JoinSet::new();
        let accept = async {
            loop {
                let Ok((stream, _)) = self.listener.accept().await else {
                    tokio::time::sleep(proxy::ACCEPT_PAUSE).await;
                    continue;
                };
                while connections.try_join_next().is_some() {}
                if connections.len() < MAX_CONNECTIONS && stream.set_nodelay(true).is_ok() {
                    let (token, linked) = (self.token.clone(), linked.clone());
                    connections
                        .spawn(proxy::serve(stream, move |call| answer(call, token.clone(), linked.clone())));
                }
            }
        };
        tokio::select! {
            never = accept => never,
            never = keep_linked(host, client, link) => never,
        }
    }
}

async fn keep_linked(host: Host, mut client: Client, link: watch::Sender<Result<Client>>) -> ! {
    loop {
        proxy::lost(&client).await;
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

async fn answer(mut call: Call, token: Arc<Token>, mut linked: watch::Receiver<Result<Client>>) -> Answer {
    token.check(call.headers_mut())?;
    let is_settled = |link: &Result<Client>| !link.as_ref().is_err_and(crate::host::can_pass);
    _ = tokio::time::timeout(LINK_PATIENCE, linked.wait_for(is_settled)).await.is_ok();
    let client = linked.borrow().clone()?;
    proxy::pass_on(call, client).await
}
