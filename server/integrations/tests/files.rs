//! What installs do to the files that users really have.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;

use herdr_integrations::{Environment, find};
use herdr_proto::v1::IntegrationState;
use serde_json::{Value, json};

struct Home {
    root: tempfile::TempDir,
    variables: Vec<(&'static str, String)>,
}

impl Home {
    fn new() -> Self {
        let root = tempfile::Builder::new().prefix("it's a \"home\" ").tempdir().unwrap();
        let variables = vec![("HOME", root.path().display().to_string())];
        Self { root, variables }
    }

    fn with(file: &str, content: impl AsRef<[u8]>) -> Self {
        let home = Self::new();
        home.write(file, content);
        home
    }

    fn path(&self, file: &str) -> PathBuf {
        self.root.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    fn command(&self, script: &str, argument: &str) -> String {
        format!("bash {} {argument}", shell_words::quote(self.path(script).to_str().unwrap()))
    }

    fn env(&self) -> Environment {
        self.variables.iter().cloned().collect()
    }

    fn install(&self, target: &str) -> Result<String, String> {
        find(target)
            .unwrap()
            .install(&self.env())
            .map(|lines| lines.join("\n"))
            .map_err(|error| error.message)
    }

    fn uninstall(&self, target: &str) {
        find(target).unwrap().uninstall(&self.env()).unwrap();
    }

    fn state(&self, target: &str) -> IntegrationState {
        find(target).unwrap().status(&self.env()).state()
    }
}

const SETTINGS: &str = ".claude/settings.json";
const SCRIPT: &str = ".claude/hooks/herdr-agent-state.sh";

#[test]
fn two_installs_and_an_uninstall_leave_every_byte_as_it_was() {
    let own_hook = "{\n    \"hooks\": {\n        \"SessionStart\": [\n            {\"hooks\": [{\"command\": \"x\"}]} // mine\n        ]\n    }\n}";
    for (target, file, content) in [
        ("claude", SETTINGS, "{}"),
        ("claude", SETTINGS, r#"{"z":1.50,"a":"\u00e9"}"#),
        ("claude", SETTINGS, "\u{feff}// first\r\n{\r\n\t\"a\": [1, 2,],\r\n\t/* last */\r\n}\r\n"),
        ("claude", SETTINGS, own_hook),
        ("cursor", ".cursor/hooks.json", "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n"),
        ("opencode", ".config/opencode/tui.jsonc", "{ \"plugin\": [\"a\", [\"b\", {}]] } // mine\n"),
        ("kimi", ".kimi-code/config.toml", ""),
        ("kimi", ".kimi-code/config.toml", "hooks = []\n"),
        (
            "kimi",
            ".kimi-code/config.toml",
            "\u{feff}a = 1 # one\r\n\r\n[[hooks]]\r\nevent = 'Stop'\r\ncommand = 'x'",
        ),
        ("hermes", ".hermes/config.yaml", "\u{feff}# mine\r\nplugins:\r\n  enabled:\r\n  - a\r\n"),
    ] {
        let home = Home::with(file, content);
        home.install(target).unwrap();
        assert_eq!(home.state(target), IntegrationState::Current, "{content}");
        let (once, inode) = (home.read(file), home.path(file).metadata().unwrap().ino());
        assert_eq!(once.contains('\r'), content.contains('\r'));
        assert!(!once.contains('\r') || !once.replace("\r\n", "").contains('\n'), "{once:?}");
        home.install(target).unwrap();
        assert_eq!((home.read(file), home.path(file).metadata().unwrap().ino()), (once, inode));
        home.uninstall(target);
        assert_eq!(home.read(file), content);
        assert_eq!(home.state(target), IntegrationState::NotInstalled);
    }
}

#[test]
fn an_empty_read_only_file_behind_a_link_keeps_its_link_and_mode() {
    let home = Home::with("dotfiles/claude.json", "");
    fs::set_permissions(home.path("dotfiles/claude.json"), Permissions::from_mode(0o440)).unwrap();
    fs::create_dir(home.path(".claude")).unwrap();
    symlink("../dotfiles/claude.json", home.path(SETTINGS)).unwrap();
    home.install("claude").unwrap();
    assert!(home.path(SETTINGS).is_symlink());
    assert_eq!(home.path(SETTINGS).metadata().unwrap().mode() & 0o777, 0o440);
    assert_eq!(home.path(SCRIPT).metadata().unwrap().mode() & 0o777, 0o755);
    let command = &home.json("dotfiles/claude.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"];
    let words = shell_words::split(command.as_str().unwrap()).unwrap();
    assert_eq!(words, ["bash", home.path(SCRIPT).to_str().unwrap(), "session"]);
}

#[test]
fn a_file_that_cannot_be_used_is_named_with_its_line_and_nothing_is_written() {
    let deep = "[".repeat(100_000);
    for (target, file, content, complaint) in [
        ("claude", SETTINGS, b"{\n\"a\": 1\n\"b\": 2}".as_slice(), "invalid JSON"),
        ("claude", SETTINGS, b"\n[]", ":2: the file must hold a JSON object"),
        ("claude", SETTINGS, b"{\"hooks\": null}", ":1: `hooks` must be an object"),
        (
            "claude",
            SETTINGS,
            b"{\"hooks\": {\n\"SessionStart\": {}}}",
            ":2: `hooks.SessionStart` must be an array",
        ),
        ("claude", SETTINGS, b"{\n\"a\": \"\xe9\"}", ":2: the file is not UTF-8"),
        ("claude", SETTINGS, deep.as_bytes(), ":1: invalid JSON"),
        ("codex", ".codex/config.toml", b"a = 1\nb =\n", ":2: invalid TOML"),
        ("codex", ".codex/config.toml", b"\nfeatures = 1\n", ":2: `features` must be a table"),
        ("kimi", ".kimi-code/config.toml", b"[hooks]\n", ":1: `hooks` must be an array of tables"),
        ("hermes", ".hermes/config.yaml", b"a: 1\n b: 2\n", ":2: invalid YAML"),
    ] {
        let home = Home::with(file, content);
        let refusal = home.install(target).unwrap_err();
        assert!(
            refusal.starts_with(home.path(file).to_str().unwrap()) && refusal.contains(complaint),
            "{refusal}"
        );
        assert_eq!(fs::read(home.path(file)).unwrap(), content);
        assert_eq!(fs::read_dir(home.path(file).parent().unwrap()).unwrap().count(), 1);
        assert_eq!(home.state(target), IntegrationState::NotInstalled);
    }
}

#[test]
fn a_settings_file_that_cannot_be_written_leaves_no_script() {
    let home = Home::new();
    fs::create_dir(home.path(".letta")).unwrap();
    symlink(home.path("gone"), home.path("mount")).unwrap();
    symlink(home.path("mount/settings.json"), home.path(".letta/settings.json")).unwrap();
    assert!(home.install("letta").unwrap_err().starts_with("cannot write"));
    assert!(!home.path(".letta/hooks").exists());
}

#[test]
fn the_hooks_of_older_versions_are_replaced_and_their_neighbours_stay() {
    let home = Home::with(SCRIPT, "#!/bin/sh\n# HERDR_INTEGRATION_VERSION=8\n");
    let ours = |argument| json!({"type": "command", "command": home.command(SCRIPT, argument)});
    let chained = json!({"command": format!("{} && notify", home.command(SCRIPT, "idle"))});
    let old = json!({"hooks": {
        "SessionStart": [{"matcher": "*", "hooks": [ours("session")]}],
        "SessionEnd": [{"hooks": [{"command": "bash ~/.claude/hooks/herdr-agent-state.sh release"}]}],
        "Stop": [{"hooks": [ours("idle"), chained]}, {"hooks": []}],
    }});
    home.write(SETTINGS, format!("{old:#}"));
    assert_eq!(home.state("claude"), IntegrationState::Outdated);
    home.install("claude").unwrap();
    let mut hooks = home.json(SETTINGS)["hooks"].take();
    let start = hooks.as_object_mut().unwrap().remove("SessionStart").unwrap();
    assert_eq!(
        (start.as_array().unwrap().len(), &start[0]["matcher"]),
        (1, &json!("^(startup|resume|clear|compact|fork)$"))
    );
    assert_eq!(hooks, json!({"Stop": [{"hooks": [chained]}, {"hooks": []}]}));
}

#[test]
fn status_notices_a_hook_that_the_agent_would_not_find() {
    for (target, file, damage) in [
        ("claude", SETTINGS, "{}"),
        ("claude", SETTINGS, "{"),
        ("codex", ".codex/config.toml", "features.hooks = false"),
        ("kimi", ".kimi-code/config.toml", ""),
        ("hermes", ".hermes/config.yaml", "plugins: []"),
        ("grok", ".grok/hooks/herdr.json", "{}"),
        ("antigravity-cli", ".gemini/config/hooks.json", "{\"herdr\":{}}"),
        ("opencode", ".config/opencode/tui.jsonc", "{}"),
        ("opencode", ".config/opencode/herdr-tui-session.js", "// HERDR_INTEGRATION_VERSION=10"),
    ] {
        let home = Home::with(file, "");
        home.install(target).unwrap();
        assert_eq!(home.state(target), IntegrationState::Current, "{file}");
        home.write(file, damage);
        assert_eq!(home.state(target), IntegrationState::NeedsRepair, "{file}");
    }
}

#[test]
fn codex_gets_its_flag_in_any_spelling_of_the_table() {
    for (before, after) in [
        ("", "[features]\nhooks = true\n"),
        ("# a\ncodex_hooks = true\n[features]\nhooks = false # b\n", "# a\n[features]\nhooks = true # b\n"),
        ("[features]\n# a\ncodex_hooks = true\nx = 1\n", "[features]\n# a\nx = 1\nhooks = true\n"),
        (
            "features.x = 1\n[p.features]\ncodex_hooks = 1\n",
            "features.x = 1\nfeatures.hooks = true\n[p.features]\ncodex_hooks = 1\n",
        ),
        ("features = { codex_hooks = true }\n", "features = { hooks = true }\n"),
    ] {
        let home = Home::with(".codex/config.toml", before);
        home.install("codex").unwrap();
        home.uninstall("codex");
        assert_eq!(home.read(".codex/config.toml"), after);
    }
}

#[test]
fn kimi_tables_are_found_after_the_fence_was_lost_or_entered() {
    let file = ".kimi-code/config.toml";
    let home = Home::with(file, "a = 1\n");
    home.install("kimi").unwrap();
    let installed = home.read(file);
    home.write(
        file,
        installed.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join("\n") + "\n",
    );
    home.install("kimi").unwrap();
    assert_eq!(home.read(file), installed);
    home.write(file, installed.replace("# <<<", "\n[mine]\nb = 2\n# <<<"));
    home.uninstall("kimi");
    assert_eq!(home.read(file), "a = 1\n\n[mine]\nb = 2\n");
}

#[test]
fn kimi_must_be_new_enough_if_it_says() {
    let mut home = Home::with(".kimi-code/config.toml", "");
    assert!(home.install("kimi").unwrap().contains("warning"));
    home.write("bin/kimi", "#!/bin/sh\necho kimi, version $PRINTED\n");
    fs::set_permissions(home.path("bin/kimi"), Permissions::from_mode(0o755)).unwrap();
    home.variables.extend([("PATH", home.path("bin").display().to_string()), ("PRINTED", "v0.9".into())]);
    assert!(home.install("kimi").unwrap_err().contains("0.9.0 is too old"));
    home.variables.push(("PRINTED", "0.14.0-beta".into()));
    assert!(!home.install("kimi").unwrap().contains("warning"));
    assert!(!home.read(".kimi-code/config.toml").contains("StopFailure"));
    home.variables.push(("PRINTED", "2.11.1".into()));
    home.install("kimi").unwrap();
    assert!(home.read(".kimi-code/config.toml").contains("StopFailure"));
}

#[test]
fn opencode_reuses_a_registration_and_waits_for_the_import_of_v2() {
    let home = Home::with(".config/opencode/tui.json", r#"{"plugin":[["./herdr-tui-session.js",{}]]}"#);
    assert!(home.install("opencode").unwrap().contains("start opencode2 once"));
    assert!(
        !home.path(".config/opencode/tui.jsonc").exists() && !home.path(".config/opencode/cli.json").exists()
    );
    home.write(".config/opencode/cli.json", "{}");
    home.install("opencode").unwrap();
    assert_eq!(home.json(".config/opencode/cli.json"), json!({"plugins": ["./herdr-opencode"]}));
    home.uninstall("opencode");
    assert_eq!(
        [home.read(".config/opencode/tui.json"), home.read(".config/opencode/cli.json")],
        ["{}", "{}"]
    );
}

#[test]
fn omp_never_shares_a_directory_with_pi() {
    let stray = ".omp/agent/extensions/herdr-agent-state.ts";
    let mut home = Home::with(stray, "// HERDR_INTEGRATION_ID=pi\n");
    home.install("omp").unwrap();
    assert!(!home.path(stray).exists());
    home.variables.push(("PI_CODING_AGENT_DIR", "~/.omp/agent".into()));
    assert!(home.install("omp").unwrap_err().contains("same extensions directory"));
}

#[test]
fn an_override_moves_the_directory_unless_it_is_empty() {
    let mut home = Home::with("elsewhere/settings.json", "{}");
    home.variables.push(("CLAUDE_CONFIG_DIR", String::new()));
    let missing = format!(
        "claude directory not found at {}. install claude code first",
        home.path(".claude").display()
    );
    assert_eq!(home.install("claude"), Err(missing));
    home.variables.push(("CLAUDE_CONFIG_DIR", "~/elsewhere/".into()));
    home.install("claude").unwrap();
    assert!(home.path("elsewhere/hooks/herdr-agent-state.sh").is_file());
}
