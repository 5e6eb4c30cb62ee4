//! Plays an asciicast file into a terminal, one finished frame at a time.

use std::fs;
use std::path::{Path, PathBuf};

use herdr_detection::Screen;
use herdr_terminal::{Size, Terminal};

const FRAME_END: &str = "\x1b[?2026l";

pub struct Recording {
    pub path: PathBuf,
    size: Size,
    events: Vec<(f64, String, String)>,
}

pub enum Event<'a> {
    /// The screen's styles are left out.
    Frame,
    Input(&'a str),
    /// The true state, and perhaps more that the screen should tell.
    Marker {
        state: &'a str,
        detail: &'a str,
    },
}

impl Recording {
    /// Every recording of a kind, from all folders.
    pub fn all_of(kind: &str) -> Vec<Self> {
        let folders = ["../../tests/recordings", "tests/recordings"];
        let mut paths = Vec::from(folders.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
        let mut found = Vec::new();
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else if path.file_name().unwrap().to_str().unwrap().split('-').next() == Some(kind) {
                found.push(Self::load(path));
            }
        }
        found
    }

    pub fn load(path: PathBuf) -> Self {
        let mut bytes = fs::read(&path).unwrap();
        if path.extension().is_some_and(|extension| extension == "zst") {
            bytes = zstd::decode_all(&bytes[..]).unwrap();
        }
        let mut lines = str::from_utf8(&bytes).unwrap().lines();
        let header: serde_json::Value = serde_json::from_str(lines.next().unwrap()).unwrap();
        let [cols, rows] = ["width", "height"].map(|key| header[key].as_u64().unwrap().try_into().unwrap());
        let events = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { path, size: Size { cols, rows }, events }
    }

    /// Gives each event with its time in seconds and the screen at that moment.
    pub fn play(&self, mut visit: impl FnMut(f64, Event, &Screen)) {
        let mut terminal = Terminal::new(self.size, 1 << 16);
        let mut show = |terminal: &mut Terminal, time: f64, event: Event| {
            let text = terminal.screen_text();
            let rows =
                if matches!(event, Event::Marker { .. }) { terminal.screen_rows() } else { Vec::new() };
            let (title, progress) = (terminal.title(), terminal.progress());
            visit(
                time,
                event,
                &Screen { text: &text, rows: &rows, cursor: Some(terminal.cursor()), title, progress },
            );
        };
        let mut detail = "";
        for (time, code, data) in &self.events {
            match code.as_str() {
                "o" => data.split_inclusive(FRAME_END).for_each(|piece| {
                    terminal.feed(piece.as_bytes());
                    if !terminal.mid_update() {
                        show(&mut terminal, *time, Event::Frame);
                    }
                }),
                "i" => show(&mut terminal, *time, Event::Input(data)),
                "e" => detail = data,
                "m" => show(
                    &mut terminal,
                    *time,
                    Event::Marker { state: data, detail: std::mem::take(&mut detail) },
                ),
                _ => {}
            }
        }
    }
}
