//! `herdr update` and `herdr channel`.

mod feed;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Arg;
use herdr_sdk::config::{self, Channel};
use herdr_sdk::proto::VERSION;
use herdr_sdk::v1::LiveHandoffRequest;
use herdr_sdk::{Client, Error, Result, Session, paths};
use semver::Version;

use super::no_args;
use crate::catalog::Written;
use crate::invocation::{Invocation, block_on, switch};
use crate::output::{Failure, Outcome, print_line};
use feed::{Release, failed};

pub const COMMANDS: &[Written] = &[
    Written::new(
        "update",
        "Install the newest release, and move running sessions to it.",
        |command| command.arg(switch("handoff", "Accepted for older scripts: it always happens.").hide(true)),
        update,
    ),
    Written::new("channel show", "Print the release channel.", no_args, show_channel),
    Written::new(
        "channel set",
        "Choose the release channel, and update.",
        |command| {
            command.arg(
                Arg::new("CHANNEL").required(true).value_parser(["stable", "preview"]).help("The channel."),
            )
        },
        set_channel,
    ),
];

/// The feed that is used unless `update.feed_url` names another.
const BUILT_IN_FEED: Option<&str> = option_env!("HERDR_FEED_URL");

/// A part of a path that shows who installed the binary there, and how they update it.
const PACKAGE_MANAGERS: [(&str, &str, &str); 4] = [
    ("/Cellar/", "Homebrew", "run `brew upgrade herdr`"),
    ("/mise/installs/", "mise", "run `mise upgrade herdr`"),
    ("/nix/store/", "Nix", "update it through your Nix profile or flake"),
    ("/usr/bin/", "your system's package manager", "update it there"),
];

const NO_FEED: &str =
    "this build has no release feed: set `update.feed_url`, or install a newer herdr as you did this one";

fn show_channel(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    print_line(config::load(&paths::config_file()).config.update.channel.as_str())
}

fn set_channel(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let session = invocation.local_session()?;
    let channel =
        if invocation.text("CHANNEL") == Some("preview") { Channel::Preview } else { Channel::Stable };
    if channel == Channel::Preview {
        own_binary().map_err(Failure::text)?;
    }
    config::set(&paths::config_file(), "update.channel", channel.as_str()).map_err(Failure::text)?;
    print_line(format!("the update channel is {}", channel.as_str()))?;
    match install_newest() {
        // The channel is set all the same.
        Err(error) if error.code == "update_unavailable" => print_line(error),
        installed => finish(installed, session),
    }
}

fn update(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let session = invocation.local_session()?;
    finish(install_newest(), session)
}

/// Returns the version that was installed, if any was newer than this one.
fn install_newest() -> Result<Option<Version>> {
    let binary = own_binary()?;
    let settings = config::load(&paths::config_file()).config.update;
    let feed =
        [Some(settings.feed_url.as_str()), BUILT_IN_FEED].into_iter().flatten().find(|url| !url.is_empty());
    let feed = feed.ok_or_else(|| unavailable(NO_FEED))?;
    let release = Release::newest(feed, settings.channel)?;
    if release.version <= VERSION.parse().map_err(failed)? {
        return Ok(None);
    }
    install(&release, &binary).map(|()| Some(release.version))
}

fn finish(installed: Result<Option<Version>>, current: Session) -> Outcome {
    let Some(version) = installed.map_err(Failure::text)? else {
        return print_line(format!("herdr {VERSION} is up to date"));
    };
    print_line(format!("updated herdr from {VERSION} to {version}"))?;
    block_on(hand_over_sessions(current))
}

fn unavailable(advice: &str) -> Error {
    let then = "then `herdr server live-handoff` moves running panes to the new version";
    Error::refused("update_unavailable", format!("{advice}; {then}"))
}

/// This program's file, unless a package manager looks after it.
fn own_binary() -> Result<PathBuf> {
    let binary = std::env::current_exe().and_then(fs::canonicalize).map_err(failed)?;
    let path = binary.to_string_lossy();
    let manager = PACKAGE_MANAGERS.iter().find(|(mark, ..)| path.contains(mark));
    match manager {
        Some((_, manager, how)) => Err(unavailable(&format!("herdr was installed by {manager}: {how}"))),
        None => Ok(binary.clone()),
    }
}

/// Replaces `binary` in one step, and only with a whole download that runs.
fn install(release: &Release, binary: &Path) -> Result<()> {
    let unwritable = |error: std::io::Error| failed(format!("cannot replace {}: {error}", binary.display()));
    let dir = binary.parent().unwrap_or(Path::new("/"));
    let mut next = tempfile::Builder::new().prefix(".herdr-update-").tempfile_in(dir).map_err(unwritable)?;
    release.download(next.as_file_mut())?;
    let mode = fs::metadata(binary).map_err(unwritable)?.permissions().mode() & 0o777;
    let file = next.as_file();
    file.set_permissions(Permissions::from_mode(mode)).and_then(|()| file.sync_all()).map_err(unwritable)?;

    // A file that is open for writing cannot be run.
    let next = next.into_temp_path();
    let trial = Command::new(&next).arg("--version").stdin(Stdio::null()).output();
    let said = trial.map_err(|error| failed(format!("the new binary does not run here: {error}")))?.stdout;
    let (said, promised) = (String::from_utf8_lossy(&said), format!("herdr {}", release.version));
    if said.trim() != promised {
        return Err(failed(format!("the new binary calls itself {:?}, not {promised:?}", said.trim())));
    }
    next.persist(binary).map_err(|failure| unwritable(failure.error))
}

/// Each session moves to whatever now lies at the path that it was started from.
async fn hand_over_sessions(current: Session) -> Outcome {
    let mut sessions = Session::list();
    sessions.extend(Some(current).filter(|current| !sessions.contains(current)));
    let mut failures = Vec::new();
    for session in sessions {
        let Ok(client) = Client::connect(&session).await else { continue };
        match client.server().live_handoff(LiveHandoffRequest::default()).await.map_err(Error::from) {
            Ok(_) => print_line(format!("handed over session {}", session.name))?,
            Err(error) => failures.push(format!("session {} stays on its old server: {error}", session.name)),
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::text(failures.join("; "))) }
}
