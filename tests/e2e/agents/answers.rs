use herdr_sdk::v1::AgentStatus::{Blocked, Done};

use crate::bench::{Bench, code};

#[tokio::test]
async fn a_dialog_is_data_and_only_the_one_showing_is_answered() {
    for args in [&[][..], &["--status"]] {
        let bench = Bench::with_agent("a", args).await;
        assert_eq!(code(bench.answer("a", "1", None).await), "agent_not_blocked");
        let agent = bench.prompt_and_wait("a", "ask").await.unwrap();
        assert_eq!(agent.agent_status(), Blocked);
        let first = agent.dialog.unwrap();
        let labels: Vec<_> = first.choices.iter().map(|choice| choice.label.as_str()).collect();
        assert_eq!((first.question.as_str(), labels), ("Allow this?", vec!["Yes", "Yes, always", "No"]));
        assert_eq!(code(bench.answer("a", "y", None).await), "invalid_agent_choice");

        bench.answer("a", "no", Some(&first.id)).await.unwrap();
        let agent = bench.wait("a").await.unwrap();
        assert_eq!((agent.agent_status(), agent.turn, agent.dialog), (Done, 1, None));

        bench.prompt_and_wait("a", "ask").await.unwrap();
        assert_eq!(code(bench.answer("a", "1", Some(&first.id)).await), "agent_dialog_changed");
        let (one, other) = tokio::join!(bench.answer("a", "2", None), bench.answer("a", "2", None));
        assert!(one.is_ok() != other.is_ok(), "{one:?} {other:?}");
        assert_eq!(bench.log("a"), ["ask", "chose 3", "ask", "chose 2"]);
    }
}

#[tokio::test]
async fn text_goes_to_a_choice_that_asks_for_it_and_to_no_other() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "query").await.unwrap();
    let answer = async |args: &[&str]| bench.session.cli(&[&["agent", "answer", "a"], args].concat()).await;
    for refused in [&["other"][..], &["1", "--text", "fine"], &["other", "--text", "two\nlines"]] {
        assert_eq!(answer(refused).await.error_code(), "invalid_agent_text");
    }
    assert_eq!(
        answer(&["other", "--text", "not today", "--wait"]).await.result()["agent"]["agent_status"],
        "done"
    );
    assert_eq!(bench.log("a"), ["query", "chose 3 not today"]);
}
