//! `herdr server live-handoff`.

use herdr_sdk::v1::LiveHandoffRequest;
use herdr_tests::{Session, eventually};

use crate::support::*;

/// Numbered lines, in colour and as fast as they are read, until `stop` exists.
const FLOOD: &str = r#"i=0; until [ -e stop ]; do printf '\033[32mn%d.\033[m\n' $((i += 1)); [ $((i % 500)) = 0 ] && sleep 0.01; done; echo "ended at $i""#;

async fn assert_flood_is_whole(session: &Session, pane: &str) {
    session.write("stop", "");
    let last = session.wait_for(pane, "ended at ").await;
    let numbers = numbers(&session.read(pane).await);
    assert_consecutive(&numbers);
    assert_eq!(format!("ended at {}", numbers.len()), last);
}

async fn flooding_pane(session: &Session) -> String {
    let pane = session.shell().await;
    session.script("flood", FLOOD);
    session.run(&pane, "flood").await;
    session.wait_for(&pane, "n1.").await;
    pane
}

#[tokio::test]
async fn hand_overs_lose_no_output_and_no_answered_command() {
    let session = Session::start().await;
    let pane = flooding_pane(&session).await;
    let shell = shell_pid(&session, &pane).await;
    let done = std::cell::Cell::new(false);
    let upgrading = async {
        for _ in 0..5 {
            assert_eq!(session.cli(&["server", "live-handoff"]).await.code, Some(0));
        }
        done.set(true);
    };
    let creating = async {
        let mut made = Vec::new();
        while !done.get() {
            let created = session.cli(&["tab", "create", "--workspace", "w1"]).await;
            match created.code {
                Some(0) => made.push(created.result()["tab"]["tab_id"].take()),
                // A command that the scheduler holds up between connecting and calling is cut off.
                _ => assert_eq!(created.error_code(), "server_unavailable"),
            }
        }
        made
    };
    let ((), made) = tokio::join!(upgrading, creating);

    hand_over(&session, Default::default()).await.unwrap();
    let tabs = session.snapshot().await.tabs;
    assert!(!made.is_empty() && made.iter().all(|id| tabs.iter().any(|tab| *id == tab.tab_id)));
    assert_eq!(shell_pid(&session, &pane).await, shell);
    assert_flood_is_whole(&session, &pane).await;
}

#[tokio::test]
async fn the_old_server_carries_on_when_the_new_one_fails() {
    let session = Session::start().await;
    let pane = flooding_pane(&session).await;
    let server = session.ping().await.pid;
    let to = |name, body| LiveHandoffRequest {
        import_exe: session.script(name, body).to_str().map(Into::into),
        ..Default::default()
    };
    let attempts = [
        (
            LiveHandoffRequest { import_exe: Some("/no/such/herdr".into()), ..Default::default() },
            "No such file",
        ),
        (LiveHandoffRequest { expected_version: Some("0.0.1".into()), ..Default::default() }, "not 0.0.1"),
        (LiveHandoffRequest { expected_protocol: Some(1), ..Default::default() }, "not 1"),
        (to("other", "echo hello"), "does not answer as herdr"),
        (to("dying", r#"[ "$1" = status ] && exec herdr "$@"; exit 3"#), "exited with code 3"),
    ];
    for (request, cause) in attempts {
        let error = hand_over(&session, request).await.unwrap_err();
        assert!(error.code == "handoff_failed" && error.message.contains(cause), "{error:?}");
    }

    assert_eq!(session.ping().await.pid, server);
    session.cli(&["workspace", "create"]).await.success();
    assert_flood_is_whole(&session, &pane).await;
}

#[tokio::test]
async fn a_hand_over_follows_the_link_that_the_session_was_started_through() {
    let mut session = Session::prepare();
    let link = session.home().join("herdr");
    std::os::unix::fs::symlink(herdr_tests::binary(), &link).unwrap();
    session.set_binary(&link).launch().await;

    let newer = session.script("newer", r#"[ "$1" = status ] || : >moved; exec herdr "$@""#);
    std::fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(newer, &link).unwrap();
    hand_over(&session, Default::default()).await.unwrap();
    assert!(session.home().join("moved").exists());
}

#[tokio::test]
async fn input_that_a_program_has_not_read_yet_crosses_a_hand_over() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let line =
        "stty raw -echo; echo raw-$((1 + 1)); until [ -e go ]; do sleep 0.05; done; head -c 100000 >got";
    session.run(&pane, line).await;
    session.wait_for(&pane, "raw-2").await;
    let text: String = (0..20_000).map(|number| format!("{number:05}")).collect();
    session.cli(&["pane", "send-text", &pane, &text]).await.success();

    hand_over(&session, Default::default()).await.unwrap();
    session.write("go", "");
    let whole = async || {
        std::fs::read_to_string(session.home().join("got")).ok().filter(|got| got.len() == text.len())
    };
    assert!(eventually("the input", whole).await == text);
}
