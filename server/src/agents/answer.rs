//! Picks a dialog's choice. Enter is sent only while that choice of that dialog is seen selected.

use herdr_agents::Millis;
use herdr_proto::text::one_line;
use herdr_proto::{Error, Result, v1 as pb};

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

pub async fn answer(target: Target, request: pb::AnswerAgentRequest) -> Result<pb::AnswerAgentResponse> {
    let goal = request.wait.as_ref().map(Goal::new).transpose()?;
    let _following = target.monitor.follow();
    // Taken before the wait for the input, so that of two callers the second answers nothing.
    let meant = target.record()?.dialog;
    let meant = meant.ok_or_else(|| {
        Error::refused("agent_not_blocked", format!("agent {} shows no dialog", target.name))
    })?;
    let changed = || {
        Error::refused("agent_dialog_changed", format!("agent {} no longer shows that dialog", target.name))
    };
    if request.dialog_id.as_ref().is_some_and(|id| *id != meant.id) {
        return Err(changed());
    }
    let is_showing =
        || target.inspect(|_, agent| agent.dialog.as_ref().is_some_and(|dialog| dialog.id == meant.id));
    let stalled = |what| Error::failed("agent_answer_stalled", format!("agent {} {what}", target.name));
    let unreadable = || {
        let message =
            format!("agent {} shows no menu that can be read; use `herdr agent send-keys`", target.name);
        Error::refused("agent_dialog_unreadable", message)
    };
    let choice = choose(
        Some(&meant.choices).filter(|choices| !choices.is_empty()).ok_or_else(unreadable)?,
        &request.choice,
    )?;

    let (shown_at, state) =
        target.inspect(|_, agent| (agent.dialog.as_ref().map(|dialog| dialog.shown_at), agent.state))?;
    let input = target.monitor.process.pty.lock_input().await;
    input.send(vec![focus_in()]).await?;
    sleep_until(Some(shown_at.unwrap_or_default() + OPENING)).await;
    let (mut keys_before, mut has_moved, give_up) = (usize::MAX, false, now() + 6 * STALL);
    loop {
        let nearer = target.watch(Some(give_up.min(now() + STALL)), None, |sight| {
            target.require_terminal()?;
            is_showing()?.then_some(()).ok_or_else(changed)?;
            let Some(dialog) = sight.dialog().filter(|dialog| dialog.choices.len() == meant.choices.len())
            else {
                return Ok(None);
            };
            Ok(Some(dialog.keys_to_select(choice.number).ok_or_else(unreadable)?)
                .filter(|keys| keys.len() != keys_before && now() < give_up))
        });
        let keys =
            nearer.await?.ok_or_else(|| stalled("did not move to that choice, so Enter was not sent"))?;
        match keys.first() {
            Some(key) => {
                (keys_before, has_moved) = (keys.len(), true);
                input.send(vec![herdr_proto::keys::parse_key(key)?.into()]).await?;
            }
            None if has_moved => {
                (keys_before, has_moved) = (usize::MAX, false);
                sleep_until(Some(now() + RESTING)).await;
            }
            None => break,
        }
    }
    input.send(vec![enter()]).await?;
    let closed = target.watch(Some(now() + CLOSING), None, |_| {
        Ok((!is_showing()? || target.inspect(|_, agent| agent.state != state)?).then_some(()))
    });
    closed
        .await?
        .ok_or_else(|| stalled("was sent Enter, but still shows the dialog; that choice may want text"))?;
    drop(input);

    let agent = match goal {
        Some(goal) => Wait::on(&target, goal)?.finish().await?,
        None => target.record()?,
    };
    Ok(pb::AnswerAgentResponse {
        agent: Some(agent),
        choice: Some(pb::DialogChoice { selected: true, ..choice }),
    })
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
