//! Attached clients. Each has its own view; the one used last gives the session its focus.

pub mod attach;
pub mod commands;
pub mod notices;
mod updates;

use std::collections::BTreeSet;
use std::sync::Arc;

use herdr_proto::v1::attach_response::Kind as Message;
use herdr_proto::v1::{self as pb, input};
use herdr_proto::{Error, Result};
use herdr_pty::Pty;
use herdr_terminal::Size;
use tokio::sync::{mpsc, watch};

pub use notices::relay;

use crate::mux::{Changes, Room, TabId, TerminalId, Tree, records};
use crate::panes::Process;

/// The most clients that can be attached at once.
const MAX_VIEWERS: usize = 256;

/// Tells one attachment from another, even of a client that reconnects under its old id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Attachment(u64);

/// What a client should be showing.
#[derive(Clone, Default)]
pub struct Scene {
    view: pb::View,
    terminals: Vec<(Arc<str>, Arc<Pty>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Unset while the session is empty.
    Tab(Option<TabId>),
    /// One terminal, which this client alone sizes.
    Terminal(TerminalId),
}

pub struct Viewer {
    attachment: Attachment,
    id: String,
    subject: Subject,
    /// Unset while the client shows nothing of this server.
    room: Option<Room>,
    focused: bool,
    notifications: bool,
    popup: Option<Process>,
    scene: watch::Sender<Result<Scene>>,
    messages: mpsc::Sender<Message>,
}

impl Viewer {
    fn shown_tab(&self) -> Option<TabId> {
        match self.subject {
            Subject::Tab(tab) => tab.filter(|_| self.room.is_some()),
            Subject::Terminal(_) => None,
        }
    }

    /// The pane that its keys go to.
    fn active_pane(&self, tree: &Tree) -> Option<TerminalId> {
        match self.subject {
            Subject::Tab(tab) => Some(tree.tab(tab?)?.focus.current()),
            Subject::Terminal(terminal) => Some(terminal),
        }
    }

    /// Has the next commit size the terminal that this client takes or gives up.
    fn refit(&self, tree: &mut Tree) {
        if let Subject::Terminal(terminal) = self.subject {
            tree.touch_tab_of(terminal);
        }
    }

    /// False if the client is too far behind to take it.
    fn tell(&self, message: Message) -> bool {
        self.messages.try_send(message).is_ok()
    }

    fn dismiss(&self, code: &'static str, message: &str) {
        _ = self.scene.send_replace(Err(Error::refused(code, message)));
    }

    fn compose(&self, tree: &Tree) -> Scene {
        let mut scene = Scene::default();
        let visible = match (self.subject, self.shown_tab()) {
            (Subject::Terminal(terminal), _) => vec![terminal],
            (_, Some(tab)) => {
                let placement = tree.placement(&tree[tab]);
                scene.view.layout = Some(records::placed_layout(tree, &tree[tab], &placement));
                placement.panes.iter().filter(|pane| pane.visible).map(|pane| pane.terminal).collect()
            }
            _ => Vec::new(),
        };
        let panes = visible.iter().map(|&terminal| &tree[terminal]);
        scene.view.terminals =
            panes.clone().map(|pane| (pane.id.to_string(), pane.terminal.to_string())).collect();
        scene.view.popup_terminal_id = self.popup.as_ref().map(|popup| popup.key.to_string());
        let processes = panes.filter_map(|pane| pane.process.as_ref()).chain(&self.popup);
        scene.terminals = processes.map(|process| (process.key.clone(), process.pty.clone())).collect();
        scene
    }
}

#[derive(Default)]
pub struct Viewers {
    /// The one used last comes last.
    list: Vec<Viewer>,
    attachments: u64,
    /// Set by any change to a client, so that commits that concern none cost nothing.
    touched: bool,
    host: Option<pb::HostTerminal>,
    /// The terminals whose programs were last told that they have the focus.
    told_focused: BTreeSet<TerminalId>,
    last_notification: Option<tokio::time::Instant>,
}

impl Viewers {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn host(&self) -> Option<&pb::HostTerminal> {
        self.host.as_ref()
    }

    /// The room in which a new tab will most likely be shown.
    pub fn room(&self) -> Option<Room> {
        self.tab_viewers().rev().find_map(|viewer| viewer.room)
    }

    pub fn size_taken_by_owner(&self, terminal: TerminalId) -> Option<Size> {
        let room = self.list.iter().find(|viewer| viewer.subject == Subject::Terminal(terminal))?.room?;
        Some(Size { cols: room.cols.max(2), rows: room.rows })
    }

    pub fn tell_all(&self, message: &Message) {
        self.list.iter().for_each(|viewer| _ = viewer.tell(message.clone()));
    }

    pub fn attachment_of(&self, id: &str) -> Option<Attachment> {
        self.list.iter().rfind(|viewer| viewer.id == id).map(|viewer| viewer.attachment)
    }

    fn tab_viewers(&self) -> impl DoubleEndedIterator<Item = &Viewer> {
        self.list.iter().filter(|viewer| matches!(viewer.subject, Subject::Tab(_)))
    }

    /// The client that API calls mean by "focused".
    fn foreground(&self) -> Option<&Viewer> {
        self.tab_viewers().next_back()
    }

    fn get(&self, attachment: Attachment) -> Option<&Viewer> {
        self.list.iter().find(|viewer| viewer.attachment == attachment)
    }

    fn get_mut(&mut self, attachment: Attachment) -> Option<&mut Viewer> {
        self.touched = true;
        self.list.iter_mut().find(|viewer| viewer.attachment == attachment)
    }

    fn add(&mut self, build: impl FnOnce(Attachment) -> Viewer) -> Result<Attachment> {
        if self.list.len() >= MAX_VIEWERS {
            return Err(Error::limit(format!("{MAX_VIEWERS} clients can be attached at once")));
        }
        self.attachments += 1;
        self.touched = true;
        self.list.insert(0, build(Attachment(self.attachments)));
        Ok(Attachment(self.attachments))
    }

    fn remove(&mut self, tree: &mut Tree, attachment: Attachment) -> Option<Viewer> {
        let gone = self.list.remove(self.list.iter().position(|viewer| viewer.attachment == attachment)?);
        self.touched = true;
        gone.refit(tree);
        if let Some(heir) = self.foreground().filter(|heir| heir.room.is_some()) {
            self.mark_used(tree, heir.attachment);
        }
        Some(gone)
    }

    /// Whether using this client would change nothing.
    pub fn is_in_use(&self, attachment: Attachment) -> bool {
        self.list.last().is_some_and(|viewer| viewer.attachment == attachment)
    }

    /// Makes a client the one used last, and its view the session's focus.
    pub fn mark_used(&mut self, tree: &mut Tree, attachment: Attachment) {
        let Some(index) = self.list.iter().position(|viewer| viewer.attachment == attachment) else { return };
        if let Subject::Tab(Some(tab)) = self.list[index].subject {
            tree.focus_tab(tab);
        }
        self.list[index..].rotate_left(1);
        self.touched = true;
    }

    /// Before a commit: points each client at a tab that exists, sizes the focused tab for the
    /// client used last, and counts what people can see as seen.
    pub fn follow(&mut self, tree: &mut Tree) {
        let foreground = self.foreground().map(|viewer| viewer.attachment);
        for viewer in &mut self.list {
            let Subject::Tab(before) = viewer.subject else { continue };
            let leads = Some(viewer.attachment) == foreground;
            let own = before.filter(|_| !leads).and_then(|tab| {
                let workspace = tree.workspace(tab.workspace)?;
                Some(workspace.tab_index(tab).map_or(workspace.focus.current(), |_| tab))
            });
            viewer.subject = Subject::Tab(own.or(tree.focused_tab()));
            self.touched |= viewer.subject != Subject::Tab(before);
        }
        // Where clients share a tab, the one used last has the last word.
        let mut sized = Vec::new();
        for (viewer, tab) in self.list.iter().rev().filter_map(|viewer| Some((viewer, viewer.shown_tab()?))) {
            if !sized.contains(&tab) && tree[tab].room != viewer.room {
                tree[tab].room = viewer.room;
            }
            sized.push(tab);
        }
        let watched = self.list.iter().filter(|viewer| viewer.focused).filter_map(Viewer::shown_tab);
        let unattended = tree.focused_tab().filter(|_| foreground.is_none());
        watched.chain(unattended).for_each(|tab| tree.mark_seen(tab));
    }

    /// After a commit: gives each client its new scene, and tells programs who has the focus.
    pub fn refresh(&mut self, tree: &Tree, changes: &Changes) {
        let touched = std::mem::take(&mut self.touched);
        self.list.retain(|viewer| {
            let closed =
                matches!(viewer.subject, Subject::Terminal(terminal) if tree.pane(terminal).is_none());
            if closed {
                viewer.dismiss("terminal_closed", "the terminal has closed");
            }
            !closed
        });
        for viewer in &self.list {
            let concerns = |tab| changes.tabs.contains(&tab);
            let shown = viewer.shown_tab().or_else(|| Some(tree.pane(viewer.active_pane(tree)?)?.tab));
            if touched || shown.is_some_and(concerns) {
                _ = viewer.scene.send_replace(Ok(viewer.compose(tree)));
            }
        }
        let attentive = self.list.iter().filter(|viewer| viewer.focused && viewer.room.is_some());
        let focused: BTreeSet<_> = attentive.filter_map(|viewer| viewer.active_pane(tree)).collect();
        for terminal in focused.symmetric_difference(&self.told_focused) {
            if let Some(process) = tree.pane(*terminal).and_then(|pane| pane.process.as_ref()) {
                let kind = Some(input::Kind::Focus(focused.contains(terminal)));
                _ = process.pty.try_send(vec![pb::Input { kind }]);
            }
        }
        self.told_focused = focused;
    }
}
