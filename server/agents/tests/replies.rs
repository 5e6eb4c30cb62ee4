//! Replies are found in each agent's own records, and never in another pane's.

use std::fs;
use std::path::PathBuf;

use herdr_agents::transcript::{Found, Turn, Whereabouts, find_reply};
use herdr_agents::{Session, fingerprint};
use serde_json::{Value, json};
use tempfile::TempDir;

const ASKED: &str = "2026-01-01T00:00:00.500Z";
const ASKED_MS: i64 = 1_767_225_600_500;

struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, path: &str, records: &[Value]) -> PathBuf {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, records.iter().map(|record| format!("{record}\n")).collect::<String>()).unwrap();
        path
    }

    fn agent(&self, kind: &str) -> Whereabouts {
        let env = [("HOME", self.0.path().display().to_string())].into();
        Whereabouts { kind: kind.into(), cwd: "/my/app.v2".into(), env, pids: vec![42], ..Default::default() }
    }

    fn claude(&self, session: &str, prompt: &str, answer: &str) -> PathBuf {
        let records = [
            json!({"type": "user", "timestamp": ASKED, "message": {"content": prompt}}),
            json!({"type": "assistant", "message": {"id": "m", "content": [{"type": "text", "text": answer}]}}),
        ];
        self.write(&format!(".claude/projects/-my-app-v2/{session}.jsonl"), &records)
    }
}

fn prompted(prompt: &str) -> Turn {
    Turn {
        asked: Some(ASKED_MS - 100..=ASKED_MS + 100),
        prompt: Some(fingerprint(prompt)),
        screen: String::new(),
    }
}

fn reply(text: &str) -> Found {
    Found::Reply(text.into())
}

#[test]
fn claude_joins_the_blocks_of_its_last_message() {
    let block = |id, block| json!({"type": "assistant", "message": {"id": id, "content": [block]}});
    let mut records = vec![
        json!({"type": "user", "timestamp": ASKED, "message": {"content": "ask"}}),
        block("1", json!({"type": "text", "text": "Let me look."})),
        block("1", json!({"type": "tool_use"})),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "content": "x".repeat(300_000)}]}}),
    ];
    let (home, path) = (Home::new(), ".claude/projects/-my-app-v2/s.jsonl");
    home.write(path, &records);
    assert_eq!(find_reply(&home.agent("claude"), &prompted("ask")), Found::Nothing);

    records.extend([
        block("2", json!({"type": "thinking", "thinking": "hm"})),
        block("2", json!({"type": "text", "text": "# A\n"})),
        block("2", json!({"type": "text", "text": "b"})),
        json!({"type": "assistant", "isSidechain": true, "message": {"content": "a subagent"}}),
    ]);
    let path = home.write(path, &records);
    fs::write(&path, fs::read_to_string(&path).unwrap() + r#"{"type":"assis"#).unwrap();
    assert_eq!(find_reply(&home.agent("claude"), &prompted("ask")), reply("# A\nb"));
}

#[test]
fn two_panes_with_the_same_prompt_need_more_than_the_prompt() {
    let home = Home::new();
    home.claude("theirs", "ask", "their answer");
    home.claude("ours", "ask", "our answer");
    assert_eq!(find_reply(&home.agent("claude"), &prompted("ask")), Found::Nothing);
    home.write(".claude/sessions/42.json", &[json!({"sessionId": "ours"})]);
    assert_eq!(find_reply(&home.agent("claude"), &prompted("ask")), reply("our answer"));
}

#[test]
fn the_only_conversation_is_not_ours_just_because_it_is_the_only_one() {
    let home = Home::new();
    home.claude("theirs", "ask", "their answer");
    let agent = home.agent("claude");
    let typed = |screen: &str| Turn { prompt: None, screen: screen.into(), ..prompted("") };
    assert_eq!(find_reply(&agent, &prompted("something else")), Found::Nothing);
    assert_eq!(find_reply(&agent, &Turn { asked: Some(0..=1), ..prompted("ask") }), Found::Nothing);
    assert_eq!(find_reply(&agent, &typed("our answer")), Found::Nothing);
    assert_eq!(find_reply(&agent, &typed("│ their │\n│ answer │")), reply("their answer"));
}

#[test]
fn a_record_that_has_not_caught_up_is_marked() {
    let home = Home::new();
    home.claude("s", "ask", "old");
    let session = Session {
        source: "herdr:claude".into(),
        agent: "claude".into(),
        value: "s".into(),
        is_path: false,
        transcript: None,
    };
    let agent = Whereabouts { session: Some(session), ..home.agent("claude") };
    let later = Turn { asked: Some(ASKED_MS + 1..=ASKED_MS + 9), ..prompted("ask") };
    assert_eq!(find_reply(&agent, &later), Found::Earlier("old".into()));
}

#[test]
fn codex_is_read_plain_or_compressed() {
    let home = Home::new();
    let event = |payload| json!({"type": "event_msg", "timestamp": ASKED, "payload": payload});
    let records = [
        json!({"type": "session_meta", "payload": {"cwd": "/my/app.v2"}}),
        event(json!({"type": "user_message", "message": "ask"})),
        event(json!({"type": "task_complete", "last_agent_message": "answer"})),
    ];
    let path = home.write(".codex/sessions/2026/01/01/rollout-1-s.jsonl", &records);
    assert_eq!(find_reply(&home.agent("codex"), &prompted("ask")), reply("answer"));
    fs::write(path.with_extension("jsonl.zst"), zstd::encode_all(&*fs::read(&path).unwrap(), 1).unwrap())
        .unwrap();
    fs::remove_file(path).unwrap();
    assert_eq!(find_reply(&home.agent("codex"), &prompted("ask")), reply("answer"));
}

#[test]
fn pi_and_qwen_follow_the_live_branch() {
    let home = Home::new();
    let pi = |id, parent, role, text| {
        let message = json!({"role": role, "content": [{"type": "text", "text": text}]});
        json!({"type": "message", "id": id, "parentId": parent, "timestamp": ASKED, "message": message})
    };
    let tree = [
        pi("1", "", "user", "ask"),
        pi("2", "1", "assistant", "kept"),
        pi("3", "1", "assistant", "abandoned"),
        json!({"type": "label", "id": "4", "parentId": "2"}),
    ];
    home.write(".pi/agent/sessions/--my-app.v2--/t_s.jsonl", &tree);
    assert_eq!(find_reply(&home.agent("pi"), &prompted("ask")), reply("kept"));

    let parts = json!([{"text": "hm", "thought": true}, {"text": "said"}]);
    let tree = [
        json!({"uuid": "1", "type": "user", "timestamp": ASKED, "message": {"parts": [{"text": "ask"}]}}),
        json!({"uuid": "2", "parentUuid": "1", "type": "assistant", "message": {"parts": parts}}),
        json!({"uuid": "3", "parentUuid": "2", "type": "assistant", "isSidechain": true, "message": {"parts": [{"text": "x"}]}}),
    ];
    home.write(".qwen/projects/-my-app-v2/chats/s.jsonl", &tree);
    assert_eq!(find_reply(&home.agent("qwen"), &prompted("ask")), reply("said"));
}

#[test]
fn gemini_applies_replacements_and_rewinds() {
    let home = Home::new();
    home.write(".gemini/projects.json", &[json!({"projects": {"/my/app.v2": "app"}})]);
    let records = [
        json!({"$set": {"messages": [{"id": "1", "type": "user", "timestamp": ASKED, "content": [{"text": "ask"}]}]}}),
        json!({"id": "2", "type": "gemini", "content": "draft"}),
        json!({"id": "3", "type": "user", "content": "undone"}),
        json!({"id": "2", "type": "gemini", "content": "final"}),
        json!({"$rewindTo": "3"}),
    ];
    home.write(".gemini/tmp/app/chats/session-t-s.jsonl", &records);
    assert_eq!(find_reply(&home.agent("gemini"), &prompted("ask")), reply("final"));
}

#[test]
fn opencode_is_read_in_both_layouts() {
    let layouts = [
        r#"CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
        INSERT INTO message VALUES ('1', 's', 1, '{"role":"user","time":{"created":AT}}'), ('2', 's', 2, '{"role":"assistant"}');
        INSERT INTO part VALUES ('a', '1', '{"type":"text","text":"ask"}'),
            ('b', '2', '{"type":"reasoning","text":"hm"}'), ('c', '2', '{"type":"text","text":"answer"}');"#,
        r#"CREATE TABLE session_message (session_id, seq, type, data);
        INSERT INTO session_message VALUES ('s', 1, 'user', '{"text":"ask","time":{"created":AT}}'),
            ('s', 2, 'assistant', '{"content":[{"type":"text","text":"answer"}]}'), ('s', 3, 'idle', '{}');"#,
    ];
    for layout in layouts {
        let home = Home::new();
        let database =
            rusqlite::Connection::open(home.write(".local/share/opencode/opencode.db", &[])).unwrap();
        let session = "CREATE TABLE session (id, directory, parent_id, time_updated);
            INSERT INTO session VALUES ('s', '/my/app.v2', NULL, :AT);";
        let script = [session, layout].concat().replace(" :AT", &ASKED_MS.to_string());
        database.execute_batch(&script.replace(":AT", &format!(":{ASKED_MS}"))).unwrap();
        assert_eq!(find_reply(&home.agent("opencode"), &prompted("ask")), reply("answer"));
    }
}
