//! Every integration: what is particular to each agent is here and in its template.

use std::path::{Path, PathBuf};
use std::time::Duration;

use herdr_agents::Standing;
use serde_json::Value;

use crate::hook::{Fields, HookCall};
use crate::template::OwnedFile;
use crate::wiring::{
    ApartFrom, Job, JsonHooks, JsonPluginList, MinimumVersion, OwnHookFile, OwnHookKey, ShadowingHookFile,
    TomlFlag, TomlHooks, YamlPluginList,
};
use crate::{Environment, Integration};

/// What an entry does not say: a script under `hooks/` that reports only the session.
const HOOK: Integration = Integration {
    target: "",
    product: "",
    version: 0,
    dir: Environment::home,
    experimental: false,
    reply: "",
    kind: None,
    programs: &[],
    creates_dir: false,
    files: &[OwnedFile::hook("hooks/herdr-agent-state.sh")],
    owned_dir: None,
    wiring: &[],
    advice: None,
    standing: Standing::SESSION,
    read: |call| Some(call.fields()),
};

/// A plugin that reports every state through `templates/reporter.js`.
const PLUGIN: Integration = Integration {
    standing: Standing::LIFECYCLE,
    read: |call| {
        let path = call.owned(&["session_path"]);
        let (message, seq) = (call.owned(&["message"]), call.payload["seq"].as_u64());
        Some(Fields { transcript: path.clone(), path, message, seq, ..call.fields() })
    },
    ..HOOK
};

const SESSION_START: JsonHooks = JsonHooks {
    file: "settings.json",
    under: &["hooks"],
    entry: r#"{"hooks":[{"type":"command","command":COMMAND,"timeout":10}]}"#,
    events: &[("SessionStart", "session")],
    required: None,
    strict: false,
};

pub static INTEGRATIONS: &[Integration] = &[
    Integration {
        target: "pi",
        product: "pi",
        version: 8,
        standing: Standing {
            resumes_by_path: true,
            ..Standing::LIFECYCLE.switching_on(&["new", "resume", "fork"])
        },
        dir: |env| env.path_or("PI_CODING_AGENT_DIR", ".pi/agent"),
        files: &[OwnedFile::new("extensions/herdr-agent-state.ts", include_str!("../templates/pi.ts"))],
        ..PLUGIN
    },
    Integration {
        target: "omp",
        product: "omp",
        version: 8,
        standing: Standing {
            resumes_by_path: true,
            decides_out_of_sight: true,
            ..Standing::LIFECYCLE.switching_on(&["startup", "new", "resume", "fork"])
        },
        dir: |env| {
            let root = env.get("PI_CONFIG_DIR").unwrap_or(".omp").trim_start_matches("~/");
            env.path_or("PI_CODING_AGENT_DIR", &format!("{root}/agent"))
        },
        files: &[OwnedFile::new("extensions/herdr-omp-agent-state.ts", include_str!("../templates/omp.ts"))],
        wiring: &[&ApartFrom("pi")],
        ..PLUGIN
    },
    Integration {
        target: "claude",
        product: "claude code",
        version: 10,
        standing: Standing::SESSION.switching_on(&["clear", "resume", "compact", "fork"]),
        dir: |env| env.path_or("CLAUDE_CONFIG_DIR", ".claude"),
        // Grok, Cursor and Devin run Claude's hooks too. The matcher keeps out Grok's `new` and `load`.
        wiring: &[&JsonHooks {
            entry: r#"{"matcher":"^(startup|resume|clear|compact|fork)$","hooks":[{"type":"command","command":COMMAND,"timeout":10}]}"#,
            ..SESSION_START
        }],
        read: |call| {
            let is_other_agent =
                call.env.get("GROK_HOOK_EVENT").is_some() || call.text(&["cursor_version"]).is_some();
            let is_subagent = call.text(&["agent_id"]).is_some();
            (call.is_about(&["SessionStart"]) && !is_other_agent && !is_subagent).then(|| call.fields())
        },
        ..HOOK
    },
    Integration {
        target: "codex",
        product: "codex",
        version: 8,
        standing: Standing::SESSION.switching_on(&["startup", "clear", "resume", "compact"]),
        dir: |env| env.path_or("CODEX_HOME", ".codex"),
        files: &[OwnedFile::hook("herdr-agent-state.sh")],
        wiring: &[
            &JsonHooks { file: "hooks.json", strict: true, ..SESSION_START },
            &TomlFlag { file: "config.toml", table: "features", key: "hooks", former: "codex_hooks" },
        ],
        advice: Some("codex skips a new hook until you trust it: start codex and review it in /hooks"),
        read: |call| {
            let fields = call.fields();
            let is_nested =
                call.env.get("CODEX_THREAD_ID").is_some_and(|outer| Some(outer) != fields.id.as_deref());
            // A session without a transcript has nothing on disk to resume.
            let is_saved = call.text(&["transcript_path"]).is_some_and(|path| !path.trim().is_empty());
            (call.is_about(&["SessionStart"]) && is_saved && !is_nested).then_some(fields)
        },
        ..HOOK
    },
    Integration {
        target: "copilot",
        product: "github copilot cli",
        version: 3,
        dir: |env| env.path_or("COPILOT_HOME", ".copilot"),
        wiring: &[&JsonHooks {
            entry: r#"{"type":"command","bash":COMMAND,"timeoutSec":10}"#,
            events: &[("SessionStart", "")],
            ..SESSION_START
        }],
        read: |call| {
            let of_other_events = [
                ["prompt", "reason"],
                ["tool_name", "toolName"],
                ["notification_type", "notificationType"],
                ["stop_reason", "stopReason"],
            ];
            let is_start = match call.event_name() {
                Some(name) => name.replace(['_', '-'], "").eq_ignore_ascii_case("sessionstart"),
                None => call.text(of_other_events.as_flattened()).is_none(),
            };
            is_start.then(|| call.fields())
        },
        ..HOOK
    },
    Integration {
        target: "devin",
        product: "devin cli",
        version: 2,
        standing: Standing { switches_on: None, ..Standing::SESSION },
        dir: |env| env.path_or("XDG_CONFIG_HOME", ".config").join("devin"),
        files: &[OwnedFile::hook("herdr-agent-state.sh")],
        wiring: &[&JsonHooks {
            file: "config.json",
            events: &[
                ("SessionStart", "session"),
                ("UserPromptSubmit", "session"),
                ("PreToolUse", "session"),
                ("PostToolUse", "session"),
                ("PermissionRequest", "session"),
                ("Stop", "session"),
            ],
            ..SESSION_START
        }],
        read: |call| {
            let fields = call.fields();
            Some(Fields { id: fields.id.or_else(|| listed_devin_session(call)), start: None, ..fields })
        },
        ..HOOK
    },
    Integration {
        target: "droid",
        product: "droid",
        version: 3,
        dir: |env| env.home().join(".factory"),
        wiring: &[&SESSION_START, &ShadowingHookFile(JsonHooks { file: "hooks.json", ..SESSION_START })],
        ..HOOK
    },
    Integration {
        target: "kimi",
        product: "kimi code",
        version: 7,
        standing: Standing::LIFECYCLE.switching_on(&["startup", "new", "resume", "clear", "fork"]),
        dir: |env| env.path_or("KIMI_CODE_HOME", ".kimi-code"),
        wiring: &[
            &MinimumVersion { program: "kimi", version: [0, 14, 0] },
            &TomlHooks {
                file: "config.toml",
                events: &[
                    ("SessionStart", None, "session"),
                    ("UserPromptSubmit", None, "working"),
                    // Matching hooks run in parallel, so these two patterns must not overlap.
                    ("PreToolUse", Some("^(?!AskUserQuestion$).*$"), "working"),
                    ("PreToolUse", Some("^AskUserQuestion$"), "blocked"),
                    ("PostToolUse", Some("^AskUserQuestion$"), "working"),
                    ("PostToolUseFailure", Some("^AskUserQuestion$"), "working"),
                    ("SubagentStart", None, "working"),
                    ("PreCompact", None, "working"),
                    ("PermissionRequest", None, "blocked"),
                    ("PermissionResult", None, "working"),
                    ("Stop", None, "idle"),
                    ("Interrupt", None, "idle"),
                ],
                // A turn that ends in an error has no `Stop`.
                newer_events: &[([2, 11, 1], ("StopFailure", None, "idle"))],
            },
        ],
        read: |call| Some(Fields { start: Some("startup".into()), ..call.fields() }),
        ..HOOK
    },
    Integration {
        target: "opencode",
        product: "opencode",
        programs: &["opencode", "opencode2"],
        version: 11,
        standing: Standing::LIFECYCLE.switching_on(&["select"]),
        dir: |env| xdg_config_dir(env, "opencode"),
        files: &[
            OwnedFile::new("plugins/herdr-agent-state.js", include_str!("../templates/opencode-server.js")),
            OwnedFile {
                path: "herdr-tui-session.js",
                template: include_str!("../templates/herdr-tui-session.js"),
                id_suffix: "-tui",
            },
            OwnedFile {
                path: "herdr-opencode/tui.js",
                template: include_str!("../templates/opencode-v2/tui.js"),
                id_suffix: "-tui-v2",
            },
        ],
        owned_dir: Some("herdr-opencode"),
        wiring: &[
            &JsonPluginList {
                files: &["tui.jsonc", "tui.json"],
                key: "plugin",
                spec: "./herdr-tui-session.js",
                deferred: |_| None,
            },
            &JsonPluginList {
                files: &["cli.json"],
                key: "plugins",
                spec: "./herdr-opencode",
                deferred: pending_opencode_import,
            },
        ],
        advice: Some("restart opencode to load the plugin"),
        ..PLUGIN
    },
    Integration {
        target: "kilo",
        product: "kilo code",
        programs: &["kilo", "kilo-code"],
        version: 4,
        standing: Standing::LIFECYCLE.switching_on(&["startup", "new", "resume", "clear", "fork"]),
        dir: |env| xdg_config_dir(env, "kilo"),
        files: &[OwnedFile::new("plugin/herdr-agent-state.js", include_str!("../templates/kilo.js"))],
        ..PLUGIN
    },
    Integration {
        target: "hermes",
        product: "hermes agent",
        version: 5,
        standing: Standing {
            switches_only_in_sight: true,
            ..Standing::SESSION.switching_on(&["startup", "new", "resume"])
        },
        dir: |env| env.path_or("HERMES_HOME", ".hermes"),
        files: &[
            OwnedFile::new("plugins/herdr-agent-state/__init__.py", include_str!("../templates/hermes.py")),
            OwnedFile::new("plugins/herdr-agent-state/plugin.yaml", include_str!("../templates/hermes.yaml")),
        ],
        owned_dir: Some("plugins/herdr-agent-state"),
        wiring: &[&YamlPluginList {
            file: "config.yaml",
            keys: &["plugins", "enabled"],
            name: "herdr-agent-state",
        }],
        advice: Some("restart hermes to load the plugin"),
        ..HOOK
    },
    Integration {
        target: "qodercli",
        product: "qoder cli",
        version: 3,
        dir: |env| env.path_or("QODER_CONFIG_DIR", ".qoder"),
        wiring: &[&JsonHooks {
            entry: r#"{"matcher":"*","hooks":[{"type":"command","command":COMMAND,"timeout":10}]}"#,
            ..SESSION_START
        }],
        ..HOOK
    },
    Integration {
        target: "qwen",
        product: "qwen code",
        version: 1,
        standing: Standing {
            switches_only_in_sight: true,
            ..Standing::SESSION.switching_on(&["startup", "clear", "resume", "compact", "branch"])
        },
        dir: |env| env.path_or("QWEN_HOME", ".qwen"),
        files: &[OwnedFile::hook("hooks/herdr-agent-session.sh")],
        wiring: &[&JsonHooks {
            entry: r#"{"matcher":"*","hooks":[{"type":"command","command":COMMAND,"timeout":10000}]}"#,
            ..SESSION_START
        }],
        ..HOOK
    },
    Integration {
        target: "cursor",
        product: "cursor agent cli",
        programs: &["cursor-agent"],
        version: 1,
        dir: |env| env.path_or("CURSOR_CONFIG_DIR", ".cursor"),
        files: &[OwnedFile::hook("herdr-agent-state.sh")],
        wiring: &[&JsonHooks {
            file: "hooks.json",
            entry: r#"{"command":COMMAND}"#,
            events: &[("sessionStart", "session")],
            required: Some(("version", "1")),
            ..SESSION_START
        }],
        read: |call| {
            let id = call.owned(&["session_id", "sessionId", "conversation_id", "conversationId"]);
            let is_grok = call.env.get("GROK_HOOK_EVENT").is_some();
            (call.is_about(&["sessionStart"]) && !is_grok).then(|| Fields { id, ..call.fields() })
        },
        ..HOOK
    },
    Integration {
        target: "mastracode",
        product: "mastra code",
        version: 2,
        standing: Standing { names_session_late: true, ..Standing::LIFECYCLE.switching_on(&["startup"]) },
        dir: |env| env.home().join(".mastracode"),
        creates_dir: true,
        wiring: &[&JsonHooks {
            file: "hooks.json",
            under: &[],
            entry: r#"{"type":"command","command":COMMAND,"timeout":10000,"description":"Herdr status"}"#,
            events: &[
                ("SessionStart", "session"),
                ("UserPromptSubmit", "working"),
                ("AgentStart", "working"),
                ("PreToolUse", "working"),
                ("PermissionRequest", "blocked"),
                ("PermissionResult", "working"),
                ("SubagentStart", "working"),
                ("SubagentEnd", "working"),
                ("Interrupt", "idle"),
                ("AgentEnd", "idle"),
                ("Stop", "idle"),
            ],
            required: None,
            strict: true,
        }],
        read: |call| {
            let fields = call.fields();
            // The id is a placeholder until there is a thread, and a change of thread has no event of its own.
            let id = fields.id.filter(|id| id != "session-init");
            let announce = call.event_name() == Some("AgentStart");
            let waits_for_user = call.text(&["stop_reason"]) == Some("suspended");
            (!waits_for_user).then(|| Fields { id, announce, start: Some("startup".into()), ..fields })
        },
        ..HOOK
    },
    Integration {
        target: "antigravity-cli",
        product: "antigravity cli",
        kind: Some("agy"),
        programs: &["agy"],
        version: 2,
        standing: Standing { switches_on: None, switches_only_in_sight: true, ..Standing::SESSION },
        dir: |env| env.path_or("ANTIGRAVITY_CLI_CONFIG_DIR", ".gemini/config"),
        reply: "{}",
        wiring: &[&OwnHookKey {
            file: "hooks.json",
            key: "herdr",
            value: r#"{"PreInvocation":[{"type":"command","command":COMMAND,"timeout":10}]}"#,
        }],
        read: |call| Some(Fields { id: call.owned(&["conversationId"]), start: None, ..call.fields() }),
        ..HOOK
    },
    Integration {
        target: "grok",
        product: "grok cli",
        version: 2,
        dir: |env| env.path_or("GROK_HOME", ".grok"),
        wiring: &[&OwnHookFile { file: "hooks/herdr.json", entry: SESSION_START.entry }],
        read: |call| {
            let fields = call.fields();
            let id = call.env.get("GROK_SESSION_ID").map(String::from).or(fields.id);
            let start = fields.start.map(|start| if start == "load" { "resume".into() } else { start });
            call.is_about(&["session_start", "SessionStart", "sessionStart"]).then_some(Fields {
                id,
                start,
                ..fields
            })
        },
        ..HOOK
    },
    Integration {
        target: "letta",
        product: "letta code",
        experimental: true,
        version: 1,
        dir: |env| env.home().join(".letta"),
        files: &[OwnedFile::hook("hooks/herdr-agent-session.sh")],
        wiring: &[&JsonHooks {
            entry: r#"{"hooks":[{"type":"command","command":COMMAND,"timeout":10000,"quiet":true}]}"#,
            ..SESSION_START
        }],
        read: |call| {
            // Every Letta agent has a conversation called `default`.
            let id = match call.text(&["conversation_id"])? {
                "default" => format!("default:{}", call.text(&["agent_id"])?),
                conversation => conversation.into(),
            };
            let start = if call.payload["is_new_session"] == true { "new" } else { "resume" };
            Some(Fields { id: Some(id), start: Some(start.into()), ..call.fields() })
        },
        ..HOOK
    },
];

/// OpenCode and Kilo follow `XDG_CONFIG_HOME`, where they make their directory on first start.
fn xdg_config_dir(env: &Environment, name: &str) -> PathBuf {
    let moved = env.path("XDG_CONFIG_HOME").map(|config| config.join(name)).filter(|dir| dir.is_dir());
    moved.unwrap_or_else(|| env.home().join(".config").join(name))
}

/// OpenCode V2 imports the preferences of V1 only while it has no `cli.json`.
fn pending_opencode_import(job: &Job) -> Option<&'static str> {
    let state = job.env.path_or("XDG_STATE_HOME", ".local/state");
    (job.dir.join("tui.json").exists() || state.join("opencode/kv.json").exists()).then_some(
        "for OpenCode V2, start opencode2 once so that it imports your preferences, then install again",
    )
}

/// Asks Devin for the project's newest session, for payloads that name none.
fn listed_devin_session(call: &HookCall) -> Option<String> {
    // At these moments a new session is not listed yet, so the answer would be an older one.
    match (call.event_name(), call.text(&["source"])) {
        (Some("UserPromptSubmit"), _) | (Some("SessionStart"), Some("startup")) => return None,
        _ => {}
    }
    let project = call.env.path("DEVIN_PROJECT_DIR").unwrap_or_else(|| ".".into()).canonicalize().ok()?;
    let listed = call.env.output("devin", &["list", "--format", "json"], &project, Duration::from_secs(2))?;
    serde_json::from_str::<Vec<Value>>(&listed).ok()?.iter().find_map(|session| {
        let dir = Path::new(session["working_directory"].as_str()?).canonicalize().ok()?;
        session["id"].as_str().filter(|id| dir == project && !id.is_empty()).map(String::from)
    })
}
