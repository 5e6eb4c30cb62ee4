//! A `Pty` on a real PTY, with the test in the program's place.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::v1::{self as pb, Input, OutputSince, ReadFormat, ReadSource, output_match};
use herdr_pty::{Pty, PtyOptions, Size};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio_stream::StreamExt;

const SIZE: Size = Size { cols: 40, rows: 5 };

struct Program {
    tty: Arc<File>,
    master: OwnedFd,
    store: OwnedFd,
}

impl Program {
    fn new() -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&master).and_then(|()| pty::unlockpt(&master)).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let tty = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).unwrap();
        let mut settings = termios::tcgetattr(&tty).unwrap();
        settings.make_raw();
        termios::tcsetattr(&tty, OptionalActions::Now, &settings).unwrap();
        Self { tty: Arc::new(tty.into()), master, store: herdr_os::shared_memory().unwrap() }
    }

    /// A new server's view of this program.
    fn serve(&self, history_limit: usize) -> Arc<Pty> {
        let (master, store) = (self.master.try_clone().unwrap(), self.store.try_clone().unwrap());
        Pty::start(PtyOptions { master, store, size: SIZE, history_limit }, |_| {}).unwrap()
    }

    fn write(&self, output: impl Into<String>) -> JoinHandle<()> {
        let (tty, output) = (self.tty.clone(), output.into());
        spawn_blocking(move || (&*tty).write_all(output.as_bytes()).unwrap())
    }

    async fn read(&self, length: usize) -> String {
        let (tty, mut input) = (self.tty.clone(), vec![0; length]);
        let reading = spawn_blocking(move || (&*tty).read_exact(&mut input).map(|()| input));
        String::from_utf8(within(reading).await.unwrap().unwrap()).unwrap()
    }
}

async fn within<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.unwrap()
}

fn regex(pattern: &str, since: OutputSince) -> pb::WaitForOutputRequest {
    let kind = Some(output_match::Kind::Regex(pattern.into()));
    let (test, since) = (Some(pb::OutputMatch { kind }), since.into());
    pb::WaitForOutputRequest { r#match: test, since, timeout_ms: Some(60_000), ..Default::default() }
}

async fn shows(pty: &Pty, pattern: &str) {
    pty.wait_for_output(&regex(pattern, OutputSince::All)).await.unwrap();
}

fn numbered_lines(count: usize) -> String {
    (0..count).map(|number| format!("\x1b[3{}m行 {number}\x1b[m\r\n", number % 8)).collect()
}

#[tokio::test]
async fn an_update_is_shown_whole_or_given_up_on() {
    let program = Program::new();
    let pty = program.serve(0);
    let mut frames = pin!(pty.frames());
    assert!(frames.next().await.unwrap().full);
    let top_row = |frame: Option<pb::ScreenFrame>| frame.unwrap().rows[0].runs[0].text.clone();

    // Past the pause between frames, in which any state may be skipped.
    tokio::time::sleep(Duration::from_millis(50)).await;
    program.write("\x1b[?2026hone\x1b[?2026l\x1b[?2026h\x1b[2J\x1b[Hhalf");
    assert_eq!(top_row(within(frames.next()).await), "one");
    let began = std::time::Instant::now();
    assert_eq!(top_row(within(frames.next()).await), "half");
    assert!(began.elapsed() > Duration::from_millis(300), "{:?}", began.elapsed());
    pty.close();
    assert_eq!(within(frames.next()).await, None);
}

#[tokio::test]
async fn stalled_watchers_never_hold_up_the_program() {
    let program = Program::new();
    let pty = program.serve(0);
    let (mut frames, mut raw) = (pin!(pty.frames()), pin!(pty.raw_output()));
    frames.next().await;
    let output = "a line of a flood\r\n".repeat(300_000) + "end";
    within(program.write(&output)).await.unwrap();
    shows(&pty, "end").await;
    pty.close();

    assert_eq!(frames.next().await.unwrap().rows[4].runs[0].text, "end");
    let (mut skipped, mut taken) = (0, 0);
    while let Some(chunk) = raw.next().await {
        (skipped, taken) = (skipped + chunk.skipped_bytes as usize, taken + chunk.data.len());
    }
    assert!(skipped > 0 && skipped + taken == output.len());
}

#[tokio::test]
async fn a_collector_gets_every_byte_however_late_it_reads() {
    let program = Program::new();
    let pty = program.serve(0);
    let (collected, output) = (pty.whole_output(), numbered_lines(150_000));
    let writing = program.write(&output);
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert!(!writing.is_finished());
    let exit = async {
        writing.await.unwrap();
        pty.drain().await;
    };
    let (chunks, ()) = within(async { tokio::join!(collected.collect::<Vec<_>>(), exit) }).await;
    assert!(chunks.concat() == output.as_bytes());
}

#[tokio::test]
async fn a_wait_sees_a_line_that_nothing_keeps_and_ends_with_the_pane() {
    let program = Program::new();
    let pty = program.serve(0);
    let request = |text: &str| {
        let kind = Some(output_match::Kind::Substring(text.into()));
        pb::WaitForOutputRequest { r#match: Some(pb::OutputMatch { kind }), ..regex("", OutputSince::Now) }
    };
    let (passing, prompt, never) = (request("行 12345"), request("[y/n]"), request("never"));
    let run = async {
        program.write(numbered_lines(20_000) + "Go on? [y/n] ");
        let prompt = pty.wait_for_output(&prompt).await;
        pty.close();
        prompt
    };
    let (passing, never, prompt) =
        tokio::join!(biased; pty.wait_for_output(&passing), pty.wait_for_output(&never), run);
    assert_eq!((passing.unwrap(), prompt.unwrap()), ("行 12345".into(), "Go on? [y/n]".into()));
    assert_eq!(never.unwrap_err().code, "pane_closed");
}

#[tokio::test]
async fn input_is_whole_ordered_and_bounded() {
    let program = Program::new();
    let pty = program.serve(0);
    program.write("\x1b[?2004hready");
    shows(&pty, "ready").await;
    let paste = "0123456789".repeat(500_000);
    pty.send(vec![Input::paste(&paste)]).await.unwrap();
    assert_eq!(pty.send(vec![Input::raw(vec![0; 30 << 20])]).await.unwrap_err().code, "limit_exceeded");

    let mut next = pin!(pty.send(vec![Input::raw("next")]));
    assert!(tokio::time::timeout(Duration::from_millis(100), &mut next).await.is_err());
    let expected = format!("\x1b[200~{paste}\x1b[201~next");
    let (sent, read) = tokio::join!(next, program.read(expected.len()));
    assert!(sent.is_ok() && read == expected);
}

#[tokio::test]
async fn a_turn_keeps_other_typing_out_but_lets_answers_pass() {
    let program = Program::new();
    let pty = program.serve(0);
    let turn = pty.lock_input().await;
    turn.send(vec![Input::raw("prompt")]).await.unwrap();
    pty.try_send(vec![Input::raw("viewer")]).unwrap();
    let finish = async {
        program.write("\x1b[5n");
        assert_eq!(program.read(10).await, "prompt\x1b[0n");
        turn.send(vec![Input::raw("\r")]).await.unwrap();
        drop(turn);
    };
    tokio::join!(pty.send(vec![Input::raw("script")]), finish).0.unwrap();
    assert_eq!(program.read(13).await, "\rviewerscript");
    assert_eq!(pty.activity().borrow().input, 4);
}

#[tokio::test]
async fn hand_overs_in_a_flood_lose_no_byte_either_way() {
    let program = Program::new();
    let (mut pty, typed) = (program.serve(10_000_000), "0123456789".repeat(20_000));
    pty.send(vec![Input::raw(typed.as_str())]).await.unwrap();
    let writing = program.write(numbered_lines(100_000));
    for round in 0.. {
        let mut activity = pty.activity();
        _ = tokio::time::timeout(Duration::from_millis(50), activity.changed()).await;
        pty.freeze();
        let next = program.serve(10_000_000);
        if round % 3 == 0 {
            // The new server reads for a moment and gives up, so the old one goes on.
            tokio::time::sleep(Duration::from_millis(1)).await;
            next.freeze();
            next.close();
            pty.thaw();
        } else {
            std::mem::replace(&mut pty, next).close();
        }
        if round > 3 && writing.is_finished() {
            break;
        }
    }
    shows(&pty, "^行 99999$").await;
    let text = pty.read(ReadSource::RecentUnwrapped, ReadFormat::Text, Some(u32::MAX)).await.text;
    assert!(text.lines().eq((0..100_000).map(|number| format!("行 {number}"))));
    let (sent, read) = tokio::join!(pty.send(vec![Input::raw("!")]), program.read(typed.len() + 1));
    assert!(sent.is_ok() && read == typed + "!");
}
