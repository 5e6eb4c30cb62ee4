//! What the binary does without a server.

use herdr_tests::{Output, Session};
use serde_json::Value;

#[tokio::test]
async fn a_usage_error_is_text_and_exits_2_before_any_call() {
    let session = Session::prepare();
    for (line, hint) in [
        ("pane", "wait-output"),
        ("pane splt", "split"),
        ("workspace create --bogus", "--bogus"),
        ("tab create --env NAME", "NAME=VALUE"),
        ("pane split w1:p1 --direction left", "right, down"),
        ("pane split w1:p1 --direction right --ratio nan", "a number"),
        ("pane split --current --direction right", "inside a pane"),
        ("pane input --right-click pane", "which pane"),
        ("pane read w1:p1 --lines -1", "whole number"),
        ("pane wait-output w1:p1", "--regex"),
        ("pane move w1:p1 --tab w1:t1", "--split"),
        ("agent prompt a b --until idle", "--wait"),
        ("agent wait a --any --all", "--all"),
        ("worktree list --workspace w1 --cwd .", "--cwd"),
        ("--session a/b pane list", "session name"),
        ("--no-session", "--session NAME"),
    ] {
        let Output { code, stdout, stderr } = session.cli(&line.split(' ').collect::<Vec<_>>()).await;
        assert!(code == Some(2) && stdout.is_empty() && stderr.contains(hint), "{line}: {code:?} {stderr}");
    }
}

#[tokio::test]
async fn calls_start_no_server_and_missing_features_say_so() {
    let session = Session::prepare();
    assert_eq!(session.cli(&["pane", "list"]).await.error_code(), "server_not_running");
    assert_eq!(session.cli(&["plugin", "list", "--all"]).await.error_code(), "not_supported");
    assert!(session.cli(&["status"]).await.success().contains("status: not running"));
    assert!(session.cli(&["pane", "help"]).await.success().contains("wait-output"));
    assert!(!session.dir().exists());
}

#[tokio::test]
async fn a_closed_pipe_ends_a_command_quietly() {
    let session = Session::prepare();
    for args in [&["completion", "zsh"][..], &["api", "schema", "--json"], &["--skill"], &["--help"]] {
        let (_, writer) = std::io::pipe().unwrap();
        let child =
            session.command(args).stdout(writer).stderr(std::process::Stdio::piped()).spawn().unwrap();
        let output = Output::from(child.wait_with_output().await.unwrap());
        assert_eq!((output.code, output.stderr.as_str()), (Some(0), ""), "{args:?}");
    }
}

#[tokio::test]
async fn the_reference_page_is_current() {
    let page = Session::prepare().cli(&["man", "--markdown"]).await;
    assert!(
        page.success() == include_str!("../../../docs/cli.md"),
        "run `herdr man --markdown > docs/cli.md`"
    );
}

#[tokio::test]
async fn completions_and_the_man_page_know_the_generated_flags() {
    let session = Session::prepare();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(session.cli(&["completions", shell]).await.success().contains("right-click"), "{shell}");
    }
    assert!(session.cli(&["man"]).await.success().contains("\\-\\-right\\-click"));
}

#[tokio::test]
async fn the_schema_defines_all_that_it_refers_to_and_the_protos_are_whole() {
    let session = Session::prepare();
    let printed = session.cli(&["api", "schema", "--json"]).await;
    let schema: Value = serde_json::from_str(printed.success()).unwrap();
    for reference in printed.stdout.split("\"#/$defs/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(schema["$defs"][name].is_object(), "{name}");
    }
    assert_eq!(schema["$defs"]["SplitPaneRequest"]["properties"]["direction"]["enum"][1], "down");

    session.cli(&["api", "schema", "--proto", "out"]).await.success();
    let root = std::fs::read_to_string(session.home().join("out/herdr/v1/herdr.proto")).unwrap();
    assert_eq!(root, include_str!("../../../proto/herdr/v1/herdr.proto"));
    for import in root.lines().filter_map(|line| line.strip_circumfix("import \"", "\";")) {
        assert!(session.home().join("out").join(import).exists(), "{import}");
    }
}

#[tokio::test]
async fn config_check_names_the_line_and_accepts_the_default_config() {
    let session = Session::prepare();
    let template = session.cli(&["--default-config"]).await;
    session.configure(&format!("\u{feff}{}", template.success().replace('\n', "\r\n")));
    assert_eq!(session.cli(&["config", "check"]).await.success(), "config: ok\n");

    session.configure("[server]\nheadless_colz = 3\n");
    let Output { code, stdout, .. } = session.cli(&["config", "check"]).await;
    assert!(code == Some(1) && stdout.contains(":2") && stdout.contains("headless_cols"), "{stdout}");
}

#[tokio::test]
async fn a_saved_screen_is_explained() {
    let session = Session::prepare();
    let rule = "[[rules]]\nid = 'busy'\nstate = 'working'\ncontains = ['crunching']\n";
    session.write(".config/herdr/agent-detection/codex.toml", format!("id = 'codex'\n{rule}"));
    session.write("screen", "crunching\r\n");
    let explained = session.cli(&["agent", "explain", "--file", "screen", "--agent", "codex"]).await;
    assert!(
        explained.success().contains("state: working") && explained.stdout.contains("rule: busy"),
        "{explained:?}"
    );
    assert_eq!(session.cli(&["agent", "explain", "--file", "screen", "--agent", "nope"]).await.code, Some(2));
}
