//! Records a real agent, offline, as a fixture for the detection rules.
//!
//!     cargo run -p herdr-tests --example record -- KIND COLSxROWS DIRECTORY [--answer-probe]
//!
//! The markers come from what the mock model is doing, never from the rules. `--answer-probe` answers
//! the OSC 7501 query, as Herdr does.

mod run;

use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use herdr_tests::mock_model::MockModel;
use herdr_tests::real_agents::{RealAgent, run_offline};
use run::Run;

const DRAFT: &str = "1. Yes, go on\n2. No, stop";

fn main() -> Result<ExitCode> {
    if let Some(status) = run_offline(std::env::args_os().skip(1)) {
        return Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [kind, size, directory, flags @ ..] = &args[..] else { bail!("give KIND COLSxROWS DIRECTORY") };
    let agent = RealAgent::ALL.into_iter().find(|agent| agent.kind() == *kind).context("unknown kind")?;
    let (cols, rows) = size.split_once('x').context("give the size as 80x24")?;
    let answer_probe = flags.iter().any(|flag| flag == "--answer-probe");
    let model = MockModel::start();
    let run = Run::start(agent, &model, cols.parse()?, rows.parse()?, answer_probe)?;
    let outcome = Script { agent, model: &model, run: &run }.play();
    run.save(&Path::new(directory).join(format!("{kind}-{size}.cast.zst")))?;
    outcome.with_context(|| format!("the screen:\n{}", run.screen())).map(|()| ExitCode::SUCCESS)
}

struct Script<'a> {
    agent: RealAgent,
    model: &'a MockModel,
    run: &'a Run,
}

impl Script<'_> {
    fn play(&self) -> Result<()> {
        self.start()?;
        self.retries()?;
        let working = self.drafts_and_silence()?;
        let dialog = self.denied_approval()?;
        for quote in
            [format!("It showed:\n\n```\n{working}\n{dialog}\n```"), format!("{dialog}\n\n{working}")]
        {
            self.model.set_quote(&quote);
            self.prompt("Quote it (mock-quote)")?;
            self.rest("completed")?;
        }
        self.accepted_tool("Ask me (mock-question)")?;
        self.accepted_tool(&format!("Write {}/notes.txt (mock-write)", self.run.project.display()))?;
        self.prompt("Fail (mock-error)")?;
        self.rest("failed")?;
        self.long_paste_and_interrupt()
    }

    fn start(&self) -> Result<()> {
        let run = self.run;
        if !self.agent.trust_keys().is_empty() {
            run.until(|| run.screen().to_lowercase().contains("trust"))?;
            run.settle(2.0)?;
            run.mark("blocked", "");
            run.press(self.agent.trust_keys());
            pause(4.0);
        }
        run.until(|| run.screen().contains(['─', '▀', '›']))?;
        run.settle(4.0)?;
        run.mark("idle", "");
        Ok(())
    }

    /// The agent is at work between two attempts.
    fn retries(&self) -> Result<()> {
        let attempts = |count| self.run.until(|| self.model.requests().len() >= count);
        self.prompt("Try hard (mock-flaky)")?;
        attempts(2)?;
        pause(0.3);
        if self.model.requests().len() == 2 {
            self.run.mark("working", "");
        }
        attempts(3)?;
        self.rest("completed")
    }

    /// Returns the bottom of the screen while the agent works.
    fn drafts_and_silence(&self) -> Result<String> {
        let run = self.run;
        run.paste(DRAFT);
        run.settle(1.0)?;
        run.mark("idle", &format!("draft {DRAFT}"));
        self.prompt(" (mock-silent-7)")?;
        pause(2.5);
        run.mark("working", "");
        let working = self.bottom(7);
        run.paste("hm");
        pause(1.5);
        run.mark("working", "draft hm");
        run.press(&["backspace", "backspace"]);
        self.rest("completed")?;
        Ok(working)
    }

    /// Returns the dialog.
    fn denied_approval(&self) -> Result<String> {
        let run = self.run;
        self.prompt("Clear the build folder (mock-tool)")?;
        pause(3.0);
        run.mark("blocked", "selected 1");
        let dialog = self.bottom(14);
        let side_by_side = matches!(self.agent, RealAgent::OpenCode | RealAgent::Kilo);
        run.press(&[if side_by_side { "right" } else { "down" }]);
        pause(1.0);
        run.mark("blocked", "selected 2");
        run.press(&["esc"]);
        if self.agent == RealAgent::Kilo {
            pause(1.0);
            run.mark("blocked", "");
            run.press(&["enter"]);
        }
        self.rest("")?;
        Ok(dialog)
    }

    /// The agent is blocked for as long as it holds back the tool's result.
    fn accepted_tool(&self, prompt: &str) -> Result<()> {
        self.prompt(prompt)?;
        let asked = self.model.requests().len();
        let went_on = || self.model.requests().len() > asked || self.run.screen().contains("No such tool");
        for _ in 0..3 {
            let began = Instant::now();
            self.run.until(|| went_on() || began.elapsed().as_secs() >= 8)?;
            if went_on() {
                break;
            }
            self.run.mark("blocked", "");
            self.run.press(&["enter"]);
        }
        self.rest("")
    }

    fn long_paste_and_interrupt(&self) -> Result<()> {
        let run = self.run;
        let lines: String = (1..=60).map(|n| format!("Line {n} of a long paste, for its label\n")).collect();
        run.paste(&format!("{lines}(mock-slow-20)"));
        run.settle(1.0)?;
        run.mark("idle", "pasted");
        self.submit()?;
        pause(2.5);
        run.mark("working", "");
        run.press(&vec!["esc"; self.agent.escapes_to_interrupt()]);
        self.rest("interrupted")
    }

    fn prompt(&self, text: &str) -> Result<()> {
        self.run.paste(text);
        pause(0.7);
        self.submit()
    }

    fn submit(&self) -> Result<()> {
        let before = self.model.requests().len();
        self.run.press(&["enter"]);
        self.run.until(|| self.model.requests().len() > before)
    }

    /// Waits until the model has nothing under way and the screen is still.
    fn rest(&self, outcome: &str) -> Result<()> {
        self.run.until(|| self.model.requests().iter().all(|request| request.answered.is_some()))?;
        self.run.settle(1.5)?;
        self.run.mark("idle", outcome);
        Ok(())
    }

    fn bottom(&self, lines: usize) -> String {
        let screen = self.run.screen();
        let filled: Vec<&str> = screen.lines().filter(|line| !line.trim().is_empty()).collect();
        // Gemini takes a reply with long rules in it for a model stuck in a loop.
        let cut = |line: &&str| line.chars().take(48).collect::<String>();
        filled[filled.len().saturating_sub(lines)..].iter().map(cut).collect::<Vec<_>>().join("\n")
    }
}

fn pause(seconds: f64) {
    std::thread::sleep(Duration::from_secs_f64(seconds));
}
