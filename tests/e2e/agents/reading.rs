use herdr_sdk::v1::*;

use crate::bench::{Bench, code};

#[tokio::test]
async fn a_full_screen_agent_is_scrolled_for_its_history_and_put_back() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "lines 150").await.unwrap();
    let screen = bench.read("a", None).await.unwrap().text;
    let numbered = |text: &str| -> Vec<u32> {
        text.lines().filter_map(|line| line.strip_prefix("line ")?.parse().ok()).collect()
    };

    let part = bench.read("a", Some(100)).await.unwrap();
    assert_eq!(
        (part.text.lines().count(), numbered(&part.text), part.truncated),
        (100, (55..=150).collect(), true)
    );
    let whole = bench.read("a", Some(500)).await.unwrap();
    assert_eq!((numbered(&whole.text), whole.truncated), ((1..=150).collect(), false));
    assert_eq!((bench.read("a", None).await.unwrap().text, bench.get("a").await.unwrap().turn), (screen, 1));

    bench.prompt("a", "work 60000").await.unwrap();
    assert_eq!(code(bench.read("a", Some(100)).await), "agent_not_idle");
}

#[tokio::test]
async fn a_reply_without_a_transcript_is_that_turns_screen_text() {
    let bench = Bench::with_agent("a", &[]).await;
    let reply = async || -> herdr_sdk::Result<_> {
        Ok(bench
            .session
            .agents()
            .get_agent_reply(GetAgentReplyRequest { target: "a".into() })
            .await?
            .into_inner())
    };
    assert_eq!(code(reply().await), "agent_no_reply");
    bench.prompt_and_wait("a", "hello").await.unwrap();
    bench.prompt_and_wait("a", "lines 60").await.unwrap();
    let reply = reply().await.unwrap();
    assert_eq!((reply.source(), reply.turn), (ReplySource::Screen, 2));
    assert_eq!(reply.text, (1..=60).map(|n| format!("line {n}")).collect::<Vec<_>>().join("\n"));
}

#[tokio::test]
async fn a_prompt_whose_turn_has_not_shown_yet_does_not_get_the_last_ones_reply() {
    let bench = Bench::with_agent("a", &[]).await;
    bench.prompt_and_wait("a", "hello").await.unwrap();
    assert_eq!(bench.prompt("a", "mull 60000").await.unwrap().turn, 2);
    assert_eq!(bench.session.cli(&["agent", "reply", "a"]).await.error_code(), "agent_not_idle");
}
