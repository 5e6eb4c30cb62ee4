//! A session that knows the fake agent, and short ways to call the agent service.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use herdr_sdk::Result;
use herdr_sdk::v1::*;
use herdr_tests::{PATIENCE, Session, within};
use tokio_stream::{Stream, StreamExt};

static FAKE: LazyLock<PathBuf> = LazyLock::new(|| {
    let (directory, source) = (Path::new(env!("CARGO_TARGET_TMPDIR")), include_str!("fake.rs"));
    let (program, copy) = (directory.join("fake"), directory.join("fake.rs"));
    if !program.exists() || std::fs::read_to_string(&copy).ok().as_deref() != Some(source) {
        _ = std::fs::remove_file(&program);
        std::fs::write(&copy, source).unwrap();
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        assert!(rustc.arg("--edition=2024").arg(&copy).arg("-o").arg(&program).status().unwrap().success());
    }
    program
});

pub fn code<T: Debug>(result: Result<T>) -> String {
    result.unwrap_err().code.into_owned()
}

pub fn prompt_request(target: &str, text: &str) -> PromptAgentRequest {
    PromptAgentRequest { target: target.into(), text: text.into(), ..Default::default() }
}

pub struct Bench {
    pub session: Session,
    /// The `fake` on the panes' `PATH`.
    pub launcher: PathBuf,
}

impl Bench {
    /// Its first workspace holds the focus, so that agents in the others are out of sight.
    pub async fn new() -> Self {
        let mut session = Session::prepare();
        session.write(session.dir().join("agent-detection/fake.toml"), include_str!("fake.toml"));
        let launcher = session.script("fake", &format!("exec '{}' \"$@\"", FAKE.display()));
        session.launch().await;
        session.shell().await;
        Self { session, launcher }
    }

    pub async fn with_agent(name: &str, args: &[&str]) -> Self {
        let bench = Self::new().await;
        bench.start_in(&bench.pane(name).await, name, args).await.unwrap();
        bench
    }

    pub fn home(&self) -> &Path {
        self.session.home()
    }

    /// A shell in a new directory of that name.
    pub async fn pane(&self, name: &str) -> String {
        std::fs::create_dir(self.home().join(name)).unwrap();
        self.session.shell_in(&self.home().join(name)).await
    }

    /// The NUL-ended entries of a file that the agent in that directory wrote.
    pub fn entries(&self, directory: &str, file: &str) -> Vec<String> {
        let text = std::fs::read_to_string(self.home().join(directory).join(file)).unwrap();
        text.split_terminator('\0').map(String::from).collect()
    }

    pub fn log(&self, directory: &str) -> Vec<String> {
        self.entries(directory, "log")
    }

    pub async fn type_into(&self, pane: &str, text: &str) {
        self.session
            .panes()
            .send_text(SendTextRequest { pane_id: pane.into(), text: text.into() })
            .await
            .unwrap();
    }

    pub async fn start_in(&self, pane: &str, name: &str, args: &[&str]) -> Result<Agent> {
        let args = args.iter().map(|&argument| argument.into()).collect();
        let request = StartAgentRequest {
            name: name.into(),
            kind: "fake".into(),
            pane_id: pane.into(),
            args,
            ..Default::default()
        };
        Ok(self.session.agents().start_agent(request).await?.into_inner().agent.unwrap())
    }

    pub async fn get(&self, target: &str) -> Result<Agent> {
        Ok(self
            .session
            .agents()
            .get_agent(GetAgentRequest { target: target.into() })
            .await?
            .into_inner()
            .agent
            .unwrap())
    }

    pub async fn send(&self, request: PromptAgentRequest) -> Result<PromptAgentResponse> {
        Ok(within("a prompt", self.session.agents().prompt_agent(request)).await?.into_inner())
    }

    pub async fn prompt(&self, target: &str, text: &str) -> Result<PromptAgentResponse> {
        self.send(prompt_request(target, text)).await
    }

    pub async fn prompt_and_wait(&self, target: &str, text: &str) -> Result<Agent> {
        let request =
            PromptAgentRequest { wait: Some(WaitOptions::default()), ..prompt_request(target, text) };
        Ok(self.send(request).await?.agent.unwrap())
    }

    pub async fn keys(&self, target: &str, keys: &[&str]) -> Result<()> {
        let keys = keys.iter().map(|&key| key.into()).collect();
        self.session.agents().send_agent_keys(SendAgentKeysRequest { target: target.into(), keys }).await?;
        Ok(())
    }

    pub async fn answer(&self, target: &str, choice: &str, dialog: Option<&str>) -> Result<DialogChoice> {
        let (target, choice, dialog_id) = (target.into(), choice.into(), dialog.map(Into::into));
        let request = AnswerAgentRequest { target, choice, dialog_id, ..Default::default() };
        Ok(self.session.agents().answer_agent(request).await?.into_inner().choice.unwrap())
    }

    pub async fn read(&self, target: &str, lines: Option<u32>) -> Result<PaneText> {
        let request = ReadAgentRequest { target: target.into(), lines, ..Default::default() };
        Ok(self.session.agents().read_agent(request).await?.into_inner().read.unwrap())
    }

    /// Returns once the server is waiting.
    pub async fn begin_wait(&self, mut request: WaitAgentRequest) -> Waiting {
        request.timeout_ms.get_or_insert(PATIENCE.as_millis() as u64);
        let steps = self.session.agents().wait_agent(request).await.unwrap().into_inner();
        Waiting(Box::new(steps.map(|step| Ok(step?))))
    }

    pub async fn wait_until(&self, target: &str, until: &[AgentStatus]) -> Result<Agent> {
        let until = until.iter().map(|&status| status.into()).collect();
        let request = WaitAgentRequest { targets: vec![target.into()], until, ..Default::default() };
        Ok(self.begin_wait(request).await.end().await?.agent.unwrap())
    }

    pub async fn wait(&self, target: &str) -> Result<Agent> {
        self.wait_until(target, &[]).await
    }
}

pub struct Waiting(Box<dyn Stream<Item = Result<WaitAgentResponse>> + Unpin>);

impl Waiting {
    pub async fn end(&mut self) -> Result<WaitAgentResponse> {
        loop {
            let step = self.0.next().await.unwrap()?;
            if step.matched {
                return Ok(step);
            }
        }
    }
}
