//! The words for agents and their states.

use herdr_sdk::proto::text::one_line;
use herdr_sdk::v1::{Agent, AgentStatus};
use ratatui::style::Stylize;
use ratatui::text::Line;

use crate::canvas::{Canvas, line_width};
use crate::clock;
use crate::context::Context;

/// The states that are worth counting, most pressing first.
pub const PRESSING: [AgentStatus; 3] = [AgentStatus::Blocked, AgentStatus::Done, AgentStatus::Working];

pub fn state(status: AgentStatus) -> &'static str {
    match status {
        AgentStatus::Blocked => "blocked",
        AgentStatus::Done => "done",
        AgentStatus::Working => "working",
        AgentStatus::Idle => "idle",
        AgentStatus::Unknown | AgentStatus::Unspecified => "unknown",
    }
}

/// Lower is more pressing.
pub fn rank(status: AgentStatus) -> usize {
    PRESSING.into_iter().chain([AgentStatus::Idle]).take_while(|&other| other != status).count()
}

/// How long an agent has been in its state. The canvas expires when that changes.
pub fn age(canvas: &mut Canvas, agent: &Agent) -> String {
    if agent.state_since_ms == 0 {
        return String::new();
    }
    let (age, lasts) = clock::age(agent.state_since_ms, clock::wall());
    canvas.expire_in(lasts);
    age
}

/// The start of some lines, as one.
pub fn gist(text: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).take(8).collect();
    one_line(&lines.join(" · "), 200)
}

/// What an agent asks, or else what it is at.
pub fn task(agent: &Agent) -> String {
    let question = agent.dialog.as_ref().map(|dialog| &dialog.question);
    let own_title = agent.terminal_title_stripped.as_ref().map(|title| task_in(title, agent));
    let sources = [question, agent.message.as_ref(), agent.title.as_ref(), own_title.as_ref()];
    sources.into_iter().flatten().map(|text| gist(text)).find(|text| !text.is_empty()).unwrap_or_default()
}

/// A window's title less what is no task: the agent's name or initials, its directory, or a shell's prompt.
fn task_in(title: &str, agent: &Agent) -> String {
    let directory = agent.cwd.rsplit('/').next().unwrap_or_default();
    let is_task = |part: &&str| {
        let lower = part.to_lowercase();
        let names_itself =
            agent.agent.as_ref().is_some_and(|kind| lower.contains(kind) && lower.len() <= kind.len() + 7);
        !names_itself && part.len() > 2 && *part != directory && !(part.contains('@') && part.contains(':'))
    };
    let title = title.trim_suffix(&format!(" ({directory})"));
    let parts: Vec<_> = title.split(" | ").flat_map(|part| part.split(" - ")).filter(is_task).collect();
    parts.join(" - ")
}

/// `1 blocked · 2 working` if that fits in so many columns, else `▲ 1  ◐ 2`.
pub fn summary(cx: &Context, columns: u16) -> Line<'static> {
    let theme = &cx.prefs.theme;
    let counts = PRESSING.map(|status| {
        (status, cx.fleet.agents().filter(|(_, agent)| agent.agent_status() == status).count())
    });
    let write = |gap: &'static str, in_words: bool| {
        let parts = counts.iter().filter(|(_, count)| *count > 0).flat_map(|&(status, count)| {
            let part = if in_words {
                format!("{count} {}", state(status))
            } else {
                format!("{} {count}", cx.prefs.mark(status).content)
            };
            [gap.fg(theme.faint), part.fg(theme.status(status))]
        });
        Line::from_iter(parts.skip(1))
    };
    let mut in_words = [" · ", "  "].into_iter().map(|gap| write(gap, true));
    in_words.find(|line| line_width(line) <= columns).unwrap_or_else(|| write("  ", false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_gives_only_its_task() {
        for (kind, title, expected) in [
            ("claude", "Claude Code", ""),
            ("claude", "me@box: ~/shop", ""),
            ("pi", "π - shop", ""),
            ("codex", "Add search | shop", "Add search"),
            ("opencode", "OC | Fix tax - again", "Fix tax - again"),
            ("gemini", "Reading files (shop)", "Reading files"),
        ] {
            let (agent, terminal_title_stripped) = (Some(kind.into()), Some(title.into()));
            let agent = Agent { agent, terminal_title_stripped, cwd: "/src/shop".into(), ..Agent::default() };
            assert_eq!(task(&agent), expected);
        }
    }
}
