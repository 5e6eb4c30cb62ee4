//! An agent's last answer: from its own record where that is certain, or else from its screen.

use std::time::Duration;

use herdr_agents::pages::Pages;
use herdr_agents::transcript::{self, Found, Turn, Whereabouts};
use herdr_agents::{Outcome, essence, fingerprint};
use herdr_proto::v1::{self as pb, ReadFormat, ReadSource, ReplySource};
use herdr_proto::{Error, Result};

use super::{Target, now, read, unix_ms};

/// How long after a turn's end an agent may still be writing it down.
const FLUSH_MS: u64 = 2000;
const RETRY: Duration = Duration::from_millis(100);
/// How far an agent's note of a prompt may lie from our first sight of its turn.
const UNSENT_SLACK_MS: i64 = 3000;
const MAX_LINES: u32 = 2000;

pub async fn reply(target: Target) -> Result<pb::GetAgentReplyResponse> {
    let turns = target.inspect(|_, agent| agent.turns.clone())?;
    if turns.running {
        let message =
            format!("agent {} has not finished turn {}; wait for it first", target.name, turns.number);
        return Err(Error::refused("agent_not_idle", message));
    }
    let screen = target.sight().await?.text;
    let (stamps, submitted) = {
        let memory = &target.monitor.lock().memory;
        (
            memory.stamps,
            memory.ledger.last.filter(|last| (last.agent, last.turn) == (target.id, turns.number)),
        )
    };
    let (began, length) = (stamps.turn_began_ms as i64, turns.ended_at.saturating_sub(turns.began_at) as i64);
    let asked = match submitted {
        Some(submitted) => submitted.at_ms as i64 - 50..=(began + length + 500).min(unix_ms() as i64),
        None => began - UNSENT_SLACK_MS..=began + UNSENT_SLACK_MS,
    };
    let prompt = submitted.map(|submitted| submitted.fingerprint);
    let turn = Turn { asked: (turns.number > 0).then_some(asked), prompt, screen };
    let answer = |text, source: ReplySource| pb::GetAgentReplyResponse {
        text,
        source: source.into(),
        turn: turns.number,
    };

    while let Some(agent) = whereabouts(&target)? {
        let turn = turn.clone();
        let found = tokio::task::spawn_blocking(move || transcript::find_reply(&agent, &turn)).await;
        match found.unwrap_or(Found::Nothing) {
            Found::Reply(text) => return Ok(answer(text, ReplySource::Transcript)),
            _ if now() < turns.ended_at + FLUSH_MS => tokio::time::sleep(RETRY).await,
            Found::Earlier(text) if turns.last_outcome() == Some(Outcome::Completed) => {
                return Ok(answer(text, ReplySource::Transcript));
            }
            _ => break,
        }
    }
    if turns.number == 0 {
        return Err(Error::refused(
            "agent_no_reply",
            format!("agent {} has not finished a turn yet", target.name),
        ));
    }
    Ok(answer(screen_text(&target, prompt).await?, ReplySource::Screen))
}

fn whereabouts(target: &Target) -> Result<Option<Whereabouts>> {
    target.inspect(|tracker, _| {
        let process = tracker.process().filter(|process| transcript::is_supported(&process.kind))?;
        let members = herdr_os::group_members(herdr_os::process(process.pid)?.group);
        let pids: Vec<_> = [process.pid].into_iter().chain(members.iter().map(|member| member.pid)).collect();
        // A process that rewrites its title can wipe its environment as we see it; its shell's is next best.
        let variable = |name| {
            [process.pid, target.monitor.process.pid].into_iter().find_map(|pid| herdr_os::env_var(pid, name))
        };
        Some(Whereabouts {
            kind: process.kind.clone(),
            cwd: herdr_os::cwd(process.pid)?,
            env: transcript::VARIABLES.into_iter().filter_map(|name| Some((name, variable(name)?))).collect(),
            open_files: pids.iter().flat_map(|&pid| herdr_os::open_files(pid)).collect(),
            pids,
            session: tracker.session().cloned(),
        })
    })
}

/// What lies between the prompt's last echo and the input box, as far as those can be found.
async fn screen_text(target: &Target, prompt: Option<u64>) -> Result<String> {
    let is_echo = |line: &String| is_echo_of(line, prompt);
    let sight = target.sight().await?;
    let recent =
        target.monitor.process.pty.read(ReadSource::RecentUnwrapped, ReadFormat::Text, Some(MAX_LINES)).await;
    let mut lines: Vec<_> = recent.text.lines().map(str::to_owned).collect();
    if prompt.is_some() && !lines.iter().any(is_echo) && read::can_scroll(target) {
        let is_enough = move |pages: &Pages| {
            pages.row_count() >= MAX_LINES as usize
                || pages.page().iter().any(|line| is_echo_of(line, prompt))
        };
        lines = read::scroll_back(target.clone(), is_enough).await.map_or(lines, |rows| rows.lines);
    }
    let start = lines
        .iter()
        .rposition(is_echo)
        .map_or(lines.len().saturating_sub(sight.text.lines().count()), |echo| echo + 1);
    let end = lines.len().saturating_sub(sight.rows_from_input_box()).max(start);
    Ok(lines[start..end].join("\n").trim_matches('\n').to_owned())
}

/// Whether the line is the prompt, perhaps after a marker such as `>`.
fn is_echo_of(line: &str, prompt: Option<u64>) -> bool {
    let after_marker = line.trim_start().split_once(' ').map_or("", |(_, rest)| rest);
    !essence(line).is_empty() && [line, after_marker].iter().any(|text| Some(fingerprint(text)) == prompt)
}
