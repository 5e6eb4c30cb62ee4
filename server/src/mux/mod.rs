//! The session's one owner of workspaces, tabs and panes. It does no I/O beyond resizing terminals.

pub mod arrange;
pub mod find;
mod focus;
mod geometry;
mod ids;
mod model;
pub mod publish;
pub mod records;
mod splits;
mod tree;

pub use find::Caller;
pub use focus::FocusHistory;
pub use geometry::{Placement, Room};
pub use ids::{PaneId, TabId, TerminalId, WorkspaceId};
pub use model::{Pane, Tab, Workspace};
pub use splits::{Axis, Node, Side, clamp_ratio};
pub use tree::{Beside, Changes, Tree};

use crate::events::EventLog;
use crate::viewers::Viewers;

pub struct Mux {
    pub tree: Tree,
    pub viewers: Viewers,
    pub events: EventLog,
    published: publish::Published,
}

impl Mux {
    pub fn new(tree: Tree, events: EventLog) -> Self {
        Self { tree, viewers: Viewers::default(), events, published: publish::Published::default() }
    }

    /// Carries what has changed to clients' views, terminals' sizes and the event stream.
    pub fn commit(&mut self) -> Changes {
        self.viewers.follow(&mut self.tree);
        let mut changes = self.tree.take_changes();
        changes.tabs.iter().for_each(|&tab| self.fit_terminals(tab));
        self.viewers.refresh(&self.tree, &changes);
        self.events.extend(self.published.events(&self.tree, &mut changes));
        changes
    }

    fn fit_terminals(&mut self, tab: TabId) {
        let Some(placement) = self.tree.tab(tab).map(|tab| self.tree.placement(tab)) else { return };
        for placed in placement.panes {
            let size = self.viewers.size_taken_by_owner(placed.terminal).unwrap_or(placed.size());
            if let Some(process) =
                self.tree.pane_mut_quietly(placed.terminal).and_then(|pane| pane.process.as_mut())
            {
                process.resize(size);
            }
        }
    }
}
