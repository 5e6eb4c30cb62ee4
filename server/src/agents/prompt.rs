//! Submits a prompt whole and once. Enter approves a dialog in every agent, so each step is checked
//! on the screen before the next, with the pane's input held throughout.

use herdr_agents::{Echo, Millis, State};
use herdr_detection::Screen;
use herdr_proto::{Error, Result, v1 as pb};
use herdr_pty::InputTurn;
use rustix::termios::{LocalModes, tcgetattr};

use super::ledger::{Stage, Submitted, request_key};
use super::senses::{Sight, ink};
use super::shell::MAX_LINE_BYTES;
use super::target::{enter, focus_in};
use super::wait::{Goal, Wait};
use super::{Target, now, sleep_until, unix_ms};

const MAX_PROMPT_BYTES: usize = 4 << 20;
/// How long the agent gets to show each step.
const STALL: Millis = 5000;
/// The same for a paste into an agent that is in mid-turn, and may not be reading.
const BUSY_STALL: Millis = 20_000;
/// A draft that has stayed as it is for this long is all that will come of a paste or a key.
const SETTLED: Millis = 700;
const TICK: Option<Millis> = Some(100);
/// How many of the prompt's last characters show that all of it has been read.
const TAIL_CHARS: usize = 16;
const MAX_ENTERS: usize = 3;

pub async fn prompt(target: Target, request: pb::PromptAgentRequest) -> Result<pb::PromptAgentResponse> {
    if request.text.len() > MAX_PROMPT_BYTES {
        return Err(Error::limit("a prompt can have 4 MiB"));
    }
    let text = request.text.replace("\r\n", "\n").replace('\r', "\n");
    let text = text
        .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
        .trim_end_matches('\n')
        .to_owned();
    if text.trim().is_empty() {
        return Err(Error::invalid("empty_agent_prompt", "the prompt is empty"));
    }
    let goal = Goal::new(&request.wait.clone().unwrap_or_default())?;
    let id = request_key(request.request_id.as_deref());
    let prompt = Prompt { target: target.clone(), text, id, goal: goal.clone() };
    let (turn, wait) = tokio::select! {
        biased;
        taken = prompt.send(request.queue) => taken?,
        () = sleep_until(goal.deadline) => return Err(prompt.timed_out()),
    };
    let agent =
        if request.wait.is_some() || request.queue { wait.finish().await? } else { target.record()? };
    Ok(pb::PromptAgentResponse { agent: Some(agent), turn })
}

#[derive(Clone)]
struct Prompt {
    target: Target,
    text: String,
    /// The fingerprint of its request id.
    id: Option<u64>,
    goal: Goal,
}

impl Prompt {
    /// Returns the turn that took the prompt, and a wait that has seen all of that turn.
    async fn send(&self, queued: bool) -> Result<(u64, Wait)> {
        let (target, monitor) = (&self.target, &self.target.monitor);
        let _place = if queued && self.stage().is_none() { Some(monitor.queue.lock().await) } else { None };
        loop {
            if queued {
                target.watch(None, None, |sight| Ok(self.is_due(sight)?.then_some(()))).await?;
            }
            let alone = monitor.prompting.clone().lock_owned().await;
            // From here on a caller that goes away must not leave half a prompt behind.
            let prompt = self.clone();
            let task = tokio::spawn(async move { (prompt.attempt(queued).await, alone).0 });
            if let Some(taken) = task.await.map_err(|error| Error::failed("agent_prompt_failed", error))?? {
                return Ok(taken);
            }
        }
    }

    /// `None` if a queued prompt must go on waiting.
    async fn attempt(&self, queued: bool) -> Result<Option<(u64, Wait)>> {
        let target = &self.target;
        if let Some(Stage::Taken(turn)) = self.stage() {
            return Ok(Some((turn, self.wait_for(turn)?)));
        }
        let input = target.monitor.process.pty.lock_input().await;
        // Keys that were sent just now may yet turn into a draft, and a box may be about to be redrawn.
        let redrawn_by = now() + SETTLED;
        let echoed = |sight: &Sight| {
            let is_pending =
                target.inspect(|tracker, _| tracker.echo_due().is_some_and(|due| now() < due))?;
            let is_redrawing = now() < redrawn_by && self.lacks_box(sight)? && sight.dialog().is_none();
            Ok((!is_pending && !is_redrawing).then(|| sight.clone()))
        };
        let Some(sight) = target.watch(None, TICK, echoed).await? else { return Ok(None) };
        if self.goal.deadline.is_some_and(|deadline| now() > deadline) {
            return Err(self.timed_out());
        }
        if queued && !self.is_due(&sight)? {
            return Ok(None);
        }
        self.deliver(&input, sight).await.map(Some)
    }

    fn timed_out(&self) -> Error {
        Error::timeout(format!("timed out before agent {} took the prompt", self.target.name))
    }

    fn stage(&self) -> Option<Stage> {
        self.target.monitor.lock().memory.ledger.prompts.get(self.id)
    }

    fn record(&self, stage: Stage) {
        self.target.monitor.edit(&self.target.hub, |memory, _| memory.ledger.prompts.record(self.id, stage));
    }

    fn wait_for(&self, turn: u64) -> Result<Wait> {
        let mut goal = self.goal.clone();
        goal.turn = Some(turn);
        Wait::on(&self.target, goal)
    }

    /// Whether a queued prompt has nothing more to wait for.
    fn is_due(&self, sight: &Sight) -> Result<bool> {
        let at_rest = self.target.inspect(|_, agent| agent.state == State::Idle && !agent.awaits_turn())?;
        let is_free = || self.check_state(sight, false).and_then(|()| self.check_no_draft(sight)).is_ok();
        Ok(self.stage().is_some() || at_rest && is_free())
    }

    async fn deliver(&self, input: &InputTurn<'_>, before: Sight) -> Result<(u64, Wait)> {
        let has_box = before.input_box().is_some();
        if let Some(stage) = self.stage() {
            // The screen is all that tells how far the first try got, and after a crash it needs a moment.
            let settled = |sight: &Sight| match stage {
                Stage::Entered(turn) if self.target.inspect(|_, agent| agent.turns.number >= turn)? => {
                    Ok(Some(Some(turn)))
                }
                Stage::Pasted if self.is_shown(None, sight) => Ok(Some(None)),
                _ => Ok(None),
            };
            if let Some(turn) = self.target.watch(Some(now() + STALL), None, settled).await?.flatten() {
                self.record(Stage::Taken(turn));
                return Ok((turn, self.wait_for(turn)?));
            }
            let sight = self.target.sight().await?;
            match (stage, self.is_shown(None, &sight)) {
                (Stage::Pasted, false) if has_box => self.paste(input, &sight).await?,
                (Stage::Pasted, true) => {}
                (_, true) if has_box => {}
                _ => {
                    return Err(
                        self.stalled("an earlier try was cut short, and it is not safe to send it again")
                    );
                }
            }
        } else {
            self.paste(input, &before).await?;
        }
        let gap = self.target.monitor.lock().senses.kind.as_ref().map_or_default(|kind| kind.submit_gap);
        if !gap.is_zero() {
            tokio::time::sleep(gap).await;
        }
        self.submit(input, has_box).await
    }

    async fn paste(&self, input: &InputTurn<'_>, before: &Sight) -> Result<()> {
        self.check_state(before, false)?;
        self.check_no_draft(before)?;
        let paste = self.as_input()?;
        self.record(Stage::Pasted);
        let is_busy = self.target.inspect(|_, agent| agent.turns.running)?;
        // Large pastes take an agent about a second for each 100 KB.
        let deadline = now() + if is_busy { BUSY_STALL } else { STALL } + self.text.len() as u64 / 100;
        let stalled = || self.stalled("the text was typed but did not appear, so Enter was not sent");
        tokio::select! {
            sent = input.send(vec![focus_in(), paste]) => sent?,
            () = sleep_until(Some(deadline)) => return Err(stalled()),
        }
        {
            let inner = &mut *self.target.monitor.lock();
            inner.memory.ledger.stranded_at = Some(inner.inputs());
        }
        let mut draft = Steady::default();
        let shown = self.target.watch(Some(deadline), TICK, |sight| {
            // An agent may draw a paste as something else, such as an attachment.
            let is_transformed = draft.has_held(sight.draft().filter(|draft| !draft.is_empty()));
            if self.is_shown(Some(before), sight) || is_transformed {
                return Ok(Some(()));
            }
            self.refuse_blocked(true).map(|()| None)
        });
        shown.await?.ok_or_else(stalled)
    }

    async fn submit(&self, input: &InputTurn<'_>, has_box: bool) -> Result<(u64, Wait)> {
        let (target, monitor) = (&self.target, &self.target.monitor);
        let deadline = now() + STALL;
        for _ in 0..MAX_ENTERS {
            let typed = target.watch(Some(deadline), None, |sight| {
                self.check_state(sight, true)?;
                Ok((!has_box || sight.input_box().is_some()).then(|| sight.clone()))
            });
            let typed = typed
                .await?
                .ok_or_else(|| self.stalled("the text was typed but its box went, so Enter was not sent"))?;
            let (turn, mid_turn) =
                target.edit(|agent, now| (agent.submit(&self.text, now), agent.turns.running))?;
            let submitted =
                Submitted { agent: target.id, turn, echo: Echo::of(&self.text), at_ms: unix_ms() };
            monitor.lock().memory.ledger.last = Some(submitted);
            self.record(Stage::Entered(turn));
            let wait = self.wait_for(turn)?;
            input.send(vec![enter()]).await?;

            let mut changed = Steady::default();
            let taken = target.watch(Some(deadline), TICK, |sight| {
                let draft = sight.draft().filter(|draft| !draft.is_empty());
                let began = !mid_turn && target.inspect(|_, agent| agent.turns.number >= turn)?;
                if began || mid_turn && draft.is_none() {
                    return Ok(Some(true));
                }
                if draft.is_some() {
                    monitor.lock().memory.tracker.postpone_submission();
                }
                // A second Enter is safe only once the first is seen to have been read, as a line break
                // or a completion. One that is merely late would pass the second on to a dialog.
                let now_shown = (draft, sight.cursor);
                let was_read = now_shown.0.is_some() && now_shown != (typed.draft(), typed.cursor);
                Ok(changed.has_held(was_read.then_some(now_shown)).then_some(false))
            });
            match taken.await? {
                Some(true) => {}
                Some(false) => continue,
                // Its turn is late, but the prompt has left the box.
                None if has_left(&target.sight().await?, &typed) => {}
                None => break,
            }
            monitor.lock().memory.tracker.forget_input();
            self.record(Stage::Taken(turn));
            return Ok((turn, wait));
        }
        target.edit(|agent, _| agent.abandon_submission())?;
        Err(self.stalled("the text was typed and Enter was sent, but nothing came of it"))
    }

    /// The prompt as one piece of input, in which no line end submits anything.
    fn as_input(&self) -> Result<pb::Input> {
        let pty = &self.target.monitor.process.pty;
        let by_lines =
            tcgetattr(pty.master()).is_ok_and(|modes| modes.local_modes.contains(LocalModes::ICANON));
        let too_long = self.text.len() > if cfg!(target_os = "linux") { 4000 } else { MAX_LINE_BYTES };
        match pty.terminal().bracketed_paste() {
            true if !(by_lines && too_long) => Ok(pb::Input::paste(&*self.text)),
            false if !(by_lines && (too_long || self.text.contains('\n'))) => {
                Ok(pb::Input::raw(self.text.as_bytes()))
            }
            _ => {
                let message = format!(
                    "agent {} reads its terminal by lines, so it takes only one short line",
                    self.target.name
                );
                Err(Error::refused("agent_prompt_failed", message))
            }
        }
    }

    /// Whether the end of the prompt, or the agent's label for it, has appeared where typing goes.
    fn is_shown(&self, before: Option<&Sight>, sight: &Sight) -> bool {
        let ending = |text: &str, chars: usize| {
            text[text.char_indices().nth_back(chars - 1).map_or(0, |(at, _)| at)..].to_owned()
        };
        let tail = ending(&ink(&self.text), TAIL_CHARS);
        if let Some(input_box) = sight.input_box() {
            return input_box.pasted_placeholder
                || !input_box.text.is_empty() && ink(&input_box.text).contains(&tail);
        }
        let up_to_cursor = |sight: &Sight| {
            let rows = sight.cursor.map_or(usize::MAX, |cursor| cursor.row as usize + 1);
            ink(&sight.text.lines().take(rows).collect::<String>())
        };
        let Some(before) = before else { return up_to_cursor(sight).ends_with(&tail) };
        let has_more = |word: &str| {
            let count = |sight: &Sight| ink(&sight.text).to_lowercase().matches(word).count();
            count(sight) > count(before)
        };
        before.input_box().is_none()
            && sight.text != before.text
            && (up_to_cursor(sight).ends_with(&tail) || has_more(&tail.to_lowercase()) || has_more("[paste"))
    }

    fn check_state(&self, sight: &Sight, typed: bool) -> Result<()> {
        let target = &self.target;
        if target.inspect(|tracker, _| tracker.is_starting())? {
            return Err(target.not_ready("it is still starting"));
        }
        self.refuse_blocked(typed)?;
        target.require_terminal()?;
        let is_own_text = typed && herdr_detection::looks_like_dialog(&Screen::of_text(&self.text));
        if sight.dialog().is_some() && !is_own_text {
            return Err(self.blocked(typed));
        }
        let is_covered = target.inspect(|tracker, _| tracker.look().hold)?;
        if is_covered && sight.input_box().is_none() {
            return Err(target.not_ready("a viewer or a picker covers its input box"));
        }
        if !typed && self.lacks_box(sight)? {
            return Err(target.not_ready("its input box is not on the screen"));
        }
        Ok(())
    }

    /// Whether the text might go to something else: an editor that the agent has opened, or the
    /// remote shell that it has left behind.
    fn lacks_box(&self, sight: &Sight) -> Result<bool> {
        let is_remote = self.target.inspect(|tracker, _| tracker.is_out_of_sight())?;
        let senses = &self.target.monitor.lock().senses;
        let knows_box = senses.kind.as_ref().is_some_and(|kind| kind.knows_input_box());
        Ok(knows_box && (is_remote || senses.has_shown_box) && sight.input_box().is_none())
    }

    fn check_no_draft(&self, sight: &Sight) -> Result<()> {
        let inner = self.target.monitor.lock();
        let is_stranded = inner.memory.ledger.stranded_at == Some(inner.inputs());
        if sight.draft().map_or(is_stranded, |draft| !draft.is_empty()) {
            let message = format!(
                "agent {} has a draft in its input box; send or clear it, or use --queue",
                self.target.name
            );
            return Err(Error::refused("agent_input_busy", message));
        }
        Ok(())
    }

    fn refuse_blocked(&self, typed: bool) -> Result<()> {
        let is_blocked = self
            .target
            .inspect(|tracker, agent| agent.state == State::Blocked || tracker.is_told_blocked())?;
        if is_blocked { Err(self.blocked(typed)) } else { Ok(()) }
    }

    fn blocked(&self, typed: bool) -> Error {
        let sent = if typed { "the text was typed, but Enter was not sent" } else { "nothing was sent" };
        Error::refused("agent_blocked", format!("agent {} is asking something; {sent}", self.target.name))
    }

    fn stalled(&self, what: &str) -> Error {
        Error::failed(
            "agent_prompt_stalled",
            format!("agent {} did not take the prompt: {what}", self.target.name),
        )
    }
}

/// Whether the screen has moved on from the one that held the draft.
fn has_left(sight: &Sight, typed: &Sight) -> bool {
    sight.text != typed.text && sight.draft().is_none_or(|draft| draft.is_empty())
}

/// Tells when a value has stayed the same for a while.
struct Steady<T>(Option<(T, Millis)>);

impl<T> Default for Steady<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> Steady<T> {
    fn has_held(&mut self, value: Option<T>) -> bool {
        if self.0.as_ref().map(|(held, _)| held) != value.as_ref() {
            self.0 = value.map(|value| (value, now()));
        }
        self.0.as_ref().is_some_and(|(_, since)| now() >= since + SETTLED)
    }
}
