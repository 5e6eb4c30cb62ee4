//! Saved hosts, prefixed targets, and commands that span hosts.

use herdr_tests::Session;
use serde_json::{Value, json};

use crate::network::{on_network, report, shell};

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[tokio::test]
async fn hosts_are_added_listed_and_removed_around_the_users_comments() {
    let session = Session::prepare();
    let file = session.write(".config/herdr/hosts.toml", "# the big one\n[big]\nssh = 'me@big.example'\n");
    session.cli(&["host", "add", "gpu.1", "ssh://me@gpu:2222", "--session", "work"]).await.success();
    session.cli(&["host", "add", "alias"]).await.success();
    assert_eq!(session.cli(&["host", "add", "big", "other"]).await.error_code(), "host_name_taken");
    assert_eq!(session.cli(&["host", "add", "local", "other"]).await.error_code(), "invalid_host_name");
    assert_eq!(session.cli(&["host", "add", "spaced", "a b"]).await.code, Some(2));
    assert_eq!(session.cli(&["host", "remove", "nobody"]).await.error_code(), "host_not_found");
    session.cli(&["host", "remove", "alias"]).await.success();

    let listed: Value =
        serde_json::from_str(session.cli(&["host", "list", "--json"]).await.success()).unwrap();
    assert_eq!(column(&listed["hosts"], "name"), json!(["big", "gpu.1"]));
    assert_eq!(listed["hosts"][1], json!({"name": "gpu.1", "ssh": "ssh://me@gpu:2222", "session": "work"}));
    assert!(std::fs::read_to_string(file).unwrap().starts_with("# the big one\n"));
}

#[test]
#[ignore = "needs root and sshd"]
fn lists_and_waits_span_hosts_and_a_dead_one_holds_up_no_other() {
    on_network(async |mut network| {
        let hosts = [network.host("a").await, network.host("b").await, network.host("c").await];
        network.client.launch().await;
        for host in &hosts {
            network.save(host).await;
            report(&host.session, &host.session.shell().await, "working").await;
        }
        let (client, [a, b, c]) = (&network.client, &hosts);
        let all = client.cli(&["agent", "list", "--all-hosts"]).await.result();
        assert_eq!(column(&all["agents"], "pane_id"), json!(["a/w1:p1", "b/w1:p1", "c/w1:p1"]));

        let split = client.cli(&["pane", "split", "b/w1:p1", "--direction", "down"]).await.result();
        assert_eq!(split["pane"]["pane_id"], "b/w1:p2");
        client.cli(&["pane", "run", "b/w1:p2", "echo a/b$((6*7))"]).await.success();
        b.session.wait_for("w1:p2", "a/b42").await;
        let across = ["pane", "swap", "--source-pane", "a/w1:p1", "--target-pane", "b/w1:p1"];
        assert_eq!(client.cli(&across).await.code, Some(2));

        let any = client.cli(&["agent", "wait", "--any", "a/worker", "b/worker", "c/worker"]);
        let (any, ()) = tokio::join!(any, report(&b.session, "w1:p1", "blocked"));
        assert_eq!(any.result()["agent"]["host"], "b");
        let both = ["agent", "wait", "a/worker", "b/worker", "--timeout"];
        assert_eq!(client.cli(&[&both[..], &["500"]].concat()).await.error_code(), "timeout");
        report(&a.session, "w1:p1", "blocked").await;
        let both = client.cli(&[&both[..], &["50000"]].concat()).await.result();
        assert_eq!(both["agents"].as_array().unwrap().len(), 2);

        c.set_link(false).await;
        let first = client.cli(&["agent", "wait", "--all-hosts"]).await;
        assert_eq!((first.result()["agent"]["agent_status"].as_str(), &*first.stderr), (Some("blocked"), ""));
        let some = client.cli(&["agent", "list", "--all-hosts", "--timeout", "5000"]).await.result();
        assert_eq!(column(&some["agents"], "host"), json!(["a", "b"]));
        assert_eq!(column(&some["failed_hosts"], "host"), json!(["c"]));
    });
}

#[test]
#[ignore = "needs root and sshd"]
fn the_script_in_the_docs_drives_three_hosts() {
    on_network(async |mut network| {
        let mut hosts = Vec::new();
        for name in ["build", "gpu", "laptop"] {
            let host = network.idle_host(name, "").await;
            host.session.write("project/README", "");
            let bin = host.session.script("codex", include_str!("../sdk/codex.sh")).with_file_name("");
            host.session.write(".profile", format!("PATH={}:$PATH", bin.display()));
            network.save(&host).await;
            hosts.push(host);
        }
        let docs = include_str!("../../../docs/remote.md");
        let script = docs.split("```sh\n#!/bin/sh\n").nth(1).unwrap().split("```").next().unwrap();
        assert_eq!(shell(&network.client, script).await.matches("in project").count(), 3);
    });
}
