//! The files that Herdr owns in an agent's directory, and their text.

/// Modules that the plugins share. Agents load each plugin as a single file, so these are copied in.
const SHARED_MODULES: &[(&str, &str)] = &[
    ("./pi-family.ts", include_str!("../templates/pi-family.ts")),
    ("./opencode-family.js", include_str!("../templates/opencode-family.js")),
    ("./reporter.js", include_str!("../templates/reporter.js")),
];

const ID_MARKER: &str = "HERDR_INTEGRATION_ID=";
const VERSION_MARKER: &str = "HERDR_INTEGRATION_VERSION=";

pub struct OwnedFile {
    /// Relative to the agent's directory.
    pub path: &'static str,
    pub template: &'static str,
    /// Added to the integration's id in the file's marker.
    pub id_suffix: &'static str,
}

impl OwnedFile {
    pub const fn new(path: &'static str, template: &'static str) -> Self {
        Self { path, template, id_suffix: "" }
    }

    /// The script that passes an agent's payload to `herdr hook`.
    pub const fn hook(path: &'static str) -> Self {
        Self::new(path, include_str!("../templates/hook.sh"))
    }

    pub fn is_script(&self) -> bool {
        self.template.starts_with("#!")
    }

    pub fn render(&self, target: &str, id: &str, version: u32, reply: &str) -> String {
        let comment = if self.path.ends_with(".js") || self.path.ends_with(".ts") { "//" } else { "#" };
        let markers = format!(
            "{comment} Installed by Herdr. Reinstalling overwrites this file, so keep your own changes elsewhere.\n\
             {comment} {ID_MARKER}{id}{}\n{comment} {VERSION_MARKER}{version}\n",
            self.id_suffix
        );
        let body = inline_imports(self.template, &mut Vec::new());
        match body.split_once('\n').filter(|_| self.is_script()) {
            Some((interpreter, rest)) => {
                format!(
                    "{interpreter}\n{markers}{}",
                    rest.replace("@TARGET@", target).replace("@REPLY@", reply)
                )
            }
            None => format!("{markers}\n{body}"),
        }
    }
}

/// Replaces each import of a shared module with that module's text, the first time it is met.
fn inline_imports(source: &str, included: &mut Vec<&'static str>) -> String {
    let mut text = String::new();
    for line in source.split_inclusive('\n') {
        match SHARED_MODULES.iter().find(|(name, _)| line.starts_with("import ") && line.contains(name)) {
            Some((name, _)) if included.contains(name) => {}
            Some((name, module)) => {
                included.push(name);
                // OpenCode and Kilo would take any other export for a second plugin.
                text += &inline_imports(module, included).replace("\nexport ", "\n");
                text.push('\n');
            }
            None => text += line,
        }
    }
    text
}

fn marker<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines()
        .find_map(|line| line.trim_start_matches(['#', '/', ' ', '\t']).strip_prefix(name))
        .map(str::trim)
}

pub fn marked_id(text: &str) -> Option<&str> {
    marker(text, ID_MARKER)
}

pub fn marked_version(text: &str) -> Option<u32> {
    marker(text, VERSION_MARKER)?.parse().ok()
}
