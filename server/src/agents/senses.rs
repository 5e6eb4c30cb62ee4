//! Gathers the evidence: what runs in front, and what the screen shows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use herdr_agents::{AgentProcess, Foreground, Look, Millis, Outcome, Question, State, Tracker};
use herdr_detection::{Dialog, Ending, InputBox, Kind, Screen, TextEntry};
use herdr_proto::v1 as pb;
use herdr_pty::Pty;

use super::{catalog, shell};
use crate::hub::Hub;
use crate::panes::Process;

/// A process that uses more than one part in this many of a processor is still loading.
const LOADING_SHARE: u64 = 20;
const EFFORT_PERIOD: Millis = 250;

/// One frame, with all that rules may look at.
#[derive(Clone)]
pub struct Sight {
    kind: Option<Arc<Kind>>,
    pub text: String,
    rows: Vec<pb::Row>,
    pub cursor: Option<pb::Cursor>,
    title: String,
    progress: String,
}

impl Sight {
    pub fn screen(&self) -> Screen<'_> {
        Screen {
            text: &self.text,
            rows: &self.rows,
            cursor: self.cursor,
            title: &self.title,
            progress: &self.progress,
        }
    }

    pub fn input_box(&self) -> Option<InputBox> {
        self.kind.as_ref()?.input_box(&self.screen())
    }

    /// `None` if there is no box to look into.
    pub fn draft(&self) -> Option<String> {
        self.input_box().map(|input_box| input_box.text.trim().to_owned())
    }

    /// How many of the last rows belong to the input box and what is below it.
    pub fn rows_from_input_box(&self) -> usize {
        let row = self.kind.as_ref().and_then(|kind| kind.input_box_row(&self.screen()));
        row.map_or(0, |row| self.text.lines().count().saturating_sub(row))
    }

    pub fn dialog(&self) -> Option<Dialog> {
        match &self.kind {
            Some(kind) => kind.dialog(&self.screen()),
            None => Dialog::of_any_program(&self.screen()),
        }
    }
}

#[derive(Default)]
pub struct Senses {
    /// The rules for the present agent.
    pub kind: Option<Arc<Kind>>,
    /// As set since the last agent left.
    pub title: String,
    pub progress: String,
    group: Option<u32>,
    /// The foreground job's name, for a program that reports without giving one.
    pub job_name: String,
    /// What the last look was based on; `None` to look again.
    pub looked_at: Option<(u64, bool)>,
    /// The agent has shown the input box that its rules know, so without it something else has the keys.
    pub has_shown_box: bool,
    /// The line that started it. While the screen ends in that, what is above is an earlier program's.
    pub command: Option<shell::Typed>,
    effort: Option<(Millis, Duration)>,
}

impl Senses {
    pub fn forget_agent(&mut self) {
        *self = Self { group: self.group, job_name: std::mem::take(&mut self.job_name), ..Self::default() };
    }

    /// Tells the tracker what has the terminal. Unless `thorough`, it only looks into a new job.
    /// Returns whether the job is new.
    pub fn probe(
        &mut self,
        hub: &Hub,
        process: &Process,
        tracker: &mut Tracker,
        thorough: bool,
        now: Millis,
    ) -> bool {
        let Some(group) = herdr_os::foreground_group(process.pty.master()) else { return false };
        let is_new = self.group.replace(group) != Some(group);
        if !is_new && !thorough {
            return false;
        }
        let alive = herdr_os::is_running;
        if !is_new && tracker.has_terminal() && tracker.process().is_some_and(|agent| alive(agent.pid)) {
            return false;
        }
        let leader = herdr_os::process(group);
        let mut seen = Foreground::default();
        if !leader.as_ref().is_some_and(|leader| shell::is_interactive(hub, leader)) {
            let recognised = catalog(hub).recognise(&herdr_os::group_members(group), group);
            seen.agent = recognised.map(|(kind, pid)| AgentProcess { kind: kind.id.clone(), pid });
            seen.job = Some(group);
        }
        self.job_name = leader.map_or_default(|leader| leader.name);
        tracker.see_foreground(seen, alive, now);
        is_new
    }

    /// Tells the tracker if the agent's job has been using the processor.
    pub fn gauge_effort(&mut self, tracker: &mut Tracker, now: Millis) {
        if self.effort.is_some_and(|(at, _)| now < at + EFFORT_PERIOD) {
            return;
        }
        let members = self.group.map_or_default(herdr_os::group_members);
        let used: Duration = members.iter().filter_map(|member| herdr_os::cpu_time(member.pid)).sum();
        let before = self.effort.replace((now, used));
        if before
            .is_some_and(|(at, before)| used.abs_diff(before).as_millis() as u64 * LOADING_SHARE > now - at)
        {
            tracker.see_effort(now);
        }
    }

    pub fn follow_kind(&mut self, hub: &Hub, tracker: &Tracker, thorough: bool) {
        if thorough || self.kind.as_ref().map(|kind| kind.id.as_str()) != tracker.kind() {
            let kind = tracker.kind().and_then(|name| catalog(hub).kind(name));
            if kind.as_ref().map(Arc::as_ptr) != self.kind.as_ref().map(Arc::as_ptr) {
                (self.kind, self.looked_at) = (kind, None);
            }
        }
    }

    /// `None` in the middle of a frame.
    pub fn sight(&self, pty: &Pty) -> Option<Sight> {
        let mut sight = self.glance(pty)?;
        sight.rows = pty.terminal().screen_rows();
        Some(sight)
    }

    /// Without styles, which cost more than all the rest.
    fn glance(&self, pty: &Pty) -> Option<Sight> {
        let mut terminal = pty.terminal();
        (!terminal.mid_update()).then(|| Sight {
            kind: self.kind.clone(),
            text: terminal.screen_text(),
            rows: Vec::new(),
            cursor: Some(terminal.cursor()),
            title: self.title.clone(),
            progress: self.progress.clone(),
        })
    }

    /// Reads the screen, if it is whole and may have changed.
    pub fn look(&mut self, pty: &Pty, tracker: &mut Tracker, output: u64, now: Millis) {
        let basis = Some((output, tracker.is_told_blocked()));
        let Some(mut sight) = (self.looked_at != basis).then(|| self.glance(pty)).flatten() else { return };
        self.looked_at = basis;
        self.command.take_if(|command| !command.ends(&sight.text));
        let mut look = if self.command.is_some() { Look::default() } else { self.read(&sight.screen()) };
        self.has_shown_box = self.has_shown_box || look.visible && sight.input_box().is_some();
        let is_unexplained = look.state.is_none() && !look.hold;
        look.dialog_like = is_unexplained
            && herdr_detection::looks_like_dialog(&sight.screen())
            && sight.input_box().is_none();
        if look.dialog_like || look.state == Some(State::Blocked) || tracker.is_told_blocked() {
            sight.rows = pty.terminal().screen_rows();
            let takes_text = |choice: &pb::DialogChoice| self.text_entry(&choice.label).is_some();
            look.question =
                sight.dialog().filter(|dialog| *dialog != Dialog::default()).map(|dialog| Question {
                    selected: dialog.choices.iter().position(|choice| choice.selected),
                    taking_text: (0..dialog.choices.len())
                        .filter(|&at| takes_text(&dialog.choices[at]))
                        .collect(),
                    choices: dialog.choices.into_iter().map(|choice| choice.label).collect(),
                    text: dialog.question,
                });
        }
        let mut hasher = DefaultHasher::new();
        sight.text.hash(&mut hasher);
        tracker.see_screen(Look { text_hash: hasher.finish(), ..look }, now);
    }

    /// How the choice with this label takes text, if it does.
    pub fn text_entry(&self, label: &str) -> Option<TextEntry> {
        self.kind.as_ref()?.text_entry(label)
    }

    /// What the title alone says.
    pub fn read_title(&self) -> Look {
        self.read(&Screen { title: &self.title, ..Screen::default() })
    }

    fn read(&self, screen: &Screen) -> Look {
        let reading = self.kind.as_ref().map_or_default(|kind| kind.read(screen));
        Look {
            state: reading.state.map(|state| match state {
                herdr_detection::State::Idle => State::Idle,
                herdr_detection::State::Working => State::Working,
                herdr_detection::State::Blocked => State::Blocked,
                herdr_detection::State::Unknown => State::Unknown,
            }),
            hold: reading.hold,
            visible: reading.visible,
            ending: reading.ending.map(|ending| match ending {
                Ending::Interrupted => Outcome::Interrupted,
                Ending::Failed => Outcome::Failed,
            }),
            ..Look::default()
        }
    }
}

/// The end of the screen, to quote in an error.
pub fn last_lines(pty: &Pty) -> String {
    let text = pty.terminal().screen_text();
    let lines: Vec<_> =
        text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect();
    lines[lines.len().saturating_sub(12)..].join("\n")
}

/// What is left of a text after an agent has wrapped it and drawn a frame around it.
pub fn ink(text: &str) -> String {
    text.chars()
        .filter(|&c| !c.is_whitespace() && !matches!(c, '\u{2500}'..='\u{259f}' | '\u{fe0f}'))
        .collect()
}
