//! A pane with a stand-in for an agent, and the course that every integration is put through.

use std::fs;
use std::path::{Path, PathBuf};

use herdr_sdk::v1::{self as pb, AgentStatus};
use herdr_tests::{Session, eventually};
use serde_json::Value;

/// Puts a program on `PATH` that notes how it was started and then runs each line typed to it, so
/// that hooks are its children as they would be an agent's.
pub fn fake_agent(session: &Session, executable: &str) {
    let body = r#"[ "$1" = --version ] && exec echo 1.0.0
echo "$(pwd -P): ${0##*/} $*" >>"$HOME/starts"
echo ready
while read -r line; do eval "$line"; done"#;
    session.script(executable, body);
}

/// Each start of a fake agent so far, as `<directory from the home>: <command>`.
pub fn starts(session: &Session) -> Vec<String> {
    let log = fs::read_to_string(session.home().join("starts")).unwrap_or_default();
    log.lines().map(|line| line.trim_end().replace(session.home().to_str().unwrap(), "~")).collect()
}

pub async fn await_starts(session: &Session, count: usize) -> Vec<String> {
    eventually("agents to start", async || Some(starts(session)).filter(|starts| starts.len() >= count)).await
}

pub async fn pane(session: &Session, pane_id: &str) -> pb::Pane {
    session.snapshot().await.panes.into_iter().find(|pane| pane.pane_id == pane_id).unwrap()
}

pub struct Case {
    pub target: &'static str,
    /// A file of the user's in the agent's directory, and its content.
    pub settings: (&'static str, &'static str),
    /// What restore must run.
    pub resume: &'static str,
}

pub struct Stage {
    pub session: Session,
    pub pane_id: String,
    case: Case,
    files_before: Vec<PathBuf>,
    steps: usize,
}

impl Stage {
    /// Installs twice with no server running, then starts the fake agent in a pane.
    pub async fn install(case: Case) -> Self {
        let mut session = Session::prepare_with_home_name("it's a home");
        let executable = case.resume.split(' ').next().unwrap();
        fake_agent(&session, executable);
        let settings = session.write(case.settings.0, case.settings.1);
        let files_before = files_under(settings.parent().unwrap());
        let mut contents = Vec::new();
        for _ in 0..2 {
            session.cli(&["integration", "install", case.target]).await.success();
            let files = files_under(session.home());
            contents.push(files.iter().map(|file| fs::read_to_string(file).unwrap()).collect::<Vec<_>>());
        }
        assert_eq!(contents[0], contents[1]);
        assert!(status(&session, case.target).await.starts_with("current (v"));

        session.launch().await;
        let pane_id = session.shell().await;
        session.run(&pane_id, executable).await;
        session.wait_for(&pane_id, "ready").await;
        Self { session, pane_id, case, files_before, steps: 0 }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.session.home().join(file)).unwrap()
    }

    /// Has the agent run a command with this input. It must succeed; returns all that it printed.
    pub async fn run(&mut self, command: &str, input: &Value) -> String {
        self.steps += 1;
        let step = format!("step{}", self.steps);
        self.session.write("input", input.to_string());
        self.session.write("command", command);
        self.session.run(&self.pane_id, &format!("sh command <input >output 2>&1; echo {step}=$?.")).await;
        let ending = self.session.wait_for(&self.pane_id, &format!("{step}=")).await;
        let output = self.read("output");
        assert!(ending.ends_with("=0."), "{command} gave {ending}: {output}");
        output
    }

    pub async fn reference(&self) -> Option<String> {
        pane(&self.session, &self.pane_id).await.agent_session.map(|session| session.value)
    }

    pub async fn await_reference(&self, value: &str) {
        eventually(value, async || self.reference().await.filter(|held| held == value)).await;
    }

    /// Waits until the integration, and not the screen, gives the pane this status. Returns its message.
    pub async fn await_status(&self, status: AgentStatus) -> Option<String> {
        let agent = eventually(status.as_str_name(), async || {
            let agent = self.session.snapshot().await.agents.pop()?;
            let shown = Some(agent.agent_status()).filter(|&shown| shown != AgentStatus::Done);
            (agent.screen_detection_skipped && shown.unwrap_or(AgentStatus::Idle) == status).then_some(agent)
        });
        agent.await.message
    }

    /// Sees the conversation resumed after a stop, and the user's files as they were after an uninstall.
    pub async fn resume_and_uninstall(mut self) {
        let Case { target, settings, resume } = self.case;
        self.session.restart().await;
        assert_eq!(await_starts(&self.session, 2).await[1..], [format!("~: {resume}")]);

        self.session.cli(&["integration", "uninstall", target]).await.success();
        assert!(status(&self.session, target).await.starts_with("not installed"));
        assert_eq!(self.read(settings.0), settings.1);
        let dir = self.session.home().join(settings.0).with_file_name("");
        for file in files_under(&dir).into_iter().filter(|file| !self.files_before.contains(file)) {
            assert!(!fs::read_to_string(&file).unwrap().contains("herdr"), "{} was left", file.display());
        }
    }
}

async fn status(session: &Session, target: &str) -> String {
    let listed = session.cli(&["integration", "status"]).await;
    let line = listed.success().lines().find(|line| line.split([':', ' ']).next() == Some(target)).unwrap();
    line.split_once(": ").unwrap().1.into()
}

fn files_under(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
