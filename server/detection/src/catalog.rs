//! Every known kind: the bundled rule files, and the user's on top of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use herdr_os::Process;
use herdr_proto::v1 as pb;

use crate::Kind;
use crate::manifest::Manifest;
use crate::program::{invocation, plain_name};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_FILES: usize = 256;

macro_rules! rule_files {
    ($($id:literal)*) => { [$(($id, include_str!(concat!("../rules/", $id, ".toml")))),*] };
}

/// Parsed on first use, which keeps it out of the server's start-up.
static BUNDLED: LazyLock<Vec<Arc<Kind>>> = LazyLock::new(|| {
    let files = rule_files!(
        "pi" "claude" "codex" "gemini" "cursor" "devin" "agy" "cline" "omp" "mastracode" "opencode" "copilot"
        "kimi" "kiro" "droid" "amp" "grok" "hermes" "kilo" "qodercli" "qwen" "maki" "letta"
    );
    let parse = |id, text| Manifest::parse(text).unwrap_or_else(|error| panic!("bundled {id}.toml, {error}"));
    files.into_iter().map(|(id, text)| Arc::new(Kind::new(id, parse(id, text), None))).collect()
});

/// The default has only the bundled kinds.
#[derive(Debug, Default)]
pub struct Catalog {
    /// By id.
    users: BTreeMap<String, Arc<Kind>>,
    /// Why a file was not used, by the id in its name.
    rejected: BTreeMap<String, (PathBuf, String)>,
}

impl Catalog {
    /// Reads each `<kind>.toml` in the directory, which need not exist. A bad file is left out, and
    /// [`Self::warnings`] says why.
    pub fn load(directory: &Path) -> Self {
        let entries = fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> =
            entries.filter(|path| path.extension().is_some_and(|e| e == "toml")).collect();
        paths.sort();
        let mut catalog = Self::default();
        for path in paths {
            let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            match catalog.read_file(&id, &path) {
                Ok(manifest) => {
                    drop(catalog.users.insert(id.clone(), Kind::new(&id, manifest, Some(path)).into()))
                }
                Err(why) => drop(catalog.rejected.insert(id, (path, why))),
            }
        }
        catalog
    }

    /// The bundled kinds, each replaced by the user's version if there is one, then the user's own.
    pub fn kinds(&self) -> impl Iterator<Item = &Arc<Kind>> {
        let added = self.users.values().filter(|kind| bundled(&kind.id).is_none());
        BUNDLED.iter().map(|kind| self.users.get(&kind.id).unwrap_or(kind)).chain(added)
    }

    /// Finds a kind by its id, its executable or one of its other names.
    pub fn kind(&self, name: &str) -> Option<Arc<Kind>> {
        self.called(name).filter(|_| !name.contains('/')).cloned()
    }

    /// The agent in a foreground process group, and its process.
    pub fn recognise(&self, group: &[Process], leader: u32) -> Option<(Arc<Kind>, u32)> {
        let hinted = |process: &Process| {
            Some((self.kind(&herdr_os::env_var(process.pid, "HERDR_AGENT")?)?, process.pid))
        };
        let leader = group.iter().find(|process| process.pid == leader);
        let members = || group.iter().filter(|process| leader.is_none_or(|leader| leader.pid != process.pid));
        let by_name = |process: &Process| interactive(self.called(&process.name)?, process);
        let by_argv = |process: &Process| interactive(self.run_by(process)?, process);
        leader
            .and_then(|leader| hinted(leader).or_else(|| by_name(leader)).or_else(|| by_argv(leader)))
            .or_else(|| members().find_map(hinted))
            .or_else(|| members().filter(|process| by_name(process).is_none()).find_map(by_argv))
            .or_else(|| members().find_map(by_name))
    }

    /// One line for each file that was left out.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.rejected.keys().filter_map(|id| self.warning(id))
    }

    /// The file in force for each kind, then each rejected file that would have added one.
    pub fn manifests(&self) -> Vec<pb::AgentManifest> {
        let in_force = self.kinds().map(|kind| pb::AgentManifest {
            agent: kind.id.clone(),
            source: kind.source(),
            source_kind: if kind.path.is_some() { "override" } else { "bundled" }.into(),
            active_version: kind.manifest.version.clone(),
            warning: self.warning(&kind.id),
            executable: kind.executable.clone(),
            installed: which::which(&kind.executable).is_ok(),
        });
        let unused = self.rejected.iter().filter(|(id, _)| bundled(id).is_none());
        let unused = unused.map(|(id, (path, _))| pb::AgentManifest {
            agent: id.clone(),
            source: path.display().to_string(),
            source_kind: "override".into(),
            warning: self.warning(id),
            ..Default::default()
        });
        in_force.chain(unused).collect()
    }

    fn warning(&self, id: &str) -> Option<String> {
        self.rejected.get(id).map(|(path, why)| format!("ignored {}: {why}", path.display()))
    }

    fn called(&self, name: &str) -> Option<&Arc<Kind>> {
        let name = plain_name(name);
        self.kinds().find(|kind| kind.is_called(&name))
    }

    /// The kind whose program or script is on the process's command line.
    fn run_by(&self, process: &Process) -> Option<&Arc<Kind>> {
        let at = |path: &str| self.called(path).or_else(|| self.kinds().find(|k| k.program.has_script(path)));
        let path = invocation(&process.argv).first()?;
        at(path).or_else(|| {
            // A bare word was looked up on a PATH that we do not know.
            let directory = match path.find('/')? {
                0 => PathBuf::new(),
                _ => herdr_os::cwd(process.pid)?,
            };
            at(fs::canonicalize(directory.join(path)).ok()?.to_str()?)
        })
    }

    fn read_file(&self, id: &str, path: &Path) -> Result<Manifest, String> {
        if self.users.len() >= MAX_FILES {
            return Err(format!("there are more than {MAX_FILES} rule files"));
        }
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
        if !id.starts_with(|c: char| c.is_ascii_lowercase()) || id.len() > 32 || !id.chars().all(is_plain) {
            return Err("a kind is 1 to 32 of a-z, 0-9, - and _, and starts with a letter".into());
        }
        let metadata = fs::metadata(path).map_err(|error| error.to_string())?;
        if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
            return Err("not a regular file of at most 1 MiB".into());
        }
        let mut manifest = Manifest::parse(&fs::read_to_string(path).map_err(|error| error.to_string())?)?;
        let base = bundled(id);
        let names_it = |name: String| name == id || base.is_some_and(|kind| kind.is_called(&name));
        if !manifest.aliases.iter().chain([&manifest.id]).map(|name| plain_name(name)).any(names_it) {
            return Err(format!("its id is `{}`, but its file name says `{id}`", manifest.id));
        }
        match (base, self.called(id)) {
            (Some(base), _) => manifest.inherit(&base.manifest),
            (None, Some(other)) => {
                return Err(format!("`{id}` is a name of {0}; call it {0}.toml", other.id));
            }
            (None, None) => {}
        }
        manifest.check().map(|()| manifest)
    }
}

fn bundled(id: &str) -> Option<&'static Arc<Kind>> {
    BUNDLED.iter().find(|kind| kind.id == id)
}

fn interactive(kind: &Arc<Kind>, process: &Process) -> Option<(Arc<Kind>, u32)> {
    let arguments = invocation(&process.argv).get(1..).unwrap_or_default();
    kind.program.is_interactive(arguments).then(|| (kind.clone(), process.pid))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_bundled_file_passes_the_checks_for_users_files() {
        for kind in super::BUNDLED.iter() {
            assert_eq!((&kind.manifest.id, kind.manifest.check()), (&kind.id, Ok(())));
        }
    }
}
