//! `herdr integration`, `herdr hook` and the service behind the settings screen.

use std::os::unix::net::UnixListener;

use herdr_sdk::v1::{self as pb, IntegrationState};
use herdr_tests::{Output, Session};

#[tokio::test]
async fn the_commands_say_what_they_did_and_exit_accordingly() {
    let session = Session::prepare();
    let run = async |args: &[&str]| {
        let output = session.cli(&[&["integration"], args].concat()).await;
        let shown = |text: String| text.replace(session.home().to_str().unwrap(), "~");
        (output.code.unwrap(), shown(output.stdout), shown(output.stderr))
    };
    let missing = "claude directory not found at ~/.claude. install claude code first\n";
    assert_eq!(run(&["install", "claude"]).await, (1, String::new(), missing.into()));
    let (code, _, complaint) = run(&["install", "clod"]).await;
    assert!(
        code == 2 && complaint.starts_with("unknown integration target: clod\ncurrently supported: pi, omp")
    );
    assert_eq!(run(&["status", "--outdated-only"]).await, (0, String::new(), String::new()));

    session.write(".claude/hooks/herdr-agent-state.sh", "# HERDR_INTEGRATION_VERSION=8\n");
    session.write(".codex/herdr-agent-state.sh", "#!/bin/sh\n");
    let (_, listed, _) = run(&["status"]).await;
    assert_eq!(listed.lines().count(), 18);
    assert!(
        listed.contains("\nclaude: outdated (v8 < v10) (~/.claude/hooks/herdr-agent-state.sh)\n"),
        "{listed}"
    );
    assert!(
        listed.contains("\ncodex: outdated (legacy < v8) (")
            && listed.contains("\nletta (experimental): not")
    );
    let (code, listed, notice) = run(&["status", "--outdated-only"]).await;
    assert!(code == 0 && listed.is_empty() && notice.contains("herdr integration install codex"), "{notice}");

    let installed = "installed claude integration hook to ~/.claude/hooks/herdr-agent-state.sh\n\
                     ensured claude settings at ~/.claude/settings.json\n";
    assert_eq!(run(&["install", "claude"]).await, (0, installed.into(), String::new()));
    assert_eq!(run(&["uninstall", "claude"]).await.1.lines().count(), 2);
    assert_eq!(run(&["uninstall", "claude"]).await.0, 0);
}

#[tokio::test]
async fn a_hook_is_silent_and_succeeds_whatever_is_wrong() {
    let mut session = Session::prepare();
    let (deaf, missing) = (session.home().join("deaf.sock"), session.home().join("missing.sock"));
    let _never_answers = UnixListener::bind(&deaf).unwrap();
    session.set_env("HERDR_ENV", "1").set_env("HERDR_PANE_ID", "w1:p1").set_env("HERDR_BIN_PATH", "herdr");
    for (socket, arguments) in [
        (&deaf, "claude session"),
        (&missing, "claude session"),
        (&missing, ""),
        (&missing, "clod session"),
        (&missing, "claude --bogus a b"),
    ] {
        let mut hook = session.program("sh");
        hook.args(["-c", &format!(r#"echo '{{"session_id":"a"}}' | herdr hook {arguments}"#)]);
        let output = Output::of(hook.env("HERDR_SOCKET_PATH", socket)).await;
        assert_eq!((output.code, output.stdout + &output.stderr), (Some(0), String::new()), "{arguments}");
    }
}

#[tokio::test]
async fn the_service_installs_for_the_servers_user_and_leaves_out_letta() {
    let session = Session::start().await;
    let install = async |target: &str| {
        let request = pb::InstallIntegrationRequest { target: target.into() };
        session.integrations().install_integration(request).await.map_err(herdr_sdk::Error::from)
    };
    assert_eq!(install("droid").await.unwrap_err().code, "integration_install_failed");
    assert_eq!(install("letta").await.unwrap_err().code, "invalid_target");
    session.write(".factory/settings.json", "{}");
    session.script("droid", "");
    install("droid").await.unwrap();

    let listed = session.integrations().list_integrations(pb::ListIntegrationsRequest {}).await.unwrap();
    let listed = listed.into_inner().integrations;
    let droid = listed.iter().find(|integration| integration.target == "droid").unwrap();
    assert_eq!((listed.len(), droid.state(), droid.recommended), (17, IntegrationState::Current, true));
    let request = pb::UninstallIntegrationRequest { target: "droid".into() };
    session.integrations().uninstall_integration(request).await.unwrap();
    assert_eq!(std::fs::read_to_string(session.home().join(".factory/settings.json")).unwrap(), "{}");
}
