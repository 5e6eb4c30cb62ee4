//! Picks a dialog's choice. Enter is sent only while that choice of that dialog is seen selected.

use herdr_agents::Millis;
use herdr_detection::TextEntry;
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, v1 as pb};
use herdr_pty::InputTurn;

use super::ledger::{Answer, AnswerStage, request_key};
use super::senses::ink;
use super::target::{enter, focus_in};
use super::wait::{Goal, Wait};
use super::{Target, now, sleep_until};

/// How long the agent gets to show each key.
const STALL: Millis = 5000;
/// The same for Enter. It is longer, since a caller that tries again might answer the next dialog.
const CLOSING: Millis = 15_000;
/// Agents ignore keys in a dialog that has only just opened, or put its cursor back.
const OPENING: Millis = 700;
/// How long a cursor that was moved must stay on its choice before Enter follows.
const RESTING: Millis = 100;
const MAX_TEXT_CHARS: usize = 500;
/// How many characters of either end of a text show that it has arrived.
const END_CHARS: usize = 12;

pub async fn answer(target: Target, request: pb::AnswerAgentRequest) -> Result<pb::AnswerAgentResponse> {
    let goal = request.wait.as_ref().map(Goal::new).transpose()?;
    let _following = target.monitor.follow();
    let key = request_key(request.request_id.as_deref());
    let earlier = || target.monitor.lock().memory.ledger.answers.get(key);
    // Settled before the wait for the input, so that of two callers the second answers nothing.
    let answer = earlier().map_or_else(|| meant(&target, &request), Ok)?;
    let text = text_for(&target, &answer, request.text.as_deref())?;
    let mut answering = Answering { target: &target, key, answer };
    answering.record(answering.answer.stage);

    let input = target.monitor.process.pty.lock_input().await;
    match earlier().map_or(AnswerStage::Chosen, |answer| answer.stage) {
        AnswerStage::Chosen => {
            answering.select(&input).await?;
            if let Some((text, entry)) = text {
                answering.type_text(&input, text, entry).await?;
            }
            answering.record(AnswerStage::Entered);
            input.send(vec![enter()]).await?;
        }
        AnswerStage::Typed => {
            return Err(answering.stalled("may hold the text of an earlier try, so nothing was sent"));
        }
        AnswerStage::Entered => {}
    }
    answering.closed().await?;
    drop(input);

    let agent = match goal {
        Some(goal) => Wait::on(&target, goal)?.finish().await?,
        None => target.record()?,
    };
    let Answer { number, label, .. } = answering.answer;
    Ok(pb::AnswerAgentResponse {
        agent: Some(agent),
        choice: Some(pb::DialogChoice { number, label, selected: true, takes_text: text.is_some() }),
    })
}

/// The choice that the request names, of the dialog that is showing.
fn meant(target: &Target, request: &pb::AnswerAgentRequest) -> Result<Answer> {
    let dialog = target.record()?.dialog.ok_or_else(|| {
        Error::refused("agent_not_blocked", format!("agent {} shows no dialog", target.name))
    })?;
    if request.dialog_id.as_ref().is_some_and(|id| *id != dialog.id) {
        return Err(changed(target));
    }
    if dialog.choices.is_empty() {
        return Err(unreadable(target));
    }
    let pb::DialogChoice { number, label, .. } = choose(&dialog.choices, &request.choice)?;
    let (state, choices) = (target.inspect(|_, agent| agent.state)?, dialog.choices.len());
    Ok(Answer { dialog: dialog.id, state, choices, number, label, stage: AnswerStage::Chosen })
}

/// Refuses text for a choice whose menu might take it for keys, and no text for one that needs some.
fn text_for<'a>(
    target: &Target,
    answer: &Answer,
    text: Option<&'a str>,
) -> Result<Option<(&'a str, TextEntry)>> {
    let entry = target.monitor.lock().senses.text_entry(&answer.label);
    let is_usable = |text: &str| {
        !ink(text).is_empty() && text.chars().count() <= MAX_TEXT_CHARS && !text.contains(char::is_control)
    };
    let complaint = match (text, entry) {
        (None, None) => return Ok(None),
        (Some(text), Some(entry)) if is_usable(text) => return Ok(Some((text, entry))),
        (Some(_), Some(_)) => format!("takes one line of up to {MAX_TEXT_CHARS} characters"),
        (None, Some(_)) => "asks for text; give it with --text".to_owned(),
        (Some(_), None) => "is not known to take text".to_owned(),
    };
    Err(Error::invalid("invalid_agent_text", format!("the choice `{}` {complaint}", answer.label)))
}

struct Answering<'a> {
    target: &'a Target,
    key: Option<u64>,
    answer: Answer,
}

impl Answering<'_> {
    async fn select(&self, input: &InputTurn<'_>) -> Result<()> {
        let (target, answer) = (self.target, &self.answer);
        self.require_dialog()?;
        let shown_at = target.inspect(|_, agent| agent.dialog.as_ref().map(|dialog| dialog.shown_at))?;
        input.send(vec![focus_in()]).await?;
        sleep_until(Some(shown_at.unwrap_or_default() + OPENING)).await;
        let kind = target.monitor.lock().senses.kind.clone();
        if kind.is_some_and(|kind| kind.needs_move(&answer.label)) {
            let neighbour = if answer.number == 1 { 2 } else { answer.number - 1 };
            self.move_to(input, neighbour).await?;
        }
        self.move_to(input, answer.number).await
    }

    async fn move_to(&self, input: &InputTurn<'_>, number: u32) -> Result<()> {
        let (target, answer) = (self.target, &self.answer);
        let (mut keys_before, mut has_moved, give_up) = (usize::MAX, false, now() + 6 * STALL);
        loop {
            let nearer = target.watch(Some(give_up.min(now() + STALL)), None, |sight| {
                self.require_dialog()?;
                let Some(dialog) = sight.dialog().filter(|dialog| dialog.choices.len() == answer.choices)
                else {
                    return Ok(None);
                };
                Ok(Some(dialog.keys_to_select(number).ok_or_else(|| unreadable(target))?)
                    .filter(|keys| keys.len() != keys_before && now() < give_up))
            });
            let keys = nearer
                .await?
                .ok_or_else(|| self.stalled("did not move to that choice, so Enter was not sent"))?;
            match keys.first() {
                Some(key) => {
                    (keys_before, has_moved) = (keys.len(), true);
                    input.send(vec![herdr_proto::keys::parse_key(key)?.into()]).await?;
                }
                None if has_moved => {
                    (keys_before, has_moved) = (usize::MAX, false);
                    sleep_until(Some(now() + RESTING)).await;
                }
                None => return Ok(()),
            }
        }
    }

    /// Returns once the text shows, with the dialog still there.
    async fn type_text(&mut self, input: &InputTurn<'_>, text: &str, entry: TextEntry) -> Result<()> {
        let target = self.target;
        self.record(AnswerStage::Typed);
        if entry == TextEntry::AfterEnter {
            self.open_field(input).await?;
        }
        let before = ink(&target.sight().await?.text);
        self.require_dialog()?;
        input.send(vec![pb::Input::paste(text)]).await?;
        // A field may scroll its start away, or wrap its end beside a sidebar.
        let letters: Vec<_> = ink(text).chars().collect();
        let length = letters.len().min(END_CHARS);
        let ends = [&letters[..length], &letters[letters.len() - length..]].map(String::from_iter);
        let shown = target.watch(Some(now() + STALL), None, |sight| {
            let screen = ink(&sight.text);
            Ok(ends.iter().any(|end| screen.matches(end).count() > before.matches(end).count()).then_some(()))
        });
        shown
            .await?
            .ok_or_else(|| self.stalled("was sent the text but did not show it, so it was not submitted"))?;
        sleep_until(Some(now() + OPENING)).await;
        target.monitor.refresh(&target.hub);
        self.require_dialog()
    }

    async fn open_field(&mut self, input: &InputTurn<'_>) -> Result<()> {
        let target = self.target;
        let before = target.sight().await?.text;
        self.require_dialog()?;
        input.send(vec![enter()]).await?;
        let opened =
            target.watch(Some(now() + STALL), None, |sight| Ok((sight.text != before).then_some(())));
        opened.await?.ok_or_else(|| self.stalled("was sent Enter, but opened no field for the text"))?;
        sleep_until(Some(now() + OPENING)).await;
        // A hint beside the field can make it look like another question.
        let Answer { number, label, .. } = &self.answer;
        let is_ours =
            |it: &pb::DialogChoice| it.selected && it.number == *number && it.label.starts_with(label);
        if let Some(dialog) = target.record()?.dialog.filter(|dialog| dialog.choices.iter().any(is_ours)) {
            self.answer.dialog = dialog.id;
        }
        Ok(())
    }

    async fn closed(&self) -> Result<()> {
        let target = self.target;
        let closed = target.watch(Some(now() + CLOSING), None, |_| {
            let has_moved_on = target.inspect(|_, agent| agent.state != self.answer.state)?;
            Ok((has_moved_on || !self.is_showing()?).then_some(()))
        });
        closed.await?.ok_or_else(|| {
            self.stalled(
                "was sent Enter, but still shows the dialog; if it wants text, use `herdr agent send-keys`",
            )
        })
    }

    fn is_showing(&self) -> Result<bool> {
        self.target
            .inspect(|_, agent| agent.dialog.as_ref().is_some_and(|dialog| dialog.id == self.answer.dialog))
    }

    fn require_dialog(&self) -> Result<()> {
        self.target.require_terminal()?;
        self.is_showing()?.ok_or_else(|| changed(self.target))
    }

    fn record(&self, stage: AnswerStage) {
        let answer = Answer { stage, ..self.answer.clone() };
        self.target
            .monitor
            .edit(&self.target.hub, |memory, _| memory.ledger.answers.record(self.key, answer));
    }

    fn stalled(&self, what: &str) -> Error {
        Error::failed("agent_answer_stalled", format!("agent {} {what}", self.target.name))
    }
}

fn changed(target: &Target) -> Error {
    Error::refused("agent_dialog_changed", format!("agent {} no longer shows that dialog", target.name))
}

fn unreadable(target: &Target) -> Error {
    let message =
        format!("agent {} shows no menu that can be read; use `herdr agent send-keys`", target.name);
    Error::refused("agent_dialog_unreadable", message)
}

/// By number, by whole label, or by the start of just one label.
fn choose(choices: &[pb::DialogChoice], wanted: &str) -> Result<pb::DialogChoice> {
    let wanted = wanted.trim().to_lowercase();
    let fitting = |fits: &dyn Fn(&pb::DialogChoice) -> bool| {
        choices.iter().filter(|choice| fits(choice)).collect::<Vec<_>>()
    };
    let found = match wanted.parse::<u32>() {
        Ok(number) => fitting(&|choice| choice.number == number),
        Err(_) => Some(fitting(&|choice| choice.label.to_lowercase() == wanted))
            .filter(|exact| !exact.is_empty())
            .unwrap_or_else(|| {
                fitting(&|choice| !wanted.is_empty() && choice.label.to_lowercase().starts_with(&wanted))
            }),
    };
    if let [choice] = found[..] {
        return Ok(choice.clone());
    }
    let listed: Vec<_> =
        choices.iter().map(|choice| format!("{}. {}", choice.number, choice.label)).collect();
    let count = if found.is_empty() { "none" } else { "several" };
    let message = format!("`{}` fits {count} of the choices: {}", one_line(&wanted, 80), listed.join("; "));
    Err(Error::invalid("invalid_agent_choice", message))
}
