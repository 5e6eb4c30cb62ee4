//! A connection to one server.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use herdr_proto::{PANE_ID_KEY, VIEWER_ID_KEY};
use hyper_util::rt::TokioIo;
use tokio::net::UnixStream;
use tonic::metadata::{AsciiMetadataValue, MetadataMap};
use tonic::service::interceptor::{InterceptedService, Interceptor};
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};

use crate::v1::agent_service_client::AgentServiceClient;
use crate::v1::integration_service_client::IntegrationServiceClient;
use crate::v1::pane_service_client::PaneServiceClient;
use crate::v1::server_service_client::ServerServiceClient;
use crate::v1::tab_service_client::TabServiceClient;
use crate::v1::workspace_service_client::WorkspaceServiceClient;
use crate::v1::worktree_service_client::WorktreeServiceClient;
use crate::{Error, Result, Session, Token};

/// The most that HTTP/2 allows. Each stream has a bound of its own, and with a small one for the
/// connection, three streams that nobody reads would stop all other calls.
const CONNECTION_WINDOW: u32 = i32::MAX as u32;

/// Most answers then come in one write, while a huge one still makes way for a key's echo.
const FRAME_BYTES: u32 = 128 << 10;

/// What the generated stubs send their calls through.
pub type Transport = InterceptedService<Channel, Caller>;

/// Says in every request who is calling.
#[derive(Clone, Default)]
pub struct Caller(MetadataMap);

impl Interceptor for Caller {
    fn call(&mut self, request: Request<()>) -> Result<Request<()>, Status> {
        let (stated, extensions, ()) = request.into_parts();
        let mut headers = self.0.clone().into_headers();
        headers.extend(stated.into_headers());
        Ok(Request::from_parts(MetadataMap::from_headers(headers), extensions, ()))
    }
}

/// A connection to one server. Clones share it, and any number of calls can be under way at once.
///
/// When a local server is restarted, the calls under way fail with `server_unavailable` and the next
/// call connects again.
#[derive(Clone)]
pub struct Client {
    channel: Channel,
    caller: Caller,
}

macro_rules! stubs {
    ($($name:ident: $stub:ident),*) => {$(
        pub fn $name(&self) -> $stub<Transport> {
            $stub::new(self.transport()).max_decoding_message_size(usize::MAX)
        }
    )*};
}

impl Client {
    /// Fails with `server_not_running` if nothing listens on the session's socket.
    ///
    /// Inside one of that session's panes, the client's calls come from that pane.
    pub async fn connect(session: &Session) -> Result<Self> {
        let socket = &session.socket;
        let stream = dial(socket).await.map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::ConnectionRefused => not_running(session),
            _ => Error::unavailable(format!("cannot connect to {}: {error}", socket.display())),
        })?;
        let client = Self::over(stream, Some(socket.clone()));
        // Pane ids mean nothing to any other session.
        let is_ours = std::env::var_os("HERDR_SOCKET_PATH").is_none_or(|ours| Path::new(&ours) == socket);
        Ok(match std::env::var("HERDR_PANE_ID") {
            Ok(pane_id) if is_ours => client.as_pane(&pane_id),
            _ => client,
        })
    }

    /// Connects, first starting the server in the background from the `herdr` at `binary` if need be.
    pub async fn connect_or_start(session: &Session, binary: &Path) -> Result<Self> {
        match Self::connect(session).await {
            Err(error) if error.code == "server_not_running" => crate::launch::start(session, binary).await,
            outcome => outcome,
        }
    }

    /// Speaks over `stream`. Whenever that ends it dials `socket` again, or without one is spent.
    pub(crate) fn over(stream: UnixStream, socket: Option<PathBuf>) -> Self {
        let mut first = Some(stream);
        let connector = tower::service_fn(move |_| {
            let (first, socket) = (first.take(), socket.clone());
            async move {
                match (first, socket) {
                    (Some(stream), _) => Ok(TokioIo::new(stream)),
                    (None, Some(socket)) => dial(&socket).await.map(TokioIo::new),
                    (None, None) => Err(io::Error::new(ErrorKind::NotConnected, "the connection has ended")),
                }
            }
        });
        let endpoint = Endpoint::from_static("http://herdr")
            .initial_connection_window_size(CONNECTION_WINDOW)
            .max_frame_size(FRAME_BYTES);
        Self { channel: endpoint.connect_with_connector_lazy(connector), caller: Caller::default() }
    }

    /// The same connection, acting on the view of an attached client.
    pub fn as_viewer(&self, viewer_id: impl ToString) -> Self {
        self.with_metadata(VIEWER_ID_KEY, &viewer_id.to_string())
    }

    /// The same connection, with this pane as the calling one.
    pub fn as_pane(&self, pane_id: &str) -> Self {
        self.with_metadata(PANE_ID_KEY, pane_id)
    }

    pub(crate) fn with_token(&self, token: &Token) -> Self {
        self.with_metadata(crate::token::HEADER, &format!("Bearer {}", token.as_str()))
    }

    fn with_metadata(&self, key: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        match value.parse::<AsciiMetadataValue>() {
            Ok(value) if !value.is_empty() => client.caller.0.insert(key, value),
            _ => client.caller.0.remove(key),
        };
        client
    }

    /// For calls that are not made through a stub.
    pub fn transport(&self) -> Transport {
        InterceptedService::new(self.channel.clone(), self.caller.clone())
    }

    stubs! {
        workspaces: WorkspaceServiceClient,
        tabs: TabServiceClient,
        panes: PaneServiceClient,
        agents: AgentServiceClient,
        worktrees: WorktreeServiceClient,
        integrations: IntegrationServiceClient,
        server: ServerServiceClient
    }
}

/// A short socket path lies under `/tmp`, where another user could be listening first.
pub(crate) async fn dial(socket: &Path) -> io::Result<UnixStream> {
    let stream = UnixStream::connect(socket).await?;
    if stream.peer_cred()?.uid() != rustix::process::geteuid().as_raw() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    Ok(stream)
}

fn not_running(session: &Session) -> Error {
    let command =
        if session.is_default() { "herdr".into() } else { format!("herdr --session {}", session.name) };
    let message = format!("no server is running at {}; start one with `{command}`", session.socket.display());
    Error::new(Code::Unavailable, "server_not_running", message)
}
