//! Waits for a line of output.

use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::output_match::Kind;
use herdr_proto::v1::{self as pb, OutputSince};
use herdr_proto::{Error, Result};
use herdr_terminal::{Terminal, Transcript};
use memchr::memmem;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::{Pty, off_thread_unless};

const MAX_PATTERN_BYTES: usize = 16 << 10;
const MAX_COMPILED_BYTES: usize = 2 << 20;
/// A line with no end yet, such as a prompt, counts once output has paused for this long…
const PAUSE: Duration = Duration::from_millis(10);
/// …or has gone on for this many such pauses.
const MAX_PAUSES: usize = 20;

enum Pattern {
    Text(String),
    Regex(regex::Regex),
}

impl Pattern {
    async fn new(test: Option<&pb::OutputMatch>) -> Result<Self> {
        match test.and_then(|test| test.kind.clone()) {
            None => Err(Error::invalid("invalid_params", "give the text or the regex to wait for")),
            Some(Kind::Substring(text) | Kind::Regex(text)) if text.len() > MAX_PATTERN_BYTES => {
                Err(Error::limit(format!("a pattern is limited to {MAX_PATTERN_BYTES} bytes")))
            }
            Some(Kind::Substring(text)) => Ok(Self::Text(text)),
            Some(Kind::Regex(text)) => {
                let compile = move || regex::RegexBuilder::new(&text).size_limit(MAX_COMPILED_BYTES).build();
                let regex = off_thread_unless(false, compile).await;
                regex.map(Self::Regex).map_err(|error| Error::invalid("invalid_regex", error))
            }
        }
    }

    fn matches(&self, line: &str) -> bool {
        match self {
            Self::Text(text) => line.contains(text),
            Self::Regex(regex) => regex.is_match(line),
        }
    }

    /// The first of these lines that matches.
    fn first_in<'a>(&self, lines: &'a str) -> Option<&'a str> {
        // One search of them all is far quicker than a search of each.
        let from = match self {
            Self::Text(text) => memmem::find(lines.as_bytes(), text.as_bytes())?,
            Self::Regex(_) => 0,
        };
        let line_start = lines[..from].rfind('\n').map_or(0, |end| end + 1);
        lines[line_start..].lines().find(|line| self.matches(line))
    }

    async fn find_in(self: Arc<Self>, transcript: Transcript, lines: Option<u32>) -> Option<String> {
        let quick = transcript.is_quick_to_search(lines);
        off_thread_unless(quick, move || transcript.find_line(lines, |line| self.matches(line))).await
    }
}

/// The waits that the reader shows each new line to.
#[derive(Default)]
pub struct Waits {
    pending: Mutex<Vec<(Arc<Pattern>, oneshot::Sender<String>)>>,
    waking: tokio::sync::Mutex<()>,
}

impl Waits {
    pub fn check(&self, terminal: &mut Terminal) {
        let mut waits = self.pending.lock();
        if waits.is_empty() {
            return;
        }
        let lines = terminal.take_new_lines();
        for (pattern, found) in std::mem::take(&mut *waits) {
            match pattern.first_in(&lines) {
                Some(line) => _ = found.send(line.to_owned()),
                None if found.is_closed() => {}
                None => waits.push((pattern, found)),
            }
        }
        terminal.collect_lines(!waits.is_empty());
    }

    /// One line can end hundreds of waits. They go on one at a time, with other work between them.
    async fn wake_in_turn(&self) {
        let _turn = self.waking.lock().await;
        tokio::task::yield_now().await;
    }

    fn add(&self, pattern: Arc<Pattern>, terminal: &mut Terminal) -> oneshot::Receiver<String> {
        let (sender, found) = oneshot::channel();
        let mut waits = self.pending.lock();
        waits.retain(|(_, found)| !found.is_closed());
        if waits.is_empty() {
            terminal.collect_lines(false);
        }
        waits.push((pattern, sender));
        terminal.collect_lines(true);
        found
    }
}

pub async fn wait(pty: &Pty, request: &pb::WaitForOutputRequest) -> Result<String> {
    let pattern = Arc::new(Pattern::new(request.r#match.as_ref()).await?);
    let (source, since) = (request.source(), request.since());
    let (earlier, found) = {
        let mut terminal = pty.terminal();
        let earlier = match since {
            OutputSince::Now => None,
            OutputSince::All => Some(terminal.transcript(source)),
            OutputSince::Command | OutputSince::Unspecified => Some(terminal.command_output(source)),
        };
        (earlier, pty.waits.add(pattern.clone(), &mut terminal))
    };
    let live = next_match(pty, &pattern, found);
    let live = tokio::time::timeout(request.timeout_ms.map_or(Duration::MAX, Duration::from_millis), live);
    if let Some(earlier) = earlier
        && let Some(line) = pattern.clone().find_in(earlier, request.lines).await
    {
        return Ok(line);
    }
    if let Ok(outcome) = live.await {
        pty.waits.wake_in_turn().await;
        return outcome;
    }
    let everything = (since != OutputSince::All).then(|| pty.terminal().transcript(source));
    let older = match everything {
        Some(everything) => pattern.find_in(everything, request.lines).await,
        None => None,
    };
    let hint =
        older.map_or("", |_| "; older text or the command's echo matches, which `--since all` searches too");
    Err(Error::timeout(format!("timed out waiting for output match{hint}")))
}

/// Subscribes at once, and resolves at the first match from then on.
fn next_match(
    pty: &Pty,
    pattern: &Pattern,
    found: oneshot::Receiver<String>,
) -> impl Future<Output = Result<String>> {
    let mut activity = pty.activity();
    let unfinished = async move {
        loop {
            let closed = activity.borrow().closed || activity.changed().await.is_err();
            for _ in 0..if closed { 0 } else { MAX_PAUSES } {
                tokio::time::sleep(PAUSE).await;
                if !activity.has_changed().unwrap_or(false) {
                    break;
                }
                activity.mark_unchanged();
            }
            if let Some(line) = pty.terminal().unfinished_line().filter(|line| pattern.matches(line)) {
                return Ok(line);
            }
            if closed {
                return Err(Error::failed("pane_closed", "the pane closed before any output matched"));
            }
        }
    };
    async move {
        tokio::select! {
            biased;
            Ok(line) = found => Ok(line),
            outcome = unfinished => outcome,
        }
    }
}
