//! The death of the server, or of the keeper, alone.

use std::fs;
use std::time::Duration;

use herdr_sdk::v1 as pb;
use herdr_tests::{Output, Session, eventually, within};
use rustix::process::Signal;

use crate::support::*;

#[tokio::test]
async fn a_crash_keeps_processes_ids_screens_and_what_was_printed_meanwhile() {
    let session = Session::start().await;
    let [pane, ..] = furnish(&session).await;
    session.run(&pane, "echo before-$((1 + 1))").await;
    session.wait_for(&pane, "before-2").await;
    session.run(&pane, "until [ -e go ]; do sleep 0.05; done; echo meanwhile-$((1 + 2)); : >printed").await;
    let (before, shell, server) =
        (outline(&session).await, shell_pid(&session, &pane).await, session.ping().await.pid);

    signal(server, Signal::STOP);
    session.write("go", "");
    eventually("the pane to print", async || session.home().join("printed").exists().then_some(())).await;
    signal(server, Signal::KILL);

    assert_ne!(session.ping().await.pid, server);
    session.wait_for(&pane, "meanwhile-3").await;
    assert!(session.read(&pane).await.contains("before-2"));
    assert_eq!((outline(&session).await, shell_pid(&session, &pane).await), (before, shell));
}

#[tokio::test]
async fn terminal_modes_are_exact_after_a_crash() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, r"stty raw -echo; printf '\033[?1h\033[?2004hset%s' up; cat -v").await;
    session.wait_for(&pane, "setup").await;
    session.crash().await;

    session.cli(&["pane", "send-keys", &pane, "up"]).await.success();
    session.run(&pane, "pasted").await;
    eventually("the input", async || {
        session.read(&pane).await.contains("^[OA^[[200~pasted^[[201~").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_pane_that_exits_while_no_server_runs_is_closed_by_the_next() {
    let session = Session::start().await;
    let [pane, ..] = furnish(&session).await;
    let (shell, server) = (shell_pid(&session, &pane).await, session.ping().await.pid);
    signal(server, Signal::STOP);
    signal(shell, Signal::KILL);
    ended(shell).await;
    signal(server, Signal::KILL);

    session.ping().await;
    eventually("the pane to close", async || (labels(&session).await == ["two"]).then_some(())).await;
}

#[tokio::test]
async fn a_cli_wait_outlasts_a_crash_and_a_hand_over_and_keeps_its_deadline() {
    let session = Session::start().await;
    let pane = session.shell().await;
    session.run(&pane, "until [ -e go ]; do sleep 0.05; done; echo late-$((1 + 1))").await;
    let wait = |text, timeout| {
        session.command(&["pane", "wait-output", &pane, "--match", text, "--timeout", timeout])
    };
    let (mut patient, mut hasty) = (wait("late-2", "50000"), wait("never", "1500"));
    let disturb = async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        session.crash().await;
        hand_over(&session, Default::default()).await.unwrap();
        session.write("go", "");
    };
    let (patient, hasty, ()) = tokio::join!(Output::of(&mut patient), Output::of(&mut hasty), disturb);
    assert!(patient.result()["matched_line"].as_str().unwrap().ends_with("late-2"));
    assert_eq!(hasty.error_code(), "timeout");
}

#[tokio::test]
async fn a_crash_loop_backs_off_and_keeps_the_panes() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let shell = shell_pid(&session, &pane).await;
    let flaky = session.script("flaky", "[ -e broken ] && { echo >>attempts; exit 3; }\nexec herdr \"$@\"");
    let request = pb::LiveHandoffRequest { import_exe: flaky.to_str().map(Into::into), ..Default::default() };
    hand_over(&session, request).await.unwrap();

    let (broken, began) = (session.write("broken", ""), std::time::Instant::now());
    signal(session.ping().await.pid, Signal::KILL);
    let attempts = || fs::read(session.home().join("attempts")).map_or(0, |lines| lines.len());
    eventually("five attempts", async || (attempts() >= 5).then_some(())).await;
    assert!(began.elapsed() >= Duration::from_millis(25 + 50 + 100 + 200 + 400));
    fs::remove_file(broken).unwrap();

    session.ping().await;
    assert_eq!(shell_pid(&session, &pane).await, shell);
    assert_works(&session, &pane).await;
}

#[tokio::test]
async fn panes_outlive_the_keeper_and_its_replacement_keeps_them_through_a_crash() {
    let mut session = Session::start().await;
    let [first, second, _] = furnish(&session).await;
    let shell = shell_pid(&session, &first).await;
    let keeper = session.ping().await.keeper_pid.unwrap();
    signal(keeper, Signal::KILL);
    eventually("the loss to be seen", async || {
        (session.ping().await.keeper_pid != Some(keeper)).then_some(())
    })
    .await;

    let added = workspace(&session, "added").await.unwrap().pane_id;
    assert_works(&session, &added).await;
    session.crash().await;
    hand_over(&session, Default::default()).await.unwrap();
    assert_eq!(shell_pid(&session, &first).await, shell);
    assert_works(&session, &first).await;

    let request = pb::WatchEventsRequest { types: vec!["pane_exited".into()], ..Default::default() };
    let mut events = session.server().watch_events(request).await.unwrap().into_inner();
    events.message().await.unwrap();
    for (pane, code) in [(&second, None), (&added, Some(7))] {
        session.run(pane, "exit 7").await;
        let item = within("an exit", events.message()).await.unwrap().unwrap().kind;
        let Some(pb::watch_events_response::Kind::Event(pb::Event {
            kind: Some(pb::event::Kind::PaneExited(exit)),
            ..
        })) = item
        else {
            panic!("{item:?}")
        };
        assert_eq!((&exit.pane_id, exit.exit_code), (pane, code));
    }

    let keeper = session.ping().await.keeper_pid.unwrap();
    session.stop().await;
    ended(shell).await;
    ended(keeper).await;
}
