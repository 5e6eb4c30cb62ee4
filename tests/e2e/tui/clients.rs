//! Attaching, detaching, several clients, and a server that goes away.

use herdr_tests::{Session, Tui};
use rustix::process::Signal;

use crate::{file_is, focus_is, home, start};

async fn assert_restored(tui: &Tui) {
    tui.writes("\x1b[?1049l").await;
    let modes =
        tui.terminal(|terminal| (terminal.modes(), terminal.bracketed_paste(), terminal.cursor().visible));
    assert_eq!(modes, (Default::default(), false, true));
    assert!(tui.is_cooked());
}

#[tokio::test]
async fn the_first_run_starts_a_server_and_welcomes_once() {
    let session = Session::prepare();
    let mut tui = Tui::spawn(&session, &[], (80, 24));
    tui.sees("Welcome to Herdr").await;
    tui.send("\recho first''-words\r");
    tui.sees("first-words").await;
    tui.prefix("q");
    assert_eq!(tui.exit_code().await, 0);
    assert_restored(&tui).await;

    let again = Tui::attach(&session).await;
    again.sees("first-words").await;
    assert!(!again.written().contains("Welcome"));
}

#[tokio::test]
async fn a_signal_restores_the_terminal_and_disturbs_no_pane() {
    let (session, mut tui) = start("").await;
    tui.send("kept=yes; echo o''k\r");
    tui.sees("ok").await;
    tui.signal(Signal::TERM);
    tui.exit_code().await;
    assert_restored(&tui).await;
    drop(Tui::attach(&session).await);
    session.run("w1:p1", "printf $kept > kept").await;
    file_is(&session, "kept", "yes").await;
}

#[tokio::test]
async fn what_is_typed_just_before_a_detach_arrives() {
    let (session, mut tui) = start("").await;
    tui.send("echo rea''dy\r");
    tui.sees("ready").await;
    tui.send("printf yes > typed\r\x02q");
    assert_eq!(tui.exit_code().await, 0);
    file_is(&session, "typed", "yes").await;
}

#[tokio::test]
async fn it_refuses_a_pipe_and_a_pane() {
    let (session, tui) = start("").await;
    let piped = session.cli(&[]).await;
    assert!(piped.code == Some(1) && piped.stderr.contains("must be a terminal"), "{}", piped.stderr);
    tui.send("herdr; echo code=$?\r");
    tui.sees("code=1").await;
}

#[tokio::test]
async fn each_client_has_its_own_view() {
    let (session, first) = start("").await;
    first.send("echo in-''one\r");
    first.sees("in-one").await;
    let second = Tui::attach(&session).await;
    second.prefix("c\recho in-''two\r");
    second.sees("in-two").await;
    first.sees(" 2 ").await;
    first.send("echo more-''one\r");
    first.sees("more-one").await;
    focus_is(&session, "w1:p1").await;
    assert!(!first.screen().contains("in-two") && !second.screen().contains("-one"));
}

#[tokio::test]
async fn the_view_comes_back_after_a_crash() {
    let (session, tui) = start("").await;
    tui.prefix("c\rkept=yes; echo o''k\r");
    tui.sees("ok").await;
    session.crash().await;
    session.run("w1:p2", "echo ba''ck").await;
    tui.sees("back").await;
    tui.send("printf $kept > kept\r");
    file_is(&session, "kept", "yes").await;
}

#[tokio::test]
async fn keys_typed_into_a_dead_link_are_not_replayed() {
    let (mut session, mut tui) = start("").await;
    session.kill().await;
    tui.sees("RECONNECTING").await;
    tui.send("touch replayed\r\x02");
    tui.sees("PREFIX").await;
    tui.escape();
    tui.sees("RECONNECTING").await;
    session.launch().await;
    tui.loses("RECONNECTING").await;
    tui.send("printf yes > after\r");
    file_is(&session, "after", "yes").await;
    assert!(!session.home().join("replayed").exists());

    session.stop().await;
    assert_eq!(tui.exit_code().await, 0);
    tui.sees("the server has stopped").await;
}

#[tokio::test]
async fn one_terminal_has_one_owner_at_a_time() {
    let mut session = home("");
    session.launch().await;
    session.shell().await;
    let terminal_id = session.snapshot().await.panes[0].terminal_id.clone();
    let mut first = Tui::spawn(&session, &["terminal", "attach", &terminal_id], (70, 20));
    first.sees("$").await;
    first.send("stty size\r");
    first.sees("20 70").await;

    let mut refused = Tui::spawn(&session, &["terminal", "attach", &terminal_id], (70, 20));
    assert_eq!(refused.exit_code().await, 1);
    let mut second = Tui::spawn(&session, &["terminal", "attach", &terminal_id, "--takeover"], (50, 10));
    assert_eq!(first.exit_code().await, 1);
    second.sees("$").await;
    second.send("stty size\r");
    second.sees("10 50").await;
    second.prefix("q");
    assert_eq!(second.exit_code().await, 0);
}
