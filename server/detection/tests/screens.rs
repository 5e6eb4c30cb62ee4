//! Screens that no recording has: other programs' menus, suggestions, and the kinds we cannot run.

use herdr_detection::{Catalog, Dialog, Screen, State, looks_like_dialog};
use herdr_terminal::{Size, Terminal};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn on_terminal<T>(output: &str, look: impl FnOnce(&Screen) -> T) -> T {
    let mut terminal = Terminal::new(Size { cols: 40, rows: 24 }, 0);
    terminal.feed(output.replace('\n', "\r\n").as_bytes());
    let (text, rows) = (terminal.screen_text(), terminal.screen_rows());
    look(&Screen { text: &text, rows: &rows, cursor: Some(terminal.cursor()), ..Screen::default() })
}

#[test]
fn a_menu_is_known_by_its_structure_in_any_words() {
    let text = "log\n\nBereitstellen?\n\n  1) Ja, aber\n     langsam\n❯ 2) Nein\n  3) Später\n";
    let dialog = Dialog::of_any_program(&Screen::of_text(text)).unwrap();
    let labels: Vec<_> = dialog.choices.iter().map(|choice| &choice.label).collect();
    assert_eq!(dialog.question, "Bereitstellen?");
    assert_eq!(labels, ["Ja, aber langsam", "Nein", "Später"]);
    let moves = [1, 2, 3, 4].map(|number| dialog.keys_to_select(number));
    assert_eq!(moves, [Some(vec!["up"]), Some(vec![]), Some(vec!["down"]), None]);
    for text in
        ["Wipe it?\n> Yes\n  No", "│ Pick │\n│ ❯ red │\n│   blue │\n│ enter to select │", "Go on? [y/N] "]
    {
        assert!(looks_like_dialog(&Screen::of_text(text)), "{text}");
    }
}

#[test]
fn a_pair_with_no_cursor_yet_is_entered_by_its_arrow_keys() {
    let read = |menu: &str| {
        let text = format!("❯ earlier\n\n Trust it?\n\n{menu}\n\n ↑/↓ to choose · esc to\n cancel\n");
        Dialog::of_any_program(&Screen::of_text(&text)).unwrap()
    };
    let (mut waiting, chosen) = (read(" ↑ No, exit\n ↓ Yes"), read("   No, exit\n ❯ Yes"));
    let moves = [1, 2, 3].map(|number| waiting.keys_to_select(number));
    assert_eq!(moves, [Some(vec!["up"]), Some(vec!["down"]), None]);
    waiting.choices[1].selected = true;
    assert_eq!(waiting, chosen);
}

#[test]
fn lists_drafts_and_answered_questions_are_no_dialogs() {
    for text in [
        "Steps:\n1. one\n2. two",
        "❯ 1. Yes\n  2. No\n\n> ",
        "Go on? [y/N] y\nDone",
        "↑ 3 kB/s\n↓ 40 kB/s\nq to quit",
        "↑ No\n↓ Yes\n↑/↓ to choose\n\n> ",
        "> fix the parser\n  and the tests",
        "● Done.\n  The tests pass.\n\nenter to send",
    ] {
        assert!(!looks_like_dialog(&Screen::of_text(text)), "{text}");
    }
}

#[test]
fn claude_is_blocked_while_a_draft_holds_its_dialog_back() {
    let claude = Catalog::default().kind("claude").unwrap();
    let rule = "─".repeat(40);
    let state = |draft: &str| {
        let hint = "  Send or clear your message to answer · ctrl+s to stash";
        let output = format!(
            " Proceed?\n   1. Yes\n   2. No\n\n{hint}\n\n{rule}\n❯ {draft}\n{rule}\n  ⏸ manual mode on"
        );
        on_terminal(&output, |screen| claude.read(screen).state)
    };
    assert_eq!((state("second thoughts"), state("")), (Some(State::Blocked), Some(State::Idle)));
}

#[test]
fn kilo_and_opencode_are_not_ready_until_their_box_names_a_model() {
    for kind in ["kilo", "opencode"].map(|id| Catalog::default().kind(id).unwrap()) {
        let state = |status: &str| {
            let text = format!("  ┃\n  ┃  Ask anything...\n  ┃\n  ┃{status}\n  ╹▀▀▀▀▀▀\n  ctrl+p commands");
            kind.read(&Screen::of_text(&text)).state.unwrap()
        };
        for loading in ["", "  Code · No provider selected", &format!("{:80}Context", "")] {
            assert_eq!(state(loading), State::Unknown, "{loading}");
        }
        assert_eq!(state("  Code  · mock-model mock"), State::Idle);
    }
}

#[test]
fn copilots_field_for_a_free_answer_is_no_input_box() {
    let copilot = Catalog::default().kind("copilot").unwrap();
    let question =
        " Which one?\n\n   Postgres\n ❯ Other (type your answer below)\n\n ↑/↓ select · esc cancel";
    let text = format!("{question}\n──────\n╻▄▄▄▄▄\n┃ Type your answer...\n╹▀▀▀▀▀");
    let screen = Screen::of_text(&text);
    assert_eq!((copilot.read(&screen).state, copilot.input_box(&screen)), (Some(State::Blocked), None));
    assert_eq!(copilot.dialog(&screen).unwrap().choices.len(), 2);
}

#[test]
fn kimi_is_not_ready_while_its_box_is_all_that_it_shows() {
    let kimi = Catalog::default().kind("kimi").unwrap();
    let input_box = "\n ╭─────╮\n │ >   │\n ╰─────╯\n";
    let states = ["", input_box, &format!("{input_box} mock-model")]
        .map(|text| kimi.read(&Screen::of_text(text)).state);
    assert_eq!(states, [State::Unknown, State::Unknown, State::Idle].map(Some));
}

#[test]
fn a_suggestion_is_no_draft() {
    let claude = Catalog::default().kind("claude").unwrap();
    let rule = "─".repeat(40);
    let draft = |inside: &str, column: u8| {
        let output = format!("{rule}\n❯ {inside}\x1b[m\n{rule}\x1b[2;{column}H");
        on_terminal(&output, |screen| claude.input_box(screen).unwrap().text)
    };
    assert_eq!(draft("\x1b[2mrun the tests", 3), "");
    assert_eq!(draft("\x1b[7mr\x1b[27;2mun the tests", 3), "");
    assert_eq!(draft("\x1b[38;2;128;128;128mrun", 3), "");
    assert_eq!(draft("\x1b[38;2;128;128;128mrun", 6), "run");
    assert_eq!(draft("\x1b[7mr", 3), "r");
    assert_eq!(draft("run", 3), "run");
}

#[test]
fn a_title_alone_is_enough_for_codex() {
    let codex = Catalog::default().kind("codex").unwrap();
    let state = |title| codex.read(&Screen { text: "ready\n>\n", title, ..Screen::default() }).state;
    let states = ["codex", "⠋ codex", "Action Required", "Explain Action Required | app", ""].map(state);
    assert_eq!(
        states,
        [Some(State::Idle), Some(State::Working), Some(State::Blocked), Some(State::Idle), None]
    );
}

/// These screens are written from descriptions of the agents, not recorded.
#[test]
fn signs_count_at_the_bottom_and_not_once_they_have_scrolled_up() {
    use State::{Blocked, Idle, Working};
    for (id, text, state) in [
        ("agy", "Requesting permission for: ls\nDo you want to proceed?", Blocked),
        ("agy", "⣾ Generating...", Working),
        ("amp", "Run this command?\n▸ Approve", Blocked),
        ("amp", "╰ ≈ Running tools ────╯", Working),
        ("cline", "[Act Mode] Execute command?\n Yes  No", Blocked),
        ("cursor", "Run this command?\n → Run (once) (y)", Blocked),
        ("cursor", "⬢ Generating\nRun Everything", Working),
        ("devin", "❭ Approve once\n↑↓ select · ↵ confirm · esc cancel", Blocked),
        ("devin", "───\n❭ Guide Devin while it works\n───\nContext: 3%", Working),
        ("devin", "───\n❭ Ask Devin to build features\n───", Idle),
        ("droid", "> Yes, allow\n↑↓ to navigate, Enter to select, Esc to cancel", Blocked),
        ("droid", "⠋ Thinking (Press ESC to stop)", Working),
        ("grok", "┃ 1 (●) Yes", Blocked),
        ("grok", "⠧ Reading 3s [stop]", Working),
        ("grok", "Ctrl+.:shortcuts", Idle),
        ("hermes", "Dangerous command\n▸ 1. Allow once\nEnter to confirm", Blocked),
        ("hermes", "msg=interrupt", Working),
        ("kiro", "shell requires approval\nYes, single permission", Blocked),
        ("kiro", "Kiro is working", Working),
        ("letta", "Run this command?\nEnter to select · Esc to cancel", Blocked),
        ("letta", "My Bot is thinking… (esc to interrupt · 3s)\n›", Working),
        ("letta", "✻ Thinking…\n› Try \"fix it\"", Idle),
        ("maki", "Permission required\ny allow  n deny\n [BUILD]", Blocked),
        ("maki", "❯ \n ⠋ [BUILD] main", Working),
        ("maki", "❯ \n [PLAN] main", Idle),
        ("qodercli", "│ Permission required", Blocked),
        ("qodercli", "⠋ Thinking (esc to cancel, 2s)", Working),
    ] {
        let kind = Catalog::default().kind(id).unwrap();
        assert_eq!(kind.read(&Screen::of_text(text)).state, Some(state), "{id}: {text}");
        let scrolled = format!("{text}\n{}", "later\n".repeat(25));
        assert_eq!(kind.read(&Screen::of_text(&scrolled)).state, None, "{id}: {text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_mix_of_interface_pieces_panics(pieces in prop::collection::vec(prop::sample::select(&[
        "\n", "\n", "\n", "\n", " ", "  ", "───", "❯ ", "› ", "> ", "│", "┃", "╭─╮", "╰─╯", "╹▀▀", "╻▄", "▄▄", "▀▀", "1. ",
        "2. ", "4294967295. ", "Yes", "日本", "\u{a0}", "e\u{301}", "\x1b[2m", "\x1b[m", "enter select",
        "Allow once  Reject", "↑ ", "↓ ", "△ Permission required",
    ][..]), 0..40)) {
        on_terminal(&pieces.concat(), |screen| {
            for kind in Catalog::default().kinds() {
                let explained = kind.explain(screen).rule.map(|rule| rule.id);
                assert_eq!(kind.read(screen).rule, explained.as_deref());
                let choices = kind.dialog(screen).unwrap_or_default().choices;
                assert!(choices.iter().filter(|choice| choice.selected).count() <= 1);
                assert!(kind.input_box(screen).is_none_or(|input| input.text.len() <= screen.text.len()));
            }
        });
    }
}
