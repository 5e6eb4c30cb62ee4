//! What the mouse can point at.

use herdr_sdk::config::Action;

use crate::chrome::Section;
use crate::fleet::Place;
use crate::press::Press;

#[derive(Clone, Default, PartialEq)]
pub enum Target {
    #[default]
    Nothing,
    /// A button for an action on the focused pane, tab or workspace.
    Action(Action),
    /// A button that stands for a key.
    Press(Press),
    /// The background of something that floats.
    Surface,
    /// One of the top layer's own items.
    Item(usize),
    MainMenu,
    /// A workspace or an agent in the sidebar.
    Entry(Place),
    /// The handle that folds a workspace's worktrees.
    Fold(Place),
    Section(Section),
    SidebarEdge,
    Tab(Place),
    /// A terminal's cells, by its id.
    Terminal(String),
    Frame(Place),
    /// A terminal's scrollbar, by its id.
    Scrollbar(String),
    /// A split, by its index in the layout.
    Divider(usize),
    Toast(u64),
}
