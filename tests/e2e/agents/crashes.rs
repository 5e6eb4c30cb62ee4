use herdr_sdk::v1::AgentStatus::{Blocked, Done};
use herdr_sdk::v1::*;

use crate::bench::{Bench, prompt_request};

#[tokio::test]
async fn names_states_turns_and_request_ids_survive_a_killed_server() {
    for args in [&["--model=big", "a secret"][..], &["--model=big", "--status"]] {
        let bench = Bench::with_agent("a", args).await;
        let once =
            PromptAgentRequest { request_id: Some("r1".into()), ..prompt_request("a", "ask a secret") };
        bench.prompt_and_wait("a", "hello").await.unwrap();
        bench.send(once.clone()).await.unwrap();
        let before = bench.wait_until("a", &[Blocked]).await.unwrap();
        // Screens are checkpointed within a second of their last change.
        tokio::time::sleep(std::time::Duration::from_millis(2000)).await;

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
