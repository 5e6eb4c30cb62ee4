use herdr_sdk::v1::AgentStatus::{Done, Idle, Working};
use herdr_sdk::v1::*;

use crate::bench::{Bench, code};

fn on(targets: &[&str], mode: WaitMode) -> WaitAgentRequest {
    WaitAgentRequest {
        targets: targets.iter().map(|&name| name.into()).collect(),
        mode: mode.into(),
        ..Default::default()
    }
}

#[tokio::test]
async fn quick_turns_quoted_dialogs_and_local_commands_are_one_turn_each() {
    let bench = Bench::with_agent("a", &[]).await;
    for (turn, text) in (1..).zip(["work 20", "work 300", "quote", "/clear"]) {
        let agent = bench.prompt_and_wait("a", text).await.unwrap();
        assert_eq!(
            (agent.agent_status(), agent.turn, agent.last_outcome()),
            (Done, turn, TurnOutcome::Completed)
        );
        let screen = bench.read("a", None).await.unwrap().text;
        assert!(!screen.contains("esc to stop") && !screen.contains(&format!("> {text}\n─")), "{screen}");
    }
}

#[tokio::test]
async fn done_lasts_until_the_agent_is_focused() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "hello").await.unwrap();
    bench.read("a", None).await.unwrap();
    assert_eq!(bench.get("a").await.unwrap().agent_status(), Done);
    let mut idle =
        bench.begin_wait(WaitAgentRequest { until: vec![Idle.into()], ..on(&["a"], WaitMode::Any) }).await;
    bench.session.agents().focus_agent(FocusAgentRequest { target: "a".into() }).await.unwrap();
    assert_eq!(idle.end().await.unwrap().agent.unwrap().agent_status(), Idle);
    assert_eq!(bench.prompt_and_wait("a", "again").await.unwrap().agent_status(), Idle);
}

#[tokio::test]
async fn a_wait_gives_the_state_that_follows_earlier_keys() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "ask").await.unwrap();
    bench.keys("a", &["enter"]).await.unwrap();
    assert_eq!(bench.wait("a").await.unwrap().agent_status(), Done);
}

#[tokio::test]
async fn turns_end_as_failed_or_interrupted() {
    for args in [&[][..], &["--status"]] {
        let bench = Bench::with_agent("a", args).await;
        let failure = bench.prompt_and_wait("a", "fail 50").await.unwrap_err();
        assert!(failure.code == "agent_turn_failed" && failure.message.contains("overloaded"), "{failure:?}");
        assert_eq!(bench.wait("a").await.unwrap().last_outcome(), TurnOutcome::Failed);

        bench.prompt("a", "work 60000").await.unwrap();
        bench.keys("a", &["esc"]).await.unwrap();
        assert_eq!(bench.wait("a").await.unwrap().last_outcome(), TurnOutcome::Interrupted);
        let turn =
            |turn| bench.begin_wait(WaitAgentRequest { turn: Some(turn), ..on(&["a"], WaitMode::Any) });
        assert_eq!(code(turn(1).await.end().await), "agent_turn_failed");
        let mut third = turn(3).await;
        bench.prompt("a", "hello").await.unwrap();
        assert_eq!(third.end().await.unwrap().agent.unwrap().turn, 3);
    }
}

#[tokio::test]
async fn several_agents_are_awaited_for_any_or_for_all() {
    let bench = Bench::with_agent("slow", &[]).await;
    bench.start_in(&bench.pane("quick").await, "quick", &[]).await.unwrap();
    bench.prompt("slow", "work 60000").await.unwrap();
    bench.prompt("quick", "work 100").await.unwrap();
    let first = bench.begin_wait(on(&[], WaitMode::Any)).await.end().await.unwrap();
    assert_eq!((first.agent.unwrap().name.unwrap().as_str(), first.agents.len()), ("quick", 1));

    let both = on(&["slow", "quick"], WaitMode::All);
    let late = bench
        .begin_wait(WaitAgentRequest { timeout_ms: Some(50), ..both.clone() })
        .await
        .end()
        .await
        .unwrap_err();
    assert!(late.code == "timeout" && late.message.ends_with("slow is working"), "{late:?}");
    let mut all = bench.begin_wait(both).await;
    bench.keys("slow", &["esc"]).await.unwrap();
    assert_eq!(all.end().await.unwrap().agents.len(), 2);
}

#[tokio::test]
async fn a_wait_ends_with_its_agent_or_its_pane() {
    let bench = Bench::with_agent("a", &[]).await;
    let death = bench.prompt_and_wait("a", "die 100").await.unwrap_err();
    assert!(death.code == "agent_not_running" && death.message.contains("out of memory"), "{death:?}");

    let pane_id = bench.pane("b").await;
    bench.start_in(&pane_id, "b", &[]).await.unwrap();
    let mut wait =
        bench.begin_wait(WaitAgentRequest { until: vec![Working.into()], ..on(&["b"], WaitMode::Any) }).await;
    bench.session.panes().close_pane(ClosePaneRequest { pane_id }).await.unwrap();
    let closed = wait.end().await.unwrap_err();
    assert!(closed.code == "agent_not_running" && closed.message.contains("pane was closed"), "{closed:?}");
}
