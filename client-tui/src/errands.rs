//! Starts, prompts and answers that the server holds only for as long as this client waits for them.

use std::fmt::Display;

use herdr_sdk::Client;
use herdr_sdk::v1::{AgentStatus, AnswerAgentRequest, PromptAgentRequest, StartAgentRequest, WaitOptions};

use crate::clipboard;
use crate::context::Context;

/// The longest that the server allows. A start waits for a worktree's set-up command, which may install much.
const START_TIMEOUT_MS: u64 = 300_000;

#[derive(Clone, PartialEq)]
struct Errand {
    server: usize,
    agent: String,
    deed: Deed,
}

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Start,
    Prompt,
    Answer,
}

/// Those that are under way.
#[derive(Default)]
pub struct Errands(Vec<Errand>);

impl Errands {
    /// Whether an agent will have this name, though the server has yet to give it out.
    pub fn is_starting(&self, server: usize, name: &str) -> bool {
        self.0
            .iter()
            .any(|errand| errand.deed == Deed::Start && errand.server == server && errand.agent == name)
    }

    fn end(&mut self, errand: &Errand) {
        if let Some(index) = self.0.iter().position(|other| other == errand) {
            self.0.remove(index);
        }
    }
}

/// A sentence for each errand that leaving would drop.
pub fn unfinished(cx: &Context) -> Vec<String> {
    let describe = |errand: &Errand| {
        let what = match errand.deed {
            Deed::Start => "start",
            Deed::Prompt => "take your prompt",
            Deed::Answer => "take your answer",
        };
        format!("{} has yet to {what}.", cx.fleet.qualified(errand.server, &errand.agent))
    };
    cx.errands.0.iter().map(describe).collect()
}

/// Starts an agent, and gives it the text, unless that is empty.
pub fn start_agent(cx: &mut Context, server: usize, request: StartAgentRequest, text: String) {
    let (errand, target) =
        (Errand { server, agent: request.name.clone(), deed: Deed::Start }, request.pane_id.clone());
    cx.errands.0.push(errand.clone());
    let request = StartAgentRequest { no_wait: true, timeout_ms: Some(START_TIMEOUT_MS), ..request };
    let start = |client: Client| async move { Ok(client.agents().start_agent(request).await?) };
    cx.attempt(server, start, move |cx, outcome| {
        cx.errands.end(&errand);
        match outcome {
            Ok(_) if text.is_empty() => {}
            Ok(_) => {
                // Queued, since the agent may first ask whether it can trust the directory.
                let request = PromptAgentRequest { target, text, queue: true, ..Default::default() };
                prompt(cx, server, errand.agent, request);
            }
            Err(error) => not_delivered(cx, &error, &text),
        }
    });
}

pub fn prompt(cx: &mut Context, server: usize, agent: String, mut request: PromptAgentRequest) {
    use AgentStatus::{Blocked, Done, Idle, Working};
    let (errand, text) = (Errand { server, agent, deed: Deed::Prompt }, request.text.clone());
    cx.errands.0.push(errand.clone());
    // By default a queued prompt is answered at the end of its turn, with whatever went wrong in that.
    let until = [Working, Blocked, Done, Idle].map(i32::from).into();
    request.wait = request.queue.then_some(WaitOptions { until, timeout_ms: None });
    let send = |client: Client| async move { Ok(client.agents().prompt_agent(request).await?) };
    cx.attempt(server, send, move |cx, outcome| {
        cx.errands.end(&errand);
        if let Some(error) = outcome.err().filter(|error| error.code != "agent_turn_failed") {
            not_delivered(cx, &error, &text);
        }
    });
}

pub fn answer(cx: &mut Context, server: usize, agent: String, request: AnswerAgentRequest) {
    let (errand, text) = (Errand { server, agent, deed: Deed::Answer }, request.text.clone());
    cx.errands.0.push(errand.clone());
    let send = |client: Client| async move { Ok(client.agents().answer_agent(request).await?) };
    cx.attempt(server, send, move |cx, outcome| {
        cx.errands.end(&errand);
        if let Err(error) = outcome {
            not_delivered(cx, &error, &text.unwrap_or_default());
        }
    });
}

/// Says why, and keeps what the user wrote.
pub fn not_delivered(cx: &mut Context, error: &dyn Display, text: &str) {
    if text.is_empty() {
        return cx.toasts.error(error);
    }
    cx.toasts.error(&format_args!("What you wrote is on the clipboard: {error}"));
    clipboard::copy(cx, text.into());
}
