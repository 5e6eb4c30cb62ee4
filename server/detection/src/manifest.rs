//! A rule file, and the checks that it must pass.

use herdr_proto::v1 as pb;
use serde::Deserialize;

use crate::dialog::DialogShape;
use crate::gate::{Gate, Tally};
use crate::input_box::BoxShape;
use crate::program::Program;
use crate::resume::Resume;

const MAX_RULES: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Idle,
    Working,
    Blocked,
    Unknown,
}

impl From<State> for pb::AgentStatus {
    fn from(state: State) -> Self {
        match state {
            State::Idle => Self::Idle,
            State::Working => Self::Working,
            State::Blocked => Self::Blocked,
            State::Unknown => Self::Unknown,
        }
    }
}

/// How a turn ended, if not with an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Interrupted,
    Failed,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub version: Option<String>,
    min_engine_version: Option<u32>,
    #[serde(rename = "updated_at")]
    _updated_at: Option<String>,
    pub program: Option<Program>,
    pub resume: Option<Resume>,
    pub input_box: Option<BoxShape>,
    pub dialog: Option<DialogShape>,
    pub rules: Option<Vec<Rule>>,
    pub endings: Option<Vec<EndingRule>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Rule {
    pub id: String,
    state: Option<State>,
    #[serde(default)]
    pub priority: i32,
    #[serde(default)]
    visible_idle: bool,
    #[serde(default)]
    visible_working: bool,
    #[serde(default)]
    visible_blocker: bool,
    #[serde(default)]
    pub skip_state_update: bool,
    #[serde(flatten, deserialize_with = "Gate::from_other_keys")]
    pub gate: Gate,
}

#[derive(Clone, Debug, Deserialize)]
pub struct EndingRule {
    pub outcome: Ending,
    #[serde(flatten, deserialize_with = "Gate::from_other_keys")]
    pub gate: Gate,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self, String> {
        toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message())
        })
    }

    /// Takes from the bundled file each part that this one leaves out.
    pub fn inherit(&mut self, bundled: &Self) {
        fn fill<T: Clone>(own: &mut Option<T>, bundled: &Option<T>) {
            if own.is_none() {
                own.clone_from(bundled);
            }
        }
        fill(&mut self.program, &bundled.program);
        fill(&mut self.resume, &bundled.resume);
        fill(&mut self.input_box, &bundled.input_box);
        fill(&mut self.dialog, &bundled.dialog);
        fill(&mut self.rules, &bundled.rules);
        fill(&mut self.endings, &bundled.endings);
        if let (Some(own), Some(bundled)) = (&mut self.resume, &bundled.resume) {
            own.inherit_command(bundled);
        }
    }

    /// Compiles every pattern, so it is not for bundled files, which a test checks instead.
    pub fn check(&self) -> Result<(), String> {
        let within =
            |part: &str, result: Result<(), String>| result.map_err(|error| format!("{part}: {error}"));
        let mut tally = Tally::default();
        let program =
            self.program.as_ref().ok_or("a new kind needs a [program] table with its executable")?;
        within("[program]", program.check())?;
        within("[resume]", self.resume.iter().try_for_each(Resume::check))?;
        within("[dialog]", self.dialog.iter().try_for_each(DialogShape::check))?;
        if self.rules.as_ref().is_some_and(|rules| !(1..=MAX_RULES).contains(&rules.len())) {
            return Err(format!("there must be 1 to {MAX_RULES} rules"));
        }
        for rule in self.rules.iter().flatten() {
            within(&format!("rule `{}`", rule.id), rule.check(&mut tally))?;
        }
        if tally.needs_engine_3 && self.min_engine_version.is_some_and(|version| version < 3) {
            return Err("top_non_empty_lines needs a min_engine_version of 3 or more".into());
        }
        // A file that is at its limits must not be pushed past them by the parts that it inherits.
        let mut tally = Tally::default();
        within("[input_box]", self.input_box.iter().try_for_each(|shape| shape.check(&mut tally)))?;
        within(
            "[[endings]]",
            self.endings.iter().flatten().try_for_each(|ending| ending.gate.check(&mut tally)),
        )
    }
}

impl Rule {
    pub fn state(&self) -> State {
        self.state.unwrap_or(State::Unknown)
    }

    pub fn is_visible(&self) -> bool {
        match self.state() {
            State::Idle => self.visible_idle,
            State::Working => self.visible_working,
            State::Blocked => self.visible_blocker,
            State::Unknown => false,
        }
    }

    fn check(&self, tally: &mut Tally) -> Result<(), String> {
        if self.id.trim().is_empty() {
            return Err("the id is blank".into());
        }
        let has_flag = self.visible_idle || self.visible_working || self.visible_blocker;
        if self.skip_state_update && (self.state != Some(State::Unknown) || has_flag) {
            return Err("skip_state_update needs state = \"unknown\" and no visible_* flag".into());
        }
        self.gate.check(tally)
    }
}
