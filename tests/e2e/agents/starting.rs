use herdr_sdk::v1::AgentStatus::{Blocked, Idle, Unknown};
use herdr_sdk::v1::*;

use crate::bench::{Bench, code};

#[tokio::test]
async fn the_agent_gets_exactly_its_arguments() {
    let bench = Bench::new().await;
    let awkward = format!("it's \"$HOME\" `x` \\ !! \n\t日本 {}", "x".repeat(5000));
    for (name, args) in [("plain", vec!["-m", "big model", "", "$x;*", "=a"]), ("long", vec![&awkward, ""])] {
        let pane = bench.pane(name).await;
        bench.type_into(&pane, "half-typed").await;
        let agent = bench.start_in(&pane, name, &args).await.unwrap();
        assert_eq!((agent.agent_status(), agent.interactive_ready), (Idle, true));
        assert_eq!(bench.entries(name, "argv"), args);
    }
}

#[tokio::test]
async fn a_dialog_at_the_start_keeps_the_name_and_is_no_turn() {
    let bench = Bench::new().await;
    let pane = bench.pane("a").await;
    assert_eq!(code(bench.start_in(&pane, "a", &["--trust"]).await), "agent_not_ready");
    assert_eq!(bench.get("a").await.unwrap().agent_status(), Blocked);
    bench.answer("a", "yes", None).await.unwrap();
    let agent = bench.wait("a").await.unwrap();
    assert_eq!((agent.agent_status(), agent.turn, agent.interactive_ready), (Idle, 0, true));
}

#[tokio::test]
async fn a_start_that_cannot_work_says_why() {
    let bench = Bench::with_agent("a", &[]).await;
    let (taken, free) = (bench.get("a").await.unwrap().pane_id, bench.pane("b").await);
    assert_eq!(code(bench.start_in(&taken, "b", &[]).await), "agent_pane_busy");
    assert_eq!(code(bench.start_in(&free, "a", &[]).await), "agent_name_taken");
    assert_eq!(code(bench.start_in(&free, "B", &[]).await), "invalid_agent_name");
    assert_eq!(code(bench.start_in(&free, "b", &["\x1b"]).await), "invalid_agent_argument");
    assert_eq!(code(bench.start_in("w9:p9", "b", &[]).await), "agent_pane_not_found");

    std::fs::remove_file(&bench.launcher).unwrap();
    let missing = bench.start_in(&free, "b", &[]).await.unwrap_err();
    assert!(missing.code == "agent_start_failed" && missing.message.contains("not found"), "{missing:?}");
    assert_eq!(code(bench.get("b").await), "agent_not_found");
}

#[tokio::test]
async fn name_and_session_survive_ctrl_z_and_fg() {
    let bench = Bench::with_agent("a", &[]).await;
    let pane_id = bench.get("a").await.unwrap().pane_id;
    let (source, agent, agent_session_id) = ("custom:fake".into(), "fake".into(), Some("s1".into()));
    let report = ReportAgentSessionRequest {
        pane_id: pane_id.clone(),
        source,
        agent,
        agent_session_id,
        ..Default::default()
    };
    bench.session.panes().report_agent_session(report).await.unwrap();

    bench.keys("a", &["ctrl+z"]).await.unwrap();
    bench.wait_until("a", &[Unknown]).await.unwrap();
    assert_eq!(code(bench.prompt("a", "touch oops").await), "agent_not_ready");
    bench.type_into(&pane_id, "fg\n").await;
    let agent = bench.wait("a").await.unwrap();
    assert_eq!(agent.agent_session.unwrap().value, "s1");
}

#[tokio::test]
async fn the_first_status_counts_although_the_job_was_first_seen_as_a_copy_of_the_shell() {
    let bench = Bench::new().await;
    bench.session.script("fake", r"printf '\033]7501;state=blocked\033\\'; read never");
    let pane = bench.pane("a").await;
    // Holds the shell's child between its fork and its exec, until the pipe is closed.
    bench.session.run(&pane, "mkfifo gate; fake() ( read go <gate; exec fake ); echo set$?").await;
    bench.session.wait_for(&pane, "set0").await;
    let look_meanwhile = async {
        let _gate = tokio::fs::File::create(bench.home().join("a/gate")).await.unwrap();
        bench.get("a").await.unwrap();
    };
    let (started, ()) = tokio::join!(bench.start_in(&pane, "a", &[]), look_meanwhile);
    assert_eq!(code(started), "agent_not_ready");
    assert_eq!(bench.get("a").await.unwrap().agent_status(), Blocked);
}
