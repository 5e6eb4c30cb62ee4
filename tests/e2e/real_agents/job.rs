//! One real agent in a pane, started as a user would start it.

use std::path::PathBuf;
use std::time::Duration;

use herdr_sdk::v1 as pb;
use herdr_tests::mock_model::MockModel;
use herdr_tests::real_agents::RealAgent;
use herdr_tests::{Output, Session, Tui, eventually};
use serde_json::Value;
use tokio::process::Command;

const NAME: &str = "worker";

pub struct Job {
    pub agent: RealAgent,
    pub model: MockModel,
    tui: Tui,
    session: Session,
    project: PathBuf,
    pane: String,
}

impl Job {
    pub async fn start(agent: RealAgent) -> Self {
        let (job, started) = Self::launch(agent).await;
        if agent.trust_keys().is_empty() {
            started.success();
        } else {
            assert_eq!(started.error_code(), "agent_not_ready");
            job.sidebar_shows("▲").await;
            assert!(job.dialog().await.question.to_lowercase().contains("trust"));
            for key in agent.trust_keys() {
                job.press(key).await;
            }
            job.agent("wait", &["--until", "idle", "--until", "done"]).await;
        }
        job
    }

    /// Goes as far as `agent start`, and gives what that said.
    pub async fn launch(agent: RealAgent) -> (Self, Output) {
        let (mut session, model) = (Session::prepare(), MockModel::start());
        let launch = agent.configure(session.home(), &model);
        for (name, value) in launch.env {
            session.set_env(name, value);
        }
        session.configure("onboarding = false\n");
        let project = session.repository("project").await;
        session.launch().await;
        let first = session.shell_in(&project).await;
        let tui = Tui::spawn(&session, &[], (200, 40));
        tui.sees("project").await;
        let split = session.cli(&["pane", "split", &first, "--direction", "right"]).await.result();
        let pane = split["pane"]["pane_id"].as_str().unwrap().to_owned();
        let job = Self { agent, model, tui, session, project, pane };

        let options = ["--kind", &agent.kind(), "--pane", &job.pane, "--timeout", "55000", "--"];
        let started = Output::of(job.command("start", &options).args(launch.args)).await;
        (job, started)
    }

    /// `herdr agent VERB NAME ARGS…`
    pub fn command(&self, verb: &str, args: &[&str]) -> Command {
        self.session.command(&[&["agent", verb, NAME], args].concat())
    }

    pub async fn call(&self, verb: &str, args: &[&str]) -> Output {
        Output::of(&mut self.command(verb, args)).await
    }

    /// The agent's record, from a call that must succeed.
    pub async fn agent(&self, verb: &str, args: &[&str]) -> Value {
        self.call(verb, args).await.result()["agent"].take()
    }

    /// At a person's pace: agents read two quick escapes as one key.
    pub async fn press(&self, key: &str) {
        tokio::time::sleep(Duration::from_millis(300)).await;
        self.call("send-keys", &[key]).await.success();
    }

    /// Waits until the attached TUI has one of these state marks before the agent's name.
    pub async fn sidebar_shows(&self, marks: &str) {
        let shown = |screen: &str| marks.chars().any(|mark| screen.contains(&format!("{mark} {NAME}")));
        self.tui.until(marks, shown).await;
    }

    /// On a loaded machine an agent can say that it is blocked well before it has drawn the choices.
    pub async fn dialog(&self) -> pb::Dialog {
        eventually("a dialog with choices", async || {
            let request = pb::GetAgentRequest { target: NAME.into() };
            let agent = self.session.agents().get_agent(request).await.unwrap().into_inner().agent.unwrap();
            Some(agent.dialog.expect("a dialog")).filter(|dialog| !dialog.choices.is_empty())
        })
        .await
    }

    pub async fn reply(&self) -> pb::GetAgentReplyResponse {
        let request = pb::GetAgentReplyRequest { target: NAME.into() };
        self.session.agents().get_agent_reply(request).await.unwrap().into_inner()
    }

    /// The file that the mock model's command creates.
    pub fn approval_mark(&self) -> PathBuf {
        self.project.join("approved.txt")
    }

    pub async fn until_asked(&self, keyword: &str) {
        let asked =
            async || self.model.requests().last().filter(|request| request.mentions(keyword)).map(drop);
        eventually("the model to be asked", asked).await;
    }

    pub async fn until_shown(&self, text: &str) {
        eventually(text, async || self.session.read(&self.pane).await.contains(text).then_some(())).await;
    }

    /// Some agents put an interrupted prompt back into the input box.
    pub async fn clear_draft(&self) {
        self.press("ctrl+u").await;
    }

    pub async fn widen_submit_gap(&self) {
        let kind = self.agent.kind();
        let rules = format!("id = '{kind}'\n[program]\nexecutable = '{kind}'\nsubmit_gap_ms = 3000\n");
        self.session.write(self.session.dir().join(format!("agent-detection/{kind}.toml")), rules);
        self.session.cli(&["server", "reload-agent-manifests"]).await.success();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for args in
                [["pane", "read", &self.pane], ["agent", "explain", &self.pane], ["agent", "get", &self.pane]]
            {
                _ = self.session.command(&args).into_std().status();
            }
        }
    }
}
