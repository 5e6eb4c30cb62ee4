//! What comes back after a stop, and what must not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use herdr_sdk::v1 as pb;
use herdr_tests::{Session, eventually};

use crate::stage::{await_starts, fake_agent, pane, starts};

async fn session_with(config: &str) -> Session {
    let session = Session::with_config(config).await;
    fake_agent(&session, "claude");
    session
}

async fn report(session: &Session, pane_id: &str, kind: &str, id: &str) {
    let request = pb::ReportAgentSessionRequest {
        pane_id: pane_id.into(),
        source: format!("herdr:{kind}"),
        agent: kind.into(),
        agent_session_id: Some(id.into()),
        ..Default::default()
    };
    session.panes().report_agent_session(request).await.unwrap();
}

/// Types a command that starts the fake agent, and gives that a conversation.
async fn converse(session: &Session, line: &str, id: &str) -> String {
    let pane_id = session.shell().await;
    session.run(&pane_id, line).await;
    session.wait_for(&pane_id, "ready").await;
    let kind = eventually("the agent", async || pane(session, &pane_id).await.agent).await;
    report(session, &pane_id, &kind, id).await;
    pane_id
}

/// Proves that a pane has a plain shell, which has run whatever was typed to it before.
async fn assert_is_shell(session: &Session, pane_id: &str) {
    session.run(pane_id, "echo $((6 * 7))!").await;
    session.wait_for(pane_id, "42!").await;
    assert_eq!(pane(session, pane_id).await.agent, None);
}

#[tokio::test]
async fn an_agent_keeps_its_name_and_safe_flags_over_two_stops() {
    let mut session = session_with("").await;
    let pane_id = session.shell().await;
    let args =
        "--model opus --dangerously-skip-permissions --permission-mode bypassPermissions secret-prompt";
    let args = args.split(' ').map(String::from).collect();
    let (name, kind) = ("reviewer".into(), "claude".into());
    let request = pb::StartAgentRequest { name, kind, pane_id: pane_id.clone(), args, ..Default::default() };
    session.agents().start_agent(request).await.unwrap();
    report(&session, &pane_id, "claude", "a b'$(c)").await;
    for stops in 1..=2 {
        session.restart().await;
        assert_eq!(
            await_starts(&session, 1 + stops).await[stops],
            "~: claude --resume a b'$(c) --model opus"
        );
        let agent = session.snapshot().await.agents.pop().unwrap();
        assert_eq!((agent.name(), &agent.pane_id), ("reviewer", &pane_id));
    }
    assert!(!fs::read_to_string(session.dir().join("state.json")).unwrap().contains("secret-prompt"));
}

#[tokio::test]
async fn a_bypass_is_kept_only_while_the_config_allows_it() {
    let mut session =
        session_with("[session.resume_flags]\nclaude = ['--dangerously-skip-permissions']").await;
    converse(&session, "claude --dangerously-skip-permissions", "one").await;
    session.restart().await;
    assert_eq!(await_starts(&session, 2).await[1], "~: claude --resume one --dangerously-skip-permissions");
    session.configure("");
    session.restart().await;
    assert_eq!(await_starts(&session, 3).await[2], "~: claude --resume one");
}

#[tokio::test]
async fn forty_agents_resume_a_few_at_a_time_and_each_once() {
    let mut session = session_with("").await;
    let mut panes = Vec::new();
    for number in (0..40).chain([0]) {
        panes.push(converse(&session, "claude", &format!("id{number:02}")).await);
    }
    session.kill().await;
    fs::remove_file(session.home().join("starts")).unwrap();
    // Says at once that it is ready, which frees its place.
    session.script("claude", r#"echo "$2" >>"$HOME/starts"; printf '\033]7501;state=idle\033\\'; read -r _"#);
    session.launch().await;
    eventually("all to be ready", async || {
        let agents = session.snapshot().await.agents;
        assert!(agents.iter().filter(|agent| agent.launch_pending).count() < 10);
        (agents.iter().filter(|agent| agent.interactive_ready).count() == 40).then_some(())
    })
    .await;
    assert_is_shell(&session, &panes[40]).await;
    let mut resumed = starts(&session);
    resumed.sort();
    assert_eq!(resumed, (0..40).map(|number| format!("id{number:02}")).collect::<Vec<_>>());
}

#[tokio::test]
async fn an_agent_resumes_in_its_own_directory_or_not_at_all() {
    let mut session = session_with("").await;
    let project = session.write("project/file", "").with_file_name("");
    let pane_id = converse(&session, "(cd project && exec claude)", "one").await;
    session.stop().await;
    fs::rename(&project, session.home().join("unmounted")).unwrap();
    session.launch().await;
    assert_is_shell(&session, &pane_id).await;
    assert!(session.ping().await.warnings.iter().any(|warning| warning.contains("project is missing")));

    session.stop().await;
    fs::rename(session.home().join("unmounted"), &project).unwrap();
    let slow_start_up_file = session.write("rc", "sleep 2.5; cd /");
    session.set_env("ENV", slow_start_up_file).launch().await;
    assert_eq!(await_starts(&session, 2).await[1..], ["~/project: claude --resume one"]);
}

#[tokio::test]
async fn agents_that_still_wait_their_turn_resume_after_a_crash() {
    let mut session = session_with("").await;
    for number in 0..6 {
        converse(&session, "claude", &format!("id{number}")).await;
    }
    session.stop().await;
    fs::remove_file(session.home().join("starts")).unwrap();
    // Never ready, so the first four hold up the rest.
    session
        .script("claude", r#"echo "$2" >>"$HOME/starts"; printf '\033]7501;state=working\033\\'; read -r _"#);
    session.launch().await;
    await_starts(&session, 4).await;
    session.crash().await;
    await_starts(&session, 6).await;
    session.crash().await;
    let mut resumed = starts(&session);
    resumed.sort();
    assert_eq!(resumed, (0..6).map(|number| format!("id{number}")).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_conversation_outlasts_a_start_at_which_its_program_is_missing() {
    let mut session = session_with("").await;
    fake_agent(&session, "droid");
    converse(&session, "droid", "one").await;
    session.stop().await;
    fs::remove_file(session.script("droid", "")).unwrap();
    session.launch().await;
    eventually("a warning", async || session.ping().await.warnings.pop()).await;
    let log = fs::read_to_string(session.dir().join("herdr-server.log")).unwrap();
    assert!(log.contains("droid was not resumed") && !log.contains("not found"), "{log}");

    fake_agent(&session, "droid");
    session.restart().await;
    assert_eq!(await_starts(&session, 2).await[1], "~: droid --resume one");
}

#[tokio::test]
async fn an_agent_that_opens_only_its_latest_conversation_resumes_only_where_it_was_alone() {
    let mut session = session_with("").await;
    fake_agent(&session, "mastracode");
    session.repository("shared").await;
    session.write("shared/part/file", "");
    let sharing = [
        converse(&session, "cd shared && mastracode", "one").await,
        converse(&session, "cd shared/part && mastracode", "two").await,
    ];
    converse(&session, "mastracode", "alone").await;
    session.restart().await;
    await_starts(&session, 4).await;
    for pane_id in &sharing {
        assert_is_shell(&session, pane_id).await;
    }
    assert_eq!(starts(&session)[3..], ["~: mastracode --thread alone"]);
    assert!(session.ping().await.warnings.iter().any(|warning| warning.ends_with("this pane's was two")));
}

#[tokio::test]
async fn nothing_is_run_again_but_a_conversation_that_was_open() {
    let mut session = session_with("").await;
    let (exited, unreported) = (converse(&session, "claude", "one").await, session.shell().await);
    session.run(&exited, "exit").await;
    eventually("the exit", async || pane(&session, &exited).await.agent.is_none().then_some(())).await;
    session.run(&unreported, "claude").await;
    session.wait_for(&unreported, "ready").await;
    let open = converse(&session, "claude", "two").await;
    session.crash().await;
    session.restart().await;
    await_starts(&session, 4).await;
    for pane_id in [&exited, &unreported] {
        assert_is_shell(&session, pane_id).await;
    }

    session.configure("[session]\nresume_agents_on_restore = false");
    session.restart().await;
    assert_is_shell(&session, &open).await;
    assert_eq!(starts(&session)[3..], ["~: claude --resume two"]);
}

#[tokio::test]
async fn pane_history_brings_text_back_from_a_private_file_until_it_is_switched_off() {
    let mut session = Session::with_config("[experimental]\npane_history = true").await;
    let (pane_id, file) = (session.shell().await, session.dir().join("session-history.json"));
    session.run(&pane_id, r"seq 100; printf '\033[31m%s\033[m\n' 日本$((1 + 1))").await;
    session.wait_for(&pane_id, "日本2").await;
    session.restart().await;
    assert_is_shell(&session, &pane_id).await;
    let text = session.read(&pane_id).await;
    assert!(text.contains("\n1\n2\n") && text.contains("\n100\n日本2\n"), "{text}");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    session.configure("");
    session.restart().await;
    assert!(!session.read(&pane_id).await.contains("日本2") && !file.exists());
}
