//! The commands that describe all the others: completion scripts, the man page and `docs/cli.md`.

use std::fmt::Write;

use clap::{Arg, Command, value_parser};
use clap_complete::Shell;
use herdr_sdk::proto::VERSION;

use crate::catalog::{Node, Written};
use crate::invocation::{Invocation, switch};
use crate::output::{Outcome, print};

pub const COMMANDS: &[Written] = &[
    Written::new("completion", "Print a completion script for a shell.", completion_args, completion),
    Written::new("man", "Print the manual page.", man_args, man),
];

fn completion_args(command: Command) -> Command {
    command
        .alias("completions")
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell."))
}

fn completion(invocation: &Invocation) -> Outcome {
    let shell = *invocation.matches.get_one::<Shell>("SHELL").expect("it is required");
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Node::ROOT.parser(), "herdr", &mut script);
    print(script)
}

fn man_args(command: Command) -> Command {
    command.arg(switch("markdown", "Print it as Markdown instead of roff."))
}

fn man(invocation: &Invocation) -> Outcome {
    let mut root = Node::ROOT.parser().disable_help_subcommand(true).disable_help_flag(true);
    root.build();
    let mut entries = Vec::new();
    collect(&mut root, &mut entries);
    print(if invocation.has("markdown") { markdown(&entries) } else { roff(&entries) })
}

/// What the manual says of one command or group.
struct Entry {
    name: String,
    about: String,
    /// `None` for a mere group.
    usage: Option<String>,
    /// Each argument and its help.
    arguments: Vec<(String, String)>,
}

fn collect(command: &mut Command, entries: &mut Vec<Entry>) {
    let is_root = entries.is_empty();
    let shown = command.get_arguments().filter(|arg| !arg.is_hide_set() && (is_root || !arg.is_global_set()));
    let arguments = shown.map(|arg| (arg.to_string(), help(arg))).collect();
    let usage = command.render_usage().to_string().trim_start_matches("Usage: ").to_owned();
    entries.push(Entry {
        name: command.get_bin_name().unwrap_or_default().into(),
        about: command.get_about().unwrap_or_default().to_string(),
        usage: (!command.is_subcommand_required_set()).then_some(usage),
        arguments,
    });
    command
        .get_subcommands_mut()
        .filter(|below| !below.is_hide_set())
        .for_each(|below| collect(below, entries));
}

fn help(argument: &Arg) -> String {
    let help = argument.get_help().unwrap_or_default();
    let values: Vec<_> =
        argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
    if values.is_empty() { help.to_string() } else { format!("{help} One of {}.", values.join(", ")) }
}

const CONVENTIONS: &str = include_str!("conventions.md");

fn markdown(entries: &[Entry]) -> String {
    let mut page =
        format!("# Command line\n\n<!-- Generated: herdr man --markdown > docs/cli.md -->\n\n{CONVENTIONS}");
    for Entry { name, about, usage, arguments } in entries {
        let level = if name.split(' ').count() > 2 { "###" } else { "##" };
        _ = writeln!(page, "\n{level} {name}\n\n{about}");
        if let Some(usage) = usage {
            _ = writeln!(page, "\n```text\n{usage}\n```");
        }
        if !arguments.is_empty() {
            page += "\n| Argument | Meaning |\n|---|---|\n";
        }
        for (argument, help) in arguments {
            _ = writeln!(page, "| `{argument}` | {} |", help.replace('|', "\\|"));
        }
    }
    page
}

fn roff(entries: &[Entry]) -> String {
    let escaped = |text: &str| {
        let lines =
            text.lines().map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")));
        lines.collect::<String>()
    };
    let mut page = format!(
        ".TH HERDR 1 \"\" \"herdr {VERSION}\"\n.SH NAME\nherdr \\- a terminal workspace manager for AI coding agents\n\
         .SH CONVENTIONS\n"
    );
    for convention in CONVENTIONS.split("\n- ") {
        _ = write!(page, ".PP\n{}", escaped(&convention.trim_start_matches("- ").replace("\n  ", "\n")));
    }
    page += ".SH COMMANDS\n";
    for Entry { name, about, usage, arguments } in entries {
        _ = write!(page, ".SS\n{}{}", escaped(name), escaped(about));
        if let Some(usage) = usage {
            _ = write!(page, ".PP\n.B\n{}", escaped(usage));
        }
        for (argument, help) in arguments {
            _ = write!(page, ".TP\n.B\n{}{}", escaped(argument), escaped(help));
        }
    }
    page
}
