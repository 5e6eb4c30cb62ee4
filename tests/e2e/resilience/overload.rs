//! Past a limit, only the request that passes it fails.

use std::process::Stdio;

use futures_util::future::join_all;
use herdr_sdk::{Error, v1 as pb};
use herdr_tests::{Session, Tui, eventually, within};
use tokio::io::AsyncWriteExt;
use tokio::net::UnixStream;

use crate::support::*;

async fn under_limit(ulimit: &str) -> Session {
    let mut session = Session::prepare();
    session.wrap(["sh", "-c", &format!(r#"ulimit {ulimit}; exec "$@""#), "sh"]).launch().await;
    session
}

#[tokio::test]
async fn a_low_soft_limit_on_open_files_is_raised() {
    let session = under_limit("-Sn 256").await;
    let mut pane = String::new();
    for _ in 0..300 {
        pane = workspace(&session, "many").await.unwrap().pane_id;
    }
    let waits =
        (0..130).map(|_| async { wait_for_text(session.connect().await, pane.clone(), "now-2").await });
    let (lines, ()) =
        tokio::join!(within("the waits", join_all(waits)), session.run(&pane, "echo now-$((1 + 1))"));
    assert!(lines.iter().all(|line| line.as_ref().is_ok_and(|line| line.ends_with("now-2"))), "{lines:?}");

    session.crash().await;
    assert_eq!(session.snapshot().await.panes.len(), 300);
}

#[tokio::test]
async fn at_the_hard_limit_only_the_request_fails_and_the_listener_recovers() {
    let session = under_limit("-n 256").await;
    let pane = session.shell().await;
    let mut made = Vec::new();
    let refusal = loop {
        match workspace(&session, "many").await {
            Ok(pane) => made.push(pane.workspace_id),
            Err(error) => break error,
        }
    };
    assert!(refusal.code == "limit_exceeded" && made.len() > 80, "{refusal:?} after {}", made.len());

    let crowd = join_all((0..130).map(|_| UnixStream::connect(session.socket()))).await;
    let wait = ["pane", "wait-output", &pane, "--match", "$", "--since", "all"];
    assert_eq!(session.cli(&wait).await.error_code(), "limit_exceeded");
    session.cli(&["workspace", "list"]).await.success();
    assert_works(&session, &pane).await;
    close(&session, &made.pop().unwrap()).await.unwrap();
    assert_eq!(session.ping().await.warnings, [""; 0]);

    drop(crowd);
    eventually("the listener", async || (session.cli(&wait).await.code == Some(0)).then_some(())).await;
    hand_over(&session, Default::default()).await.unwrap();
    session.crash().await;
    assert_eq!(session.snapshot().await.workspaces.len(), made.len() + 1);
    assert_works(&session, &pane).await;
}

#[tokio::test]
async fn clients_that_stop_reading_hold_up_nobody() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let mut lines = UnixStream::connect(session.socket()).await.unwrap();
    let subscribe =
        r#"{"id":"1","method":"events.subscribe","params":{"subscriptions":[{"type":"workspace.renamed"}]}}"#;
    lines.write_all(format!("{subscribe}\n").as_bytes()).await.unwrap();
    let stalled = session.connect().await;
    let _output =
        stalled.panes().watch_output(pb::WatchOutputRequest { pane_id: pane.clone() }).await.unwrap();
    let _screen =
        stalled.panes().watch_screen(pb::WatchScreenRequest { pane_id: pane.clone() }).await.unwrap();

    session
        .run(&pane, &format!("yes {} | head -c 8000000; echo; echo flood-$((1 + 1))", "x".repeat(100)))
        .await;
    for number in 0..500 {
        let request =
            pb::RenameWorkspaceRequest { workspace_id: "w1".into(), label: format!("{number:01000}") };
        session.workspaces().rename_workspace(request).await.unwrap();
    }
    session.wait_for(&pane, "flood-2").await;
}

#[tokio::test]
async fn input_for_a_program_that_never_reads_is_bounded() {
    let session = Session::start().await;
    let (deaf, other) = (session.shell().await, session.shell().await);
    session.run(&deaf, "stty raw -echo; echo deaf-$((1 + 1)); sleep 600").await;
    session.wait_for(&deaf, "deaf-2").await;

    let sender = session.connect().await;
    let mut sends = tokio::task::JoinSet::new();
    for _ in 0..30 {
        let (mut panes, request) =
            (sender.panes(), pb::SendTextRequest { pane_id: deaf.clone(), text: "x".repeat(2 << 20) });
        sends.spawn(async move { panes.send_text(request).await.map_err(Error::from) });
    }
    // The first is queued, some wait for room, and the rest are refused.
    let refusal = within("a refusal", async {
        loop {
            if let Err(error) = sends.join_next().await.unwrap().unwrap() {
                break error;
            }
        }
    });
    assert_eq!(refusal.await.code, "limit_exceeded");
    assert_works(&session, &other).await;
}

#[tokio::test]
async fn a_git_that_hangs_holds_up_no_other_call() {
    let mut session = Session::prepare();
    let repository = session.repository("project").await;
    session.script("git", r#": >"$HOME/asked"; exec sleep 60"#);
    session.launch().await;
    let pane = session.shell_in(&repository).await;
    let mut listing = session.command(&["worktree", "list", "--workspace", "w1"]);
    let mut listing = listing.stderr(Stdio::null()).spawn().unwrap();
    eventually("git to be run", async || session.home().join("asked").exists().then_some(())).await;

    assert_works(&session, &pane).await;
    workspace(&session, "another").await.unwrap();
    assert_eq!(listing.try_wait().unwrap(), None);
}

#[tokio::test]
async fn a_clipboard_helper_that_hangs_holds_up_no_typing() {
    let mut session = Session::prepare();
    session.configure("onboarding = false");
    for helper in ["pbcopy", "wl-copy", "xclip", "xsel"] {
        session.script(helper, r#"echo $$ >>"$HOME/helpers"; exec sleep 60"#);
    }
    session.set_env("WAYLAND_DISPLAY", "none").launch().await;
    session.shell().await;
    let tui = Tui::attach(&session).await;
    tui.send("echo copy-$((1 + 1))\r");
    let (col, row) = tui.sees("copy-2").await;
    tui.drag((col, row), (col + 3, row));
    let first =
        async || std::fs::read_to_string(session.home().join("helpers")).ok()?.lines().next()?.parse().ok();
    let helper = eventually("the helper to be run", first).await;

    tui.send("echo typed-$((1 + 1))\r");
    tui.sees("typed-2").await;
    assert!(herdr_os::process(helper).is_some());
}

#[tokio::test]
async fn oversized_requests_are_refused_and_the_connection_lives_on() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let long_label = workspace(&session, &"x".repeat(100_000)).await.unwrap_err();
    let huge = pb::SendTextRequest { pane_id: pane.clone(), text: "x".repeat(70 << 20) };
    let huge = Error::from(session.panes().send_text(huge).await.unwrap_err());
    assert_eq!([long_label.code, huge.code], ["limit_exceeded"; 2]);
    let regex = session.cli(&["pane", "wait-output", &pane, "--regex", r"((\w{100}){100}){100}"]).await;
    assert_eq!(regex.error_code(), "invalid_regex");
    assert_works(&session, &pane).await;
}
