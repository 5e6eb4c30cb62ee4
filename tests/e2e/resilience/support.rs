//! Looking at a session and its processes from outside.

use std::fs;

use herdr_sdk::{Client, Error, Result, v1 as pb};
use herdr_tests::{Session, eventually};
use rustix::process::{Pid, Signal, kill_process};

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// Waits until a process has exited, whether or not anyone has reaped it.
pub async fn ended(pid: u32) {
    eventually("a process to end", async || herdr_os::process(pid).is_none().then_some(())).await;
}

pub async fn shell_pid(session: &Session, pane_id: &str) -> u32 {
    let request = pb::GetProcessInfoRequest { pane_id: Some(pane_id.into()) };
    let info = session.panes().get_process_info(request).await.unwrap().into_inner().process_info;
    info.unwrap().shell_pid.unwrap()
}

/// Creates a workspace, and returns its first pane.
pub async fn workspace(client: &Client, label: &str) -> Result<pb::Pane> {
    let request = pb::CreateWorkspaceRequest { label: Some(label.into()), ..Default::default() };
    Ok(client.workspaces().create_workspace(request).await?.into_inner().root_pane.unwrap())
}

pub async fn split(client: &Client, pane_id: &str, command: &[&str]) -> Result<pb::Pane> {
    let request = pb::SplitPaneRequest {
        target_pane_id: Some(pane_id.into()),
        direction: pb::SplitDirection::Right.into(),
        command: command.iter().map(ToString::to_string).collect(),
        ..Default::default()
    };
    Ok(client.panes().split_pane(request).await?.into_inner().pane.unwrap())
}

pub async fn close(client: &Client, workspace_id: &str) -> Result<()> {
    let request = pb::CloseWorkspaceRequest { workspace_id: workspace_id.into(), force: true };
    Ok(client.workspaces().close_workspace(request).await.map(drop)?)
}

pub async fn wait_for_text(client: Client, pane_id: String, text: &str) -> Result<String> {
    let kind = Some(pb::output_match::Kind::Substring(text.into()));
    let request =
        pb::WaitForOutputRequest { pane_id, r#match: Some(pb::OutputMatch { kind }), ..Default::default() };
    Ok(client.panes().wait_for_output(request).await?.into_inner().matched_line)
}

/// Hands over on a connection of its own, and waits until the session's client has moved too.
pub async fn hand_over(session: &Session, request: pb::LiveHandoffRequest) -> Result<()> {
    let old = session.ping().await.pid;
    session.connect().await.server().live_handoff(request).await.map_err(Error::from)?;
    ended(old).await;
    assert_ne!(session.ping().await.pid, old);
    Ok(())
}

pub async fn labels(session: &Session) -> Vec<String> {
    session.snapshot().await.workspaces.into_iter().map(|workspace| workspace.label).collect()
}

/// Every id, label and rectangle, for comparing a session with its restored self.
pub async fn outline(session: &Session) -> String {
    let pb::Snapshot { workspaces, tabs, panes, layouts, focused_pane_id, .. } = session.snapshot().await;
    let workspaces: Vec<_> = workspaces.into_iter().map(|it| (it.workspace_id, it.label)).collect();
    let tabs: Vec<_> = tabs.into_iter().map(|it| (it.tab_id, it.label)).collect();
    let panes: Vec<_> = panes.into_iter().map(|it| (it.pane_id, it.terminal_id, it.label, it.cwd)).collect();
    format!("{workspaces:?}\n{tabs:?}\n{panes:?}\n{layouts:?}\n{focused_pane_id:?}")
}

/// Makes two workspaces, one of them split, and returns the three panes.
pub async fn furnish(session: &Session) -> [String; 3] {
    let [one, two] =
        [workspace(session, "one").await, workspace(session, "two").await].map(|pane| pane.unwrap().pane_id);
    let beside = split(session, &two, &[]).await.unwrap().pane_id;
    [one, two, beside]
}

/// Proves that a pane's shell takes input and that its output arrives.
pub async fn assert_works(session: &Session, pane_id: &str) {
    let number = fastrand::u32(..1_000_000);
    session.run(pane_id, &format!("echo works-$(({number} + 1))")).await;
    session.wait_for(pane_id, &format!("works-{}", number + 1)).await;
}

pub async fn assert_warns(session: &Session, words: &str) {
    let warnings = session.ping().await.warnings;
    assert!(warnings.iter().any(|warning| warning.contains(words)), "no {words:?} in {warnings:?}");
}

/// The numbers of the whole lines that read `n<number>.`.
pub fn numbers(text: &str) -> Vec<u64> {
    text.lines().filter_map(|line| line.strip_circumfix('n', '.')?.parse().ok()).collect()
}

pub fn assert_consecutive(numbers: &[u64]) {
    assert_eq!(numbers.windows(2).find(|pair| pair[0] + 1 != pair[1]), None, "a line was lost or doubled");
}

/// What a process holds, from `/proc`.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub kilobytes: u64,
    pub descriptors: usize,
    pub threads: u64,
    pub zombies: usize,
}

impl Usage {
    pub fn of(pid: u32) -> Self {
        let field = |status: &str, name: &str| {
            let line = status.lines().find_map(|line| line.strip_prefix(name));
            line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()).unwrap()
        };
        let all = fs::read_dir("/proc").unwrap().flatten();
        let all = all.filter_map(|process| fs::read_to_string(process.path().join("status")).ok());
        let zombies = all
            .filter(|status| status.contains("State:\tZ") && field(status, "PPid:") == u64::from(pid))
            .count();
        let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        Self {
            kilobytes: field(&status, "RssAnon:") + field(&status, "RssShmem:"),
            descriptors: fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(),
            threads: field(&status, "Threads:"),
            zombies,
        }
    }
}
