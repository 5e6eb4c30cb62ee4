//! Real agents, watched and answered from the TUI.

use herdr_tests::mock_model::{MockModel, TOOL_REPLY};
use herdr_tests::real_agents::{RealAgent, offline};
use herdr_tests::{Tui, eventually};

use crate::{approve, file_is, home};

async fn every_state_shows_and_the_inbox_approves(agent: RealAgent, trust: &str) {
    let (mut session, model) = (home(""), MockModel::start());
    let launch = agent.configure(session.home(), &model);
    launch.env.iter().for_each(|(name, value)| _ = session.set_env(name, value));
    let repository = session.repository("project").await;
    session.launch().await;
    session.shell_in(&repository).await;
    let tui = Tui::attach(&session).await;

    let kind = agent.kind();
    let mut start = vec!["agent", "start", "worker", "--kind", &kind, "--pane", "w1:p1", "--"];
    start.extend(launch.args.iter().map(String::as_str));
    session.cli(&start).await;
    tui.sees("▲ worker").await;
    let trust =
        async || (session.cli(&["agent", "answer", "worker", trust]).await.code == Some(0)).then_some(());
    eventually("the directory to be trusted", trust).await;
    session.cli(&["agent", "wait", "worker", "--until", "idle", "--timeout", "60000"]).await.success();
    tui.sees("○ worker").await;

    session.cli(&["agent", "prompt", "worker", "mock-held"]).await.success();
    tui.sees("◐ worker").await;
    tui.prefix("c\r");
    tui.sees(" 2 ").await;
    model.release();
    tui.sees("worker needs you").await;
    tui.prefix("i");
    approve(&tui).await;
    file_is(&session, "project/approved.txt", "").await;
    tui.sees("✓ worker").await;
    tui.sees(&TOOL_REPLY[..20]).await;
}

#[test]
#[ignore = "needs the real agents and user namespaces"]
fn claude() {
    offline(every_state_shows_and_the_inbox_approves(RealAgent::Claude, "Yes"));
}

#[test]
#[ignore = "needs the real agents and user namespaces"]
fn codex() {
    offline(every_state_shows_and_the_inbox_approves(RealAgent::Codex, "Trust"));
}
