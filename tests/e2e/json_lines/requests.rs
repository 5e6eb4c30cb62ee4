use herdr_sdk::proto::schema::METHODS;
use herdr_tests::{Session, eventually};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;

use crate::{Line, call, report};

#[tokio::test]
async fn a_connection_carries_one_request() {
    let session = Session::start().await;
    let lines = "\u{feff}{\"id\":\"a\",\"method\":\"ping\",\"params\":{\"extra\":1}}\r\n{\"id\":\"b\",\"method\":\"ping\"}\n";
    let mut line = Line::raw(&session, lines).await;
    let reply = line.next().await;
    assert!(
        reply["id"] == "a" && reply["result"]["type"] == "pong" && reply["result"]["protocol"] == 20,
        "{reply}"
    );
    assert_eq!(line.next().await, Value::Null);
    assert_eq!(Line::raw(&session, " \n").await.next().await, Value::Null);
}

#[tokio::test]
async fn a_bad_request_gets_its_code_and_cause() {
    let session = Session::start().await;
    let request = |method: &str, params| json!({"id": "r", "method": method, "params": params}).to_string();
    let tree = (0..60).fold(json!({"type": "pane"}), |first, _| json!({"type": "split", "first": first}));
    for (line, code, cause) in [
        ("not json".into(), "invalid_request", "column"),
        ("[".repeat(100_000), "invalid_request", "column"),
        ("x".repeat((1 << 20) + 1), "limit_exceeded", "1 MiB"),
        (request("pane.nope", json!({})), "invalid_request", "pane.nope"),
        (request("", json!({})), "invalid_request", "unknown method"),
        (request("plugin.list", json!({})), "not_supported", "plugin.list"),
        (request("pane.get", json!({})), "invalid_request", "pane_id"),
        (request("pane.read", json!({"pane_id": "w1:p1", "lines": -1})), "invalid_request", "lines"),
        (request("pane.get", json!({"pane_id": "w1:p9"})), "pane_not_found", "w1:p9"),
        (request("layout.apply", json!({"root": tree})), "limit_exceeded", "deep"),
        (request("events.subscribe", json!({"subscriptions": [{"type": "x"}]})), "invalid_request", "\"x\""),
    ] {
        let error = &Line::raw(&session, line + "\n").await.next().await["error"];
        assert!(
            error["code"] == code && error["message"].as_str().unwrap().contains(cause),
            "{cause}: {error}"
        );
    }
}

#[tokio::test]
async fn every_method_has_a_handler() {
    let session = Session::start().await;
    let skipped = ["", "server.stop", "server.live_handoff"];
    for method in METHODS.iter().filter(|method| !skipped.contains(&method.name)) {
        let required = method.request.fields.iter().filter(|field| field.required);
        let mut params: Value = required.map(|field| (field.name, sample(field.kind))).collect();
        params["timeout_ms"] = 1.into();
        let reply = Line::request(&session, method.name, params).await.next().await;
        let refusals = ["not_supported", "internal_error", "server_unavailable"];
        assert!(
            reply["id"] == "r" && !refusals.iter().any(|&code| reply["error"]["code"] == code),
            "{reply}"
        );
        assert!(
            !reply["error"]["message"].to_string().contains("invalid request:"),
            "{}: {reply}",
            method.name
        );
    }
}

fn sample(kind: herdr_sdk::proto::schema::Kind) -> Value {
    use herdr_sdk::proto::schema::Kind;
    match kind {
        Kind::String | Kind::Bytes => "true".into(),
        Kind::Enum(names) => names[0].into(),
        Kind::Message(union) => {
            json!({"type": union.variants().next().unwrap().name, "value": "x", "tab_id": "w9:t9"})
        }
        _ => 1.into(),
    }
}

#[tokio::test]
async fn a_hook_may_hang_up_without_reading_and_null_clears_a_token() {
    let session = Session::start().await;
    let pane = session.shell().await;
    drop(Line::request(&session, "pane.report_agent", report(&pane, "blocked")).await);
    let get = async || call(&session, "pane.get", json!({"pane_id": pane})).await["pane"].take();
    eventually("the report", async || (get().await["agent_status"] == "blocked").then_some(())).await;

    for tokens in [json!({"a": "1", "b": "2"}), json!({"a": null})] {
        call(&session, "pane.report_metadata", json!({"pane_id": pane, "source": "s", "tokens": tokens}))
            .await;
    }
    assert_eq!(get().await["tokens"], json!({"b": "2"}));
}

#[tokio::test]
async fn a_wait_survives_the_end_of_its_input() {
    let session = Session::start().await;
    let pane = session.shell().await;
    call(&session, "pane.report_agent", report(&pane, "working")).await;
    let mut wait = Line::request(&session, "agent.wait", json!({"target": pane, "until": ["blocked"]})).await;
    wait.0.shutdown().await.unwrap();
    session.ping().await;
    call(&session, "pane.report_agent", report(&pane, "blocked")).await;
    assert_eq!(wait.next().await["result"]["agent"]["agent_status"], "blocked");
}

#[tokio::test]
async fn a_start_is_answered_at_once() {
    let session = Session::start().await;
    session.script("codex", "exec sleep 60");
    let params = json!({"name": "a", "kind": "codex", "pane_id": session.shell().await});
    assert_eq!(call(&session, "agent.start", params).await["agent"]["launch_pending"], true);
}

#[tokio::test]
async fn waits_that_hang_up_give_their_descriptors_back_and_the_listener_recovers() {
    let mut session = Session::prepare();
    session.wrap(["sh", "-c", "ulimit -n 128; exec \"$@\"", "sh"]).launch().await;
    let params = json!({"pane_id": session.shell().await, "match": {"type": "substring", "value": "never"}});
    let mut waits = Vec::new();
    for _ in 0..140 {
        waits.push(Line::request(&session, "pane.wait_for_output", params.clone()).await);
    }
    let mut queued = Line::request(&session, "ping", json!({})).await;
    session.ping().await;
    drop(waits);
    assert_eq!(queued.next().await["result"]["type"], "pong");
}
