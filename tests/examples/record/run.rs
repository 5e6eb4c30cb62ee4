//! An agent on a PTY, with everything that passes through it noted as asciicast events.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use herdr_sdk::proto::keys::parse_key;
use herdr_sdk::v1::Input;
use herdr_terminal::{Size, Terminal};
use herdr_tests::mock_model::MockModel;
use herdr_tests::real_agents::RealAgent;
use parking_lot::Mutex;
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::pause;

const DEADLINE_SECONDS: u64 = 90;

pub struct Run {
    tape: Arc<Mutex<Tape>>,
    keyboard: Arc<Mutex<Box<dyn Write + Send>>>,
    _master: Box<dyn MasterPty + Send>,
    _home: TempDir,
    pub project: PathBuf,
}

struct Tape {
    began: Instant,
    terminal: Terminal,
    events: Vec<Value>,
}

impl Tape {
    fn note(&mut self, code: &str, data: &str) {
        self.events.push(json!([self.began.elapsed().as_millis() as f64 / 1000.0, code, data]));
    }
}

impl Run {
    pub fn start(
        agent: RealAgent,
        model: &MockModel,
        cols: u16,
        rows: u16,
        answer_probe: bool,
    ) -> Result<Self> {
        let home = TempDir::new()?;
        let project = home.path().join("project");
        Command::new("git").args(["init", "-q"]).arg(&project).status()?;
        let launch = agent.configure(home.path(), model);
        let mut command = CommandBuilder::new(agent.kind());
        command.args(launch.args);
        command.cwd(&project);
        command.env_clear();
        command.env("HOME", home.path());
        let basics = [
            ("TERM", "xterm-256color"),
            ("COLORTERM", "truecolor"),
            ("LANG", "C.UTF-8"),
            ("SHELL", "/bin/bash"),
        ];
        basics.iter().for_each(|(name, value)| command.env(name, value));
        launch.env.iter().for_each(|(name, value)| command.env(name, value));
        let pty = native_pty_system().openpty(PtySize { cols, rows, ..PtySize::default() })?;
        pty.slave.spawn_command(command)?;

        let header = json!({"version": 2, "width": cols, "height": rows});
        let terminal = Terminal::new(Size { cols, rows }, 1 << 20);
        let tape = Arc::new(Mutex::new(Tape { began: Instant::now(), terminal, events: vec![header] }));
        let keyboard = Arc::new(Mutex::new(pty.master.take_writer()?));
        let mut output = pty.master.try_clone_reader()?;
        let run = Self {
            tape: tape.clone(),
            keyboard: keyboard.clone(),
            _master: pty.master,
            _home: home,
            project,
        };
        std::thread::spawn(move || {
            let (mut buffer, mut pending) = (vec![0; 1 << 16], Vec::new());
            while let Ok(count @ 1..) = output.read(&mut buffer) {
                let mut tape = tape.lock();
                tape.terminal.feed(&buffer[..count]);
                // An event holds whole characters.
                pending.extend_from_slice(&buffer[..count]);
                let whole =
                    pending.utf8_chunks().last().map_or(0, |chunk| pending.len() - chunk.invalid().len());
                tape.note("o", &String::from_utf8_lossy(pending.drain(..whole).as_slice()));
                let replies = String::from_utf8_lossy_owned(tape.terminal.take_replies());
                drop(tape);
                let replies = if answer_probe { replies } else { without_probe_answer(&replies) };
                keyboard.lock().write_all(replies.as_bytes()).ok();
            }
        });
        Ok(run)
    }

    pub fn screen(&self) -> String {
        self.tape.lock().terminal.screen_text()
    }

    /// Notes the state, and in an `e` event what else a reader of the screen should find.
    pub fn mark(&self, state: &str, detail: &str) {
        loop {
            let mut tape = self.tape.lock();
            if !tape.terminal.mid_update() {
                if !detail.is_empty() {
                    tape.note("e", detail);
                }
                return tape.note("m", state);
            }
            drop(tape);
            pause(0.005);
        }
    }

    pub fn paste(&self, text: &str) {
        self.send(&Input::paste(text));
    }

    pub fn press(&self, keys: &[&str]) {
        for key in keys {
            self.send(&parse_key(key).expect("a key's name").into());
            pause(0.3);
        }
    }

    pub fn until(&self, mut holds: impl FnMut() -> bool) -> Result<()> {
        let began = Instant::now();
        while !holds() {
            ensure!(began.elapsed().as_secs() < DEADLINE_SECONDS, "the script is stuck");
            pause(0.05);
        }
        Ok(())
    }

    /// Waits until the text has not changed for this long.
    pub fn settle(&self, seconds: f64) -> Result<()> {
        let mut last = (String::new(), Instant::now());
        self.until(|| {
            let screen = self.screen();
            if screen != last.0 {
                last = (screen, Instant::now());
            }
            last.1.elapsed().as_secs_f64() >= seconds
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let lines: String = self.tape.lock().events.iter().map(|event| format!("{event}\n")).collect();
        Ok(std::fs::write(path, zstd::encode_all(lines.as_bytes(), 17)?)?)
    }

    fn send(&self, input: &Input) {
        let mut bytes = Vec::new();
        let mut tape = self.tape.lock();
        tape.terminal.encode(input, &mut bytes);
        tape.note("i", &String::from_utf8_lossy(&bytes));
        drop(tape);
        self.keyboard.lock().write_all(&bytes).expect("a running agent");
    }
}

fn without_probe_answer(replies: &str) -> String {
    let Some((before, answer)) = replies.split_once("\x1b]7501;") else { return replies.into() };
    let end = answer.find(['\x07', '\\']).map_or(answer.len(), |at| at + 1);
    format!("{before}{}", &answer[end..])
}
