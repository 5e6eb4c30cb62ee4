//! Reads an agent's text. A full-screen agent keeps its own history, which only scrolling shows.

use herdr_agents::pages::Pages;
use herdr_agents::{Millis, State};
use herdr_proto::v1::{self as pb, MouseButton, ReadFormat, ReadSource};
use herdr_proto::{Error, Result};
use herdr_pty::InputTurn;

use super::target::focus_in;
use super::{Target, now};
use crate::mux::find;
use crate::panes::output::Reader;

/// How long the agent gets to answer the wheel, and how long its answer must then stay as it is.
const REACTION: Millis = 1500;
const DRAWN: Millis = 40;
/// After this long, what has been gathered is returned.
const BUDGET: Millis = 30_000;

pub async fn read(target: Target, request: &pb::ReadAgentRequest) -> Result<pb::PaneText> {
    let reader = target.hub.read(|mux| Reader::of(find::still(&mux.tree, target.monitor.terminal)?))?;
    let read = reader.read(request.source(), request.format(), request.lines).await;
    let is_recent_text = matches!(read.source(), ReadSource::Recent | ReadSource::RecentUnwrapped)
        && read.format() == ReadFormat::Text;
    let wanted = request.lines.unwrap_or_default() as usize;
    if !is_recent_text || wanted <= size(&target).1 as usize || !can_scroll(&target) {
        return Ok(read);
    }
    let rows = scroll_back(target, move |pages| pages.row_count() >= wanted).await?;
    let start = rows.lines.len().saturating_sub(wanted);
    Ok(pb::PaneText {
        text: rows.lines[start..].join("\n") + "\n",
        truncated: start > 0 || !rows.reached_top,
        ..read
    })
}

pub struct Rows {
    pub lines: Vec<String>,
    pub reached_top: bool,
}

pub fn can_scroll(target: &Target) -> bool {
    let modes = target.monitor.process.pty.terminal().modes();
    modes.alternate_screen && modes.mouse != 0 && target.require_terminal().is_ok()
}

/// Gathers rows until they are enough or the agent has no more, and leaves it scrolled to its end.
pub async fn scroll_back(
    target: Target,
    is_enough: impl Fn(&Pages) -> bool + Send + 'static,
) -> Result<Rows> {
    // A caller that goes away must not leave the agent scrolled.
    let task = tokio::spawn(async move {
        let input = target.monitor.process.pty.lock_input().await;
        let first = target.sight().await?.text;
        if target.inspect(|_, agent| agent.state != State::Idle || agent.awaits_turn())? {
            let advice = "ask for no more lines than its screen has";
            return Err(Error::refused(
                "agent_not_idle",
                format!("agent {} must be idle to be scrolled; {advice}", target.name),
            ));
        }
        target.monitor.lock().scrolling = true;
        let mut wheel = Wheel { target: &target, input, screen: first.clone(), notches_up: 0 };
        let rows = wheel.gather(is_enough).await;
        let returned = wheel.return_to(&first).await;
        target.monitor.lock().scrolling = false;
        target.monitor.edit(&target.hub, |memory, _| memory.tracker.forget_input());
        returned.and(rows)
    });
    task.await.map_err(|error| Error::failed("agent_read_failed", error))?
}

fn size(target: &Target) -> (u32, u32) {
    let size = target.monitor.process.pty.terminal().size();
    (size.cols.into(), size.rows.into())
}

struct Wheel<'a> {
    target: &'a Target,
    input: InputTurn<'a>,
    screen: String,
    notches_up: usize,
}

impl Wheel<'_> {
    async fn gather(&mut self, is_enough: impl Fn(&Pages) -> bool) -> Result<Rows> {
        let rows = |screen: &str| screen.lines().map(str::to_owned).collect();
        let (deadline, stride) = (now() + BUDGET, size(self.target).1 as usize * 2 / 5);
        let mut pages = Pages::new(rows(&self.screen));
        let (mut notches, mut reached_top) = (1, false);
        while !is_enough(&pages) && now() < deadline {
            self.notches_up += notches;
            if !self.turn(MouseButton::WheelUp, notches).await? {
                reached_top = true;
                break;
            }
            match pages.turn_back(rows(&self.screen)) {
                // Some agents scroll faster as the wheel goes on, so the stride grows gently.
                Some(moved) => notches = (notches * stride / moved).clamp(1, notches * 2),
                None if notches > 1 => {
                    self.turn(MouseButton::WheelDown, notches).await?;
                    notches /= 2;
                }
                None => break,
            }
        }
        Ok(Rows { lines: pages.into_rows(), reached_top })
    }

    async fn return_to(&mut self, first: &str) -> Result<()> {
        let deadline = now() + BUDGET;
        while self.screen != first && now() < deadline {
            if !self.turn(MouseButton::WheelDown, self.notches_up + 3).await? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether the screen changed.
    async fn turn(&mut self, button: MouseButton, notches: usize) -> Result<bool> {
        let (cols, rows) = size(self.target);
        let mouse = pb::Mouse { button: button.into(), col: cols / 3, row: rows / 3, ..Default::default() };
        let notch = pb::Input { kind: Some(pb::input::Kind::Mouse(mouse)) };
        self.input
            .send([focus_in()].into_iter().chain(std::iter::repeat_n(notch, notches)).collect())
            .await?;
        let (began, mut changed_at) = (now(), None);
        let drawn = self.target.watch(Some(began + 2 * REACTION), Some(DRAWN / 2), |sight| {
            if sight.text != self.screen {
                (self.screen, changed_at) = (sight.text.clone(), Some(now()));
            }
            Ok((now() >= changed_at.map_or(began + REACTION, |at| at + DRAWN)).then_some(()))
        });
        drawn.await?;
        Ok(changed_at.is_some())
    }
}
