//! Which agent a foreground group is, and how it is resumed.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use herdr_detection::Catalog;
use herdr_os::Process;

/// Above any real process id, so nothing is read from the machine.
const LEADER: u32 = 1 << 30;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// Each member is its kernel name, then its command line. The first leads the group.
fn recognise(members: &[&str]) -> Option<(String, u32)> {
    let process = |(pid, member): (u32, &&str)| {
        let (name, argv) = member.split_once(' ').unwrap();
        Process { pid, parent: 1, group: LEADER, name: name.into(), argv: words(argv) }
    };
    let group: Vec<Process> = (LEADER..).zip(members).map(process).collect();
    Catalog::default().recognise(&group, LEADER).map(|(kind, pid)| (kind.id.clone(), pid - LEADER))
}

#[test]
fn all_23_kinds_are_recognised_bare_and_behind_each_wrapper() {
    let catalog = Catalog::default();
    assert_eq!(catalog.kinds().count(), 23);
    for kind in catalog.kinds() {
        let program = &kind.executable;
        for member in [
            format!("{program} {program}"),
            format!("node node --require preload.js /usr/lib/bin/{program}.js"),
            format!("MainThread /opt/node --max-old-space-size=9 -- /x/.bin/{program}"),
            format!("bun bun /home/u/.bun/bin/{program}"),
            format!("python3.12 python3.12 -X utf8 /venv/bin/{program}"),
            format!("sh /bin/sh -e /usr/local/bin/{program}"),
            format!(".x-wrapped /nix/store/abc/bin/{program}"),
            format!(".x-wrapped /nix/store/abc/bin/.{program}-wrapped"),
            format!("node {}.EXE", program.to_uppercase()),
        ] {
            assert_eq!(recognise(&[&member]), Some((kind.id.clone(), 0)), "{member}");
        }
    }
}

#[test]
fn packages_are_known_by_their_entry_script_alone() {
    let kind = |script: &str| recognise(&[&format!("node node /g/{script}")]).map(|found| found.0);
    assert_eq!(kind("node_modules/mastracode/dist/cli.js").unwrap(), "mastracode");
    assert_eq!(kind("node_modules/@qwen-code/qwen-code/dist/index.js").unwrap(), "qwen");
    assert_eq!(kind("node_modules/mastracode/dist/worker.js"), None);
    assert_eq!(kind("my_node_modules/mastracode/dist/cli.js"), None);
}

#[test]
fn mentioning_an_agent_does_not_make_one() {
    for member in [
        "my-codex-wrapper my-codex-wrapper",
        "node node server.js letta",
        "node node -e codex",
        "node node --eval=x codex",
        "python3 python3 -m hermes",
        "bash bash -lc claude",
        "zsh -zsh",
        "vim vim claude",
        "MainThread agent",
    ] {
        assert_eq!(recognise(&[member]), None, "{member}");
    }
}

#[test]
fn the_leader_wins_and_then_a_command_line_over_a_name() {
    assert_eq!(recognise(&["claude claude", "codex codex"]), Some(("claude".into(), 0)));
    assert_eq!(recognise(&["make make", "codex codex", "node node /b/gemini"]), Some(("gemini".into(), 2)));
    assert_eq!(recognise(&["make make", "codex codex", "amp amp"]), Some(("codex".into(), 1)));
}

#[test]
fn letta_counts_only_when_interactive() {
    let counts = |arguments: &str| recognise(&[&format!("MainThread node /b/letta {arguments}")]).is_some();
    assert!(["", "--agent a1", "--backend local", "--backend=local --new"].into_iter().all(counts));
    assert!(!["-p hi", "--output-format=json", "server", "--backend local agents"].into_iter().any(counts));
}

#[test]
fn a_link_is_followed_to_the_agent() {
    let directory = tempfile::tempdir().unwrap();
    let (target, link) = (directory.path().join("cursor-agent"), directory.path().join("agent"));
    std::fs::write(&target, "").unwrap();
    symlink(target, &link).unwrap();
    assert_eq!(recognise(&[&format!("MainThread {}", link.display())]), Some(("cursor".into(), 0)));
}

#[test]
fn the_environment_names_an_agent_behind_a_sandbox() {
    let kind = |hint: &str| {
        let mut command = Command::new("sh");
        command
            .args(["-c", "echo; read _"])
            .env("HERDR_AGENT", hint)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let found = Catalog::default().recognise(&[herdr_os::process(child.id()).unwrap()], child.id());
        child.wait().unwrap();
        found.map(|(kind, _)| kind.id.clone())
    };
    assert_eq!(kind(" Claude-Code ").unwrap(), "claude");
    assert_eq!(kind("nonsense"), None);
}

#[test]
fn a_reference_is_only_ever_a_value() {
    let resume = |kind: &str, session: &str| Catalog::default().kind(kind).unwrap().resume(session);
    assert_eq!(resume("pi", "/a b/$1.jsonl").unwrap(), ["pi", "--session", "/a b/$1.jsonl"]);
    assert_eq!(resume("copilot", "s1").unwrap(), ["copilot", "--resume=s1"]);
    assert_eq!(resume("letta", "default:a1").unwrap(), words("letta --conversation default --agent a1"));
    for (kind, session) in
        [("letta", "default:"), ("letta", "default:-p"), ("codex", "--yolo"), ("amp", "s1")]
    {
        assert_eq!(resume(kind, session), None, "{kind} {session}");
    }
}

#[test]
fn flags_that_bypass_permissions_are_kept_only_if_the_user_lists_them() {
    let claude = Catalog::default().kind("claude").unwrap();
    let kept = |argv: &str, extra: &str| claude.kept_flags(&words(argv), &words(extra)).join(" ");
    let bold = "claude --model opus --dangerously-skip-permissions --permission-mode bypassPermissions fix";
    assert_eq!(kept(bold, ""), "--model opus");
    assert_eq!(kept(bold, "--dangerously-skip-permissions"), "--model opus --dangerously-skip-permissions");
    assert_eq!(kept(bold, "--permission-mode="), "--model opus --permission-mode bypassPermissions");
    assert_eq!(kept("node /b/claude --permission-mode=plan -- --model x", ""), "--permission-mode=plan");
    assert_eq!(kept("claude --model --dangerously-skip-permissions", ""), "");
}
