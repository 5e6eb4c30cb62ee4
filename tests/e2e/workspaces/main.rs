//! Workspaces, tabs, panes, layouts, worktrees, events and attached clients.

mod events;
mod exec;
mod layouts;
mod tree;
mod viewers;
mod worktrees;

use herdr_tests::{Output, Session};
use serde_json::Value;

/// Runs a command whose arguments hold no spaces.
async fn herdr(session: &Session, line: &str) -> Output {
    session.cli(&line.split(' ').collect::<Vec<_>>()).await
}

async fn call(session: &Session, line: &str) -> Value {
    herdr(session, line).await.result()
}

async fn refusal(session: &Session, line: &str) -> String {
    herdr(session, line).await.error_code()
}

/// One field of each item that `herdr NOUN list` gives.
async fn listed(session: &Session, noun: &str, field: &str) -> Vec<String> {
    let list = call(session, &format!("{noun} list")).await;
    list[format!("{noun}s")]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].as_str().unwrap().to_owned())
        .collect()
}

async fn report(session: &Session, pane: &str, state: &str) {
    herdr(session, &format!("pane report-agent {pane} --source custom:test --agent bot --state {state}"))
        .await
        .success();
}

/// What `stty size` says in a pane.
async fn terminal_size(session: &Session, pane: &str) -> String {
    session.run(pane, "echo size=$(stty size)=").await;
    session.wait_for(pane, "size=").await.split('=').nth(1).unwrap().to_owned()
}
