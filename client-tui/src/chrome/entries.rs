//! The lines that stand for each workspace and agent in the sidebar.

use std::cell::LazyCell;

use herdr_sdk::config::{AgentSort, Rows, StyledToken, Token};
use herdr_sdk::v1::{Agent, AgentStatus, Workspace};
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style, Stylize};
use ratatui::text::{Line, Span};

use super::words;
use crate::canvas::{Canvas, after, colour, line_width, padded};
use crate::context::Context;
use crate::fleet::{self, Connection, Place, Server, Spot};
use crate::target::Target;
use crate::{clock, text};

/// Each row's left and right parts.
type Lines = Vec<(Line<'static>, Line<'static>)>;

/// A workspace, an agent or a host's heading.
pub struct Entry<'a> {
    pub place: Option<Place>,
    /// Written when first needed, since a long list has most of its entries out of sight.
    rows: LazyCell<Lines, Box<dyn FnOnce() -> Lines + 'a>>,
    /// What goes before the first row and before the others, to show a tree.
    branches: [&'static str; 2],
    /// Whether it has worktrees, and whether they are hidden.
    folded: Option<bool>,
    /// When the state whose age it shows began.
    since_ms: Option<u64>,
    offline: bool,
}

impl<'a> Entry<'a> {
    fn new(place: Option<Place>, offline: bool, rows: impl FnOnce() -> Lines + 'a) -> Self {
        let rows = LazyCell::new(Box::new(rows) as Box<_>);
        Self { place, rows, branches: [""; 2], folded: None, since_ms: None, offline }
    }

    pub fn height(&self) -> u16 {
        self.rows.len() as u16
    }

    pub fn draw(self, canvas: &mut Canvas, block: Rect, cx: &Context) {
        let theme = &cx.prefs.theme;
        for (index, (row, (left, right))) in block.rows().zip(self.rows.iter().cloned()).enumerate() {
            let mut row = if row.width > 4 { padded(row, 1) } else { after(row, 1) };
            row = after(row, canvas.line(row, self.branches[index.min(1)].fg(theme.border)).width);
            if let Some((folded, place)) = self.folded.zip(self.place.clone()).filter(|_| index == 0) {
                let handle = canvas.line_right(row, if folded { " ▸" } else { " ▾" }.fg(theme.muted));
                canvas.target(handle, Target::Fold(place));
                row.width -= handle.width;
            }
            let keep = right.spans.last().map_or(0, |last| text::width(&last.content)).min(row.width / 3);
            canvas.split_line(row, left, right, keep);
        }
        if let Some(since_ms) = self.since_ms {
            canvas.expire_in(clock::age(since_ms, clock::wall()).1);
        }
        if self.offline {
            canvas.tint(block, Style::new().fg(theme.faint));
        }
    }
}

pub fn workspaces<'a>(cx: &'a Context, compact: bool) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    for (index, server) in cx.fleet.servers.iter().enumerate() {
        entries.extend((cx.fleet.servers.len() > 1).then(|| host_heading(cx, server, compact)));
        let entry = |workspace: &'a Workspace, status, branches| {
            let place = move || Place::workspace(index, &workspace.workspace_id);
            let rows = move || {
                let subject =
                    Subject { cx, server, place: &place(), status, workspace: Some(workspace), agent: None };
                match compact {
                    true => subject.initials(&workspace.label),
                    false => subject.rows(&cx.prefs.config.ui.sidebar.spaces.rows),
                }
            };
            let branches = if compact { [""; 2] } else { branches };
            Entry { branches, ..Entry::new(Some(place()), server.link().is_none(), rows) }
        };
        for (head, worktrees) in server.families() {
            let folded = cx.sidebar.folded.contains(&Place::workspace(index, &head.workspace_id));
            // A folded family still shows its most pressing state, and the member in view.
            let hidden = worktrees.iter().filter(|_| folded).map(|worktree| worktree.agent_status());
            let status =
                hidden.fold(head.agent_status(), |a, b| std::cmp::min_by_key(a, b, |&s| words::rank(s)));
            let handle = (!worktrees.is_empty() && !compact).then_some(folded);
            entries.push(Entry { folded: handle, ..entry(head, status, [""; 2]) });
            let is_shown = |worktree: &&Workspace| {
                !folded || cx.fleet.is_here(&Place::workspace(index, &worktree.workspace_id))
            };
            let mut shown = worktrees.into_iter().filter(is_shown).peekable();
            while let Some(worktree) = shown.next() {
                let branches = if shown.peek().is_some() { ["├ ", "│ "] } else { ["└ ", "  "] };
                entries.push(entry(worktree, worktree.agent_status(), branches));
            }
        }
    }
    entries
}

fn host_heading<'a>(cx: &Context, server: &Server, compact: bool) -> Entry<'a> {
    let theme = &cx.prefs.theme;
    let state = match server.connection {
        Connection::Up(_) => "".into(),
        Connection::Opening => "connecting".fg(theme.faint),
        Connection::Down(_) => "✕ offline".fg(theme.red),
    };
    let name = server.name.clone().fg(if server.link().is_some() { theme.host } else { theme.muted });
    let mut rows = vec![(name.into(), if compact { Line::default() } else { state.into() })];
    if let (Connection::Down(cause), false) = (&server.connection, compact) {
        rows.push((cause.clone().fg(theme.faint).into(), Line::default()));
    }
    Entry::new(None, false, || rows)
}

/// Every agent, in the order that the sidebar lists them.
pub fn agent_order(cx: &Context) -> Vec<(usize, &Agent)> {
    let mut agents: Vec<_> = cx.fleet.agents().collect();
    if cx.prefs.config.ui.agent_panel_sort == AgentSort::Priority {
        agents.sort_by_key(|(_, agent)| (words::rank(agent.agent_status()), agent.state_since_ms));
    }
    agents
}

pub fn agents(cx: &Context, compact: bool) -> Vec<Entry<'_>> {
    let entries = agent_order(cx).into_iter().map(|(index, agent)| {
        let (server, place) = (&cx.fleet.servers[index], move || Place::pane(index, &agent.pane_id));
        let layout = cx.prefs.config.ui.sidebar.agents.rows_for(agent.agent());
        let ticks = !compact
            && agent.state_since_ms > 0
            && layout.0.iter().flatten().any(|each| each.token == Token::Age);
        let rows = move || {
            let (workspace, status) =
                (server.workspace(&Spot::Workspace(agent.workspace_id.clone())), agent.agent_status());
            let subject = Subject { cx, server, place: &place(), status, workspace, agent: Some(agent) };
            if compact { subject.initials(fleet::name_of(agent)) } else { subject.rows(layout) }
        };
        let since_ms = ticks.then_some(agent.state_since_ms);
        Entry { since_ms, ..Entry::new(Some(place()), server.link().is_none(), rows) }
    });
    entries.collect()
}

/// What tokens take their values from.
struct Subject<'a> {
    cx: &'a Context,
    server: &'a Server,
    place: &'a Place,
    status: AgentStatus,
    workspace: Option<&'a Workspace>,
    agent: Option<&'a Agent>,
}

impl Subject<'_> {
    fn initials(&self, name: &str) -> Lines {
        let initial: String = text::clusters(name).take(1).map(|(cluster, _)| cluster).collect();
        vec![(Line::from(vec![self.cx.prefs.mark(self.status), " ".into(), initial.into()]), Line::default())]
    }

    /// Empty tokens and rows vanish, but one row always stays.
    fn rows(&self, layout: &Rows) -> Lines {
        let has_icon =
            |row: &Vec<StyledToken>| row.first().is_some_and(|first| first.token == Token::StateIcon);
        let indents = layout.0.first().is_some_and(has_icon);
        let rows = layout.0.iter().filter_map(|tokens| {
            let mut halves = tokens.splitn(2, |styled| styled.token == Token::Spacer);
            let [mut left, right] = [" · ", " "].map(|gap| self.join(halves.next().unwrap_or_default(), gap));
            let is_empty = line_width(&left) == 0 && line_width(&right) == 0;
            if indents && !has_icon(tokens) {
                left.spans.insert(0, "  ".into());
            }
            (!is_empty).then_some((left, right))
        });
        let mut rows: Vec<_> = rows.collect();
        if rows.is_empty() {
            rows.push((self.cx.prefs.mark(self.status).into(), Line::default()));
        }
        rows
    }

    fn join(&self, tokens: &[StyledToken], separator: &'static str) -> Line<'static> {
        let (mut line, mut gap) = (Line::default(), "");
        // A worktree that is named after its agent need not say so twice.
        let names = self.agent.zip(self.workspace).map(|(agent, workspace)| (agent.name(), &workspace.label));
        let repeats = names.is_some_and(|(name, label)| name == label)
            && tokens.iter().any(|each| each.token == Token::Name);
        for styled in tokens.iter().filter(|styled| !(repeats && styled.token == Token::Workspace)) {
            let spans: Vec<_> =
                self.value(&styled.token).into_iter().filter(|span| !span.content.is_empty()).collect();
            for (index, mut span) in spans.into_iter().enumerate() {
                span.style.fg = styled.fg.map(|fg| colour(fg.0)).or(span.style.fg);
                for (modifier, on) in [(Modifier::BOLD, styled.bold), (Modifier::DIM, styled.dim)] {
                    span.style
                        .add_modifier
                        .set(modifier, on.unwrap_or(span.style.add_modifier.contains(modifier)));
                }
                line.extend([if index == 0 { gap } else { " " }.fg(self.cx.prefs.theme.faint), span]);
                gap = if styled.token == Token::StateIcon { " " } else { separator };
            }
        }
        line
    }

    fn value(&self, token: &Token) -> Vec<Span<'static>> {
        let (cx, theme, agent) = (self.cx, &self.cx.prefs.theme, self.agent);
        let git = self.workspace.and_then(|workspace| workspace.git.as_ref());
        let label = self.workspace.map_or("", |workspace| &workspace.label);
        let counted = |sign: &str, count: u32, colour| {
            if count == 0 { "".into() } else { format!("{sign}{count}").fg(colour) }
        };
        let main =
            if cx.fleet.is_here(self.place) { Style::new().fg(theme.text).bold() } else { theme.text.into() };
        let minor = |text: Option<&String>| text.cloned().unwrap_or_default().fg(theme.muted);
        vec![match token {
            Token::StateIcon => cx.prefs.mark(self.status),
            Token::StateText => {
                let word = words::state(self.status);
                let reported = agent.and_then(|agent| agent.state_labels.get(word));
                reported.map_or(word, String::as_str).to_owned().fg(theme.status(self.status))
            }
            Token::Workspace if agent.is_some() => label.to_owned().fg(theme.muted),
            Token::Workspace => Span::styled(label.to_owned(), main),
            Token::Host => self.server.name.clone().fg(theme.host),
            Token::Spacer => return Vec::new(),
            Token::Tab => minor(agent.and(self.server.tab(&self.place.spot)).map(|tab| &tab.label)),
            Token::Pane => {
                let pane = agent.and(self.server.pane(&self.place.spot));
                minor(pane.and_then(|pane| pane.label.as_ref().or(pane.title.as_ref())))
            }
            Token::Agent => {
                minor(agent.and_then(|agent| agent.display_agent.as_ref().or(agent.agent.as_ref())))
            }
            Token::Name => Span::styled(
                agent.map_or_default(|agent| cx.fleet.agent_name(self.place.server, agent)),
                main,
            ),
            Token::Age => {
                let since_ms = agent.map(|agent| agent.state_since_ms).filter(|&since_ms| since_ms > 0);
                minor(since_ms.map(|since_ms| clock::age(since_ms, clock::wall()).0).as_ref())
            }
            Token::Task => {
                let asks = self.status == AgentStatus::Blocked;
                agent.map_or_default(words::task).fg(if asks { theme.subtext } else { theme.muted })
            }
            Token::TerminalTitle => minor(agent.and_then(|agent| agent.terminal_title.as_ref())),
            Token::TerminalTitleStripped => {
                minor(agent.and_then(|agent| agent.terminal_title_stripped.as_ref()))
            }
            Token::Branch => {
                // A worktree that is named after its branch need not say so twice.
                let is_linked =
                    self.workspace.and_then(|w| w.worktree.as_ref()).is_some_and(|w| w.is_linked_worktree);
                let repeats =
                    |branch: &str| is_linked && branch.replace('/', "-").ends_with(&label.replace('/', "-"));
                let branch = git.and_then(|git| git.branch.clone()).filter(|branch| !repeats(branch));
                branch.unwrap_or_default().fg(if cx.fleet.is_here(self.place) {
                    theme.branch
                } else {
                    theme.muted
                })
            }
            Token::GitStatus => {
                let (ahead, behind) = git.map_or((0, 0), |git| (git.ahead, git.behind));
                return vec![counted("↑", ahead, theme.ahead), counted("↓", behind, theme.behind)];
            }
            Token::Changes => {
                match git.map_or((0, 0, 0), |git| (git.insertions, git.deletions, git.changed_files)) {
                    (0, 0, files) => counted("~", files, theme.muted),
                    (added, removed, _) => {
                        return vec![counted("+", added, theme.green), counted("−", removed, theme.red)];
                    }
                }
            }
            Token::Reported(name) => minor(match agent {
                Some(agent) => agent.tokens.get(name),
                None => self.workspace.and_then(|workspace| workspace.tokens.get(name)),
            }),
        }]
    }
}

/// The places that the keys move through in the sidebar.
pub fn places(cx: &Context) -> Vec<Place> {
    workspaces(cx, true).into_iter().chain(agents(cx, true)).filter_map(|entry| entry.place).collect()
}
