//! Keeps each server told of this client's room, focus, colours and scrolling.

use std::collections::HashMap;

use herdr_sdk::v1::attach_request::Kind as Request;
use herdr_sdk::v1::{Hello, HostTerminal, ReadRowsRequest, ScrollPosition, Size, Viewport};
use tokio::sync::watch;

use crate::chrome;
use crate::context::Context;

/// Half of what the server keeps in flight, so that only every other echo wakes it once more.
const ACKNOWLEDGED_TOGETHER: u32 = 2;

/// What is true of the outer terminal.
pub struct Surroundings {
    pub focused: bool,
    pub terminal: HostTerminal,
}

pub struct Uplink {
    server: usize,
    hello: watch::Sender<Hello>,
    told: Told,
    /// How many updates have come since the last acknowledgement.
    pub undrawn: u32,
    pub has_been_up: bool,
    /// Whether the present attachment has yet to say what it shows.
    pub lacks_view: bool,
}

/// What the present attachment has heard.
#[derive(Default)]
struct Told {
    viewport: Option<Viewport>,
    focused: Option<bool>,
    terminal: HostTerminal,
    popup_size: Option<Size>,
    offsets: HashMap<String, u64>,
}

impl Uplink {
    pub fn new(server: usize, hello: watch::Sender<Hello>) -> Self {
        Self { server, hello, told: Told::default(), undrawn: 0, has_been_up: false, lacks_view: true }
    }

    /// A new attachment has heard nothing, and the next must not repeat what only the first may do.
    pub fn restart(&mut self) {
        (self.told, self.undrawn, self.has_been_up, self.lacks_view) = (Told::default(), 0, true, true);
        self.hello.send_modify(|hello| (hello.takeover, hello.first_workspace_cwd) = (false, None));
    }

    pub fn sync(&mut self, cx: &mut Context, surroundings: &Surroundings) {
        let (server, shown) = (&cx.fleet.servers[self.server], self.server == cx.fleet.active);
        let viewport = if shown { chrome::viewport(cx) } else { Viewport::default() };
        self.hello.send_modify(|hello| {
            hello.viewport = shown.then_some(viewport);
            hello.notifications = cx.prefs.notifies();
            if let Some(layout) = server.layout() {
                hello.tab_id = Some(layout.tab_id.clone());
            }
        });
        if self.told.terminal != surroundings.terminal {
            self.told.terminal = surroundings.terminal.clone();
            server.send(Request::Host(self.told.terminal.clone()));
        }
        if self.told.viewport.replace(viewport) != Some(viewport) {
            server.send(Request::Viewport(viewport));
        }
        let focused = shown && surroundings.focused;
        if self.told.focused.replace(focused) != Some(focused) {
            server.send(Request::Focused(focused));
        }
        let popup = server.popup.as_ref().filter(|_| server.view.popup_terminal_id.is_some());
        let popup_size = popup.map(|popup| popup.size(cx.area));
        if std::mem::replace(&mut self.told.popup_size, popup_size) != popup_size {
            popup_size.into_iter().for_each(|size| server.send(Request::PopupSize(size)));
        }
        self.sync_scrolling(cx);
    }

    fn sync_scrolling(&mut self, cx: &mut Context) {
        let (index, server) = (self.server, &mut cx.fleet.servers[self.server]);
        let scrolled = server.screens.iter().filter(|(_, screen)| screen.offset() > 0);
        let offsets: HashMap<_, _> = scrolled.map(|(id, screen)| (id.clone(), screen.offset())).collect();
        let told = std::mem::replace(&mut self.told.offsets, offsets);
        let returned = told.keys().filter(|id| !self.told.offsets.contains_key(*id)).map(|id| (id, &0));
        for (id, &offset) in
            self.told.offsets.iter().chain(returned).filter(|&(id, now)| told.get(id) != Some(now))
        {
            server.send(Request::Scroll(ScrollPosition {
                terminal_id: id.clone(),
                offset_from_bottom: offset,
            }));
        }
        if server.link().is_none() {
            return;
        }
        let lacking =
            server.screens.iter_mut().filter_map(|(id, screen)| Some((screen.start_fetch()?, id.clone())));
        for (fetch, id) in lacking.collect::<Vec<_>>() {
            let (start_row, count) = (fetch.rows.start, (fetch.rows.end - fetch.rows.start) as u32);
            let request = ReadRowsRequest { pane_id: id.clone(), start_row, count };
            let read = |client: herdr_sdk::Client| async move {
                Ok(client.panes().read_rows(request).await?.into_inner())
            };
            cx.attempt(index, read, move |cx, page| {
                if let Some(screen) = cx.fleet.servers[index].screens.get_mut(&id) {
                    screen.store(fetch, page.ok());
                }
            });
        }
    }

    /// Lets the server send more, now that the terminal has taken what came.
    pub fn acknowledge(&mut self, cx: &Context) {
        if self.undrawn >= ACKNOWLEDGED_TOGETHER {
            cx.fleet.servers[self.server].send(Request::Drawn(std::mem::take(&mut self.undrawn)));
        }
    }
}
