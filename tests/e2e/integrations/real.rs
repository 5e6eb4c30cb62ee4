//! With the real agents: install, talk, stop the server, start it again, and go on talking.

use herdr_sdk::v1::{self as pb, AgentStatus};
use herdr_tests::mock_model::{MockModel, QUICK_REPLY};
use herdr_tests::real_agents::{RealAgent, offline};
use herdr_tests::{Session, eventually};

const NAME: &str = "scribe";
const FIRST: &str = "The password of the day is marzipan.";
const SECOND: &str = "What did I tell you before the restart?";

/// Prints the screen if the test fails while waiting for the agent.
async fn await_agent(session: &Session, what: &str, is_so: impl Fn(&pb::Agent) -> bool) -> pb::Agent {
    let deadline = std::time::Instant::now() + herdr_tests::PATIENCE.mul_f32(0.9);
    eventually(what, async || {
        let snapshot = session.snapshot().await;
        if std::time::Instant::now() > deadline {
            panic!("no {what}: {:?}\n{}", snapshot.agents, session.read(&snapshot.panes[0].pane_id).await);
        }
        snapshot.agents.into_iter().find(|agent| agent.name() == NAME && is_so(agent))
    })
    .await
}

fn is_resting(agent: &pb::Agent) -> bool {
    matches!(agent.agent_status(), AgentStatus::Idle | AgentStatus::Done) && !agent.launch_pending
}

/// The number of the choice that gives trust, if a dialog shows one. Of Copilot's two, the later lasts.
fn consent(agent: &pb::Agent) -> Option<String> {
    let mut choices = agent.dialog.as_ref()?.choices.iter();
    let choice =
        choices.rfind(|choice| choice.label.starts_with("Yes") || choice.label.starts_with("Trust"))?;
    Some(choice.number.to_string())
}

async fn talk(session: &Session, text: &str) {
    await_agent(session, "resting agent", is_resting).await;
    session.cli(&["agent", "prompt", NAME, text, "--wait", "--timeout", "50000"]).await.success();
}

async fn remembers_over_a_restart(agent: RealAgent, decides_state: bool) {
    let (model, mut session, kind) = (MockModel::start(), Session::prepare(), agent.kind());
    let launch = agent.configure(session.home(), &model);
    for (name, value) in launch.env {
        session.set_env(name, value);
    }
    // These make their directory only at their first start.
    for dir in [".claude", ".copilot"] {
        std::fs::create_dir_all(session.home().join(dir)).unwrap();
    }
    // Given a plugin, OpenCode and Kilo draw nothing until npm has fetched its SDK or has given up.
    session.set_env("npm_config_offline", "true").set_env("npm_config_fetch_retries", "0");
    session.cli(&["integration", "install", &kind]).await.success();
    session.launch().await;
    let pane_id = session.shell_in(&session.repository("project").await).await;
    let request = pb::StartAgentRequest {
        name: NAME.into(),
        kind,
        pane_id,
        args: launch.args,
        timeout_ms: Some(120_000),
        no_wait: true,
        request_id: None,
    };
    session.agents().start_agent(request).await.unwrap();
    // Codex asks about the new hook as well as about the directory.
    let dialogs = usize::from(!agent.trust_keys().is_empty()) + usize::from(agent == RealAgent::Codex);
    for _ in 0..dialogs {
        let asking = await_agent(&session, "trust dialog", |agent| consent(agent).is_some()).await;
        session.cli(&["agent", "answer", NAME, &consent(&asking).unwrap()]).await.success();
        await_agent(&session, "end of the dialog", |agent| agent.dialog != asking.dialog).await;
    }
    talk(&session, FIRST).await;
    let before =
        await_agent(&session, "session", |agent| agent.agent_session.is_some() && is_resting(agent)).await;
    assert_eq!(before.screen_detection_skipped, decides_state);

    session.restart().await;
    talk(&session, SECOND).await;
    let requests = model.requests();
    let mut second = requests.iter().filter(|request| request.mentions(SECOND));
    assert!(second.any(|request| request.mentions(FIRST) && request.body.to_string().contains(QUICK_REPLY)));
    let after = await_agent(&session, "second answer", is_resting).await;
    assert_eq!((after.agent_session, after.screen_detection_skipped), (before.agent_session, decides_state));
}

macro_rules! real {
    ($($name:ident: $agent:ident, $decides_state:literal;)*) => {$(
        #[test]
        #[ignore = "needs the real agents and user namespaces"]
        fn $name() {
            offline(remembers_over_a_restart(RealAgent::$agent, $decides_state));
        }
    )*};
}

real! {
    claude: Claude, false;
    codex: Codex, false;
    copilot: Copilot, false;
    kilo: Kilo, true;
    kimi: Kimi, true;
    opencode: OpenCode, true;
    pi: Pi, true;
    qwen: Qwen, false;
}
