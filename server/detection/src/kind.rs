//! One kind of agent: how it is started and resumed, and what its screens mean.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;

use herdr_proto::v1 as pb;

use crate::manifest::{Manifest, Rule};
use crate::program::{self, Program};
use crate::region::View;
use crate::{Dialog, Ending, InputBox, Screen, State, TextEntry};

#[derive(Debug)]
pub struct Kind {
    pub id: String,
    /// The program that starts it.
    pub executable: String,
    /// The least time between a paste and the Enter that submits it.
    pub submit_gap: Duration,
    pub(crate) program: Program,
    pub(crate) manifest: Manifest,
    /// The user's file; `None` for a bundled one.
    pub(crate) path: Option<PathBuf>,
    /// Indices of the rules, strongest first.
    ranking: Vec<usize>,
}

/// What one screen says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reading<'k> {
    /// `None` if no rule matched, or if `hold` is set.
    pub state: Option<State>,
    /// An overlay hides the live interface, so the previous state stands.
    pub hold: bool,
    /// The evidence is the live interface itself.
    pub visible: bool,
    /// The id of the winning rule.
    pub rule: Option<&'k str>,
    /// How the latest turn ended. Never set while working or blocked.
    pub ending: Option<Ending>,
}

impl Kind {
    pub(crate) fn new(id: &str, manifest: Manifest, path: Option<PathBuf>) -> Self {
        let program = manifest.program.clone().unwrap_or_default();
        let rules = manifest.rules.as_deref().unwrap_or_default();
        let mut ranking: Vec<usize> = (0..rules.len()).collect();
        ranking.sort_by_key(|&at| Reverse(rules[at].priority));
        Self {
            id: id.to_owned(),
            executable: program.executable.clone(),
            submit_gap: Duration::from_millis(program.submit_gap_ms),
            program,
            manifest,
            path,
            ranking,
        }
    }

    /// Looks only at the text, the title and the progress.
    pub fn read(&self, screen: &Screen) -> Reading<'_> {
        let view = self.view(screen);
        let rule = self.winner(&view);
        let hold = rule.is_some_and(|rule| rule.skip_state_update);
        let state = rule.filter(|_| !hold).map(Rule::state);
        let at_rest = !hold && !matches!(state, Some(State::Working | State::Blocked));
        let mut endings = self.manifest.endings.iter().flatten();
        Reading {
            state,
            hold,
            visible: rule.is_some_and(Rule::is_visible),
            rule: rule.map(|rule| rule.id.as_str()),
            ending: endings.find(|e| at_rest && e.gate.matches(&view, view.screen.text)).map(|e| e.outcome),
        }
    }

    /// Whether the rules can find this kind's input box.
    pub fn knows_input_box(&self) -> bool {
        self.manifest.input_box.is_some()
    }

    /// `None` if the box is not on screen, or the rules do not know its look.
    pub fn input_box(&self, screen: &Screen) -> Option<InputBox> {
        let view = self.view(screen);
        Some(self.manifest.input_box.as_ref()?.read(&view.screen, view.input_box()?))
    }

    /// The row where the box begins, with its border.
    pub fn input_box_row(&self, screen: &Screen) -> Option<usize> {
        Some(screen.position(self.manifest.input_box.as_ref()?.locate(screen)?.whole.start).0)
    }

    /// The dialog on screen: one that a rule knows, or anything with a dialog's structure in place of
    /// the input box.
    pub fn dialog(&self, screen: &Screen) -> Option<Dialog> {
        let view = self.view(screen);
        let has_box = view.input_box().is_some();
        let blocked = self.winner(&view).is_some_and(|rule| rule.state() == State::Blocked);
        if has_box {
            // A title that says "blocked" can be a frame ahead of the screen, whose text is then transcript.
            return blocked.then(Dialog::default);
        }
        (blocked || crate::looks_like_dialog(screen)).then(|| match &self.manifest.dialog {
            Some(shape) => shape.read(screen),
            None => crate::dialog::DialogShape::default().read(screen),
        })
    }

    /// `None` unless the choice with this label is known to ask for text.
    pub fn text_entry(&self, label: &str) -> Option<TextEntry> {
        self.manifest.dialog.as_ref()?.text_entry(label)
    }

    /// Whether the choice with this label ignores Enter until the cursor has been moved onto it.
    pub fn needs_move(&self, label: &str) -> bool {
        self.manifest.dialog.as_ref().is_some_and(|dialog| dialog.needs_move(label))
    }

    pub fn explain(&self, screen: &Screen) -> pb::Explanation {
        let view = self.view(screen);
        let result = |rule: &Rule| pb::RuleResult {
            id: rule.id.clone(),
            state: pb::AgentStatus::from(rule.state()).into(),
            priority: rule.priority,
            region: rule.gate.region_name().to_owned(),
            matched: rule.gate.matches(&view, view.screen.text),
        };
        let winner = self.winner(&view);
        let state = match winner {
            Some(rule) => rule.state(),
            None if self.dialog(screen).is_some() => State::Blocked,
            None => State::Idle,
        };
        let version = self.manifest.version.as_deref().unwrap_or_default();
        pb::Explanation {
            agent: self.id.clone(),
            state: pb::AgentStatus::from(state).into(),
            decided_by: if winner.is_some() { "screen" } else { "stillness" }.into(),
            manifest: format!("{} {version}", self.source()).trim_end().to_owned(),
            rule: winner.map(result),
            evidence: winner
                .and_then(|rule| rule.gate.sees(&view, view.screen.text))
                .unwrap_or_default()
                .to_owned(),
            rules: self.rules().iter().map(result).collect(),
        }
    }

    /// The command that resumes a conversation. `None` if the kind has none, or if the reference is
    /// empty or would be read as a flag. Append [`Self::kept_flags`] to it.
    pub fn resume(&self, session: &str) -> Option<Vec<String>> {
        self.manifest.resume.as_ref()?.command(session)
    }

    /// Whether that command opens the latest conversation of its project, whichever one it names.
    pub fn resumes_only_latest(&self) -> bool {
        self.manifest.resume.as_ref().is_some_and(|resume| resume.only_latest)
    }

    /// The flags of a command line, with their values, that are on the kind's allow-list or in
    /// `also_allowed`. Entries read `--flag`, `--flag=` (any value) or `--flag=value`.
    pub fn kept_flags(&self, argv: &[String], also_allowed: &[String]) -> Vec<String> {
        let resume = self.manifest.resume.as_ref();
        resume.map_or_default(|resume| resume.kept_flags(program::invocation(argv), also_allowed))
    }

    pub(crate) fn is_called(&self, plain_name: &str) -> bool {
        self.id == plain_name || self.program.is_called(plain_name)
    }

    pub(crate) fn source(&self) -> String {
        self.path.as_ref().map_or("bundled".into(), |path| path.display().to_string())
    }

    fn rules(&self) -> &[Rule] {
        self.manifest.rules.as_deref().unwrap_or_default()
    }

    fn view<'a>(&'a self, screen: &Screen<'a>) -> View<'a> {
        View::new(screen, self.manifest.input_box.as_ref())
    }

    fn winner(&self, view: &View) -> Option<&Rule> {
        self.ranking
            .iter()
            .map(|&at| &self.rules()[at])
            .find(|rule| rule.gate.matches(view, view.screen.text))
    }
}
