//! The loopback port that SSH forwards to. It is closed until asked for, and every call needs its token.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::OpenTcpResponse;
use herdr_proto::{Error, Result};
use herdr_sdk::Token;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, OnceCell, Semaphore};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use super::api::{self, Api};
use super::grpc;
use crate::services::Services;

/// Any user of the machine can connect, so these bound what strangers can hold.
const MAX_CONNECTIONS: usize = 512;
const TIME_TO_SHOW_TOKEN: Duration = Duration::from_secs(10);

const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// The port and its token last as long as this process, and are never written down.
#[derive(Default)]
pub struct TcpPort(OnceCell<OpenTcpResponse>);

impl TcpPort {
    pub async fn open(&self, services: &Services) -> Result<OpenTcpResponse> {
        let failed = |error: io::Error| Error::failed("open_tcp_failed", format!("cannot listen: {error}"));
        let open = || async {
            let token = Token::generate()?;
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
            let port = listener.local_addr().map_err(failed)?.port().into();
            let opened = OpenTcpResponse { port, token: token.as_str().to_owned() };
            tokio::spawn(serve(
                listener,
                token.into(),
                api::new(services.clone()),
                services.hub.stopping.clone(),
            ));
            Ok(opened)
        };
        self.0.get_or_try_init(open).await.cloned()
    }
}

async fn serve(listener: TcpListener, token: Arc<Token>, api: Api, stop: CancellationToken) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match (accepted, places.clone().try_acquire_owned()) {
            (Ok((stream, _)), Ok(place)) => {
                let conversation = converse(stream, token.clone(), api.clone(), stop.clone());
                tokio::spawn(async move { (conversation.await, drop(place)) });
            }
            (Ok(_), Err(_)) => tracing::debug!("refused a TCP connection: {MAX_CONNECTIONS} are open"),
            (Err(_), _) => tokio::time::sleep(RETRY_PAUSE).await,
        }
    }
    // A stranger who got the port now could have challenges answered over a connection that is still open.
    std::mem::forget(listener);
}

async fn converse(stream: TcpStream, token: Arc<Token>, api: Api, stop: CancellationToken) {
    _ = stream.set_nodelay(true);
    let token_shown = Arc::new(Notify::new());
    let shown = token_shown.clone();
    let guarded = tower::service_fn(move |mut request: api::Request| {
        let admitted = token.check(request.headers_mut()).map(|()| {
            shown.notify_one();
            api.clone().oneshot(request)
        });
        async {
            match admitted {
                Ok(call) => call.await,
                Err(refusal) => Ok(refusal.into_http()),
            }
        }
    });
    tokio::select! {
        () = grpc::serve(stream, Api::new(guarded), stop.cancelled()) => {}
        Err(_) = tokio::time::timeout(TIME_TO_SHOW_TOKEN, token_shown.notified()) => {}
    }
}
