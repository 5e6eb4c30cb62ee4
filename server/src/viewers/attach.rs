//! One attachment, from its hello to its end: what comes up from the client.

use std::sync::Arc;

use herdr_proto::v1::attach_request::Kind as Said;
use herdr_proto::v1::attach_response::Kind as Message;
use herdr_proto::v1::{self as pb, event};
use herdr_proto::{Error, Result};
use tokio::sync::{mpsc, watch};
use tokio_stream::Stream;
use tonic::Streaming;

use super::updates::Updates;
use super::{Attachment, Scene, Subject, Viewer, commands};
use crate::hub::Hub;
use crate::mux::{Mux, Room, find, records};
use crate::panes::create::{self, NewPane, NewWorkspace};
use crate::worktrees;

/// Notices that may wait for a slow client; later ones are dropped.
const QUEUED_MESSAGES: usize = 64;

pub async fn attach(
    hub: Arc<Hub>,
    mut requests: Streaming<pb::AttachRequest>,
) -> Result<impl Stream<Item = Result<Message>>> {
    let Some(Said::Hello(hello)) = requests.message().await?.and_then(|request| request.kind) else {
        return Err(Error::invalid("invalid_params", "an attachment begins with a hello"));
    };
    let (scene, scenes) = watch::channel(Ok(Scene::default()));
    let (messages, queued) = mpsc::channel(QUEUED_MESSAGES);
    let (drawn, acknowledged) = watch::channel(0);
    let attachment = hub.observe(|mux| admit(mux, &hello, scene, messages))?;
    let client = Client { hub: hub.clone(), attachment, drawn };

    if let Some(cwd) = hello.first_workspace_cwd.filter(|_| hub.read(|mux| mux.tree.order().is_empty())) {
        // A remote client's directory need not exist here.
        let pane = NewPane { cwd: create::directory(cwd.as_ref()).ok(), ..NewPane::default() };
        create::workspace(&hub, NewWorkspace { pane, ..NewWorkspace::default() }, |_, _| ()).await?;
    }
    hub.warnings().into_iter().for_each(|warning| client.report(warning));
    hub.read(|mux| mux.tree.order().to_vec())
        .into_iter()
        .for_each(|id| worktrees::may_have_changed(&hub, id));
    // Its own task, so that input flows while output is stalled. The set ends it when dropped.
    let mut listening = tokio::task::JoinSet::new();
    listening.spawn(client.listen(requests));

    let mut updates = Updates::new(scenes, queued, acknowledged);
    Ok(async_stream::try_stream! {
        let _listening = listening;
        while let Some(message) = hub.unless_stopping(updates.next()).await?? {
            yield message;
        }
    })
}

fn admit(
    mux: &mut Mux,
    hello: &pb::Hello,
    scene: watch::Sender<Result<Scene>>,
    messages: mpsc::Sender<Message>,
) -> Result<Attachment> {
    let Mux { tree, viewers, .. } = mux;
    let subject = match &hello.terminal_id {
        Some(id) => Subject::Terminal(find::pane(tree, id)?),
        None => {
            Subject::Tab(hello.tab_id.as_ref().and_then(|id| find::tab(tree, id).ok()).or(tree.focused_tab()))
        }
    };
    // A client that reconnects may get here before its dead link is noticed.
    let replaced = viewers.list.iter().filter(|other| {
        (other.id == hello.viewer_id && !other.id.is_empty())
            || (hello.terminal_id.is_some() && other.subject == subject)
    });
    let replaced: Vec<_> = replaced.map(|other| (other.attachment, other.id == hello.viewer_id)).collect();
    if !hello.takeover && replaced.iter().any(|&(_, same_client)| !same_client) {
        return Err(Error::refused(
            "terminal_busy",
            "another client has this terminal; pass --takeover to take it",
        ));
    }
    for (other, _) in replaced {
        viewers
            .remove(tree, other)
            .inspect(|other| other.dismiss("terminal_taken", "another client took over"));
    }
    let room = hello.viewport.and_then(room);
    let (id, notifications) = (hello.viewer_id.clone(), hello.notifications);
    let attachment = viewers.add(|attachment| {
        let viewer = Viewer {
            attachment,
            id,
            subject,
            room,
            focused: true,
            notifications,
            popup: None,
            scene,
            messages,
        };
        viewer.refit(tree);
        viewer
    })?;
    if room.is_some() {
        viewers.mark_used(tree, attachment);
    }
    Ok(attachment)
}

fn room(viewport: pb::Viewport) -> Option<Room> {
    let size = viewport.size.filter(|size| size.cols > 0 && size.rows > 0)?;
    let pb::Chrome { borders, outer_borders, gaps, scrollbars, single_pane } =
        viewport.chrome.unwrap_or_default();
    Some(Room { borders, outer_borders, gaps, scrollbars, single_pane, ..Room::bare(size.cols, size.rows) })
}

/// Makes a client the one used last, at no cost if it is already.
pub fn mark_used(hub: &Hub, attachment: Attachment) {
    if !hub.read(|mux| mux.viewers.is_in_use(attachment)) {
        hub.observe(|mux| mux.viewers.mark_used(&mut mux.tree, attachment));
    }
}

struct Client {
    hub: Arc<Hub>,
    attachment: Attachment,
    drawn: watch::Sender<u64>,
}

impl Client {
    async fn listen(self, mut requests: Streaming<pb::AttachRequest>) {
        while let Ok(Some(request)) = requests.message().await {
            // A kind that we don't know comes from a newer client, and is skipped.
            if let Some(said) = request.kind
                && let Err(error) = self.take(said).await
            {
                self.report(error.message);
            }
        }
    }

    fn report(&self, problem: String) {
        self.hub.read(|mux| {
            mux.viewers.get(self.attachment).map(|viewer| viewer.tell(Message::Problem(problem)))
        });
    }

    async fn take(&self, said: Said) -> Result<()> {
        match said {
            Said::Hello(_) => return Err(Error::invalid("invalid_params", "a hello comes only first")),
            Said::Drawn(count) => self.drawn.send_modify(|drawn| *drawn += u64::from(count)),
            Said::Input(input) => self.forward(input)?,
            Said::Viewport(viewport) => match (viewport.size, room(viewport)) {
                (Some(_), None) => {}
                (_, room) => self.update(room.is_some(), |viewer| viewer.room = room),
            },
            Said::Focused(focused) => self.update(focused, |viewer| viewer.focused = focused),
            Said::Host(host) => self.hub.observe(|mux| {
                let processes = mux.tree.panes().filter_map(|pane| pane.process.as_ref());
                processes.for_each(|process| process.pty.set_host(&host));
                mux.viewers.host = Some(host);
            }),
            Said::OpenPopup(popup) => commands::open_popup(&self.hub, self.attachment, popup).await?,
            Said::PopupSize(size) => commands::size_popup(&self.hub, self.attachment, size),
            Said::Scroll(position) => self.scroll(&position),
        }
        Ok(())
    }

    fn update(&self, counts_as_use: bool, edit: impl FnOnce(&mut Viewer)) {
        self.hub.observe(|Mux { tree, viewers, .. }| {
            let Some(viewer) = viewers.get_mut(self.attachment) else { return };
            edit(viewer);
            viewer.refit(tree);
            if counts_as_use && viewer.room.is_some() {
                viewers.mark_used(tree, self.attachment);
            }
        });
    }

    fn forward(&self, input: pb::ViewerInput) -> Result<()> {
        herdr_pty::note_typing();
        mark_used(&self.hub, self.attachment);
        let pty = self.hub.read(|mux| {
            let viewer = mux.viewers.get(self.attachment)?;
            let terminal = match (&viewer.popup, input.terminal_id.as_str()) {
                (Some(popup), id) if id.is_empty() || *id == *popup.key => return Some(popup.pty.clone()),
                (_, "") => viewer.active_pane(&mux.tree)?,
                (_, id) => find::pane(&mux.tree, id).ok()?,
            };
            mux.tree.pane(terminal)?.pty().ok()
        });
        // Input for a pane that has just closed has nowhere to go.
        pty.map_or(Ok(()), |pty| pty.try_send(input.events))
    }

    fn scroll(&self, position: &pb::ScrollPosition) {
        self.hub.observe(|Mux { tree, .. }| {
            let Ok(terminal) = find::pane(tree, &position.terminal_id) else { return };
            let pane = &mut tree[terminal];
            pane.scrolled_back = position.offset_from_bottom;
            let (pane_id, workspace_id) = (pane.id.to_string(), pane.tab.workspace.to_string());
            let scroll = records::scroll(pane);
            tree.announce(event::Kind::PaneScrollChanged(pb::PaneScrollEvent {
                pane_id,
                workspace_id,
                scroll,
            }));
        });
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.hub.observe(|mux| mux.viewers.remove(&mut mux.tree, self.attachment));
    }
}
