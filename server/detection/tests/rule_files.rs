//! Users' rule files: the format, its limits, and what each region sees.

use std::assert_matches;
use std::time::Duration;

use herdr_detection::{Catalog, Ending, Screen, State};

fn load(name: &str, text: &str) -> Catalog {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join(name), text).unwrap();
    Catalog::load(directory.path())
}

fn with_rule(keys: &str) -> Catalog {
    load("pi.toml", &format!("id = 'pi'\n[[rules]]\nid = 'r'\n{keys}"))
}

#[test]
fn an_override_replaces_the_rules_and_keeps_the_rest() {
    let file = r#"id = "anything"
aliases = ["Claude-Code"]
version = "2.1"
min_engine_version = 3
updated_at = "today"

[[rules]]
id = "pager"
state = "unknown"
priority = 9
skip_state_update = true
contains = ["PRÜFE"]

[[rules]]
id = "first"
state = "blocked"
visible_blocker = true
line_regex = ['^Go\?$']
any = [{ contains = ["[g]o"] }, { all = [{ regex = ['never'] }] }]
not = [{ not = [{ contains = ["go"] }] }]

[[rules]]
id = "second"
state = "working"
visible_blocker = true
contains = ["go"]
"#;
    let catalog = load("claude.toml", &format!("\u{feff}{}", file.replace('\n', "\r\n")));
    assert_eq!(catalog.warnings().next(), None);
    let kind = catalog.kind("claude").unwrap();
    let read = |text| {
        let reading = kind.read(&Screen { text, title: "◐ busy", ..Screen::default() });
        (reading.state, reading.rule, reading.visible, reading.hold)
    };
    assert_eq!(read("Go?\n[G]o"), (Some(State::Blocked), Some("first"), true, false));
    assert_eq!(read("Go?"), (Some(State::Working), Some("second"), false, false));
    assert_eq!(read("prüfe\nGo?\n[g]o"), (None, Some("pager"), false, true));
    assert_eq!(read(""), (None, None, false, false));
    assert!(kind.knows_input_box() && kind.resume("s").is_some());
    let listed = catalog.manifests().into_iter().find(|listed| listed.agent == "claude").unwrap();
    assert_eq!((&*listed.source_kind, listed.active_version()), ("override", "2.1"));
}

/// The example in the manual, so that it stays true.
#[test]
fn a_file_adds_a_kind() {
    let manual = include_str!("../../../docs/detection.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let catalog = load("scribe.toml", example);
    assert_eq!(catalog.warnings().next(), None);
    let kind = catalog.kind("scribe-cli").unwrap();
    assert_eq!((kind.submit_gap, catalog.kinds().count()), (Duration::from_millis(50), 24));
    assert_eq!(kind.resume("s1").unwrap(), ["scribe", "--continue", "s1"]);

    let stopped = Screen::of_text("Stopped.\n────────────\n> fix the\n  tests\n────────────\n? for help\n");
    assert_eq!(kind.read(&stopped).ending, Some(Ending::Interrupted));
    assert_eq!(kind.input_box(&stopped).unwrap().text, "fix the\ntests");
    let asking = Screen::of_text("Done.\n────────\nDelete it?\n\n> 1. Yes\n  2. No\n");
    assert_eq!(kind.read(&asking).state, Some(State::Blocked));
    assert_eq!(kind.dialog(&asking).unwrap().question, "Delete it?");
}

#[test]
fn a_bad_file_is_left_out_with_its_cause() {
    let deep = format!("{}contains = ['x']{}", "all = [{".repeat(9), "}]".repeat(9));
    let many = format!("contains = [{}]", "'x',".repeat(33));
    let long = format!("regex = ['{}']", "x".repeat(513));
    for (keys, cause) in [
        ("contain = ['x']", "line 2: unknown field `contain`"),
        ("any = [{ contains = ['x'], colour = 1 }]", "unknown field `colour`"),
        ("contains = ['x']\nstate = 'done'", "unknown variant `done`"),
        ("contains = ['x']\nregion = 'top_non_empty_lines(0)'", "unknown region"),
        ("regex = ['(?=x)']", "rule `r`: bad pattern"),
        ("regex = ['(\\w{99}){99}']", "size limit"),
        ("not = [{ contains = ['x'] }]", "a gate needs"),
        ("contains = ['x']\nskip_state_update = true", "skip_state_update needs"),
        ("contains = ['x']\n[resume]\ncommand = ['pi']", "{session}"),
        (&deep, "more than 8 levels"),
        (&many, "more than 32"),
        (&long, "longer than 512"),
    ] {
        let catalog = with_rule(keys);
        let warning = catalog.warnings().next().unwrap_or_default();
        assert!(warning.contains("pi.toml") && warning.contains(cause), "{keys}: {warning}");
        assert_eq!(catalog.manifests()[0].source_kind, "bundled");
    }
    for (name, text, cause) in [
        ("pi.toml", "id = 'codex'", "its id is `codex`"),
        ("pi.toml", "id = 'pi'\nrules = []", "1 to 128"),
        ("new.toml", "id = 'new'", "needs a [program]"),
        ("ghcs.toml", "id = 'ghcs'", "call it copilot.toml"),
        ("My Agent.toml", "id = 'x'", "a kind is"),
    ] {
        let warnings: Vec<_> =
            load(name, text).manifests().into_iter().filter_map(|listed| listed.warning).collect();
        assert_matches!(&warnings[..], [only] if only.contains(cause), "{name}: {warnings:?}");
    }
}

#[test]
fn each_region_sees_its_part() {
    let text = "top\n\n• block\nmore\n───\n› draft\n─── x\n\nfoot\n";
    let bare = "one\ntwo";
    for (region, in_text, in_bare) in [
        ("whole_recent", text, bare),
        ("bottom_lines(2)", "\nfoot", bare),
        ("bottom_non_empty_lines(2)", "─── x\n\nfoot", bare),
        ("top_non_empty_lines(2)", "top\n\n• block", bare),
        ("after_last_horizontal_rule", "\nfoot", bare),
        ("prompt_box_body", "› draft", ""),
        ("above_prompt_box", "top\n\n• block\nmore", bare),
        ("last_non_empty_above_prompt_box", "more", "two"),
        ("after_last_prompt_marker", "─── x\n\nfoot", bare),
        ("before_current_prompt_marker", "top\n\n• block\nmore\n───", bare),
        ("whole_recent_without_current_prompt_marker", "", bare),
        ("current_prompt_block_marker", "• block", ""),
        ("after_current_prompt_block_marker", "• block\nmore\n───\n› draft\n─── x\n\nfoot", ""),
        ("osc_title", "title", "title"),
        ("osc_progress", "4;3", "4;3"),
        ("input_box", "───\n› draft\n─── x", ""),
        ("below_input_box", "\nfoot", ""),
        ("above_input_box(2)", "• block\nmore", ""),
        ("instead_of_input_box(1)", "", "two"),
    ] {
        let kind = with_rule(&format!("region = '{region}'\nregex = ['']")).kind("pi").unwrap();
        let sees = |text| {
            kind.explain(&Screen { text, title: "title", progress: "4;3", ..Screen::default() }).evidence
        };
        assert_eq!([sees(text), sees(bare)], [in_text.trim_end(), in_bare], "{region}");
    }
}
