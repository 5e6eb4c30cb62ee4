//! An agent's last answer: from its own record where that is certain, or else from its screen.

use std::time::Duration;

use herdr_agents::pages::Pages;
use herdr_agents::transcript::{self, Found, Turn, Whereabouts};
use herdr_agents::{AgentProcess, Echo, Outcome, Session};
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
    let (turns, awaits_turn) = target.inspect(|_, agent| (agent.turns.clone(), agent.awaits_turn()))?;
    if turns.running || awaits_turn {
        let message = format!(
            "agent {} has not finished turn {}; wait for it first",
            target.name,
            turns.finished() + 1
        );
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
    let echo = submitted.map(|submitted| submitted.echo);
    let turn =
        Turn { asked: (turns.number > 0).then_some(asked), prompt: echo.map(|echo| echo.whole), screen };
    let answer = |text, source: ReplySource| pb::GetAgentReplyResponse {
        text,
        source: source.into(),
        turn: turns.number,
    };

    while let Some(found) = look_up(&target, turn.clone()).await? {
        match found {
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
    Ok(answer(screen_text(&target, echo).await?, ReplySource::Screen))
}

/// `None` if the agent keeps no record that we can read.
async fn look_up(target: &Target, turn: Turn) -> Result<Option<Found>> {
    let (process, session) =
        target.inspect(|tracker, _| (tracker.process().cloned(), tracker.session().cloned()))?;
    let Some(process) = process.filter(|process| transcript::is_supported(&process.kind)) else {
        return Ok(None);
    };
    let shell = target.monitor.process.pid;
    let find = move || Some(transcript::find_reply(&whereabouts(process, shell, session)?, &turn));
    Ok(tokio::task::spawn_blocking(find).await.unwrap_or(Some(Found::Nothing)))
}

fn whereabouts(process: AgentProcess, shell: u32, session: Option<Session>) -> Option<Whereabouts> {
    let members = herdr_os::group_members(herdr_os::process(process.pid)?.group);
    let pids: Vec<_> = [process.pid].into_iter().chain(members.iter().map(|member| member.pid)).collect();
    // A process that rewrites its title can wipe its environment as we see it; its shell's is next best.
    let variable = |name| [process.pid, shell].into_iter().find_map(|pid| herdr_os::env_var(pid, name));
    Some(Whereabouts {
        cwd: herdr_os::cwd(process.pid)?,
        env: transcript::VARIABLES.into_iter().filter_map(|name| Some((name, variable(name)?))).collect(),
        open_files: pids.iter().flat_map(|&pid| herdr_os::open_files(pid)).collect(),
        kind: process.kind,
        pids,
        session,
    })
}

/// What lies between the prompt's last echo and the input box, as far as those can be found.
async fn screen_text(target: &Target, echo: Option<Echo>) -> Result<String> {
    let sight = target.sight().await?;
    let pty = &target.monitor.process.pty;
    let recent = pty.read(ReadSource::RecentUnwrapped, ReadFormat::Text, Some(MAX_LINES)).await;
    let mut rows: Vec<_> = recent.text.lines().map(str::to_owned).collect();
    if let Some(echo) = echo.filter(|echo| echo.end_in(&rows).is_none() && read::can_scroll(target)) {
        let is_enough = move |pages: &Pages| {
            pages.row_count() >= MAX_LINES as usize || echo.end_in(pages.page()).is_some()
        };
        rows = read::scroll_back(target.clone(), is_enough).await.map_or(rows, |scrolled| scrolled.lines);
    }
    let screen_start = rows.len().saturating_sub(sight.text.lines().count());
    rows.truncate(rows.len().saturating_sub(sight.rows_from_input_box()));
    let start = echo.and_then(|echo| echo.end_in(&rows)).unwrap_or(screen_start).min(rows.len());
    // Borders and scrollbars are no part of an answer.
    let is_decoration = |c: char| c.is_whitespace() || matches!(c, '┃' | '▀'..='▐');
    let rows: Vec<_> = rows[start..].iter().map(|row| row.trim_end_matches(is_decoration)).collect();
    Ok(rows.join("\n").trim_matches('\n').to_owned())
}
