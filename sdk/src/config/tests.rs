use std::assert_matches;
use std::fs;

use herdr_proto::keys::parse_key;
use herdr_proto::style::Color;
use herdr_proto::v1::Key;

use super::*;

fn read(text: &str) -> Loaded {
    parse(text, Path::new("c.toml"))
}

fn clean(text: &str) -> Config {
    let loaded = read(text);
    assert_eq!(loaded.diagnostics, [""; 0]);
    loaded.config
}

fn action(config: &Config, scope: Scope, key: &str) -> Option<Action> {
    config.keys.action(scope, &parse_key(key).unwrap())
}

fn uncommented(marker: &str) -> String {
    default_text().lines().map(|line| format!("{}\n", line.trim_prefix(marker))).collect()
}

#[test]
fn the_default_text_shows_the_real_defaults() {
    assert_eq!(clean(&default_text()), Config::default());
    assert_eq!(clean(&uncommented("# ")), Config::default());
}

#[test]
fn the_examples_in_the_default_text_are_valid() {
    let config = clean(&uncommented("##   "));
    let command = &config.keys.commands[0];
    assert_eq!(
        (command.kind(), command.width, command.height),
        (CommandType::Popup, Extent::Percent(80), Extent::Cells(30))
    );
    assert_eq!(action(&config, Scope::Prefix, "t"), Some(Action::Command(0)));
    assert_eq!(config.ui.sidebar.agents.rows_for("claude").0[0][1].bold, Some(true));
    assert!(config.ui.sound.is_on_for("droid") && !Config::default().ui.sound.is_on_for("droid"));
}

#[test]
fn every_default_binding_is_in_force() {
    let keys = Keymap::default();
    for info in ACTIONS {
        assert_eq!(
            keys.bindings_of(info.action).count(),
            usize::from(!info.default.is_empty()),
            "{}",
            info.name
        );
    }
}

#[test]
fn a_bad_value_costs_only_its_key() {
    let text = "\u{feff}[server]\r\nheadless_cols = 0\r\nheadless_rows = 50\r\n[ui]\r\nsidebar_widht = 20\r\n\
                pane_gaps = 'no'\r\nmouse_capture = false\r\n[zzz]\r\n";
    let Loaded { config, diagnostics, failed } = read(text);
    assert!(!failed && !config.ui.mouse_capture && config.ui.pane_gaps);
    assert_eq!((config.server.headless_cols, config.server.headless_rows), (120, 50));
    assert_eq!(
        diagnostics,
        [
            "c.toml:2: invalid value for server.headless_cols: 0 is not from 1 to 1000; ignoring key",
            "c.toml:5: unknown config key ui.sidebar_widht; ignoring key (did you mean ui.sidebar_width?)",
            "c.toml:6: invalid value for ui.pane_gaps: invalid type: string \"no\", expected a boolean; ignoring key",
            "c.toml:8: unknown config section [zzz]; ignoring section",
        ]
    );
}

#[test]
fn bad_syntax_fails_the_file_and_names_the_line() {
    let loaded = read("onboarding = false\n[ui\n");
    assert!(loaded.failed && loaded.config.onboarding);
    assert!(loaded.diagnostics[0].starts_with("c.toml:2: config parse error"), "{:?}", loaded.diagnostics);
    assert!(read(&format!("a = {}", "[".repeat(100_000))).failed);
}

#[test]
fn older_spellings_work_and_absent_features_are_named() {
    let config = clean(
        "advanced.scrollback_lines = 5\nkeys.fullscreen = 'alt+z'\nupdate.version_check = false\n\
         [ui]\nagent_panel_scope = 'all'\nagent_panel_sort = 'workspaces'\ntoast.enabled = true\n\
         sound.agents.open_code = 'off'",
    );
    assert_eq!(config.advanced.scrollback_limit_bytes, 5);
    assert_eq!(config.ui.toast.delivery(), Delivery::Herdr);
    assert_eq!(action(&config, Scope::Direct, "alt+z"), Some(Action::Zoom));
    assert!(!config.ui.sound.is_on_for("opencode"));
    let diagnostics = read("experimental.kitty_graphics = true\n[keys.indexed]\ntabs = 'alt'").diagnostics;
    assert!(diagnostics[0].contains("no effect") && diagnostics[1].contains("alt+1..9"), "{diagnostics:?}");
}

#[test]
fn a_users_binding_displaces_a_default_silently() {
    let config = clean(
        "[keys]\nprefix = 'ctrl+a'\nnew_tab = ['prefix+x', 'alt+t']\nzoom = ''\nfocus_agent = 'alt+1..9'",
    );
    assert_eq!(config.keys.prefix.to_string(), "ctrl+a");
    assert_eq!(action(&config, Scope::Prefix, "x"), Some(Action::NewTab));
    assert_eq!(action(&config, Scope::Direct, "alt+t"), Some(Action::NewTab));
    assert_eq!(action(&config, Scope::Direct, "alt+9"), Some(Action::FocusAgent(8)));
    assert_eq!([action(&config, Scope::Prefix, "c"), action(&config, Scope::Prefix, "z")], [None, None]);
}

#[test]
fn a_refused_binding_says_why_and_leaves_the_default() {
    for (line, reason) in [
        ("zoom = 'y'", "ordinary typing"),
        ("zoom = 'prefix+ctrl+b'", "sends the prefix"),
        ("zoom = 'prefix+nokey'", "unsupported key"),
        ("new_tab = 'alt+n'\nzoom = 'alt+n'", "already bound to new_tab"),
        ("navigate_pane_up = 'prefix+k'", "without the prefix"),
        ("navigate_pane_up = 'enter'", "fixed meaning"),
        ("switch_tab = 'alt+x'", "1..9"),
    ] {
        let Loaded { config, diagnostics, .. } = read(&format!("[keys]\n{line}"));
        assert_matches!(&diagnostics[..], [only] if only.contains(reason), "{diagnostics:?}");
        assert_eq!(action(&config, Scope::Prefix, "z"), Some(Action::Zoom));
        assert_eq!(action(&config, Scope::Navigate, "k"), Some(Action::NavigatePaneUp));
    }
}

#[test]
fn a_plugin_action_is_never_run_as_a_shell_line() {
    let loaded = read("[[keys.command]]\nkey = 'prefix+t'\ntype = 'plugin_action'\ncommand = 'x.y'");
    assert!(loaded.config.keys.commands.is_empty() && !loaded.diagnostics.is_empty());
}

#[test]
fn shifted_symbols_and_other_scripts_find_their_bindings() {
    let keys = Keymap::default();
    let question = Key { shifted: '?'.into(), ..parse_key("shift+/").unwrap() };
    let cyrillic = Key { base_layout: 'c'.into(), ..Key::character('с') };
    assert_eq!(keys.action(Scope::Prefix, &question), Some(Action::Help));
    assert_eq!(keys.action(Scope::Prefix, &cyrillic), Some(Action::NewTab));
    assert_eq!(keys.action(Scope::Prefix, &Key::character('X')), Some(Action::CloseTab));
}

#[test]
fn themes_switch_to_their_siblings_and_take_custom_colours() {
    for (name, dark, light) in [
        ("Tokyo Night", "tokyo-night", "tokyo-night-day"),
        ("dawn", "rose-pine", "rose-pine-dawn"),
        ("dracula", "dracula", "dracula"),
        ("terminal", "terminal", "terminal"),
    ] {
        let theme = clean(&format!("[theme]\nauto_switch = true\nname = '{name}'")).theme;
        assert_eq!([false, true].map(|is_light| theme.chosen(Some(is_light)).as_str()), [dark, light]);
    }
    let config =
        clean("ui.accent = 'purple'\n[theme.custom]\nred = '#f00'\ntext = 'rgb(1, 2,3)'\npanel_bg = 'none'");
    let Palette { accent, red, text, panel_bg, green, .. } = config.palette(config.theme.name);
    assert_eq!(
        [accent, red, text, panel_bg, green],
        [
            Color::Indexed(5),
            Color::Rgb(255, 0, 0),
            Color::Rgb(1, 2, 3),
            Color::Default,
            Color::Rgb(0xa6, 0xe3, 0xa1)
        ]
    );
    assert!(read("theme.name = 'draculaa'").diagnostics[0].contains("did you mean dracula?"));
}

#[test]
fn one_bad_status_entry_leaves_the_others() {
    let loaded =
        read("ui.tab_bar_right = [\n{ type = 'zoom' },\n{ type = 'clock' },\n{ type = 'text', text = 'a' }]");
    assert_eq!(loaded.config.ui.tab_bar_right.0, [StatusEntry::Zoom, StatusEntry::Text { text: "a".into() }]);
    assert!(loaded.diagnostics[0].starts_with("c.toml:3: "), "{:?}", loaded.diagnostics);
}

#[test]
fn no_mangling_of_a_config_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let text = uncommented("# ");
    let values =
        ["-1", "99999999999", "''", "'#é'", "[]", "[[1]]", "{}", "{ a = 1 }", "1.5", "1979-05-27", "'+'"];
    for _ in 0..20 {
        let mangle = |line: &str| match line.split_once(" = ") {
            Some((key, _)) => format!("{key} = {}\n", values[random.usize(..values.len())]),
            None => format!("{line}\n"),
        };
        let loaded = read(&text.lines().map(mangle).collect::<String>());
        assert!(!loaded.failed && !loaded.diagnostics.is_empty());
    }
}

#[test]
fn an_edit_keeps_comments_line_ends_the_bom_and_the_link() {
    let dir = tempfile::tempdir().unwrap();
    let (real, link) = (dir.path().join("real.toml"), dir.path().join("config.toml"));
    fs::write(&real, "\u{feff}# mine\r\n[update]\r\nchannel = 'stable' # why\r\n").unwrap();
    std::os::unix::fs::symlink("real.toml", &link).unwrap();
    set(&link, "update.channel", "preview").unwrap();
    set(&link, "ui.toast.delivery", "off").unwrap();
    assert_eq!(
        fs::read_to_string(&real).unwrap(),
        "\u{feff}# mine\r\n[update]\r\nchannel = \"preview\" # why\r\n\r\n[ui.toast]\r\ndelivery = \"off\"\r\n"
    );
    assert!(link.is_symlink());
}

#[test]
fn an_edit_fits_into_any_file_that_parses() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("config.toml");
    for text in
        ["", "# only a comment", "ui = { pane_gaps = true }\n", "ui.pane_gaps = true\n", &default_text()]
    {
        fs::write(&path, text).unwrap();
        set(&path, "ui.toast.delivery", "off").unwrap();
        set(&path, "onboarding", false).unwrap();
        let edited = fs::read_to_string(&path).unwrap();
        let config = clean(&edited);
        assert_eq!((config.ui.toast.delivery(), config.onboarding), (Delivery::Off, false), "{edited}");
        assert!(text.lines().filter(|line| line.starts_with('#')).all(|comment| edited.contains(comment)));
    }
    for text in ["[ui\n", "ui = 3\n"] {
        fs::write(&path, text).unwrap();
        assert_eq!(set(&path, "ui.pane_gaps", false).unwrap_err().code, "invalid_config");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn resetting_keys_keeps_a_copy_and_everything_else() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("config.toml");
    let text = "[ui] # look\npane_gaps = false\n[keys]\nzoom = ''\n[[keys.command]]\ncommand = 'x'\n";
    fs::write(&path, text).unwrap();
    let backup = reset_keys(&path).unwrap().unwrap();
    assert_eq!(fs::read_to_string(backup).unwrap(), text);
    assert_eq!(fs::read_to_string(&path).unwrap(), "[ui] # look\npane_gaps = false\n");
    assert_eq!(reset_keys(&path), Ok(None));
}
