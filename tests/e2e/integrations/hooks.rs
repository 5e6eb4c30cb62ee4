//! The thirteen integrations that are scripts. Each hook is run as its agent would find it in the settings.

use herdr_sdk::v1::AgentStatus::{Blocked, Idle, Working};
use serde_json::{Value, json};

use crate::stage::{Case, Stage, starts};

const ID: &str = "5b1f0c9e-7d42-4c1a-9e55-0a3d6f2b8c17";
const GROUPED: &str = r#"{
  "theme": "dark",
  "hooks": {
    "SessionStart": [
      { "hooks": [{ "type": "command", "command": "echo mine" }] }
    ]
  }
}
"#;
/// Where the grouped entry lands, after the user's own.
const SECOND_GROUP: &str = "/hooks/SessionStart/1/hooks/0/command";

fn start(id: &str, source: &str) -> Value {
    json!({
        "session_id": id, "transcript_path": format!("/tmp/{id}.jsonl"), "cwd": "/tmp",
        "hook_event_name": "SessionStart", "source": source,
    })
}

fn with(mut payload: Value, key: &str, value: impl Into<Value>) -> Value {
    payload[key] = value.into();
    payload
}

fn command(stage: &Stage, file: &str, pointer: &str) -> String {
    let settings: Value = serde_json::from_str(&stage.read(file)).unwrap();
    settings.pointer(pointer).and_then(Value::as_str).unwrap_or_else(|| panic!("{settings}")).into()
}

/// Fires a hook, which must print nothing, and returns the pane's session.
async fn fire(stage: &mut Stage, hook: &str, payload: Value) -> Option<String> {
    assert_eq!(stage.run(hook, &payload).await, "");
    stage.reference().await
}

/// Installs, and sees the hook at `pointer` report a first session.
async fn begin(case: Case, pointer: &str) -> (Stage, String) {
    let file = case.settings.0;
    let mut stage = Stage::install(case).await;
    let hook = command(&stage, file, pointer);
    assert_eq!(fire(&mut stage, &hook, start(ID, "startup")).await.unwrap(), ID);
    (stage, hook)
}

#[tokio::test]
async fn claude() {
    let case = Case {
        target: "claude",
        settings: (".claude/settings.json", GROUPED),
        resume: "claude --resume next",
    };
    let (mut stage, hook) = begin(case, SECOND_GROUP).await;
    for foreign in [
        start("nested", "startup"),
        with(start("sub", "resume"), "agent_id", "a1"),
        with(start("sub", "resume"), "hook_event_name", "SubagentStop"),
        with(start("cursor", "resume"), "cursor_version", "2.4"),
        start("--print", "resume"),
        json!("not an object"),
    ] {
        assert_eq!(fire(&mut stage, &hook, foreign).await.unwrap(), ID);
    }
    let in_grok = format!("GROK_HOOK_EVENT=session_start {hook}");
    assert_eq!(fire(&mut stage, &in_grok, start("grok", "resume")).await.unwrap(), ID);
    stage.session.write("nested/claude", format!("{hook}\ntrue"));
    assert_eq!(fire(&mut stage, "sh nested/claude -p", start("nested", "resume")).await.unwrap(), ID);
    fire(&mut stage, &hook, start("next", "clear")).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn codex() {
    let case =
        Case { target: "codex", settings: (".codex/hooks.json", GROUPED), resume: "codex resume next" };
    let (mut stage, hook) = begin(case, SECOND_GROUP).await;
    assert_eq!(stage.read(".codex/config.toml"), "[features]\nhooks = true\n");
    let unsaved = with(start("ephemeral", "startup"), "transcript_path", Value::Null);
    assert_eq!(fire(&mut stage, &hook, unsaved).await.unwrap(), ID);
    let nested = format!("CODEX_THREAD_ID={ID} {hook}");
    assert_eq!(fire(&mut stage, &nested, start("nested", "startup")).await.unwrap(), ID);
    fire(&mut stage, &hook, start("next", "startup")).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn copilot() {
    let settings =
        (".copilot/settings.json", r#"{"hooks":{"sessionEnd":[{"type":"command","bash":"true"}]}}"#);
    let case = Case { target: "copilot", settings, resume: "copilot --resume=next" };
    let (mut stage, hook) = begin(case, "/hooks/SessionStart/0/bash").await;
    let tool_call = json!({"sessionId": "other", "source": "new", "toolName": "bash"});
    assert_eq!(fire(&mut stage, &hook, tool_call).await.unwrap(), ID);
    fire(&mut stage, &hook, json!({"sessionId": "next", "timestamp": 1, "source": "new"})).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn devin() {
    let case = Case {
        target: "devin",
        settings: (".config/devin/config.json", GROUPED),
        resume: "devin --resume listed",
    };
    let (mut stage, _) = begin(case, SECOND_GROUP).await;
    let listed =
        json!([{"id": "elsewhere", "working_directory": "/"}, {"id": "listed", "working_directory": "."}]);
    let lister = stage.session.write("lister/devin", format!("#!/bin/sh\necho '{listed}'"));
    std::fs::set_permissions(lister, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let hook = command(&stage, ".config/devin/config.json", "/hooks/Stop/0/hooks/0/command");
    let hook = format!("PATH=\"$HOME/lister:$PATH\" {hook}");
    assert_eq!(fire(&mut stage, &hook, json!({"hook_event_name": "UserPromptSubmit"})).await.unwrap(), ID);
    fire(&mut stage, &hook, json!({"hook_event_name": "Stop"})).await;
    stage.resume_and_uninstall().await;
}

/// For agents with Claude's settings and payload.
async fn switches_session_on_clear(target: &'static str, file: &'static str, resume: &'static str) {
    let (mut stage, hook) = begin(Case { target, settings: (file, GROUPED), resume }, SECOND_GROUP).await;
    fire(&mut stage, &hook, start("next", "clear")).await;
    // A state under a session-only source is discarded.
    fire(&mut stage, &hook.replace("' session", "' blocked"), start("other", "clear")).await;
    assert!(stage.session.snapshot().await.agents.iter().all(|agent| agent.agent_status() != Blocked));
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn droid() {
    switches_session_on_clear("droid", ".factory/settings.json", "droid --resume next").await;
}

#[tokio::test]
async fn qodercli() {
    switches_session_on_clear("qodercli", ".qoder/settings.json", "qodercli --resume next").await;
}

#[tokio::test]
async fn qwen() {
    switches_session_on_clear("qwen", ".qwen/settings.json", "qwen --resume next").await;
}

#[tokio::test]
async fn letta() {
    let (file, resume) = (".letta/settings.json", "letta --conversation default --agent agent-7");
    let mut stage = Stage::install(Case { target: "letta", settings: (file, GROUPED), resume }).await;
    let hook = command(&stage, file, SECOND_GROUP);
    let named = json!({"event_type": "SessionStart", "is_new_session": true, "conversation_id": "conv-1"});
    let default = with(named.clone(), "conversation_id", "default");
    assert_eq!(fire(&mut stage, &hook, default.clone()).await, None);
    assert_eq!(fire(&mut stage, &hook, named).await.unwrap(), "conv-1");
    fire(&mut stage, &hook, with(default, "agent_id", "agent-7")).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn cursor() {
    let settings = (".cursor/hooks.json", r#"{"version":1,"hooks":{"stop":[{"command":"./audit.sh"}]}}"#);
    let mut stage =
        Stage::install(Case { target: "cursor", settings, resume: "cursor-agent --resume c-1" }).await;
    let hook = command(&stage, settings.0, "/hooks/sessionStart/0/command");
    let payload =
        json!({"conversation_id": "c-1", "hook_event_name": "sessionStart", "cursor_version": "2.4"});
    assert_eq!(fire(&mut stage, &hook, with(payload.clone(), "hook_event_name", "stop")).await, None);
    fire(&mut stage, &hook, payload).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn antigravity_cli() {
    let settings = (".gemini/config/hooks.json", "{\n  \"lint\": {\"PreInvocation\": []}\n}\n");
    let mut stage =
        Stage::install(Case { target: "antigravity-cli", settings, resume: "agy --conversation c-2" }).await;
    let hook = command(&stage, settings.0, "/herdr/PreInvocation/0/command");
    for (prefix, id) in [("", "c-1"), ("", "c-2"), ("HERDR_ENV= ", "outside")] {
        let payload = json!({"conversationId": id, "transcriptPath": "/tmp/t.jsonl"});
        assert_eq!(stage.run(&format!("{prefix}{hook}"), &payload).await, "{}");
    }
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn grok() {
    let settings = (".grok/hooks/mine.json", GROUPED);
    let mut stage = Stage::install(Case { target: "grok", settings, resume: "grok --resume g-2" }).await;
    let hook = command(&stage, ".grok/hooks/herdr.json", "/hooks/SessionStart/0/hooks/0/command");
    let payload = json!({"hookEventName": "session_start", "sessionId": "g-1", "source": "new"});
    assert_eq!(fire(&mut stage, &hook, payload.clone()).await.unwrap(), "g-1");
    fire(&mut stage, &format!("GROK_SESSION_ID=g-2 {hook}"), with(payload, "source", "load")).await;
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn mastracode() {
    let settings = (".mastracode/hooks.json", r#"{"Notification":[{"type":"command","command":"true"}]}"#);
    let case = Case { target: "mastracode", settings, resume: "mastracode --thread thread-2" };
    let (mut stage, hook) = begin(case, "/SessionStart/0/command").await;
    assert_eq!(fire(&mut stage, &hook, start("session-init", "startup")).await.unwrap(), ID);
    for (event, thread, stop_reason, status) in [
        ("UserPromptSubmit", "session-init", "", Working),
        ("AgentStart", "thread-1", "", Working),
        ("PermissionRequest", "thread-1", "", Blocked),
        ("AgentEnd", "thread-1", "suspended", Blocked),
        ("PermissionResult", "thread-1", "", Working),
        ("AgentEnd", "thread-1", "complete", Idle),
        ("AgentStart", "thread-2", "", Working),
    ] {
        let hook = command(&stage, settings.0, &format!("/{event}/0/command"));
        let payload = json!({"session_id": thread, "hook_event_name": event, "stop_reason": stop_reason});
        fire(&mut stage, &hook, payload).await;
        stage.await_status(status).await;
    }
    stage.resume_and_uninstall().await;
}

#[tokio::test]
async fn kimi() {
    let settings =
        (".kimi-code/config.toml", "default_model = \"k2\" # mine\n\n[providers.a]\ntype = \"kimi\"\n");
    let mut stage = Stage::install(Case { target: "kimi", settings, resume: "kimi --session s-1" }).await;
    let config: toml::Table = stage.read(settings.0).parse().unwrap();
    let hook = |event: &str| {
        let mut hooks = config["hooks"].as_array().unwrap().iter();
        hooks.find(|hook| hook["event"].as_str() == Some(event)).unwrap()["command"].as_str().unwrap()
    };
    fire(&mut stage, hook("SessionStart"), start("s-1", "startup")).await;
    for (event, id, status) in [
        ("UserPromptSubmit", "s-1", Working),
        ("Stop", "of-a-nested-run", Working),
        ("PermissionRequest", "s-1", Blocked),
        ("Interrupt", "s-1", Idle),
    ] {
        fire(&mut stage, hook(event), json!({"session_id": id, "hook_event_name": event})).await;
        stage.await_status(status).await;
    }
    assert_eq!(starts(&stage.session).len(), 1);
    stage.resume_and_uninstall().await;
}
