//! Installing, removing and inspecting one integration.

use std::path::PathBuf;

use herdr_agents::Standing;
use herdr_proto::v1::{self as pb, IntegrationState};
use herdr_proto::{Error, Result};

use crate::hook::{Fields, HookCall, Report};
use crate::template::{OwnedFile, marked_version};
use crate::wiring::{Job, Wiring};
use crate::{Environment, Outcome, SOURCE_PREFIX, changes};

pub struct Integration {
    /// Its name on the command line.
    pub target: &'static str,
    /// Offered by the CLI only.
    pub experimental: bool,
    /// What the agent needs its hook to print.
    pub reply: &'static str,
    /// The agent, as named when it is missing.
    pub(crate) product: &'static str,
    /// The agent's kind, where that is not `target`.
    pub(crate) kind: Option<&'static str>,
    /// The agent's commands, where they are not just `target`.
    pub(crate) programs: &'static [&'static str],
    /// Raise it with any change to what is installed.
    pub(crate) version: u32,
    pub(crate) dir: fn(&Environment) -> PathBuf,
    pub(crate) creates_dir: bool,
    /// The first is the one that `status` reads.
    pub(crate) files: &'static [OwnedFile],
    /// A directory that holds nothing but Herdr's files and what the agent derives from them.
    pub(crate) owned_dir: Option<&'static str>,
    pub(crate) wiring: &'static [&'static dyn Wiring],
    /// What the user must still do after an install.
    pub(crate) advice: Option<&'static str>,
    /// What the server takes its word for.
    pub standing: Standing,
    /// Reads a hook's payload. `None` means that the call is not about the pane's own agent.
    pub(crate) read: fn(&HookCall) -> Option<Fields>,
}

impl Integration {
    /// Returns a line for each file. After an error, nothing has been written.
    pub fn install(&'static self, env: &Environment) -> Result<Vec<String>> {
        let mut job = Job::new(self, env);
        let outcome = self.plan_install(&mut job).and_then(|()| job.finish());
        outcome.map_err(|cause| Error::failed("integration_install_failed", cause))
    }

    /// Returns a line for each file. After an error in reading one, nothing has been changed.
    pub fn uninstall(&'static self, env: &Environment) -> Result<Vec<String>> {
        let mut job = Job::new(self, env);
        let outcome = self.plan_uninstall(&mut job).and_then(|()| job.finish());
        outcome.map_err(|cause| Error::failed("integration_uninstall_failed", cause))
    }

    pub fn status(&'static self, env: &Environment) -> pb::Integration {
        let job = Job::new(self, env);
        let version_of = |file: &OwnedFile| marked_version(&changes::read(&job.dir.join(file.path))?);
        let installed_version = version_of(&self.files[0]);
        let state = match installed_version {
            _ if !job.main_file.is_file() => IntegrationState::NotInstalled,
            // What a newer Herdr wrote cannot be judged by this table.
            Some(version) if version > self.version => IntegrationState::Current,
            Some(version) if version == self.version => {
                let is_sound = |file: &OwnedFile| match file.id_suffix {
                    "" => job.dir.join(file.path).is_file(),
                    _ => version_of(file) >= installed_version,
                };
                let whole =
                    self.files.iter().all(is_sound) && self.wiring.iter().all(|wiring| wiring.holds(&job));
                if whole { IntegrationState::Current } else { IntegrationState::NeedsRepair }
            }
            _ => IntegrationState::Outdated,
        };
        let programs =
            if self.programs.is_empty() { std::slice::from_ref(&self.target) } else { self.programs };
        pb::Integration {
            target: self.target.into(),
            state: state.into(),
            path: job.main_file.display().to_string(),
            installed_version,
            current_version: self.version,
            recommended: programs.iter().any(|program| env.which(program).is_some()),
        }
    }

    /// What to tell the server about a call of this integration's hook, in order.
    pub fn reports(&self, call: &HookCall) -> Vec<Report> {
        let fields = (self.standing.lifecycle || call.state().is_none()).then(|| (self.read)(call)).flatten();
        let (source, agent) = (format!("{SOURCE_PREFIX}{}", self.id()), self.kind.unwrap_or(self.target));
        fields.map_or_default(|fields| call.reports(source, agent, fields))
    }

    pub(crate) fn id(&self) -> String {
        self.target.replace('-', "_")
    }

    fn plan_install(&self, job: &mut Job) -> Outcome {
        let Self { target, product, .. } = self;
        if !self.creates_dir && !job.dir.is_dir() {
            return Err(format!(
                "{target} directory not found at {}. install {product} first",
                job.dir.display()
            ));
        }
        for file in self.files {
            let path = job.dir.join(file.path);
            let text = file.render(target, &self.id(), self.version, self.reply);
            job.changes.write(&path, text, if file.is_script() { 0o755 } else { 0o644 })?;
            job.say(format!("installed {target} integration {} to {}", job.noun(), path.display()));
        }
        self.wiring.iter().try_for_each(|wiring| wiring.install(job))?;
        if let Some(advice) = self.advice {
            job.say(advice.into());
        }
        Ok(())
    }

    fn plan_uninstall(&self, job: &mut Job) -> Outcome {
        for file in self.files {
            job.delete(&job.dir.join(file.path));
        }
        if let Some(dir) = self.owned_dir {
            job.changes.delete(&job.dir.join(dir));
        }
        self.wiring.iter().try_for_each(|wiring| wiring.uninstall(job))?;
        if job.is_silent() {
            job.say(format!("no {} {} found at {}", self.target, job.noun(), job.main_file.display()));
        }
        Ok(())
    }
}
