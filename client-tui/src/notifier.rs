//! Tells the user of each turn that blocks or finishes out of sight, once.

use std::collections::HashMap;
use std::time::Duration;

use herdr_sdk::config::Delivery;
use herdr_sdk::events::Item;
use herdr_sdk::v1::event::Kind;
use herdr_sdk::v1::{Agent, AgentStatus, Event, Notification, NotificationSound, TurnOutcome};
use tokio::time::Instant;

use crate::chrome::{Toast, words};
use crate::context::Context;
use crate::desktop;
use crate::fleet::{Place, Spot};
use crate::prefs::Prefs;
use crate::sound::Chime;

#[derive(Default)]
pub struct Notifier {
    /// By server and terminal.
    known: HashMap<(usize, String), Known>,
}

#[derive(Clone, Copy)]
struct Known {
    status: AgentStatus,
    turn: u64,
    /// When to announce its state, if that is news and lasts.
    due: Option<Instant>,
}

/// Whether an agent's present state is news, given its last. Starting up and being restored are not.
fn is_news(before: Known, agent: &Agent) -> bool {
    let started = !agent.launch_pending && (agent.turn > 0 || before.status != AgentStatus::Unknown);
    let in_turn =
        matches!(before.status, AgentStatus::Working | AgentStatus::Blocked) || agent.turn > before.turn;
    match agent.agent_status() {
        AgentStatus::Blocked => started,
        AgentStatus::Done => started && in_turn,
        _ => false,
    }
}

impl Notifier {
    pub fn deadline(&self) -> Option<Instant> {
        self.known.values().filter_map(|known| known.due).min()
    }

    /// Notes each change of state. A new snapshot counts too, so that a lost link loses no news.
    pub fn observe(&mut self, prefs: &Prefs, server: usize, change: &Item) {
        let agents = match change {
            Item::Snapshot(session) => &session.agents,
            Item::Event(Event { kind: Some(Kind::AgentUpdated(update)), .. }) => update.agent.as_slice(),
            _ => &[],
        };
        for agent in agents {
            let now = Known { status: agent.agent_status(), turn: agent.turn, due: None };
            let known = self.known.entry((server, agent.terminal_id.clone())).or_insert(now);
            if (known.status, known.turn) != (now.status, now.turn) {
                let delay = Duration::from_secs(prefs.config.ui.toast.delay_seconds.into());
                *known = Known { due: is_news(*known, agent).then(|| Instant::now() + delay), ..now };
            }
        }
    }

    /// Announces what is due, and takes down toasts that are no longer true.
    pub fn review(&mut self, cx: &mut Context, focused: bool) {
        let mut due = Vec::new();
        let mut before = std::mem::take(&mut self.known);
        for (server, agent) in cx.fleet.agents() {
            let Some((key, mut known)) = before.remove_entry(&(server, agent.terminal_id.clone())) else {
                continue;
            };
            let in_sight = focused && is_on_screen(cx, server, &agent.pane_id);
            if known.due.take_if(|due| *due <= Instant::now()).is_some() && !in_sight {
                let audible = cx.prefs.config.ui.sound.is_on_for(agent.agent());
                let chime = if known.status == AgentStatus::Blocked { Chime::Request } else { Chime::Done };
                due.push((announcement(cx, server, agent), audible.then_some(chime)));
            }
            self.known.insert(key, known);
        }
        for (toast, chime) in due {
            deliver(cx, toast, chime, focused);
        }
        let fleet = &cx.fleet;
        cx.toasts.prune(|toast| match (&toast.place, toast.status) {
            (Some(place @ Place { spot: Spot::Pane(id), server }), Some(status)) => {
                let agent = fleet.servers[*server].agent(id);
                agent.is_none_or(|agent| agent.agent_status() != status) || focused && fleet.is_here(place)
            }
            _ => false,
        });
    }
}

fn is_on_screen(cx: &Context, server: usize, pane_id: &str) -> bool {
    server == cx.fleet.active && cx.fleet.shown().view.terminals.contains_key(pane_id)
}

fn announcement(cx: &Context, server: usize, agent: &Agent) -> Toast {
    let place = Place::pane(server, &agent.pane_id);
    let what = match (agent.agent_status(), agent.last_outcome()) {
        (AgentStatus::Blocked, _) => "needs you",
        (_, TurnOutcome::Failed) => "failed",
        (_, TurnOutcome::Interrupted) => "was interrupted",
        _ => "finished",
    };
    let parts = [cx.fleet.workspace_label(&place).to_owned(), words::task(agent)];
    Toast {
        title: format!("{} {what}", cx.fleet.agent_name(server, agent)),
        body: parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "),
        status: Some(agent.agent_status()),
        place: Some(place),
        ..Toast::default()
    }
}

/// Passes on what a script or a pane's program has to say.
pub fn relay(cx: &mut Context, server: usize, notification: Notification, focused: bool) {
    let from_agent = |id| cx.fleet.servers[server].agent(id).is_some();
    // An agent's own notice would repeat ours, and a pane in sight needs none.
    if notification
        .pane_id
        .as_ref()
        .is_some_and(|id| from_agent(id) || focused && is_on_screen(cx, server, id))
    {
        return;
    }
    let chime = match notification.sound() {
        NotificationSound::Done => Some(Chime::Done),
        NotificationSound::Request => Some(Chime::Request),
        NotificationSound::None | NotificationSound::Unspecified => None,
    };
    let (corner, place) = (notification.position(), notification.pane_id.map(|id| Place::pane(server, &id)));
    let toast =
        Toast { title: notification.title, body: notification.body, corner, place, ..Toast::default() };
    deliver(cx, toast, chime.filter(|_| cx.prefs.config.ui.sound.enabled), focused);
}

fn deliver(cx: &mut Context, toast: Toast, chime: Option<Chime>, focused: bool) {
    chime.into_iter().for_each(|chime| play(cx, chime));
    cx.toasts.last_place = toast.place.clone().or(cx.toasts.last_place.take());
    match cx.prefs.config.ui.toast.delivery() {
        Delivery::Off => {}
        Delivery::Auto if !focused => {
            cx.outer.notify(&toast.title, &toast.body);
            cx.toasts.show(toast);
        }
        Delivery::Auto | Delivery::Herdr => cx.toasts.show(toast),
        Delivery::Terminal => cx.outer.notify(&toast.title, &toast.body),
        Delivery::System => _ = tokio::spawn(desktop::notify(toast.title, toast.body)),
    }
}

/// Where nothing can play sound, as over SSH, the terminal's bell stands in.
pub fn play(cx: &Context, chime: Chime) {
    if std::env::var_os("HERDR_DISABLE_SOUND").is_some() {
        return;
    }

    cx.calls.spawn(desktop::play(chime, cx.prefs.sound_file(chime)), |cx, played| {
        if !played {
            cx.outer.ring();
        }
    });
}
