use herdr_tests::Session;
use serde_json::{Value, json};

use crate::{call, herdr, listed, refusal, terminal_size};

fn split(direction: &str, first: Value, second: Value) -> Value {
    json!({"type": "split", "direction": direction, "ratio": 0.7, "first": first, "second": second})
}

fn rects(layout: &Value) -> Vec<Value> {
    layout["layout"]["panes"].as_array().unwrap().iter().map(|pane| pane["rect"].clone()).collect()
}

#[tokio::test]
async fn an_export_applies_as_the_same_layout() {
    let session = Session::start().await;
    for line in
        ["workspace create", "pane split --direction right --ratio 0.3", "pane split w1:p2 --direction down"]
    {
        call(&session, line).await;
    }
    session.write("layout.json", herdr(&session, "layout export").await.success());
    assert_eq!(call(&session, "layout apply layout.json").await["layout"]["tab_id"], "w1:t2");
    let copy = call(&session, "pane layout --pane w1:p4").await;
    assert_eq!(rects(&copy), rects(&call(&session, "pane layout --pane w1:p1").await));
}

#[tokio::test]
async fn a_layout_with_a_pane_that_cannot_start_leaves_the_old_tab() {
    let session = Session::start().await;
    session.shell().await;
    let broken = json!({"type": "pane", "command": ["/no/such/program"]});
    session.write("layout.json", split("right", json!({"type": "pane"}), broken).to_string());
    assert_eq!(refusal(&session, "layout apply layout.json --tab w1:t1").await, "spawn_failed");
    assert_eq!(listed(&session, "pane", "pane_id").await, ["w1:p1"]);
}

#[tokio::test]
async fn a_layout_takes_the_place_label_and_focus_of_the_tab_that_it_replaces() {
    let session = Session::start().await;
    for line in ["workspace create", "tab rename w1:t1 dev", "tab create"] {
        call(&session, line).await;
    }
    let greeter =
        json!({"type": "pane", "command": ["sh", "-c", "echo hello $WHO; cat"], "env": {"WHO": "layout"}});
    session.write("layout.json", split("down", json!({"type": "pane"}), greeter).to_string());
    call(&session, "layout apply layout.json --tab w1:t1").await;
    assert_eq!(listed(&session, "tab", "label").await, ["dev", "2"]);
    assert_eq!(session.snapshot().await.focused_tab_id.unwrap(), "w1:t3");
    session.wait_for("w1:p4", "hello layout").await;
}

#[tokio::test]
async fn evening_resizing_and_zooming_reach_the_terminals() {
    let session = Session::start().await;
    for line in
        ["workspace create", "pane split --direction right", "pane split --direction right", "layout even"]
    {
        call(&session, line).await;
    }
    assert_eq!(terminal_size(&session, "w1:p2").await, "40 40");
    call(&session, "pane resize --pane w1:p1 --direction right --amount 0.25").await;
    assert_eq!(terminal_size(&session, "w1:p1").await, "40 60");
    call(&session, "pane zoom w1:p2").await;
    assert_eq!(terminal_size(&session, "w1:p2").await, "40 120");
    assert_eq!(call(&session, "pane zoom --on").await["zoom"]["reason"], "already_zoomed");
    assert_eq!(call(&session, "pane resize --direction up").await["resize"]["changed"], false);
}

#[tokio::test]
async fn a_tab_far_deeper_than_json_can_nest_is_restored() {
    let mut session = Session::start().await;
    session.shell().await;
    for _ in 0..140 {
        let direction = herdr_sdk::v1::SplitDirection::Right.into();
        session
            .panes()
            .split_pane(herdr_sdk::v1::SplitPaneRequest { direction, ..Default::default() })
            .await
            .unwrap();
    }
    assert_eq!(refusal(&session, "layout export").await, "invalid_layout");
    let before = session.snapshot().await.layouts;
    session.restart().await;
    assert_eq!(session.snapshot().await.layouts, before);
}
