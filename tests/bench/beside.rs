//! The same work given to Herdr, to tmux and, where it applies, to a bare PTY.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use herdr_tests::{OnPty, Session};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::samples::{self, Kind};
use crate::subject::{Program, Subject, spin};
use crate::{Figures, median_of, millis, percentile, shown};

const SECOND: Duration = Duration::from_secs(1);

pub async fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let floods = [Kind::Log, Kind::Colour, Kind::Cjk, Kind::Redraw].map(|kind| {
        let file = scratch.path().join(format!("{kind:?}").to_lowercase());
        fs::write(&file, samples::output(kind, |bytes, _| bytes >= 20_000_000)).unwrap();
        file
    });
    let (herdr, tmux) = (measure(Program::Herdr, &floods).await, measure(Program::Tmux, &floods).await);
    let bare = bare_floods(&floods).await;
    println!("| | Herdr | tmux | Herdr ÷ tmux | Bare PTY | Herdr ÷ bare |\n|---|--:|--:|--:|--:|--:|");
    for (name, ours) in herdr {
        let against = |others: &Figures| match others.iter().find(|(other, _)| *other == name) {
            Some((_, theirs)) if *theirs > 0.0 => format!("{} | {:.2}", shown(*theirs), ours / theirs),
            Some(_) => "0 | ".to_owned(),
            None => " | ".to_owned(),
        };
        println!("| {name} | {} | {} | {} |", shown(ours), against(&tmux), against(&bare));
    }
}

async fn measure(program: Program, floods: &[PathBuf; 4]) -> Figures {
    let mut figures = calls(program).await;
    for (file, attached) in floods.iter().map(|file| (file, false)).chain([(&floods[1], true)]) {
        figures.extend(flood(program, file, attached).await);
    }
    figures.extend(echo(program, &floods[1]).await);
    figures.extend(at_rest(program).await);
    figures.extend(agents(program).await);
    if program == Program::Herdr {
        figures.push(("`wait-output` wakes, ms".into(), wake().await));
    }
    figures
}

async fn calls(program: Program) -> Figures {
    let cold = median_of(15, async || {
        let mut subject = Subject::prepare(program);
        millis(async { (subject.start(), subject.ask(&subject.first, "true")) }).await
    });
    let cold = cold.await;
    let subject = Subject::started(program).await;
    let call = median_of(300, async || millis(async { subject.list() }).await).await;
    let pane = median_of(40, async || millis(async { subject.new_pane() }).await).await;
    vec![
        ("CLI call, ms".into(), call),
        ("New pane, ms".into(), pane),
        ("Cold start to a first command, ms".into(), cold),
    ]
}

fn flood_name(file: &Path, attached: bool, unit: &str) -> String {
    format!(
        "20 MB {}{}: {unit}, ms",
        file.file_name().unwrap().display(),
        if attached { ", attached" } else { "" }
    )
}

async fn flood(program: Program, file: &Path, attached: bool) -> Figures {
    let mut subject = Subject::started(program).await;
    if attached {
        let mut terminal = subject.attach();
        std::thread::spawn(move || io::copy(&mut terminal, &mut io::sink()));
        sleep(SECOND);
    }
    let (mut walls, mut cpus) = (Vec::new(), Vec::new());
    for round in 0..3 {
        let before = subject.cpu_millis();
        let line = format!(
            "date +%s%N; cat {} >&2; date +%s%N; printf '\\033[40H\\nover%d\\n' {round} >&2",
            file.display()
        );
        let times: Vec<u64> =
            subject.ask(&subject.first, &line).lines().map(|time| time.parse().unwrap()).collect();
        spin(|| subject.read(&subject.first, 40).contains(&format!("over{round}")).then_some(()));
        walls.push((times[1] - times[0]) as f64 / 1e6);
        cpus.push(subject.cpu_millis() - before);
    }
    [("wall", walls), ("CPU", cpus)]
        .map(|(unit, values)| (flood_name(file, attached, unit), percentile(values, 50)))
        .into()
}

async fn bare_floods(floods: &[PathBuf]) -> Figures {
    let (home, mut figures) = (Session::prepare(), Figures::new());
    for file in floods {
        let wall = median_of(3, async || {
            let mut cat = OnPty::spawn(&home, [Path::new("cat"), file], (120, 40));
            millis(async { (io::copy(&mut cat.terminal(), &mut io::sink()), cat.child.wait()) }).await
        });
        figures.push((flood_name(file, false, "wall"), wall.await));
    }
    figures
}

async fn echo(program: Program, flood: &Path) -> Figures {
    let mut subject = Subject::started(program).await;
    let (terminal, other) = (subject.attach(), subject.new_pane());
    subject.run(&subject.first, "clear; cat");
    sleep(SECOND);
    let mut figures = Figures::new();
    for name in ["Key echo", "Key echo beside a flood"] {
        // Letters that end no escape sequence, so that seeing one means that it was drawn.
        let times: Vec<_> = b"VWYQ".iter().cycle().take(100).map(|&key| keystroke(&terminal, key)).collect();
        figures.extend(
            [("median", 50), ("p95", 95)]
                .map(|(label, at)| (format!("{name}: {label}, ms"), percentile(times.clone(), at))),
        );
        subject.run(&other, &format!("for round in $(seq 200); do cat {}; done", flood.display()));
    }
    figures
}

fn keystroke(mut terminal: &File, key: u8) -> f64 {
    let (mut buffer, pause) = (vec![0; 1 << 16], Timespec { tv_sec: 0, tv_nsec: 30_000_000 });
    let mut shows =
        move |key| terminal.read(&mut buffer).map(|length| buffer[..length].contains(&key)).unwrap();
    while poll(&mut [PollFd::new(terminal, PollFlags::IN)], Some(&pause)).unwrap() > 0 {
        shows(key);
    }
    let began = Instant::now();
    terminal.write_all(&[key]).unwrap();
    while !shows(key) {}
    began.elapsed().as_secs_f64() * 1e3
}

async fn at_rest(program: Program) -> Figures {
    let subject = Subject::started(program).await;
    let panes: Vec<_> = (1..100).map(|_| subject.new_pane()).chain([subject.first.clone()]).collect();
    sleep(8 * SECOND);
    let before = subject.cpu_millis();
    sleep(4 * SECOND);
    let (idle_cpu, idle_memory) = ((subject.cpu_millis() - before) / 4.0, subject.megabytes());
    subject.home.write("lines", samples::lines(Kind::Colour, 5000));
    panes.iter().for_each(|pane| drop(subject.ask(pane, "cat ~/lines >&2")));
    sleep(3 * SECOND);
    let full_memory = subject.megabytes();
    let mut panes = panes.iter();
    let read =
        median_of(50, async || millis(async { subject.read(panes.next().unwrap(), 1000) }).await).await;
    vec![
        ("100 idle panes: CPU, ms/s".into(), idle_cpu),
        ("100 idle panes: memory, MB".into(), idle_memory),
        ("100 panes of 5,000 lines: memory, MB".into(), full_memory),
        ("Read 1,000 lines, ms".into(), read),
    ]
}

fn tty_of(subject: &Subject, pane: &str) -> File {
    File::options().write(true).custom_flags(libc::O_NOCTTY).open(subject.ask(pane, "tty")).unwrap()
}

/// Replays ten seconds of the recorded agents into 50 panes, each under a process of its agent's name.
async fn agents(program: Program) -> Figures {
    let subject = Subject::started(program).await;
    let kinds = ["claude", "codex", "copilot", "gemini", "kilo", "kimi", "opencode", "pi", "qwen"];
    let (mut ttys, mut timeline) = (Vec::new(), Vec::new());
    for (index, kind) in kinds.iter().cycle().take(50).enumerate() {
        let (pane, stand_in) = (subject.new_pane(), subject.home.home().join(kind));
        if !stand_in.exists() {
            fs::copy("/bin/cat", stand_in).unwrap();
        }
        ttys.push(tty_of(&subject, &pane));
        subject.run(&pane, &format!("clear; stty raw -echo; ~/{kind} >/dev/null"));
        let cast = fs::read_to_string(format!(
            "{}/../tests/recordings/{kind}-120x40.cast",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        let events = cast.lines().filter_map(|line| serde_json::from_str::<(f64, char, String)>(line).ok());
        let start = 4.0 + index as f64 * 0.4;
        timeline.extend(events.filter(|event| event.1 == 'o').map(|(at, _, text)| (at - start, index, text)));
    }
    timeline.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (earlier, timed) = timeline.split_at(timeline.partition_point(|event| event.0 < 0.0));
    earlier.iter().for_each(|(_, index, text)| (&ttys[*index]).write_all(text.as_bytes()).unwrap());
    sleep(2 * SECOND);
    let (began, before) = (Instant::now(), subject.cpu_millis());
    for (at, index, text) in timed.iter().take_while(|event| event.0 < 10.0) {
        sleep(Duration::from_secs_f64(*at).saturating_sub(began.elapsed()));
        (&ttys[*index]).write_all(text.as_bytes()).unwrap();
    }
    vec![(
        "50 agents at work: CPU, ms/s".into(),
        (subject.cpu_millis() - before) / began.elapsed().as_secs_f64(),
    )]
}

/// From a program's output to the exit of a command that was waiting for it.
async fn wake() -> f64 {
    let subject = Subject::started(Program::Herdr).await;
    let (mut tty, mut round) = (tty_of(&subject, &subject.first), 0);
    let once = async || {
        round += 1;
        let mark = format!("<{round}>");
        let mut command = subject.command(&["pane", "wait-output", &subject.first, "--match", &mark]);
        let mut waiter = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        sleep(SECOND / 10);
        millis(async { (writeln!(tty, "{mark}"), assert!(waiter.wait().unwrap().success())) }).await
    };
    median_of(21, once).await
}
