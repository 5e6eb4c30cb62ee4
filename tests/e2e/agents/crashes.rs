use herdr_sdk::v1::AgentStatus::{Blocked, Done, Working};
use herdr_sdk::v1::*;
use herdr_tests::{Output, eventually};

use crate::bench::{Bench, code, prompt_request};

#[tokio::test]
async fn names_states_turns_and_request_ids_survive_a_killed_server() {
    for args in [&["--model=big", "a secret"][..], &["--model=big", "--status"]] {
        let bench = Bench::with_agent("a", args).await;
        let once =
            PromptAgentRequest { request_id: Some("r1".into()), ..prompt_request("a", "ask a secret") };
        bench.prompt_and_wait("a", "hello").await.unwrap();
        bench.send(once.clone()).await.unwrap();
        let before = bench.wait_until("a", &[Blocked]).await.unwrap();

        bench.session.crash().await;
        let after = bench.get("a").await.unwrap();
        assert_eq!(
            (after.turn, &after.dialog, after.state_since_ms),
            (2, &before.dialog, before.state_since_ms)
        );
        assert_eq!(bench.send(once).await.unwrap().turn, 2);
        bench.answer("a", "1", before.dialog.as_ref().map(|dialog| dialog.id.as_str())).await.unwrap();
        assert_eq!(bench.wait("a").await.unwrap().agent_status(), Done);
        assert_eq!(bench.log("a"), ["hello", "ask a secret", "chose 1"]);

        let saved = std::fs::read_to_string(bench.session.dir().join("state.json")).unwrap();
        assert!(
            saved.contains("--model=big") && !saved.contains("secret") && !saved.contains("Allow"),
            "{saved}"
        );
    }
}

#[tokio::test]
async fn a_turn_that_has_just_begun_is_not_ended_by_a_crash() {
    let bench = Bench::with_agent("a", &[]).await;
    // It draws one frame of work and no more, like an agent that is slow to repaint.
    bench.prompt("a", "hang 60000").await.unwrap();
    bench.session.crash().await;
    assert!(bench.read("a", None).await.unwrap().text.contains("esc to stop"));
    let agent = bench.get("a").await.unwrap();
    assert_eq!(
        (agent.agent_status(), agent.turn, agent.last_outcome()),
        (Working, 1, TurnOutcome::Unspecified)
    );
}

/// Runs `agent start` with a launcher that waits for a line, crashes the server, and lets the launcher go on.
async fn start_across_a_crash(bench: &Bench, then: &str) -> Output {
    let pane = bench.pane("a").await;
    bench.session.script("fake", &format!("echo held >>starts; echo held; read -r _; {then}"));
    let arguments = ["agent", "start", "a", "--kind", "fake", "--pane", &pane];
    let (started, ()) = tokio::join!(bench.session.cli(&arguments), async {
        bench.session.wait_for(&pane, "held").await;
        bench.session.crash().await;
        bench.type_into(&pane, "\n").await;
    });
    assert_eq!(std::fs::read_to_string(bench.home().join("a/starts")).unwrap(), "held\n");
    started
}

#[tokio::test]
async fn a_start_carries_on_across_a_crash() {
    let bench = Bench::new().await;
    let launcher = std::fs::read_to_string(&bench.launcher).unwrap();
    let agent = start_across_a_crash(&bench, launcher.lines().last().unwrap()).await.result()["agent"].take();
    assert_eq!((&agent["name"], &agent["interactive_ready"]), (&"a".into(), &true.into()));

    let bench = Bench::new().await;
    assert_eq!(start_across_a_crash(&bench, "exit 1").await.error_code(), "agent_start_failed");
}

#[tokio::test]
async fn a_start_whose_program_is_missing_frees_its_pane_after_a_crash() {
    let bench = Bench::new().await;
    let pane = bench.pane("a").await;
    std::fs::remove_file(&bench.launcher).unwrap();
    let options = ["--kind", "fake", "--pane", &pane, "--no-wait", "--timeout", "300000"];
    bench.session.cli(&[&["agent", "start", "a"], &options[..]].concat()).await.success();
    bench.session.crash().await;
    eventually("the start to fail", async || bench.get("a").await.err()).await;
}

#[tokio::test]
async fn an_answer_waits_on_across_a_crash_and_never_reaches_the_next_dialog() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "ask").await.unwrap();
    let arguments = ["agent", "answer", "a", "no", "--wait", "--until", "blocked", "--request-id", "r1"];
    let (answered, ()) = tokio::join!(bench.session.cli(&arguments), async {
        bench.wait_until("a", &[Done]).await.unwrap();
        bench.session.crash().await;
        bench.prompt("a", "ask").await.unwrap();
    });
    assert_eq!(answered.result()["agent"]["turn"], 2);
    assert_eq!(bench.session.cli(&arguments).await.result()["choice"]["label"], "No");
    assert_eq!(bench.log("a"), ["ask", "chose 3", "ask"]);
    assert_eq!(code(bench.prompt("a", "hello").await), "agent_blocked");
}
