//! Conditions that an install must meet.

use std::path::PathBuf;
use std::time::Duration;

use super::{Job, Version, Wiring};
use crate::template::marked_id;
use crate::{Outcome, changes};

const PROBE_LIMIT: Duration = Duration::from_secs(10);

/// The oldest release of an agent that accepts the hooks.
pub struct MinimumVersion {
    pub program: &'static str,
    pub version: Version,
}

impl Wiring for MinimumVersion {
    fn install(&self, job: &mut Job) -> Outcome {
        let dotted = |[major, minor, patch]: Version| format!("{major}.{minor}.{patch}");
        let (program, minimum) = (self.program, dotted(self.version));
        let printed = job.env.output(program, &["--version"], &job.dir, PROBE_LIMIT).unwrap_or_default();
        job.agent_version = printed.split_whitespace().find_map(parse_version);
        match job.agent_version {
            Some(found) if found < self.version => {
                return Err(format!(
                    "{program} {} is too old. upgrade it to {minimum} or later first",
                    dotted(found)
                ));
            }
            Some(_) => {}
            None => job.say(format!(
                "warning: `{program} --version` gave no version; the hooks need {minimum} or later"
            )),
        }
        Ok(())
    }
}

/// Reads `[v]X.Y[.Z]`, with any pre-release or build suffix.
fn parse_version(word: &str) -> Option<Version> {
    let word = word.trim_prefix('v');
    let digits = word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let mut numbers = digits.split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next().flatten().unwrap_or(0)])
}

/// Another integration whose agent would load this one's plugin from a shared directory, and the reverse.
pub struct ApartFrom(pub &'static str);

impl Wiring for ApartFrom {
    fn install(&self, job: &mut Job) -> Outcome {
        let other = crate::find(self.0).map_err(|error| error.message)?;
        let theirs = Job::new(other, job.env);
        let resolved = |job: &Job| {
            let plugins = job.main_file.parent().unwrap_or(&job.dir);
            let unmade = || {
                Ok::<PathBuf, std::io::Error>(
                    job.dir.canonicalize()?.join(plugins.file_name().unwrap_or_default()),
                )
            };
            plugins.canonicalize().or_else(|_| unmade()).unwrap_or_else(|_| plugins.into())
        };
        let (target, other_target, shared) = (job.integration.target, other.target, resolved(job));
        if shared == resolved(&theirs) {
            return Err(format!(
                "{other_target} and {target} resolve to the same extensions directory, {}, so {other_target} would \
                 load this plugin. give them separate agent directories first",
                shared.display()
            ));
        }
        let stray = job.dir.join(other.files[0].path);
        if changes::read(&stray).is_some_and(|text| marked_id(&text) == Some(other_target)) {
            job.changes.delete(&stray);
            job.say(format!("removed the {other_target} plugin at {}", stray.display()));
        }
        Ok(())
    }
}
