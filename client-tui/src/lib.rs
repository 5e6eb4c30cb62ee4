//! Herdr's terminal interface: a client like any other, built on the SDK alone.
//!
//! It leaves terminal emulation, the encoding of input and the sizes of panes to the server, and the
//! reading of config and keymap to the SDK.

mod actions;
mod app;
mod calls;
mod canvas;
mod chrome;
mod clipboard;
mod clock;
mod commands;
mod context;
mod desktop;
mod errands;
mod fleet;
mod layers;
mod link;
mod menus;
mod mouse;
mod notifier;
mod outer;
mod prefs;
mod press;
mod screen;
mod selection;
mod sound;
mod stack;
mod target;
mod text;
mod theme;
mod title;
mod uplink;
mod widgets;

use std::io::Write;

use herdr_sdk::config::{self, Loaded};
use herdr_sdk::v1::Hello;
use herdr_sdk::{Client, Error, Host, Result, paths};
use ratatui::layout::Rect;
use tokio::sync::{mpsc, watch};

use crate::app::App;
use crate::calls::Calls;
use crate::chrome::{Sidebar, StatusValues};
use crate::context::Context;
use crate::fleet::{Fleet, Server};
use crate::link::Dialer;
use crate::outer::Outer;
use crate::prefs::Prefs;
use crate::uplink::Uplink;

/// News that may wait for the event loop; past it, links stop reading.
const QUEUED_NEWS: usize = 256;

/// Shows a host's session, starting its server if need be, until the user detaches.
///
/// Beside a session of this machine it shows the saved fleet.
pub async fn run(host: Host) -> Result<()> {
    let loaded = config::load(&paths::config_file());
    if std::env::var_os("HERDR_PANE_ID").is_some() && !loaded.config.experimental.allow_nested {
        let message = "this is a Herdr pane already; set experimental.allow_nested to run Herdr inside Herdr";
        return Err(Error::refused("nested_session", message));
    }
    require_terminal()?;
    let client = host.connect_or_start(&paths::installed_binary().map_err(terminal_failed)?).await?;
    let cwd = std::env::current_dir().ok().filter(|_| !host.is_remote()).unwrap_or_default();
    let hello = Hello { first_workspace_cwd: Some(cwd.to_string_lossy().into()), ..Hello::default() };
    let others = if host.is_remote() { Ok(Vec::new()) } else { Host::saved() };
    show(host, client, others, hello, loaded).await
}

/// Shows one terminal or pane, alone and at the full size, until the user detaches or it ends.
pub async fn attach(host: Host, terminal_id: String, takeover: bool) -> Result<()> {
    require_terminal()?;
    let client = host.connect_interactively().await?;
    let hello = Hello { terminal_id: Some(terminal_id), takeover, ..Hello::default() };
    show(host, client, Ok(Vec::new()), hello, config::load(&paths::config_file())).await
}

async fn show(
    first: Host,
    client: Client,
    others: Result<Vec<Host>>,
    hello: Hello,
    loaded: Loaded,
) -> Result<()> {
    let (others, fleet_problem) =
        others.map_or_else(|error| (Vec::new(), Some(error)), |hosts| (hosts, None));
    let hosts = [vec![first], others].concat();
    let (sequels, sequels_out) = mpsc::unbounded_channel();
    let mut cx = Context {
        fleet: Fleet {
            servers: hosts.iter().map(|host| Server::new(host.name().into(), host.is_remote())).collect(),
            active: 0,
        },
        calls: Calls::new(sequels),
        outer: Outer::enter().map_err(terminal_failed)?,
        area: Outer::area().unwrap_or(Rect::new(0, 0, 80, 24)),
        direct: hello.terminal_id.is_some(),
        sidebar: Sidebar::new(loaded.config.ui.sidebar_start_collapsed),
        prefs: Prefs::new(loaded.config, None),
        status_values: StatusValues::default(),
        toasts: Default::default(),
        errands: Default::default(),
        selection: None,
        last_pane: None,
        opened: Vec::new(),
        exit: None,
    };
    StatusValues::restart(&mut cx);
    if !cx.direct {
        prefs::report(&mut cx, &loaded.diagnostics);
        fleet_problem.iter().for_each(|error| cx.toasts.error(error));
        if cx.prefs.config.onboarding && !loaded.failed {
            cx.open(layers::welcome::Welcome);
        }
    }

    let viewer_id = format!("{:016x}", fastrand::u64(..));
    let (news, news_out) = mpsc::channel(QUEUED_NEWS);
    let mut first = Some((client, hello));
    let uplinks = hosts.into_iter().enumerate().map(|(server, host)| {
        let (client, hello) = first.take().unzip();
        // The event loop fills in the rest before this task first runs.
        let (sender, hello) =
            watch::channel(Hello { viewer_id: viewer_id.clone(), ..hello.unwrap_or_default() });
        tokio::spawn(Dialer { server, host, hello, news: news.clone() }.run(client));
        Uplink::new(server, sender)
    });
    let last_words =
        App::new(cx, uplinks.collect()).run(news_out, sequels_out).await.map_err(terminal_failed)??;
    // After a hang-up there is nobody to read them.
    let _ = writeln!(std::io::stdout(), "herdr: {last_words}");
    Ok(())
}

fn require_terminal() -> Result<()> {
    let message =
        "standard input and output must be a terminal; see `herdr --help` for commands that need none";
    if Outer::is_available() { Ok(()) } else { Err(Error::refused("not_a_terminal", message)) }
}

fn terminal_failed(error: std::io::Error) -> Error {
    Error::failed("terminal_failed", format!("cannot use the terminal: {error}"))
}
