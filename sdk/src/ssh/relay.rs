//! A background process that keeps one proven connection to a far server, for commands to share.
//!
//! A connection of its own costs a command three round trips: to open SSH's channel, to challenge the
//! server, and to call. Through the relay's private socket it costs one. The relay never runs `ssh`. It
//! ends with its connection, or when it is not used, and the next command starts another.

use std::fs;

use rustix::net::{RecvFlags, recv};
use tokio::io::Interest;
use tokio::net::UnixListener;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::tunnel::{LINK_PATIENCE, Tunnel, unusable};
use super::{Remote, command};
use crate::{Client, Result, client, proxy};

/// A client of the relay, if one is running.
pub async fn connect(remote: &Remote) -> Result<Option<Client>> {
    let Ok(stream) = client::dial(&Tunnel::of(remote)?.relay_socket()).await else { return Ok(None) };
    // It speaks first, once it has a server. So no call is lost to a relay that is just ending.
    let peek = stream.async_io(Interest::READABLE, || Ok(recv(&stream, &mut [0], RecvFlags::PEEK)?.0));
    let greeted = matches!(timeout(LINK_PATIENCE, peek).await, Ok(Ok(1)));
    Ok(greeted.then(|| Client::over(stream, None)))
}

/// Is the relay, over the tunnel that is open now, unless another process is.
pub async fn run(remote: &Remote) -> Result<()> {
    let tunnel = Tunnel::of(remote)?;
    let (Some(claim), Some(ticket)) = (tunnel.claim_relay()?, tunnel.ticket()) else { return Ok(()) };
    let socket = tunnel.relay_socket();
    _ = fs::remove_file(&socket);
    let listener = UnixListener::bind(&socket).map_err(|error| unusable(&socket, error))?;
    let mut callers = JoinSet::new();
    if let Ok(Some(client)) = ticket.connect().await {
        tokio::select! {
            biased;
            () = proxy::lost(&client) => {}
            () = accept_until_unused(&listener, &client, &mut callers) => {}
        }
    }
    _ = fs::remove_file(&socket);
    drop((listener, claim));
    callers.join_all().await;
    Ok(())
}

async fn accept_until_unused(listener: &UnixListener, client: &Client, callers: &mut JoinSet<()>) {
    let linger = command::linger();
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    let client = client.clone();
                    callers.spawn(proxy::serve(stream, move |call| proxy::pass_on(call, client.clone())));
                }
                Err(_) => sleep(proxy::ACCEPT_PAUSE).await,
            },
            Some(_) = callers.join_next() => {}
            () = sleep(linger), if callers.is_empty() => return,
        }
    }
}
