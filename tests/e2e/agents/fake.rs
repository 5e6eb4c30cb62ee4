//! A full-screen agent for the tests, which compile this file by itself. `fake.toml` has its rules.
//!
//! It appends what it is told to `log` in its directory, each entry ended by NUL. A prompt's first word
//! picks the turn: see `Fake::begin`. `--trust` starts it at a dialog; `--status` adds OSC 7501.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const TRANSCRIPT_ROWS: usize = 18;
/// The dialog whose last choice takes text.
const QUERY: &str = "Allow this? If not, say why";
const FRAME: Duration = Duration::from_millis(40);

#[derive(Default)]
struct Fake {
    reports: bool,
    reported: &'static str,
    transcript: Vec<String>,
    scrolled: usize,
    draft: String,
    waiting: VecDeque<String>,
    /// The running turn's prompt and end.
    turn: Option<(String, Instant)>,
    ending: &'static str,
    /// The dialog's question, and the selected choice.
    dialog: Option<(&'static str, usize)>,
    /// Opens a dialog as soon as the next paste has come.
    ambush: bool,
    unfocused: bool,
    frames: usize,
}

fn log(entry: &str) {
    let mut file = std::fs::OpenOptions::new().create(true).append(true).open("log").unwrap();
    file.write_all(format!("{entry}\0").as_bytes()).unwrap();
}

fn number(prompt: &str) -> Option<u64> {
    prompt.split_whitespace().nth(1)?.parse().ok()
}

impl Fake {
    fn begin(&mut self, prompt: String) {
        self.transcript
            .push(format!("> {}", prompt.lines().next().unwrap().chars().take(60).collect::<String>()));
        let millis = match prompt.split_whitespace().next().unwrap() {
            "work" | "mull" | "hang" | "fail" | "die" => number(&prompt).unwrap(),
            "/clear" => 0,
            _ => 20,
        };
        self.turn = Some((prompt, Instant::now() + Duration::from_millis(millis)));
    }

    fn finish(&mut self, prompt: &str) {
        self.ending = "done";
        match prompt.split_whitespace().next().unwrap() {
            "ask" => self.dialog = Some(("Allow this?", 0)),
            "query" => self.dialog = Some((QUERY, 0)),
            "menu" => self.dialog = Some(("Frobnicate the widgets", 0)),
            "ambush" => self.ambush = true,
            "lines" => self.transcript.extend((1..=number(prompt).unwrap()).map(|n| format!("line {n}"))),
            "quote" => self
                .transcript
                .extend(["Allow this?", "❯ 1. Yes", "  2. No", "Go on? [y/N]"].map(String::from)),
            "fail" => {
                self.transcript.push("model error: overloaded".into());
                self.ending = "error";
            }
            "die" => {
                Command::new("stty").arg("sane").stdin(Stdio::inherit()).status().unwrap();
                print!("\x1b[?1049l\x1b[?2004l\x1b[?1000l\x1b[?1004lfake: out of memory\r\n");
                std::process::exit(3);
            }
            _ => self.transcript.push(format!("answered {} bytes", prompt.len())),
        }
    }

    fn take(&mut self, key: &str) {
        match (key, &mut self.dialog) {
            ("\x1b[I" | "\x1b[O", _) => self.unfocused = key == "\x1b[O",
            _ if self.unfocused => {}
            ("\x1b[A", Some((_, selected))) => *selected = selected.saturating_sub(1),
            ("\x1b[B", Some((_, selected))) => *selected = 2.min(*selected + 1),
            ("\r", Some((_, selected))) => {
                log(format!("chose {} {}", *selected + 1, std::mem::take(&mut self.draft)).trim_end());
                if !self.transcript.is_empty() {
                    self.begin("work 300".into());
                }
                self.dialog = None;
            }
            (_, Some((QUERY, 2))) if key.starts_with("\x1b[200~") => self.draft += &key[6..key.len() - 6],
            (_, Some(_)) => {}
            ("\r", _) if self.draft.is_empty() || self.draft == "ignore" => {}
            ("\r", _) => {
                log(&self.draft);
                self.waiting.push_back(std::mem::take(&mut self.draft));
            }
            ("\x1b", _) => (self.turn, self.ending) = (None, "idle"),
            ("\x15", _) => self.draft.clear(),
            _ if key.starts_with("\x1b[<64;") => {
                self.scrolled =
                    (self.scrolled + 3).min(self.transcript.len().saturating_sub(TRANSCRIPT_ROWS));
            }
            _ if key.starts_with("\x1b[<65;") => self.scrolled = self.scrolled.saturating_sub(3),
            _ if key.starts_with("\x1b[200~") => {
                self.draft += &key[6..key.len() - 6].replace('\r', "\n");
                if std::mem::take(&mut self.ambush) {
                    self.dialog = Some(("Allow this?", 0));
                }
            }
            _ if key.starts_with('\x1b') => {}
            _ => self.draft += key,
        }
    }

    fn advance(&mut self) {
        if let Some((prompt, _)) = self.turn.take_if(|(_, end)| *end <= Instant::now()) {
            self.finish(&prompt);
        }
        if self.turn.is_none() && self.dialog.is_none() {
            self.waiting.pop_front().into_iter().for_each(|prompt| self.begin(prompt));
        }
    }

    fn draw(&mut self) {
        self.frames += 1;
        let end = self.transcript.len() - self.scrolled;
        let mut rows = vec!["Fake agent".to_owned()];
        rows.extend_from_slice(&self.transcript[end.saturating_sub(TRANSCRIPT_ROWS)..end]);
        let rule = "─".repeat(60);
        if let Some((question, selected)) = self.dialog {
            rows.extend([rule, String::new(), question.to_owned(), String::new()]);
            let last = if question == QUERY { format!("Other: {}", self.draft) } else { "No".to_owned() };
            for (at, label) in ["Yes", "Yes, always", &last].iter().enumerate() {
                rows.push(format!("{} {}. {label}", if at == selected { '❯' } else { ' ' }, at + 1));
            }
        } else {
            let draft = match self.draft.len() {
                0 => "\x1b[2mrun the tests\x1b[m".to_owned(),
                1..50 if !self.draft.contains('\n') => self.draft.clone(),
                length => format!("[Pasted {length} bytes]"),
            };
            let footer = match &self.turn {
                Some((prompt, _)) if prompt.starts_with("mull") => format!("frame {}", self.frames),
                Some(_) => format!("frame {}, esc to stop", self.frames),
                None => "ready".to_owned(),
            };
            rows.extend([rule.clone(), format!("❯ {draft}"), rule, footer]);
        }
        let state = match (&self.dialog, &self.turn) {
            (Some(_), _) => "blocked:kind=permission",
            (None, Some(_)) => "working:progress=40",
            (None, None) => self.ending,
        };
        let mut frame = format!("\x1b[?2026h\x1b[2J\x1b[H{}\x1b[?2026l", rows.join("\r\n"));
        if self.reports && std::mem::replace(&mut self.reported, state) != state {
            frame = format!("\x1b]7501;app=fake:state={state}\x1b\\{frame}");
        }
        let mut out = std::io::stdout();
        out.write_all(frame.as_bytes()).and_then(|()| out.flush()).unwrap();
    }
}

/// The length of the first key, paste or mouse report, once all of it has come.
fn key_length(input: &[u8]) -> Option<usize> {
    match input {
        [] => None,
        _ if input.starts_with(b"\x1b[200~") => {
            input.windows(6).position(|end| end == b"\x1b[201~").map(|at| at + 6)
        }
        [0x1b, b'[', rest @ ..] => rest.iter().position(|byte| (0x40..0x7f).contains(byte)).map(|at| at + 3),
        _ => Some(1),
    }
}

pub fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    std::fs::write("argv", arguments.iter().map(|argument| format!("{argument}\0")).collect::<String>())
        .unwrap();
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let dialog = has("--trust").then_some(("Allow this?", 2));
    let mut fake = Fake { reports: has("--status"), ending: "idle", dialog, ..Fake::default() };
    Command::new("stty").args(["raw", "-echo", "isig"]).stdin(Stdio::inherit()).status().unwrap();
    print!("\x1b[?1049h\x1b[?2004h\x1b[?1004h\x1b[?1000h\x1b[?1006h");

    let (sender, chunks) = mpsc::channel();
    std::thread::spawn(move || {
        let mut chunk = [0; 4096];
        while let Ok(length @ 1..) = std::io::stdin().read(&mut chunk) {
            sender.send(chunk[..length].to_vec()).unwrap();
        }
        std::process::exit(0);
    });
    let mut input = Vec::new();
    loop {
        fake.advance();
        fake.draw();
        let animated = fake.turn.as_ref().filter(|(prompt, _)| !prompt.starts_with("hang"));
        let rest = animated.map(|(_, end)| end.saturating_duration_since(Instant::now()).min(FRAME));
        input.extend(chunks.recv_timeout(rest.unwrap_or(Duration::from_secs(3600))).unwrap_or_default());
        while let Some(length) = key_length(&input) {
            let key: Vec<_> = input.drain(..length).collect();
            fake.take(&String::from_utf8_lossy(&key));
        }
    }
}
