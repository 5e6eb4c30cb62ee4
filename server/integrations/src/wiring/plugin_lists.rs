//! Lists of the plugins that an agent loads.

use serde_json::Value;

use super::{Job, Wiring};
use crate::Outcome;
use crate::edit::json::{self, Verdict};
use crate::edit::yaml;

pub struct JsonPluginList {
    /// A registration in any of them counts. A new one goes into the first.
    pub files: &'static [&'static str],
    pub key: &'static str,
    pub spec: &'static str,
    /// Why the first file must not be created yet, if so.
    pub deferred: fn(&Job) -> Option<&'static str>,
}

impl JsonPluginList {
    /// An item is `spec`, `[spec, options]` or `{"package": spec}`.
    fn is_ours(&self, item: &Value) -> bool {
        [item, &item[0], &item["package"]].iter().any(|spec| *spec == self.spec)
    }

    fn registered_in(&self, job: &Job) -> Option<&'static str> {
        self.files.iter().copied().find(|file| {
            let root = job.read(file).and_then(|text| json::value(&text).ok()).unwrap_or_default();
            root[self.key].as_array().is_some_and(|items| items.iter().any(|item| self.is_ours(item)))
        })
    }

    fn deferral(&self, job: &Job) -> Option<&'static str> {
        (self.deferred)(job).filter(|_| job.dir.join(self.files[0]).symlink_metadata().is_err())
    }
}

impl Wiring for JsonPluginList {
    fn install(&self, job: &mut Job) -> Outcome {
        if let Some(reason) = self.deferral(job) {
            job.say(reason.into());
            return Ok(());
        }
        // A file that cannot be parsed might hold a registration already.
        for file in &self.files[1..] {
            job.changes.edit(&job.dir.join(file), |text| json::value(text).map(|_| text.into()))?;
        }
        match self.registered_in(job) {
            Some(file) => job.ensure(file, |text| Ok(text.into())),
            None => job.ensure(self.files[0], |text| {
                json::append(text, &[self.key], &Value::from(self.spec).to_string())
            }),
        }
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        let judge = |keys: &[&str], value: &Value| match keys {
            [key] if *key == self.key => Verdict::Prune,
            [_, "[]"] if self.is_ours(value) => Verdict::Remove,
            _ => Verdict::Keep,
        };
        self.files.iter().try_for_each(|file| job.clean(file, |text| json::remove(text, judge)))
    }

    fn holds(&self, job: &Job) -> bool {
        self.registered_in(job).is_some() || self.deferral(job).is_some()
    }
}

pub struct YamlPluginList {
    pub file: &'static str,
    pub keys: &'static [&'static str],
    pub name: &'static str,
}

impl Wiring for YamlPluginList {
    fn install(&self, job: &mut Job) -> Outcome {
        job.ensure(self.file, |text| yaml::add(text, self.keys, self.name))
    }

    fn uninstall(&self, job: &mut Job) -> Outcome {
        job.clean(self.file, |text| yaml::remove(text, self.keys, self.name))
    }

    fn holds(&self, job: &Job) -> bool {
        job.read(self.file).is_some_and(|text| yaml::contains(&text, self.keys, self.name) == Ok(true))
    }
}
