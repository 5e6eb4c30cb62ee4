//! What makes each agent use the mock model, ask before it runs a command, and skip its updates.

use std::path::Path;

use serde_json::{Value, json};

use super::RealAgent;

const KEY: &str = "made-up-key";

#[derive(Default)]
pub struct Settings {
    /// `NAME=value` words.
    pub env: String,
    pub args: Vec<String>,
    /// Paths from the home, with their contents.
    pub files: Vec<(&'static str, String)>,
}

pub fn of(agent: RealAgent, url: &str, packages: &Path) -> Settings {
    let words = |args: &str| args.split(' ').map(String::from).collect::<Vec<_>>();
    match agent {
        RealAgent::Claude => Settings {
            env: format!(
                "ANTHROPIC_BASE_URL={url} ANTHROPIC_AUTH_TOKEN={KEY} DISABLE_AUTOUPDATER=1 DISABLE_TELEMETRY=1
                 CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"
            ),
            args: words("--permission-mode default"),
            files: vec![(
                ".claude.json",
                json!({"hasCompletedOnboarding": true, "theme": "dark"}).to_string(),
            )],
        },
        RealAgent::Codex => Settings {
            env: format!("MOCK_API_KEY={KEY}"),
            files: vec![
                (
                    ".codex/app-server-daemon/settings.json",
                    json!({"updater": {"autoUpdateEnabled": false}}).to_string(),
                ),
                (".codex/config.toml", codex(url)),
            ],
            ..Settings::default()
        },
        RealAgent::Copilot => Settings {
            env: format!(
                "COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false COPILOT_MODEL=mock-model
                 COPILOT_PROVIDER_BASE_URL={url}/v1 COPILOT_PROVIDER_API_KEY={KEY}"
            ),
            ..Settings::default()
        },
        RealAgent::Gemini => Settings {
            env: format!("GEMINI_API_KEY={KEY} GOOGLE_GEMINI_BASE_URL={url}"),
            args: words("--model gemini-2.5-flash"),
            files: vec![(".gemini/settings.json", gemini_family("gemini-api-key").to_string())],
        },
        RealAgent::Qwen => {
            let mut settings = gemini_family("openai");
            settings["tools"] = json!({"useRipgrep": false});
            settings["ui"] = json!({"enableFollowupSuggestions": false, "hideBanner": true});
            settings["memory"] = json!({"enableManagedAutoMemory": false, "enableManagedAutoDream": false});
            Settings {
                env: format!("OPENAI_API_KEY={KEY} OPENAI_BASE_URL={url}/v1 OPENAI_MODEL=mock-model"),
                args: words("--approval-mode default"),
                files: vec![(".qwen/settings.json", settings.to_string())],
            }
        }
        RealAgent::OpenCode => opencode_family("OPENCODE", ".config/opencode/opencode.json", url),
        RealAgent::Kilo => {
            let mut settings = opencode_family("KILO", ".config/kilo/kilo.json", url);
            settings.env += "KILO_DISABLE_SESSION_INGEST=1 KILO_DISABLE_PRESENCE=1 KILO_TELEMETRY_LEVEL=off";
            settings
        }
        RealAgent::Kimi => Settings {
            env: "KIMI_DISABLE_TELEMETRY=1 KIMI_CODE_NO_AUTO_UPDATE=1".into(),
            files: vec![(".kimi-code/config.toml", kimi(url))],
            ..Settings::default()
        },
        RealAgent::Pi => {
            // Pi asks for no approval by itself; this example from its package does.
            let gate =
                packages.join("@earendil-works/pi-coding-agent/examples/extensions/permission-gate.ts");
            let provider = json!({
                "baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": KEY,
                "models": [{"id": "mock-model"}],
            });
            Settings {
                env: "PI_OFFLINE=1 PI_TELEMETRY=0 PI_SKIP_VERSION_CHECK=1".into(),
                args: [words("--provider mock --model mock-model -e"), vec![gate.display().to_string()]]
                    .concat(),
                files: vec![(".pi/agent/models.json", json!({"providers": {"mock": provider}}).to_string())],
            }
        }
    }
}

fn codex(url: &str) -> String {
    format!(
        r#"model = "mock-model"
model_provider = "mock"
approval_policy = "on-request"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
daemon_updates = false
in_app_updates = false

[model_providers.mock]
name = "Mock"
base_url = "{url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
"#
    )
}

fn kimi(url: &str) -> String {
    format!(
        r#"default_model = "mock-model"
telemetry = false

[providers.mock]
type = "openai"
base_url = "{url}/v1"
api_key = "{KEY}"

[models.mock-model]
provider = "mock"
model = "mock-model"
max_context_size = 200000
"#
    )
}

fn gemini_family(auth: &str) -> Value {
    json!({
        "security": {"auth": {"selectedType": auth}},
        "privacy": {"usageStatisticsEnabled": false},
        "telemetry": {"enabled": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
    })
}

fn opencode_family(prefix: &str, file: &'static str, url: &str) -> Settings {
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": format!("{url}/v1"), "apiKey": KEY},
        "models": {"mock-model": {}},
    });
    let config = json!({
        "model": "mock/mock-model", "share": "disabled", "permission": {"bash": "ask"},
        "enabled_providers": ["mock"], "provider": {"mock": provider},
    });
    let disabled = ["MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
    Settings {
        env: disabled.iter().map(|what| format!("{prefix}_DISABLE_{what}=1 ")).collect(),
        files: vec![(file, config.to_string())],
        ..Settings::default()
    }
}
