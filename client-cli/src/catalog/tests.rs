use std::path::Path;

use clap::error::ErrorKind;
use herdr_sdk::proto::json;
use herdr_sdk::proto::schema::METHODS;
use serde_json::{Value, json};

use super::*;

const SKILL: &str = include_str!("../commands/skill.md");

/// The words of the shell command that `line` begins with, up to any operator or comment.
fn words(line: &str) -> Vec<OsString> {
    let (mut words, mut word, mut quote, mut depth) = (Vec::new(), None::<String>, None, 0);
    for c in line.chars() {
        match (quote, c) {
            (None, '|' | '&' | ';' | ')' | '<' | '>' | '#') if depth == 0 => break,
            (None, ' ') if depth == 0 => words.extend(word.take()),
            (None, '"' | '\'') => (quote, word) = (Some(c), word.or(Some(String::new()))),
            (Some(open), _) if open == c => quote = None,
            _ => {
                depth += i32::from(quote.is_none() && c == '(') - i32::from(quote.is_none() && c == ')');
                word.get_or_insert_default().push(c);
            }
        }
    }
    words.into_iter().chain(word).map(Into::into).collect()
}

fn parsed(line: &str) -> Result<Invocation, clap::Error> {
    parse(words(line))
}

fn request(line: &str) -> Value {
    let invocation = parsed(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    invocation.rpc().request(&invocation).unwrap()
}

#[test]
fn every_parser_is_consistent_and_described() {
    fn check(command: &Command) {
        assert!(command.get_about().is_some_and(|about| !about.to_string().is_empty()), "{command}");
        command.get_subcommands().for_each(check);
    }
    check(&Node::ROOT.parser());
    Node::ROOT.parser().debug_assert();
}

#[test]
fn every_rpc_has_a_command_that_leads_to_it() {
    for method in METHODS {
        let node = method.command.split(' ').try_fold(Node::ROOT, Node::child);
        let node = node.unwrap_or_else(|| panic!("{} has no command", method.path));
        let is_generated = node.rpc().is_some_and(|rpc| rpc.method.path == method.path);
        assert!(is_generated || node.written().is_some(), "{}", method.path);
    }
}

#[test]
fn every_generated_command_makes_a_valid_request_from_its_required_arguments() {
    for rpc in RPCS.iter().filter(|rpc| Node { path: rpc.method.command }.written().is_none()) {
        let parser = Node { path: rpc.method.command }.parser();
        let first_of_group = |arg: &Arg| {
            parser
                .get_groups()
                .any(|group| group.is_required_set() && group.get_args().next() == Some(arg.get_id()))
        };
        let mut line = rpc.method.command.to_owned();
        for arg in parser.get_arguments().filter(|arg| arg.is_required_set() || first_of_group(arg)) {
            let any = if arg.get_id() == "FILE" { "/dev/null" } else { "1" };
            let value =
                arg.get_possible_values().first().map_or(any.into(), |value| value.get_name().to_owned());
            line += &arg.get_long().map_or(format!(" {value}"), |flag| format!(" --{flag} {value}"));
        }
        json::to_wire(rpc.method.request, &request(&line)).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

#[test]
fn each_form_of_argument_reaches_its_field() {
    for (line, expected) in [
        ("pane run p ls -la --session x", json!({"pane_id": "p", "text": "ls -la --session x"})),
        ("pane rename p -x y", json!({"pane_id": "p", "label": "-x y"})),
        ("pane rename p --clear", json!({"pane_id": "p"})),
        ("pane zoom --pane=p --off", json!({"pane_id": "p", "mode": "off"})),
        ("pane move p --new-tab", json!({"pane_id": "p", "focus": true})),
        ("pane move p --new-tab --no-focus", json!({"pane_id": "p", "focus": false})),
        (
            "pane read p --source recent_unwrapped --raw",
            json!({"pane_id": "p", "source": "recent_unwrapped", "format": "ansi"}),
        ),
        (
            "pane wait-output p --match --x",
            json!({"pane_id": "p", "match": {"type": "substring", "value": "--x"}}),
        ),
        ("tab create --env A=b=c --env D= --label -", json!({"env": {"A": "b=c", "D": ""}, "label": "-"})),
        (
            "workspace report-metadata w --source s --token a=1 --clear-token b",
            json!({"workspace_id": "w", "source": "s", "tokens": {"a": "1", "b": ""}}),
        ),
        (
            "agent prompt a '- one' --wait --until idle --until done",
            json!({"target": "a", "text": "- one", "wait": {"until": ["idle", "done"]}}),
        ),
        (
            "agent prompt a b --queue --timeout 5",
            json!({"target": "a", "text": "b", "queue": true, "wait": {"timeout_ms": 5}}),
        ),
        (
            "agent start a --kind k --pane p -- --session 'x y'",
            json!({"name": "a", "kind": "k", "pane_id": "p", "args": ["--session", "x y"]}),
        ),
    ] {
        assert_eq!(request(line), expected, "{line}");
    }
}

#[test]
fn the_session_flag_works_anywhere_but_among_words() {
    for line in [
        "--session s pane list",
        "pane --session=s list",
        "pane list --session s",
        "pane run p 'a b' --session s",
    ] {
        assert_eq!(parsed(line).unwrap().text("session"), Some("s"), "{line}");
    }
    assert_eq!(request("pane run p 'a b' --session s")["text"], "a b");
    assert_eq!(parsed("--session pane pane list").unwrap().text("session"), Some("pane"));
}

/// What follows each `herdr` that a shell line runs.
fn invocations(line: &str) -> Vec<&str> {
    let starts_command = |before: &str| before.is_empty() || before.ends_with(['|', '&', ';', '(', '$']);
    let found = line.match_indices("herdr ").filter(|(at, _)| starts_command(line[..*at].trim_end()));
    found.map(|(at, name)| &line[at + name.len()..]).collect()
}

/// Commands in `sh` blocks must be whole. Those in running text may leave arguments out.
fn complaints(page: &str) -> Vec<String> {
    use ErrorKind::*;
    let (mut complaints, mut fence) = (Vec::new(), None);
    for line in page.replace("\\\n", " ").lines() {
        if let Some(language) = line.trim().strip_prefix("```") {
            fence = fence.xor(Some(language.to_owned()));
        }
        let examples: Vec<_> = match fence.as_deref() {
            Some("sh" | "bash" | "console" | "") => invocations(line),
            Some(_) => continue,
            None => line.split('`').skip(1).step_by(2).flat_map(invocations).collect(),
        };
        for example in examples.into_iter().filter(|example| fence.is_some() || !example.contains(['…', '[']))
        {
            let Err(error) = parsed(example) else { continue };
            match error.kind() {
                DisplayHelp | DisplayVersion => {}
                ValueValidation if example.contains('$') => {}
                MissingRequiredArgument
                | MissingSubcommand
                | DisplayHelpOnMissingArgumentOrSubcommand
                | InvalidValue
                | ValueValidation
                    if fence.is_none() => {}
                _ => complaints.push(format!("herdr {example}\n{error}")),
            }
        }
    }
    complaints
}

#[test]
fn the_check_of_examples_finds_bad_ones() {
    let page = "`herdr pane splat`, `herdr pane get`\n```sh\nid=$(herdr pane get | jq .) # herdr x\nherdr tab list\n```";
    let found = complaints(page);
    assert!(found.len() == 2 && found[0].contains("splat") && found[1].contains("pane get"), "{found:?}");
}

#[test]
fn every_command_in_the_skill_and_the_docs_parses() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = [root.join("docs"), root].into_iter().flat_map(|directory| directory.read_dir().unwrap());
    let pages =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut found = complaints(SKILL);
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        found.extend(complaints(&text).iter().map(|complaint| format!("{}: {complaint}", page.display())));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
