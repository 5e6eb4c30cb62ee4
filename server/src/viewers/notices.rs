//! Things to tell the person at a client: notifications, copied text, the bell, a window title.

use std::time::Duration;

use herdr_proto::text::one_line;
use herdr_proto::v1::attach_response::Kind as Message;
use herdr_proto::v1::{self as pb, NotificationReason};
use herdr_terminal::Signal;
use tokio::time::Instant;

use super::{Attachment, Subject, Viewer};
use crate::hub::Hub;
use crate::mux::TerminalId;

const NOTIFICATION_GAP: Duration = Duration::from_secs(1);

pub fn notification(title: &str, body: &str) -> pb::Notification {
    pb::Notification { title: one_line(title, 80), body: one_line(body, 240), ..Default::default() }
}

pub fn show(hub: &Hub, notification: pb::Notification) -> NotificationReason {
    hub.observe(|mux| {
        let viewers = &mut mux.viewers;
        let too_soon = viewers.last_notification.is_some_and(|last| last.elapsed() < NOTIFICATION_GAP);
        match viewers.foreground() {
            None => NotificationReason::NoForegroundClient,
            Some(viewer) if !viewer.notifications => NotificationReason::Disabled,
            Some(_) if too_soon => NotificationReason::RateLimited,
            Some(viewer) if viewer.tell(Message::Notification(notification)) => {
                viewers.last_notification = Some(Instant::now());
                NotificationReason::Shown
            }
            Some(_) => NotificationReason::Busy,
        }
    })
}

/// Returns whether a client took it. An empty title goes back to the configured one.
pub fn set_window_title(hub: &Hub, title: &str) -> bool {
    let message = Message::WindowTitle(one_line(title, 256));
    hub.read(|mux| mux.viewers.foreground().is_some_and(|viewer| viewer.tell(message)))
}

/// Passes on what a pane's program signalled, if it is meant for a person.
pub fn relay(hub: &Hub, terminal: TerminalId, signal: Signal) {
    let pane_id = || hub.read(|mux| mux.tree.pane(terminal).map(|pane| pane.id.to_string()));
    let message = match signal {
        Signal::Notification { title, body } => {
            let (title, body) = if title.is_empty() { (body, title) } else { (title, body) };
            show(hub, pb::Notification { pane_id: pane_id(), ..notification(&title, &body) });
            return;
        }
        Signal::Clipboard(text) => Message::Clipboard(text),
        Signal::Bell => Message::Bell(pane_id().unwrap_or_default()),
        _ => return,
    };
    hub.read(|mux| {
        let hears = |viewer: &&Viewer| !matches!(viewer.subject, Subject::Terminal(own) if own != terminal);
        mux.viewers.list.iter().rfind(hears).map(|viewer| viewer.tell(message))
    });
}

pub fn relay_from_popup(hub: &Hub, attachment: Attachment, signal: Signal) {
    if let Signal::Clipboard(text) = signal {
        hub.read(|mux| mux.viewers.get(attachment).map(|viewer| viewer.tell(Message::Clipboard(text))));
    }
}
