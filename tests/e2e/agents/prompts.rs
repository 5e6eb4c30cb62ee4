use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::join_all;
use herdr_sdk::v1::AgentStatus::{Blocked, Done, Unknown, Working};
use herdr_sdk::v1::*;

use crate::bench::{Bench, code, prompt_request};

#[tokio::test]
async fn two_hundred_prompts_from_four_callers_arrive_whole_and_once() {
    let bench = Bench::with_agent("a", &[]).await;
    let text = |caller: usize, n: usize| format!("{caller}-{n} {}end", "word ❯ 日本\n".repeat(n % 5 * n * 8));
    static IS_OVER: AtomicBool = AtomicBool::new(false);
    std::thread::spawn(|| {
        while !IS_OVER.load(Ordering::Relaxed) {
            std::hint::spin_loop();
        }
    });
    let bench = &bench;
    join_all((0..4).map(|caller| async move {
        for n in 0..50 {
            bench.prompt("a", &text(caller, n)).await.unwrap();
        }
    }))
    .await;
    IS_OVER.store(true, Ordering::Relaxed);

    let log = bench.log("a");
    assert_eq!(log.len(), 200);
    for caller in 0..4 {
        let own = log.iter().filter(|entry| entry.starts_with(&format!("{caller}-"))).cloned();
        assert!(own.eq((0..50).map(|n| text(caller, n))), "caller {caller}");
    }
}

#[tokio::test]
async fn queued_prompts_each_get_their_own_turn() {
    for args in [&[][..], &["--status"]] {
        let bench = Bench::with_agent("a", args).await;
        let queued =
            |n| bench.send(PromptAgentRequest { queue: true, ..prompt_request("a", &format!("p{n}")) });
        let mut turns: Vec<_> =
            join_all((0..8).map(queued)).await.into_iter().map(|done| done.unwrap().turn).collect();
        turns.sort_unstable();
        assert_eq!((turns, bench.log("a").len()), ((1..=8).collect(), 8));
    }
}

#[tokio::test]
async fn a_draft_is_kept_and_a_queued_prompt_waits_for_it_to_go() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.keys("a", &["h", "i"]).await.unwrap();
    assert_eq!(code(bench.prompt("a", "mine").await), "agent_input_busy");
    let queued = bench.send(PromptAgentRequest { queue: true, ..prompt_request("a", "mine") });
    let (queued, _) = tokio::join!(queued, bench.keys("a", &["enter"]));
    assert_eq!(queued.unwrap().agent.unwrap().agent_status(), Done);
    assert_eq!(bench.log("a"), ["hi", "mine"]);
}

#[tokio::test]
async fn no_enter_reaches_a_menu_that_no_rule_knows() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt("a", "menu").await.unwrap();
    bench.wait_until("a", &[Unknown]).await.unwrap();
    assert_eq!(code(bench.prompt("a", "hello").await), "agent_blocked");
    assert_eq!(bench.log("a"), ["menu"]);
}

#[tokio::test]
async fn a_dialog_that_appears_after_the_paste_is_not_approved() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "ambush").await.unwrap();
    let refusal = bench.prompt("a", "hello").await.unwrap_err();
    assert!(refusal.code == "agent_blocked" && refusal.message.contains("Enter was not sent"), "{refusal:?}");
    assert_eq!(
        (bench.get("a").await.unwrap().agent_status(), bench.log("a")),
        (Blocked, vec!["ambush".into()])
    );
}

#[tokio::test]
async fn the_shell_of_an_agent_that_has_exited_runs_nothing() {
    let bench = Bench::new().await;
    let pane = bench.pane("a").await;
    bench.type_into(&pane, "PS1='❯ '\n").await;
    bench.start_in(&pane, "a", &[]).await.unwrap();
    assert_eq!(code(bench.prompt_and_wait("a", "die 50").await), "agent_not_running");
    assert_eq!(code(bench.prompt(&pane, "touch oops").await), "agent_not_found");
    assert!(!bench.home().join("a/oops").exists());
}

#[tokio::test]
async fn an_agent_that_has_lost_the_focus_still_gets_its_prompt() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.type_into(&bench.get("a").await.unwrap().pane_id, "\x1b[O").await;
    bench.prompt_and_wait("a", "hello").await.unwrap();
    assert_eq!(bench.log("a"), ["hello"]);
}

#[tokio::test]
async fn a_prompt_that_comes_to_nothing_says_how_far_it_got() {
    let bench = Bench::with_agent("a", &[]).await;
    assert_eq!(code(bench.prompt("a", " \n").await), "empty_agent_prompt");
    let stall = bench.prompt("a", "ignore").await.unwrap_err();
    assert!(stall.code == "agent_prompt_stalled" && stall.message.contains("Enter was sent"), "{stall:?}");
    assert_eq!(bench.get("a").await.unwrap().turn, 0);
}

#[tokio::test]
async fn raw_input_to_an_agents_pane_is_allowed() {
    let bench = Bench::with_agent("a", &[]).await;
    let request =
        RunInPaneRequest { pane_id: bench.get("a").await.unwrap().pane_id, text: "work 60000".into() };
    bench.session.panes().run_in_pane(request).await.unwrap();
    assert_eq!(bench.wait_until("a", &[Working]).await.unwrap().turn, 1);
}
