use herdr_sdk::v1::AgentStatus::{Blocked, Done, Idle, Working};
use herdr_sdk::v1::*;
use herdr_tests::eventually;

use crate::bench::{Bench, code};

async fn report(bench: &Bench, pane: &str, state: ReportedState, seq: u64) {
    let (source, agent, message) = ("custom:bot".into(), "bot".into(), Some("why".into()));
    let request = ReportAgentRequest {
        pane_id: pane.into(),
        source,
        agent,
        state: state.into(),
        message,
        seq: Some(seq),
        ..Default::default()
    };
    bench.session.panes().report_agent(request).await.unwrap();
}

#[tokio::test]
async fn reports_count_in_their_own_order_and_roll_up() {
    let bench = Bench::new().await;
    let pane = bench.pane("a").await;
    report(&bench, &pane, ReportedState::Blocked, 2).await;
    report(&bench, &pane, ReportedState::Idle, 1).await;
    let agent = bench.get(&pane).await.unwrap();
    assert_eq!((agent.agent_status(), agent.dialog.unwrap().question.as_str()), (Blocked, "why"));
    let request = GetWorkspaceRequest { workspace_id: agent.workspace_id };
    let workspace =
        bench.session.workspaces().get_workspace(request).await.unwrap().into_inner().workspace.unwrap();
    assert_eq!(workspace.agent_status(), Blocked);

    report(&bench, &pane, ReportedState::Idle, 3).await;
    assert_eq!(code(bench.prompt(&pane, "touch oops").await), "agent_not_ready");
    let release = ReleaseAgentRequest {
        pane_id: pane.clone(),
        source: "custom:bot".into(),
        agent: "bot".into(),
        seq: Some(4),
    };
    bench.session.panes().release_agent(release).await.unwrap();
    assert_eq!(code(bench.get(&pane).await), "agent_not_found");
}

#[tokio::test]
async fn a_program_that_only_reports_can_be_prompted_by_lines() {
    let bench = Bench::new().await;
    let pane = bench.pane("a").await;
    let script = r#"say() { printf '\033]7501;app=far:state=%s\007' $1; }; say idle
        while read -r line; do say working:progress=7; printf '%s\0' "$line" >> log; read -r _; say done; done"#;
    std::fs::write(bench.home().join("a/far.sh"), script).unwrap();
    bench.type_into(&pane, "sh far.sh\n").await;
    eventually("the report", async || {
        bench.get(&pane).await.ok().filter(|agent| agent.agent_status() == Idle)
    })
    .await;

    assert_eq!(code(bench.prompt(&pane, "two\nlines").await), "agent_prompt_failed");
    let agent = bench.prompt(&pane, "hello").await.unwrap().agent.unwrap();
    assert_eq!((agent.agent(), agent.agent_status(), agent.progress), ("far", Working, Some(7)));
    bench.keys(&pane, &["enter"]).await.unwrap();
    assert_eq!(
        (bench.wait(&pane).await.unwrap().agent_status(), bench.log("a")),
        (Done, vec!["hello".into()])
    );
}

#[tokio::test]
async fn a_child_agents_start_hook_does_not_take_the_panes_session() {
    let bench = Bench::new().await;
    let pane_id = bench.pane("a").await;
    // Codex's own start replaces a session, so only the reporter's ancestry tells these two apart.
    let script = r#"
        sh -c 'echo $$ > "$0"; sleep 60; :' "${1:-own}" &
        [ -n "$1" ] || sh -c 'codex child; :'
        wait"#;
    bench.session.script("codex", script);
    bench.type_into(&pane_id, "codex\n").await;
    for reporter in ["own", "child"] {
        let pid = || std::fs::read_to_string(bench.home().join("a").join(reporter)).ok()?.trim().parse().ok();
        let reporter_pid = Some(eventually("the hook", async || pid()).await);
        let report = ReportAgentSessionRequest {
            pane_id: pane_id.clone(),
            source: "herdr:codex".into(),
            agent: "codex".into(),
            agent_session_id: Some(reporter.into()),
            session_start_source: Some("startup".into()),
            reporter_pid,
            ..Default::default()
        };
        bench.session.panes().report_agent_session(report).await.unwrap();
        assert_eq!(bench.get(&pane_id).await.unwrap().agent_session.unwrap().value, "own");
    }
}

#[tokio::test]
async fn tokens_of_panes_and_workspaces_expire() {
    let bench = Bench::new().await;
    let pane_id = bench.pane("a").await;
    let workspace_id = pane_id.split(':').next().unwrap().to_owned();
    for (name, ttl_ms) in [("brief", Some(100)), ("lasting", None)] {
        let (source, tokens) = ("test".to_owned(), [(name.to_owned(), "x".to_owned())]);
        let (pane_id, workspace_id) = (pane_id.clone(), workspace_id.clone());
        let on_pane = ReportPaneMetadataRequest {
            pane_id,
            source: source.clone(),
            tokens: tokens.clone().into(),
            ttl_ms,
            ..Default::default()
        };
        bench.session.panes().report_pane_metadata(on_pane).await.unwrap();
        let on_workspace =
            ReportWorkspaceMetadataRequest { workspace_id, source, tokens: tokens.into(), ttl_ms, seq: None };
        bench.session.workspaces().report_workspace_metadata(on_workspace).await.unwrap();
    }
    eventually("the expiry", async || {
        let snapshot = bench
            .session
            .server()
            .get_snapshot(GetSnapshotRequest {})
            .await
            .unwrap()
            .into_inner()
            .snapshot
            .unwrap();
        let maps = snapshot
            .panes
            .iter()
            .map(|pane| &pane.tokens)
            .chain(snapshot.workspaces.iter().map(|it| &it.tokens));
        maps.flat_map(|tokens| tokens.keys()).eq(["lasting", "lasting"]).then_some(())
    })
    .await;
}
