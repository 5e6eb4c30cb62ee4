//! Holds the bundled rules to recordings of the real agents: at every marker, and in every frame
//! between markers. The rules never see OSC 7501, so this is what an agent without it gets.

mod recording;

use herdr_detection::{Catalog, Ending, Kind, Screen, State};
use recording::{Event, Recording};

/// A redraw may look idle for this long; the state machine waits longer before it ends a turn.
const FLICKER_SECONDS: f64 = 0.05;

macro_rules! replays {
    ($($kind:ident)*) => {$(
        #[test]
        fn $kind() {
            replay_all(stringify!($kind));
        }
    )*};
}

replays!(claude codex copilot gemini kilo kimi opencode pi qwen);

fn replay_all(id: &str) {
    let kind = Catalog::default().kind(id).unwrap();
    let recordings = Recording::all_of(id);
    assert!(!recordings.is_empty());
    let mut faults = Vec::new();
    for recording in recordings {
        let name = recording.path.strip_prefix(env!("CARGO_MANIFEST_DIR")).unwrap().display();
        let mut stretch = Stretch::from(State::Unknown);
        recording.play(|time, event, screen| match event {
            Event::Marker { state, detail } => {
                let state = state_named(state);
                let before = std::mem::replace(&mut stretch, Stretch::from(state));
                let found = [check_marker(&kind, screen, state, detail), before.check(state)];
                faults.extend(
                    found.into_iter().filter_map(Result::err).map(|why| format!("{name} at {time}: {why}")),
                );
            }
            Event::Input(keys) => stretch.keyed |= !keys.starts_with("\x1b[200~") || keys.ends_with('\r'),
            Event::Frame => {
                stretch.see(time, kind.read(screen).state.filter(|&state| state != State::Unknown))
            }
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn state_named(name: &str) -> State {
    match name {
        "idle" => State::Idle,
        "working" => State::Working,
        "blocked" => State::Blocked,
        other => panic!("unknown marker {other}"),
    }
}

fn check_marker(kind: &Kind, screen: &Screen, state: State, detail: &str) -> Result<(), String> {
    let (reading, dialog, input) = (kind.read(screen), kind.dialog(screen), kind.input_box(screen));
    let selected = dialog.iter().flat_map(|dialog| &dialog.choices).find(|choice| choice.selected);
    let words = |text: &str| text.split_whitespace().collect::<String>();
    let draft = input.as_ref().map(|input| words(&input.text));
    let detail_holds = match detail.split_once(' ').unwrap_or((detail, "")) {
        ("", _) => true,
        ("completed", _) => reading.ending.is_none() && draft.is_some_and(|draft| draft.is_empty()),
        ("interrupted", _) => reading.ending == Some(Ending::Interrupted),
        ("failed", _) => reading.ending == Some(Ending::Failed),
        ("draft", text) => draft == Some(words(text)),
        ("pasted", _) => input.as_ref().is_some_and(|input| input.pasted_placeholder),
        ("selected", number) => selected.is_some_and(|choice| choice.number.to_string() == number),
        (other, _) => panic!("unknown detail {other}"),
    };
    let interface_holds = match state {
        State::Blocked => {
            input.is_none() && dialog.as_ref().is_some_and(|dialog| !dialog.question.is_empty())
        }
        _ => input.is_some() && dialog.is_none(),
    };
    let holds = reading.state == Some(state) && reading.visible && interface_holds && detail_holds;
    holds.ok_or_else(|| format!("expected {state:?} {detail:?}; got {reading:?}, {input:?}, {dialog:?}"))
}

/// The frames from one marker to the next.
struct Stretch {
    from: State,
    /// Whether a key was pressed, which may have begun a turn.
    keyed: bool,
    /// Each change of reading, with its time.
    seen: Vec<(f64, Option<State>)>,
}

impl Stretch {
    fn from(from: State) -> Self {
        Self { from, keyed: false, seen: Vec::new() }
    }

    fn see(&mut self, time: f64, state: Option<State>) {
        if self.seen.last().is_none_or(|&(_, last)| last != state) {
            self.seen.push((time, state));
        }
    }

    /// The only way from one marker's state to the next one's leads through at most one spell of work.
    fn check(self, to: State) -> Result<(), String> {
        let through = if self.keyed { State::Working } else { self.from };
        let mut way = &[self.from, through, to][..];
        for (at, &(time, state)) in self.seen.iter().enumerate() {
            let brief = self.seen.get(at + 1).is_some_and(|&(next, _)| next - time < FLICKER_SECONDS);
            let Some(state) = state.filter(|&state| state != State::Idle || !brief) else { continue };
            let step = way.iter().position(|&step| step == state);
            way = &way[step.ok_or_else(|| format!("{state:?} at {time}, in {:?}", self.seen))?..];
        }
        Ok(())
    }
}
