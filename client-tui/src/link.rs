//! Keeps one server attached, and tries again whenever the link breaks.

use std::time::Duration;

use herdr_sdk::v1::attach_request::Kind as Request;
use herdr_sdk::v1::{AttachRequest, Hello, WatchEventsRequest, attach_response};
use herdr_sdk::{Backoff, Client, Error, Host, Result, events};
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;
use tokio_stream::wrappers::UnboundedReceiverStream;

/// A link that lasted this long was sound, so its retries start afresh.
const SOUND_LINK: Duration = Duration::from_secs(5);
/// A host that refused us is not pestered: it may ban those who keep failing to log in.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(120);

/// One attachment. Its queue ends with it, so nothing typed into a dead link arrives later.
pub struct Link {
    /// Its calls act on this client's view.
    pub client: Client,
    requests: mpsc::UnboundedSender<AttachRequest>,
}

impl Link {
    pub fn send(&self, request: Request) {
        let _ = self.requests.send(AttachRequest { kind: Some(request) });
    }
}

#[allow(clippy::large_enum_variant, reason = "each is moved once, and frames must not be boxed again")]
pub enum News {
    Up(Link),
    Down(Error),
    Said(attach_response::Kind),
    Changed(events::Item),
}

pub struct Dialer {
    /// The server's index in the fleet, which goes with its news.
    pub server: usize,
    pub host: Host,
    /// What to open the next attachment with.
    pub hello: watch::Receiver<Hello>,
    pub news: mpsc::Sender<(usize, News)>,
}

impl Dialer {
    pub async fn run(self, mut connected: Option<Client>) {
        let mut backoff = Backoff::default();
        while !self.news.is_closed() {
            let mut up_since = None;
            let Err(error) = self.attach(connected.take(), &mut up_since).await;
            let refused =
                matches!(&*error.code, "login_refused" | "host_key_rejected" | "forwarding_refused");
            self.tell(News::Down(error)).await;
            if up_since.is_some_and(|since| since.elapsed() > SOUND_LINK) {
                backoff = Backoff::default();
            }
            if refused { tokio::time::sleep(PAUSE_AFTER_REFUSAL).await } else { backoff.wait().await }
        }
    }

    async fn attach(&self, connected: Option<Client>, up_since: &mut Option<Instant>) -> Result<!> {
        let client = match connected {
            Some(client) => client,
            None => self.host.connect().await?,
        };
        let hello = self.hello.borrow().clone();
        let shows_session = hello.terminal_id.is_none();
        // The pane that a nested client runs in is not the one that its keys mean.
        let client = client.as_pane("").as_viewer(&hello.viewer_id);
        let (requests, queued) = mpsc::unbounded_channel();
        let link = Link { client: client.clone(), requests };
        link.send(Request::Hello(hello));
        let mut said = client.server().attach(UnboundedReceiverStream::new(queued)).await?.into_inner();
        self.tell(News::Up(link)).await;
        *up_since = Some(Instant::now());

        let events = async {
            if shows_session {
                let request = WatchEventsRequest { snapshot: true, ..Default::default() };
                let mut changes = client.server().watch_events(request).await?.into_inner();
                while let Some(response) = changes.message().await? {
                    if let Some(change) = response.kind {
                        self.tell(News::Changed(change)).await;
                    }
                }
                return Err(Error::unavailable("the server stopped sending events"));
            }
            std::future::pending::<Result<!>>().await
        };
        // Why the attachment ends says more than why the events do, so it gets a moment to.
        let events = async {
            let ended = events.await;
            tokio::time::sleep(Duration::from_millis(300)).await;
            ended
        };
        let view = async {
            while let Some(response) = said.message().await? {
                if let Some(kind) = response.kind {
                    self.tell(News::Said(kind)).await;
                }
            }
            Err(Error::unavailable("the server ended the attachment"))
        };
        tokio::select! {
            ended = view => ended,
            ended = events => ended,
        }
    }

    async fn tell(&self, news: News) {
        let _ = self.news.send((self.server, news)).await;
    }
}
