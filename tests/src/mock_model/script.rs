//! Chooses the reply to a request.

use std::time::Duration;

use serde_json::{Value, json};

use super::request::{ModelRequest, Part};

pub const QUICK_REPLY: &str = "Noted, with thanks.";
pub const SLOW_REPLY: &str = "A **lexer** cuts the source into words, and drops the space between them.\n\n\
    The grammar then groups those words into a tree, one `rule` at a time.\n\n\
    Last of all, the checker walks the tree and reports what does not fit.";
pub const TOOL_REPLY: &str = "The tool has answered, and nothing is left to do.";
pub const COMMAND: &str = "rm -rf build && touch approved.txt";
pub const QUESTION: &str = "Which database should the service use?";
pub(super) const TITLE: &str = "Demo task";

pub(super) const SHELL_TOOLS: &[&str] = &["Bash", "bash", "exec_command", "run_shell_command"];
const WRITE_TOOLS: &[&str] = &["Write", "write", "write_file", "create"];
const QUESTION_TOOLS: &[&str] =
    &["AskUserQuestion", "ask_user_question", "ask_user", "question", "request_user_input"];

pub(super) struct Reply {
    pub content: Content,
    pub held: bool,
    pub silence: Duration,
    pub duration: Duration,
}

pub(super) enum Content {
    Text(String),
    Call { tool: String, arguments: Value },
    Error(u16),
}

impl Reply {
    pub fn to(request: &ModelRequest, earlier_requests: usize, quote: &str) -> Self {
        if !request.is_conversation() {
            return Self::text(TITLE, 0);
        }
        let parts = request.parts();
        let keyword = parts.iter().enumerate().rev().find_map(|(at, part)| match part {
            Part::UserText(text) => Some((at, text, last_keyword(text)?)),
            Part::ToolResult => None,
        });
        let Some((at, text, (keyword, number))) = keyword else { return Self::text(QUICK_REPLY, 0) };
        let has_result = parts[at..].iter().any(|part| matches!(part, Part::ToolResult));
        let path = text.split_whitespace().rfind(|word| word.starts_with('/')).unwrap_or("notes.txt");
        let call = |tools| Self::call(request, tools, path);
        match keyword {
            _ if has_result => Self::text(TOOL_REPLY, 2),
            "slow" => Self::text(SLOW_REPLY, number.unwrap_or(3)),
            "silent" => Self { silence: seconds(number.unwrap_or(5)), ..Self::text(QUICK_REPLY, 0) },
            "long" => {
                Self::text(&(1..=200).map(|n| format!("{n}. Entry {n} of the list\n")).collect::<String>(), 0)
            }
            "quote" => Self::text(quote, number.unwrap_or(0)),
            "tool" => call(SHELL_TOOLS),
            "held" => Self { held: true, ..call(SHELL_TOOLS) },
            "write" => call(WRITE_TOOLS),
            "question" => call(QUESTION_TOOLS),
            "flaky" if earlier_requests < 2 => Self { content: Content::Error(500), ..Self::text("", 0) },
            "error" => Self { content: Content::Error(number.unwrap_or(400)), ..Self::text("", 0) },
            _ => Self::text(QUICK_REPLY, 0),
        }
    }

    fn text(text: &str, duration: u16) -> Self {
        Self {
            content: Content::Text(text.into()),
            held: false,
            silence: seconds(0),
            duration: seconds(duration),
        }
    }

    fn call(request: &ModelRequest, names: &[&str], path: &str) -> Self {
        let Some((tool, schema)) = request.tool(names) else {
            return Self::text("No such tool is on offer.", 0);
        };
        let content = Content::Call { tool: tool.into(), arguments: fit(&any_tools_arguments(path), schema) };
        Self { content, ..Self::text("", 0) }
    }
}

fn seconds(count: u16) -> Duration {
    Duration::from_secs(count.into())
}

/// `mock-slow-12` gives `("slow", Some(12))`. The model's own name is no keyword.
fn last_keyword(text: &str) -> Option<(&str, Option<u16>)> {
    let words = text.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let word = words.filter_map(|word| word.strip_prefix("mock-")).find(|word| *word != "model")?;
    Some(word.split_once('-').map_or((word, None), |(name, number)| (name, number.parse().ok())))
}

/// Every argument that any agent's version of these tools takes.
fn any_tools_arguments(path: &str) -> Value {
    let option = |label: &str, description: &str| json!({"label": label, "description": description});
    let options = [option("Postgres", "A server of its own"), option("SQLite", "One file beside the code")];
    json!({
        "command": COMMAND, "cmd": COMMAND, "description": "Clear the build folder",
        "sandbox_permissions": "require_escalated", "justification": "Clear the build folder?",
        "file_path": path, "filePath": path, "path": path, "content": "1. one\n2. two\n", "file_text": "1. one\n2. two\n",
        "question": QUESTION, "choices": ["Postgres", "SQLite"], "message": QUESTION,
        "requestedSchema": {"properties": {"database": {"type": "string", "enum": ["Postgres", "SQLite"]}}},
        "questions": [{
            "id": "database", "header": "Database", "question": QUESTION, "type": "choice",
            "multiSelect": false, "options": options,
        }],
    })
}

/// Drops the keys that the schema does not name.
fn fit(value: &Value, schema: &Value) -> Value {
    match (value, schema["properties"].as_object()) {
        (Value::Array(items), _) => items.iter().map(|item| fit(item, &schema["items"])).collect(),
        (Value::Object(keys), Some(known)) => {
            let kept = keys.iter().filter(|(key, _)| known.contains_key(*key));
            kept.map(|(key, value)| {
                (key.clone(), if value.is_array() { fit(value, &known[key]) } else { value.clone() })
            })
            .collect()
        }
        _ => value.clone(),
    }
}
