//! Where each agent keeps its conversations.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Exchange, Whereabouts, formats, lines, opencode};

/// File times come from a coarser clock than the agent's own.
const FILE_CLOCK_SLACK_MS: i64 = 2000;

pub enum Conversation {
    File(PathBuf),
    Row { database: PathBuf, session: String },
}

impl Conversation {
    pub fn last_exchange(&self, kind: &str) -> Option<Exchange> {
        match self {
            Self::File(path) => lines::last_exchange(path, formats::reader(kind)?).ok(),
            Self::Row { database, session } => opencode::last_exchange(database, session).ok(),
        }
    }
}

/// The conversation that the agent's own process or hook names.
pub fn named(agent: &Whereabouts) -> Option<Conversation> {
    let session = agent.session.as_ref().filter(|session| session.agent == agent.kind);
    if agent.kind == "opencode" {
        return Some(Conversation::Row { database: database(agent)?, session: session?.value.clone() });
    }
    let reported = || Some(PathBuf::from(session?.transcript.as_ref()?)).filter(|path| path.is_file());
    let by_id = |id: &str| {
        // Gemini's file names hold only the start of the id.
        let is_gemini = agent.kind == "gemini";
        let ending = if is_gemini { id.get(..8).unwrap_or(id) } else { id };
        let is_other = |path: &Path| lines::first_record(path).is_some_and(|head| head["sessionId"] != id);
        files(agent).into_iter().find(|path| {
            let stem = file_name(path).split(".json").next().unwrap_or_default();
            stem.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with(['-', '_']))
                && !(is_gemini && is_other(path))
        })
    };
    let held_open = || {
        let mut rollouts = agent.open_files.iter().filter(|path| file_name(path).starts_with("rollout-"));
        rollouts
            .next()
            .filter(|first| agent.kind == "codex" && rollouts.all(|other| other == *first))
            .cloned()
    };
    let path = registered_session(agent).and_then(|id| by_id(&id));
    path.or_else(reported).or_else(|| by_id(&session?.value)).or_else(held_open).map(Conversation::File)
}

/// The conversations of the agent's directory that have changed since then.
pub fn changed_since(agent: &Whereabouts, since: i64) -> Vec<Conversation> {
    let since = since - FILE_CLOCK_SLACK_MS;
    if let Some(database) = database(agent).filter(|_| agent.kind == "opencode") {
        let sessions = opencode::sessions(&database, &agent.cwd, since).unwrap_or_default();
        return sessions
            .into_iter()
            .map(|session| Conversation::Row { database: database.clone(), session })
            .collect();
    }
    let modified = |path: &Path| jiff::Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok();
    let is_elsewhere = |path: &Path| {
        lines::first_record(path).is_some_and(|head| head["payload"]["cwd"].as_str() != agent.cwd.to_str())
    };
    let recent =
        files(agent).into_iter().filter(|path| modified(path).is_some_and(|at| at.as_millisecond() >= since));
    recent.filter(|path| agent.kind != "codex" || !is_elsewhere(path)).map(Conversation::File).collect()
}

/// The session id that the running process has filed under its pid.
fn registered_session(agent: &Whereabouts) -> Option<String> {
    match agent.kind.as_str() {
        "claude" => {
            let directory = root(agent, &["CLAUDE_CONFIG_DIR"], ".claude")?.join("sessions");
            let entry =
                agent.pids.first().and_then(|pid| read_json(&directory.join(format!("{pid}.json"))))?;
            entry["sessionId"].as_str().map(str::to_owned)
        }
        _ => None,
    }
}

fn files(agent: &Whereabouts) -> Vec<PathBuf> {
    let found = directories(agent).unwrap_or_default().into_iter().flat_map(|directory| children(&directory));
    let is_transcript = |name: &str| {
        name.ends_with(".jsonl")
            || name.ends_with(".jsonl.zst")
            || name.starts_with("session-") && name.ends_with(".json")
    };
    found.filter(|path| is_transcript(file_name(path))).collect()
}

fn directories(agent: &Whereabouts) -> Option<Vec<PathBuf>> {
    let cwd = agent.cwd.to_str()?;
    // JavaScript replaces each UTF-16 unit.
    let dashed: String = cwd
        .encode_utf16()
        .map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).unwrap_or(b'-') as char)
        .collect();
    Some(match agent.kind.as_str() {
        "claude" => {
            // Claude cuts a long name at 200 characters, and adds a hash.
            let is_ours = |path: &PathBuf| match dashed.get(..200) {
                Some(start) => file_name(path).starts_with(start),
                None => file_name(path) == dashed,
            };
            children(&root(agent, &["CLAUDE_CONFIG_DIR"], ".claude")?.join("projects"))
                .filter(is_ours)
                .collect()
        }
        "codex" => {
            let years = children(&root(agent, &["CODEX_HOME"], ".codex")?.join("sessions"));
            years.flat_map(|year| children(&year)).flat_map(|month| children(&month)).collect()
        }
        "pi" => {
            let name = format!("--{}--", cwd.trim_start_matches('/').replace(['/', '\\', ':'], "-"));
            vec![root(agent, &["PI_CODING_AGENT_DIR"], ".pi/agent")?.join("sessions").join(name)]
        }
        "gemini" => {
            let root = root(agent, &["GEMINI_CLI_HOME"], "")?.join(".gemini");
            let projects = read_json(&root.join("projects.json"))?;
            vec![root.join("tmp").join(projects["projects"][cwd].as_str()?).join("chats")]
        }
        "qwen" => {
            vec![
                root(agent, &["QWEN_RUNTIME_DIR", "QWEN_HOME"], ".qwen")?
                    .join("projects")
                    .join(dashed)
                    .join("chats"),
            ]
        }
        _ => return None,
    })
}

fn database(agent: &Whereabouts) -> Option<PathBuf> {
    Some(root(agent, &["XDG_DATA_HOME"], ".local/share")?.join("opencode/opencode.db"))
}

fn root(agent: &Whereabouts, overrides: &[&str], in_home: &str) -> Option<PathBuf> {
    let variable = |name: &str| agent.env.get(name).filter(|value| !value.is_empty());
    let home = Path::new(variable("HOME")?);
    Some(match overrides.iter().find_map(|name| variable(name)) {
        Some(path) => path.strip_prefix("~/").map_or_else(|| agent.cwd.join(path), |rest| home.join(rest)),
        None => home.join(in_home),
    })
}

fn children(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
