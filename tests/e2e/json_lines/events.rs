use herdr_sdk::v1 as pb;
use herdr_tests::Session;
use serde_json::{Value, json};

use crate::{Line, call, report};

async fn subscribe(session: &Session, subscriptions: Value) -> Line {
    let mut line = Line::request(session, "events.subscribe", json!({"subscriptions": subscriptions})).await;
    assert_eq!(line.next().await, json!({"id": "r", "result": {"type": "subscription_started"}}));
    line
}

#[tokio::test]
async fn a_burst_arrives_whole_in_order_and_without_older_events() {
    let session = Session::start().await;
    let pane = session.shell().await;
    call(&session, "tab.rename", json!({"tab_id": "w1:t1", "label": "earlier"})).await;
    let mut events = subscribe(&session, json!([{"type": "tab.renamed"}, {"type": "pane.closed"}])).await;
    for label in (0..500).map(|n| format!("n{n}")) {
        session.tabs().rename_tab(pb::RenameTabRequest { tab_id: "w1:t1".into(), label }).await.unwrap();
    }
    call(&session, "pane.close", json!({"pane_id": pane})).await;
    for n in 0..500 {
        let event = events.next().await;
        assert_eq!([&event["event"], &event["data"]["type"]], ["tab_renamed"; 2]);
        assert_eq!(event["data"]["label"], format!("n{n}"));
    }
    assert_eq!(events.next().await["event"], "pane_closed");
}

#[tokio::test]
async fn a_status_subscription_fires_at_once_if_true_and_follows_its_pane() {
    let session = Session::start().await;
    let (pane, other) = (session.shell().await, session.shell().await);
    call(&session, "pane.report_agent", report(&pane, "blocked")).await;
    let wanted = json!([{"type": "pane.agent_status_changed", "pane_id": pane, "agent_status": "blocked"}]);
    let mut events = subscribe(&session, wanted).await;
    let data = json!({"pane_id": pane, "workspace_id": "w1", "agent": "bot", "agent_status": "blocked"});
    assert_eq!(events.next().await, json!({"event": "pane.agent_status_changed", "data": data}));

    call(&session, "pane.report_agent", report(&other, "blocked")).await;
    call(&session, "pane.report_agent", report(&pane, "working")).await;
    call(&session, "pane.move", json!({"pane_id": pane, "destination": {"type": "new_workspace"}})).await;
    call(&session, "pane.report_agent", report(&pane, "blocked")).await;
    assert_eq!(events.next().await["data"]["pane_id"], "w3:p1");
}

#[tokio::test]
async fn an_unknown_pane_fails_the_whole_subscription() {
    let session = Session::start().await;
    let wanted = json!([{"type": "tab.created"}, {"type": "pane.scroll_changed", "pane_id": "w1:p9"}]);
    let mut line = Line::request(&session, "events.subscribe", json!({"subscriptions": wanted})).await;
    let reply = line.next().await;
    assert_eq!([&reply["id"], &reply["error"]["code"]], ["r:sub:1:probe", "pane_not_found"]);
    assert_eq!(line.next().await, Value::Null);
}

#[tokio::test]
async fn an_output_subscription_fires_once_while_its_text_stays() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let watch = |value| json!({"type": "pane.output_matched", "pane_id": pane, "match": {"type": "regex", "value": value}});
    let mut events = subscribe(&session, json!([watch("^ok-[0-9]$"), watch("^end$")])).await;
    session.run(&pane, "echo ok-1").await;
    assert_eq!(events.next().await["data"]["matched_line"], "ok-1");
    session.run(&pane, "echo end").await;
    assert_eq!(events.next().await["data"]["matched_line"], "end");
}

#[tokio::test]
async fn a_wait_for_an_event_ends_on_it_on_a_timeout_or_with_its_pane() {
    let session = Session::start().await;
    let pane = session.shell().await;
    let wanted = json!({"event": "pane_agent_status_changed", "pane_id": pane, "agent_status": "blocked"});
    let wait = async |timeout: Option<u64>| {
        Line::request(&session, "events.wait", json!({"match_event": wanted, "timeout_ms": timeout})).await
    };
    assert_eq!(wait(Some(20)).await.next().await["error"]["code"], "timeout");

    let mut waiting = wait(None).await;
    call(&session, "pane.report_agent", report(&pane, "blocked")).await;
    assert_eq!(waiting.next().await["result"]["event"]["data"]["agent_status"], "blocked");

    call(&session, "pane.report_agent", report(&pane, "idle")).await;
    let mut waiting = wait(None).await;
    call(&session, "pane.close", json!({"pane_id": pane})).await;
    assert_eq!(waiting.next().await["error"]["code"], "pane_not_found");
}
