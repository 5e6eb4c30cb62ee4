//! What an agent's program is called, and what a command line says it runs.

use serde::Deserialize;

const MAX_SUBMIT_GAP_MS: u64 = 3000;
const OPTIONS_WITH_VALUE: [&str; 11] = [
    "-r",
    "--require",
    "--import",
    "--loader",
    "--experimental-loader",
    "--inspect-port",
    "-W",
    "-X",
    "-S",
    "-L",
    "-o",
];

/// The `[program]` table of a rule file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub executable: String,
    #[serde(default)]
    names: Vec<String>,
    /// Ends of the paths of scripts whose own names say nothing.
    #[serde(default)]
    scripts: Vec<String>,
    #[serde(default)]
    pub submit_gap_ms: u64,
    batch: Option<Batch>,
}

/// The arguments with which the program is not an interactive agent.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Batch {
    flags: Vec<String>,
    /// A first argument that is no flag is a subcommand or a one-off prompt.
    first_word: bool,
    /// Options, each with a value, that may come before that word.
    leading_options: Vec<String>,
}

impl Program {
    pub fn check(&self) -> Result<(), String> {
        if self.executable.starts_with('-')
            || self.all_names().chain(&self.scripts).any(|n| n.trim().is_empty())
        {
            return Err("executable, names and scripts must be names of programs".into());
        }
        if self.submit_gap_ms > MAX_SUBMIT_GAP_MS {
            return Err(format!("submit_gap_ms is above {MAX_SUBMIT_GAP_MS}"));
        }
        Ok(())
    }

    /// `name` has been through [`plain_name`].
    pub fn is_called(&self, name: &str) -> bool {
        self.all_names().any(|own| plain_name(own) == name)
    }

    pub fn has_script(&self, path: &str) -> bool {
        let ends_path =
            |script: &String| path.strip_suffix(script).is_some_and(|d| d.is_empty() || d.ends_with('/'));
        self.scripts.iter().any(ends_path)
    }

    pub fn is_interactive(&self, mut arguments: &[String]) -> bool {
        let Some(batch) = &self.batch else { return true };
        let is_one_of =
            |flags: &[String], word: &str| flags.iter().any(|flag| word.split('=').next() == Some(flag));
        if arguments.iter().any(|word| is_one_of(&batch.flags, word)) {
            return false;
        }
        while let Some(option) = arguments.first().filter(|word| is_one_of(&batch.leading_options, word)) {
            arguments = arguments.get(if option.contains('=') { 1 } else { 2 }..).unwrap_or_default();
        }
        !batch.first_word || arguments.first().is_none_or(|word| word.starts_with('-'))
    }

    fn all_names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.executable).chain(&self.names)
    }
}

/// The form in which names are compared: no directory, case, launcher suffix or Nix wrapping.
pub fn plain_name(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path).trim().to_lowercase();
    let unwrapped = name.strip_circumfix('.', "-wrapped").unwrap_or(&name);
    let suffixes = [".exe", ".cmd", ".bat", ".ps1", ".js"];
    suffixes.iter().find_map(|suffix| unwrapped.strip_suffix(suffix)).unwrap_or(unwrapped).to_owned()
}

/// A command line from the program or script that it runs. Empty for an interpreter with no script.
pub fn invocation(argv: &[String]) -> &[String] {
    let Some(interpreter) = argv.first().and_then(|program| Interpreter::named(program)) else { return argv };
    let mut rest = &argv[1..];
    while let Some((word, after)) = rest.split_first() {
        match word.as_str() {
            "--" => return after,
            word if interpreter.runs_inline_code(word) => return &[],
            word if OPTIONS_WITH_VALUE.contains(&word) => rest = after.get(1..).unwrap_or_default(),
            word if word.starts_with('-') => rest = after,
            _ => break,
        }
    }
    rest
}

#[derive(Clone, Copy)]
enum Interpreter {
    JavaScript,
    Python,
    Shell,
}

impl Interpreter {
    fn named(program: &str) -> Option<Self> {
        let name = plain_name(program);
        let is_version = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || c == '.');
        // A login shell's name starts with a dash.
        match name.trim_start_matches('-') {
            "node" | "nodejs" | "bun" => Some(Self::JavaScript),
            "sh" | "dash" | "bash" | "zsh" | "fish" => Some(Self::Shell),
            name => name.strip_prefix("python").is_some_and(is_version).then_some(Self::Python),
        }
    }

    fn runs_inline_code(self, word: &str) -> bool {
        let short = word.strip_prefix('-').filter(|letters| !letters.starts_with('-')).unwrap_or_default();
        let long = word.split('=').next().unwrap_or(word);
        match self {
            Self::JavaScript => short.starts_with(['e', 'p']) || matches!(long, "--eval" | "--print"),
            Self::Python => short.starts_with(['c', 'm']),
            Self::Shell => short.contains('c') || long == "--command",
        }
    }
}
