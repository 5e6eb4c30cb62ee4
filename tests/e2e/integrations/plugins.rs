//! The five integrations that are plugins, loaded by the stand-ins in `hosts/`.

use herdr_sdk::v1::AgentStatus::{self, Blocked, Idle, Working};
use serde_json::{Value, json};

use crate::stage::{Case, Stage};

/// A plugin's life so far. Each check plays it from the start, in a new process.
struct Story {
    stage: Stage,
    command: String,
    steps: Vec<Value>,
}

impl Story {
    async fn new(case: Case, host: &str, plugins: &str) -> Self {
        let stage = Stage::install(case).await;
        stage.session.write("package.json", r#"{"type":"module"}"#);
        stage.session.write("host.ts", include_str!("hosts/node.ts"));
        Self { stage, command: format!("node --no-warnings host.ts {host} {plugins}"), steps: Vec::new() }
    }

    /// Adds steps, after which the pane must have this status. Returns its message.
    async fn then<const N: usize>(&mut self, steps: [Value; N], status: AgentStatus) -> Option<String> {
        self.steps.extend(steps);
        assert_eq!(self.stage.run(&self.command, &self.steps.clone().into()).await, "");
        self.stage.await_status(status).await
    }
}

fn pi_event(event: &str, data: Value) -> Value {
    json!({"event": event, "data": data, "file": "/sessions/1.jsonl"})
}

fn event(event: &str, data: Value) -> Value {
    json!({"event": event, "data": data})
}

#[tokio::test]
#[ignore = "needs Node.js 26"]
async fn pi() {
    let settings = (".pi/agent/extensions/mine.ts", "export default () => {};\n");
    let case = Case { target: "pi", settings, resume: "pi --session /sessions/2.jsonl" };
    let mut story = Story::new(case, "pi", ".pi/agent/extensions/herdr-agent-state.ts").await;
    let headless =
        json!({"event": "session_start", "data": {"reason": "new"}, "file": "/x", "headless": true});
    story.then([pi_event("session_start", json!({"reason": "startup"})), headless], Idle).await;
    assert_eq!(story.stage.reference().await.unwrap(), "/sessions/1.jsonl");
    story.then([pi_event("agent_start", json!({})), pi_event("agent_end", json!({}))], Working).await;
    let asking = pi_event("herdr:blocked", json!({"active": true, "label": "Delete build?"}));
    assert_eq!(story.then([asking], Blocked).await.unwrap(), "Delete build?");
    story
        .then(
            [pi_event("herdr:blocked", json!({"active": false})), pi_event("agent_settled", json!({}))],
            Idle,
        )
        .await;
    story
        .then(
            [json!({"event": "session_start", "data": {"reason": "new"}, "file": "/sessions/2.jsonl"})],
            Idle,
        )
        .await;
    story.stage.resume_and_uninstall().await;
}

#[tokio::test]
#[ignore = "needs Node.js 26"]
async fn omp() {
    let settings = (".omp/agent/config.yml", "theme: dark\n");
    let case = Case { target: "omp", settings, resume: "omp --resume=/sessions/1.jsonl" };
    let mut story = Story::new(case, "pi", ".omp/agent/extensions/herdr-omp-agent-state.ts").await;
    story.command.insert_str(0, "HERDR_OMP_RETRY_GRACE_MS=50 ");
    let subagent = json!({"event": "agent_start", "file": "/child.jsonl", "headless": true});
    story.then([pi_event("session_start", json!({})), subagent], Idle).await;
    let ask = json!({"toolName": "ask", "args": {"questions": [{"question": "Which one?"}]}});
    let asking = [pi_event("agent_start", json!({})), pi_event("tool_execution_start", ask.clone())];
    assert_eq!(story.then(asking, Blocked).await.unwrap(), "Which one?");
    let going_on = pi_event("agent_end", json!({"willContinue": true}));
    story.then([pi_event("tool_execution_end", ask), going_on], Working).await;
    let failed =
        json!({"messages": [{"role": "assistant", "stopReason": "error", "errorMessage": "HTTP 503"}]});
    assert_eq!(story.then([pi_event("agent_end", failed)], Blocked).await.unwrap(), "HTTP 503");
    story.then([pi_event("agent_start", json!({})), pi_event("agent_end", json!({}))], Idle).await;
    story.stage.resume_and_uninstall().await;
}

/// The server events that OpenCode V1 and Kilo share, for the session `ses_1`.
async fn follows_a_turn_with_a_subagent(story: &mut Story) {
    let (root, child) = (json!({"sessionID": "ses_1"}), json!({"sessionID": "ses_1-child"}));
    let busy = event("session.status", json!({"sessionID": "ses_1", "status": {"type": "busy"}}));
    let spawned = event("session.created", json!({"info": {"id": "ses_1-child", "parentID": "ses_1"}}));
    story.then([busy, spawned, event("session.idle", child.clone())], Working).await;
    story.then([event("permission.asked", child.clone())], Blocked).await;
    story.then([event("permission.replied", child), event("session.idle", root)], Idle).await;
}

const OPENCODE_SETTINGS: (&str, &str) =
    (".config/opencode/tui.jsonc", "{\n  // mine\n  \"plugin\": [\"other\"],\n}\n");

#[tokio::test]
#[ignore = "needs Node.js 26"]
async fn opencode_v1() {
    let case = Case { target: "opencode", settings: OPENCODE_SETTINGS, resume: "opencode --session ses_1" };
    let plugins = ".config/opencode/plugins/herdr-agent-state.js .config/opencode/herdr-tui-session.js";
    let mut story = Story::new(case, "opencode", plugins).await;
    story.steps.push(json!({"select": "ses_1"}));
    follows_a_turn_with_a_subagent(&mut story).await;
    let of_another_client = event("session.status", json!({"sessionID": "ses_2", "status": "busy"}));
    story.then([json!({"select": "ses_1-child"}), of_another_client], Idle).await;
    story.stage.resume_and_uninstall().await;
}

#[tokio::test]
#[ignore = "needs Node.js 26"]
async fn opencode_v2() {
    let case = Case { target: "opencode", settings: OPENCODE_SETTINGS, resume: "opencode --session ses_2" };
    let mut story = Story::new(case, "opencode2", ".config/opencode/herdr-opencode/tui.js").await;
    let of =
        |id: &str| json!({"sessionID": id, "id": "p1", "requestID": "p1", "error": {"message": "no credit"}});
    story.then([json!({"select": "ses_1"}), event("session.execution.started", of("ses_2"))], Idle).await;
    story.then([event("session.execution.started", of("ses_1"))], Working).await;
    story.then([event("permission.asked", of("ses_1-child"))], Blocked).await;
    story.then([event("permission.replied", of("ses_1-child"))], Working).await;
    assert_eq!(
        story.then([event("session.execution.failed", of("ses_1"))], Blocked).await.unwrap(),
        "no credit"
    );
    story.then([json!({"select": "ses_2-child"})], Idle).await;
    story.stage.resume_and_uninstall().await;
}

#[tokio::test]
#[ignore = "needs Node.js 26"]
async fn kilo() {
    let case =
        Case { target: "kilo", settings: (".config/kilo/kilo.json", "{}\n"), resume: "kilo --session ses_1" };
    let mut story = Story::new(case, "opencode", ".config/kilo/plugin/herdr-agent-state.js").await;
    story.steps.push(event("session.created", json!({"info": {"id": "ses_1"}})));
    follows_a_turn_with_a_subagent(&mut story).await;
    story.stage.resume_and_uninstall().await;
}

#[tokio::test]
#[ignore = "needs Python 3"]
async fn hermes() {
    let settings = (".hermes/config.yaml", "model: x # mine\nplugins:\n  enabled: [memory]\n");
    let mut stage = Stage::install(Case { target: "hermes", settings, resume: "hermes --resume h-3" }).await;
    stage.session.write("host.py", include_str!("hosts/hermes.py"));
    for (hook, id, platform, held) in [
        ("on_session_start", "h-1", "cli", "h-1"),
        ("on_session_start", "chat", "telegram", "h-1"),
        ("on_session_reset", "h-2", "tui", "h-2"),
        ("pre_llm_call", "h-3", "cli", "h-3"),
    ] {
        let arguments = json!({"hook": hook, "session_id": id, "platform": platform, "model": "x"});
        assert_eq!(
            stage.run("python3 host.py .hermes/plugins/herdr-agent-state/__init__.py", &arguments).await,
            ""
        );
        stage.await_reference(held).await;
    }
    stage.resume_and_uninstall().await;
}
