//! Runs nine real agents against the mock model, with no network and no account.
//!
//! ```text
//! real_agents::offline(async {
//!     let model = MockModel::start();
//!     let launch = RealAgent::Claude.configure(home, &model);
//!     // Start a server with that HOME and `launch.env`, then the agent with `launch.args`.
//! });
//! ```

mod offline;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

pub use offline::{offline, run_offline};

use crate::mock_model::MockModel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RealAgent {
    Claude,
    Codex,
    Copilot,
    Gemini,
    Kilo,
    Kimi,
    OpenCode,
    Pi,
    Qwen,
}

/// What an agent must be started with, besides its `HOME`.
pub struct Launch {
    /// With a `PATH` that has the agents and Node.
    pub env: Vec<(String, String)>,
    pub args: Vec<String>,
}

impl RealAgent {
    pub const ALL: [Self; 9] = [
        Self::Claude,
        Self::Codex,
        Self::Copilot,
        Self::Gemini,
        Self::Kilo,
        Self::Kimi,
        Self::OpenCode,
        Self::Pi,
        Self::Qwen,
    ];

    /// Also the name of its executable.
    pub fn kind(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The keys that accept the dialog which it shows at its first start in a git repository, if any.
    pub fn trust_keys(self) -> &'static [&'static str] {
        match self {
            Self::Claude => &["down", "enter"],
            Self::Codex | Self::Copilot | Self::Gemini | Self::Kimi => &["enter"],
            Self::Kilo | Self::OpenCode | Self::Pi | Self::Qwen => &[],
        }
    }

    /// How often Esc must be pressed to stop a turn.
    pub fn escapes_to_interrupt(self) -> usize {
        if matches!(self, Self::Copilot | Self::Kilo | Self::OpenCode) { 2 } else { 1 }
    }

    /// Writes the settings that point the agent at the model into a fresh home.
    pub fn configure(self, home: &Path, model: &MockModel) -> Launch {
        assert!(offline::is_inside(), "real agents call their makers' hosts: run them inside `offline`");
        let settings = settings::of(self, model.url(), &packages());
        for (name, content) in settings.files {
            let path = home.join(name);
            fs::create_dir_all(path.parent().expect("a file in the home")).expect("a writable home");
            fs::write(path, content).expect("a writable home");
        }
        let path = format!("{}/.bin:{}", packages().display(), std::env::var("PATH").unwrap_or_default());
        let pairs = settings.env.split_whitespace().filter_map(|pair| pair.split_once('='));
        let env = pairs.chain([("PATH", path.as_str())]).map(|(name, value)| (name.into(), value.into()));
        Launch { env: env.collect(), args: settings.args }
    }
}

/// The `node_modules` that `.ci/setup.d/real-agents.sh` fills.
fn packages() -> PathBuf {
    let cache = std::env::var_os("HERDR_CI_CACHE").expect("HERDR_CI_CACHE, as .ci/run sets it");
    let agents = Path::new(&cache).join("agents");
    assert!(agents.join("installed").exists(), "no agents in {}: run .ci/run once", agents.display());
    agents.join("node_modules")
}
