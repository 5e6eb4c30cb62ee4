//! Everything that a key can be bound to, with its name in the config, default keys and help text.

/// A row of the table of actions.
pub struct ActionInfo {
    /// For an action that takes a number, the first.
    pub action: Action,
    /// Its key in `[keys]`.
    pub name: &'static str,
    /// Empty if it is unbound.
    pub default: &'static str,
    /// The heading that it is listed under.
    pub group: &'static str,
    pub description: &'static str,
}

macro_rules! actions {
    ($($group:literal { $($variant:ident $(($first:literal as $index:ty))? $name:ident $default:literal $description:literal,)* })*) => {
        /// An index is from 0, for the key `1`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Action {
            $($(#[doc = $description] $variant $(($index))?,)*)*
            /// Runs the custom command with this index in [`Keymap::commands`](super::Keymap::commands).
            Command(usize),
        }

        pub const ACTIONS: &[ActionInfo] = &[$($(ActionInfo {
            action: Action::$variant $(($first))?,
            name: stringify!($name),
            default: $default,
            group: $group,
            description: $description,
        },)*)*];
    };
}

actions! {
    "General" {
        Help help "prefix+?" "Show the keys",
        Settings settings "prefix+s" "Settings",
        Detach detach "prefix+q" "Detach",
        ReloadConfig reload_config "prefix+shift+r" "Reload the config",
        Goto goto "prefix+g" "Go to anything",
        ToggleSidebar toggle_sidebar "prefix+b" "Toggle the sidebar",
        OpenNotificationTarget open_notification_target "prefix+o" "Go to the last notification",
        RemoteImagePaste remote_image_paste "ctrl+v" "Paste an image to a remote host",
    }
    "Agents" {
        Inbox inbox "prefix+i" "Inbox",
        NextAttention next_attention "prefix+a" "Next agent that needs you",
        NewAgent new_agent "prefix+shift+a" "New agent",
        PreviousAgent previous_agent "" "Previous agent",
        NextAgent next_agent "" "Next agent",
        FocusAgent(0 as usize) focus_agent "" "Agent by number",
    }
    "Workspaces" {
        WorkspacePicker workspace_picker "prefix+w" "Navigate workspaces",
        NewWorkspace new_workspace "prefix+shift+n" "New workspace",
        RenameWorkspace rename_workspace "prefix+shift+w" "Rename workspace",
        CloseWorkspace close_workspace "prefix+shift+d" "Close workspace",
        PreviousWorkspace previous_workspace "" "Previous workspace",
        NextWorkspace next_workspace "" "Next workspace",
        SwitchWorkspace(0 as usize) switch_workspace "" "Workspace by number",
        NewWorktree new_worktree "prefix+shift+g" "New worktree",
        OpenWorktree open_worktree "" "Open worktree",
        RemoveWorktree remove_worktree "" "Remove worktree",
    }
    "Tabs" {
        NewTab new_tab "prefix+c" "New tab",
        NextTab next_tab "prefix+n" "Next tab",
        PreviousTab previous_tab "prefix+p" "Previous tab",
        SwitchTab(0 as usize) switch_tab "prefix+1..9" "Tab by number",
        RenameTab rename_tab "prefix+shift+t" "Rename tab",
        CloseTab close_tab "prefix+shift+x" "Close tab",
        MoveTabPrevious move_tab_previous "" "Move tab left",
        MoveTabNext move_tab_next "" "Move tab right",
    }
    "Panes" {
        SplitVertical split_vertical "prefix+v" "Split right",
        SplitHorizontal split_horizontal "prefix+minus" "Split down",
        ClosePane close_pane "prefix+x" "Close pane",
        Zoom zoom "prefix+z" "Zoom",
        ResizeMode resize_mode "prefix+r" "Resize",
        EvenLayout even_layout "prefix+=" "Even out the splits",
        RenamePane rename_pane "prefix+shift+p" "Rename pane",
        CopyMode copy_mode "prefix+[" "Copy mode",
        EditScrollback edit_scrollback "prefix+e" "Edit the history",
        CyclePaneNext cycle_pane_next "prefix+tab" "Next pane",
        CyclePanePrevious cycle_pane_previous "prefix+shift+tab" "Previous pane",
        LastPane last_pane "" "Last pane",
        FocusPaneLeft focus_pane_left "prefix+h" "Focus left",
        FocusPaneDown focus_pane_down "prefix+j" "Focus down",
        FocusPaneUp focus_pane_up "prefix+k" "Focus up",
        FocusPaneRight focus_pane_right "prefix+l" "Focus right",
        SwapPaneLeft swap_pane_left "prefix+shift+h" "Swap left",
        SwapPaneDown swap_pane_down "prefix+shift+j" "Swap down",
        SwapPaneUp swap_pane_up "prefix+shift+k" "Swap up",
        SwapPaneRight swap_pane_right "prefix+shift+l" "Swap right",
        ResizePaneLeft resize_pane_left "" "Resize left",
        ResizePaneDown resize_pane_down "" "Resize down",
        ResizePaneUp resize_pane_up "" "Resize up",
        ResizePaneRight resize_pane_right "" "Resize right",
    }
    "Navigate mode" {
        NavigateWorkspaceUp navigate_workspace_up "up" "Workspace above",
        NavigateWorkspaceDown navigate_workspace_down "down" "Workspace below",
        NavigatePaneLeft navigate_pane_left "h" "Pane to the left",
        NavigatePaneDown navigate_pane_down "j" "Pane below",
        NavigatePaneUp navigate_pane_up "k" "Pane above",
        NavigatePaneRight navigate_pane_right "l" "Pane to the right",
    }
}

impl Action {
    /// Its row of [`ACTIONS`]. A custom command has none.
    pub fn info(self) -> Option<&'static ActionInfo> {
        ACTIONS.iter().find(|info| info.action == self.numbered(0).unwrap_or(self))
    }

    /// The same action for another index, if it takes one.
    pub fn numbered(self, index: usize) -> Option<Self> {
        match self {
            Self::SwitchTab(_) => Some(Self::SwitchTab(index)),
            Self::SwitchWorkspace(_) => Some(Self::SwitchWorkspace(index)),
            Self::FocusAgent(_) => Some(Self::FocusAgent(index)),
            _ => None,
        }
    }
}
