//! States, turns and authority, on a clock that the test moves.

use herdr_agents::State::{Blocked, Idle, Unknown, Working};
use herdr_agents::{
    Agent, AgentProcess, Foreground, LaunchFailure, Look, Millis, Outcome, Question, Report, SessionReport,
    Standing, State, Tracker,
};

const PID: u32 = 7;

struct Pane {
    tracker: Tracker,
    now: Millis,
    wake: Option<Millis>,
}

impl Pane {
    fn shell() -> Self {
        Self { tracker: Tracker::default(), now: 100_000, wake: None }
    }

    fn ready(kind: &str) -> Self {
        let mut pane = Self::shell();
        pane.run(kind).show(live(Idle)).pass(5000);
        pane
    }

    fn apply(&mut self, evidence: impl FnOnce(&mut Tracker, Millis)) -> &mut Self {
        self.now += 1;
        evidence(&mut self.tracker, self.now);
        self.wake = self.tracker.settle(true, self.now);
        self
    }

    /// Settles only at the times that the tracker asked for.
    fn pass(&mut self, time: Millis) -> &mut Self {
        let end = self.now + time;
        while let Some(at) = self.wake.filter(|&at| at <= end) {
            self.wake = self.tracker.settle(true, at);
            assert!(self.wake.is_none_or(|next| next > at), "it must not spin");
        }
        self.now = end;
        self
    }

    fn run(&mut self, kind: &str) -> &mut Self {
        let agent = Some(AgentProcess { kind: kind.into(), pid: PID });
        self.apply(|tracker, now| tracker.see_foreground(Foreground { job: Some(PID), agent }, |_| true, now))
    }

    fn run_unknown(&mut self) -> &mut Self {
        self.apply(|tracker, now| {
            tracker.see_foreground(Foreground { job: Some(PID), agent: None }, |_| true, now)
        })
    }

    fn back_to_shell(&mut self, job_lives: bool) -> &mut Self {
        self.apply(|tracker, now| tracker.see_foreground(Foreground::default(), |_| job_lives, now))
    }

    fn show(&mut self, look: Look) -> &mut Self {
        self.apply(|tracker, now| tracker.see_screen(Look { text_hash: now, ..look }, now))
    }

    fn status(&mut self, body: &str) -> &mut Self {
        self.apply(|tracker, now| {
            _ = tracker.see_program_status(body, |app| app.unwrap_or("ssh").into(), now)
        })
    }

    fn report(&mut self, report: &Report, state: State, session: Option<&str>) -> &mut Self {
        let session = SessionReport { id: session.map(Into::into), ..Default::default() };
        self.apply(|tracker, now| tracker.report_state(report, (state, None), &session, now).unwrap())
    }

    fn announce(&mut self, kind: &str, id: &str, start: &str) -> &mut Self {
        let session = SessionReport { id: Some(id.into()), start: Some(start.into()), ..Default::default() };
        self.apply(|tracker, now| tracker.report_session(&official(kind), &session, now).unwrap())
    }

    fn submit(&mut self) -> &mut Self {
        self.apply(|tracker, now| {
            tracker.agent_mut().unwrap().submit("hello", now);
            tracker.see_input(now);
        })
    }

    fn agent(&self) -> &Agent {
        self.tracker.agent().unwrap()
    }

    fn state(&self) -> State {
        self.agent().state
    }

    fn turn(&self) -> (u64, Option<Outcome>) {
        let turns = &self.agent().turns;
        (turns.number, turns.outcome(turns.number))
    }

    fn session(&self) -> Option<&str> {
        self.tracker.session().map(|session| session.value.as_str())
    }
}

fn live(state: State) -> Look {
    Look { state: Some(state), visible: true, ..Look::default() }
}

fn asking(text: &str, selected: usize) -> Look {
    let question = Question {
        text: text.into(),
        choices: vec!["Yes".into(), "No".into()],
        selected: Some(selected),
        ..Question::default()
    };
    Look { question: Some(question), ..live(Blocked) }
}

fn official(kind: &str) -> Report {
    let official = Some(if kind == "pi" { Standing::LIFECYCLE } else { Standing::SESSION });
    Report { source: format!("herdr:{kind}"), label: kind.into(), is_known_kind: true, seq: None, official }
}

fn custom(seq: Option<u64>) -> Report {
    Report { source: "custom:bot".into(), label: "bot".into(), is_known_kind: false, seq, official: None }
}

#[test]
fn an_idle_agent_needs_no_timer() {
    let pane = Pane::ready("claude");
    assert_eq!((pane.state(), pane.agent().unseen, pane.wake), (Idle, false, None));
}

#[test]
fn a_new_agents_input_box_counts_once_it_has_stopped_loading() {
    let mut pane = Pane::shell();
    assert_eq!(
        pane.run("gemini").show(live(Idle)).pass(400).apply(Tracker::see_effort).pass(400).state(),
        Unknown
    );
    assert_eq!(pane.pass(100).state(), Idle);
}

#[test]
fn a_new_agent_that_reports_idle_is_not_ready_while_its_screen_is_loading() {
    let mut pane = Pane::shell();
    assert_eq!(pane.run("kimi").show(live(Unknown)).status("state=idle").pass(3000).state(), Unknown);
    assert_eq!(pane.show(live(Idle)).state(), Idle);

    let mut pane = Pane::shell();
    pane.run("pi").show(live(Unknown)).announce("pi", "a", "startup").report(
        &official("pi"),
        Idle,
        Some("a"),
    );
    assert_eq!(pane.pass(3000).state(), Unknown);
    assert_eq!(pane.show(live(Idle)).state(), Idle);
}

#[test]
fn a_new_agent_that_reports_idle_is_not_ready_while_its_opening_dialog_still_shows() {
    let mut pane = Pane::shell();
    pane.run("kimi").status("state=blocked").show(asking("Trust it?", 0)).pass(2000);
    assert_eq!(pane.status("state=idle").pass(300).state(), Unknown);
    assert_eq!(pane.show(live(Idle)).state(), Idle);
}

#[test]
fn an_agent_that_a_person_ran_is_starting_only_while_its_first_screen_loads() {
    let mut pane = Pane::shell();
    assert!(pane.run("kilo").show(live(Unknown)).pass(60_000).tracker.is_starting());
    assert!(!pane.show(live(Idle)).pass(1000).show(live(Unknown)).tracker.is_starting());
}

#[test]
fn a_turn_of_20_ms_is_one_turn() {
    let mut pane = Pane::ready("claude");
    pane.submit().show(live(Working)).pass(20).show(live(Idle)).pass(60);
    assert_eq!((pane.state(), pane.turn(), pane.agent().unseen), (Idle, (1, Some(Outcome::Completed)), true));
}

#[test]
fn a_frame_without_the_spinner_does_not_end_the_turn() {
    let mut pane = Pane::ready("claude");
    for look in [live(Working), live(Working), live(Idle), live(Working), Look::default(), live(Working)] {
        assert_eq!(pane.show(look).pass(120).state(), Working);
    }
    assert_eq!(pane.turn(), (1, None));
}

#[test]
fn stillness_ends_a_turn_but_never_begins_one() {
    let mut pane = Pane::ready("claude");
    assert_eq!(pane.show(Look::default()).state(), Unknown);
    assert_eq!((pane.pass(1000).state(), pane.turn()), (Idle, (0, None)));
    assert_eq!(pane.show(live(Working)).show(Look::default()).pass(900).state(), Unknown);
    assert_eq!((pane.pass(100).state(), pane.turn()), (Idle, (1, Some(Outcome::Completed))));
}

#[test]
fn the_echo_of_input_is_no_evidence() {
    let mut pane = Pane::ready("claude");
    assert_eq!(pane.apply(Tracker::see_input).show(Look::default()).state(), Idle);
}

#[test]
fn a_still_menu_is_never_idle() {
    let mut pane = Pane::ready("claude");
    assert_eq!(pane.show(Look { dialog_like: true, ..Look::default() }).pass(60_000).state(), Unknown);
}

#[test]
fn a_prompt_without_signs_of_work_is_a_turn_only_once_the_agent_has_long_been_quiet() {
    let mut pane = Pane::ready("claude");
    assert_eq!(pane.submit().pass(60_000).turn(), (0, None));
    pane.submit().show(Look::default()).pass(1000).show(live(Idle)).pass(7000).apply(Tracker::see_effort);
    assert_eq!(pane.pass(7000).turn(), (0, None));
    assert_eq!(pane.pass(1000).turn(), (1, Some(Outcome::Completed)));
}

#[test]
fn a_reported_end_waits_for_the_screen_to_catch_up() {
    let mut pane = Pane::ready("kimi");
    assert_eq!(
        pane.status("state=working").show(live(Working)).status("state=done").pass(900).state(),
        Working
    );
    assert_eq!(pane.show(live(Idle)).state(), Idle);
}

#[test]
fn an_approval_does_not_split_its_turn() {
    let mut pane = Pane::ready("claude");
    pane.show(live(Working)).show(asking("Run?", 0)).pass(2000).show(live(Idle)).pass(300);
    assert_eq!((pane.state(), &pane.agent().dialog), (Unknown, &None));
    assert_eq!(pane.show(live(Working)).turn(), (1, None));
}

#[test]
fn a_dialog_keeps_its_id_only_while_it_shows() {
    let mut pane = Pane::ready("claude");
    let mut id = |look| pane.show(look).agent().dialog.as_ref().map(|dialog| dialog.id.clone());
    let first = id(asking("Run it?", 0));
    assert_eq!(id(asking("Run\nit?", 1)), first);
    let second = id(asking("Delete it?", 0));
    assert_ne!(second, first);
    assert_eq!(id(live(Working)), None);
    assert_ne!(id(asking("Delete it?", 0)), second);
}

#[test]
fn a_program_outranks_the_screen_except_for_a_newer_dialog() {
    let mut pane = Pane::ready("codex");
    assert_eq!(pane.status("state=working").show(live(Idle)).pass(9000).state(), Working);
    assert_eq!(pane.show(asking("Run?", 0)).state(), Blocked);
    assert_eq!(pane.status("state=blocked").status("state=working").state(), Working);
}

#[test]
fn a_program_says_how_its_turn_ended() {
    let mut pane = Pane::ready("codex");
    assert_eq!(
        pane.status("state=working").status("state=done").status("state=idle").pass(50).turn().1,
        Some(Outcome::Completed)
    );
    assert_eq!(pane.status("state=working").status("state=error").pass(50).turn().1, Some(Outcome::Failed));
    pane.status("state=working").pass(500).apply(Tracker::see_input);
    assert_eq!(pane.status("state=idle").pass(50).turn(), (3, Some(Outcome::Interrupted)));
}

#[test]
fn a_program_out_of_sight_is_an_agent_until_its_job_ends() {
    let mut pane = Pane::shell();
    let id = pane.run_unknown().status("state=blocked:app=pi").agent().id;
    pane.status("state=clear").pass(30).status("state=working:app=pi").pass(9000);
    assert_eq!((pane.agent().id, pane.state(), pane.tracker.has_terminal()), (id, Working, true));
    assert_eq!(pane.back_to_shell(false).tracker.agent(), None);
}

#[test]
fn a_result_outlasts_its_reporter_until_the_next_key() {
    let mut pane = Pane::shell();
    pane.run_unknown().status("state=done").apply(Tracker::see_shell_prompt);
    assert!(pane.agent().unseen && !pane.tracker.has_terminal());
    assert_eq!(pane.apply(Tracker::see_input).tracker.agent(), None);
}

#[test]
fn a_report_that_was_overtaken_is_ignored() {
    let mut pane = Pane::shell();
    pane.report(&custom(Some(2)), Working, None).report(&custom(Some(1)), Idle, None).report(
        &custom(None),
        Idle,
        None,
    );
    assert_eq!(pane.state(), Working);
    assert_eq!(pane.apply(|tracker, _| tracker.release(&custom(Some(3))).unwrap()).tracker.agent(), None);
}

#[test]
fn a_reporter_that_dies_is_not_working_for_ever() {
    let mut pane = Pane::shell();
    assert_eq!(pane.run_unknown().report(&custom(None), Working, None).back_to_shell(false).state(), Working);
    pane.run_unknown().report(&custom(None), Working, None).pass(2000).back_to_shell(false);
    assert_eq!(pane.tracker.agent(), None);
}

#[test]
fn a_lifecycle_source_needs_its_process_and_a_session_and_then_outranks_dialogs() {
    let mut pane = Pane::shell();
    pane.run_unknown().report(&official("pi"), Working, Some("a")).announce("pi", "a", "startup");
    assert_eq!(pane.tracker.agent(), None);
    assert_eq!(pane.run("pi").show(asking("Run?", 0)).state(), Working);
    assert_eq!(pane.announce("pi", "b", "new").report(&official("pi"), Idle, Some("a")).state(), Working);
    pane.back_to_shell(false).announce("pi", "b", "startup").report(&official("pi"), Idle, Some("b"));
    assert_eq!((pane.tracker.agent(), pane.session()), (None, None));
}

#[test]
fn a_nested_run_takes_neither_session_nor_state() {
    let mut pane = Pane::ready("claude");
    pane.announce("claude", "own", "startup")
        .announce("claude", "child", "startup")
        .announce("codex", "other", "startup");
    assert_eq!(
        (pane.report(&official("claude"), Working, None).state(), pane.session()),
        (Idle, Some("own"))
    );
    assert_eq!(
        pane.announce("claude", "next", "clear").announce("claude", "-x", "clear").session(),
        Some("next")
    );
}

#[test]
fn a_suspended_agent_keeps_its_name_and_session() {
    let mut pane = Pane::ready("claude");
    pane.announce("claude", "own", "startup").tracker.agent_mut().unwrap().name = Some("a".into());
    assert_eq!((pane.back_to_shell(true).pass(9000).state(), pane.tracker.has_terminal()), (Unknown, false));
    assert_eq!((pane.run("claude").state(), pane.session()), (Idle, Some("own")));
    assert_eq!(pane.agent().name.as_deref(), Some("a"));
}

#[test]
fn a_launch_ends_ready_or_with_its_cause() {
    let launched = || {
        let mut pane = Pane::shell();
        pane.apply(|tracker, now| _ = tracker.launch(None, "pi", None, now + 9000, now));
        pane
    };
    let failure = |pane: &mut Pane| pane.tracker.take_departures().remove(0).failure.unwrap();
    assert!(launched().run("pi").pass(2900).agent().is_launching());
    assert!(launched().run("pi").pass(3500).agent().has_been_ready());
    assert_eq!(failure(launched().pass(9000)), LaunchFailure::TimedOut);
    assert_eq!(failure(launched().run("pi").back_to_shell(false)), LaunchFailure::Exited);
    assert_eq!(failure(launched().run("amp")), LaunchFailure::OtherKind("amp".into()));
}

#[test]
fn a_saved_tracker_carries_on_in_mid_turn() {
    let mut pane = Pane::ready("codex");
    pane.status("state=working");
    pane.tracker = serde_json::from_str(&serde_json::to_string(&pane.tracker).unwrap()).unwrap();
    assert_eq!(pane.run("codex").status("state=done").pass(50).turn(), (1, Some(Outcome::Completed)));
}
