//! Reads a TOML tree into settings key by key, so that a bad value costs only its own key.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Deref, RangeInclusive};

use herdr_proto::text::one_line;
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml::Spanned;
use toml::de::DeValue;

/// Problems found so far, each with its byte offset in the file.
pub type Problems = RefCell<Vec<(usize, String)>>;

/// One key of the file and its value.
#[derive(Clone)]
pub struct Entry<'a> {
    /// Dotted, from the root.
    pub path: String,
    pub key: &'a str,
    offset: usize,
    value: &'a Spanned<DeValue<'a>>,
    problems: &'a Problems,
}

impl<'a> Entry<'a> {
    pub fn root(value: &'a Spanned<DeValue<'a>>, problems: &'a Problems) -> Self {
        Self { path: String::new(), key: "", offset: 0, value, problems }
    }

    pub fn complain(&self, message: impl Display) {
        self.problems.borrow_mut().push((self.offset, one_line(&message.to_string(), 400)));
    }

    pub fn refuse(&self, reason: impl Display) {
        self.complain(format_args!("invalid value for {}: {reason}; ignoring key", self.path));
    }

    /// The value as a `T`, or a complaint.
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        let unknown = |key: serde_ignored::Path| {
            let key = key.to_string().replace("?.", "");
            self.complain(format_args!("unknown config key {}.{key}; ignoring key", self.path));
        };
        let parsed = serde_ignored::deserialize(self.value.clone().into_deserializer(), unknown);
        parsed.map_err(|error: toml::de::Error| self.refuse(error.message())).ok()
    }

    pub fn read_within<T>(&self, setting: &mut T, range: RangeInclusive<T>)
    where
        T: TryFrom<i64> + PartialOrd + Display,
    {
        let Some(number) = self.parse::<i64>() else { return };
        match T::try_from(number) {
            Ok(value) if range.contains(&value) => *setting = value,
            _ => self.refuse(format_args!("{number} is not from {} to {}", range.start(), range.end())),
        }
    }

    /// The keys of a table, in the file's order.
    pub fn entries(&self) -> Vec<Self> {
        let Some(table) = self.value.get_ref().as_table() else {
            self.refuse(format_args!("expected a table, not {}", self.value.get_ref().type_str()));
            return Vec::new();
        };
        let dot = if self.path.is_empty() { "" } else { "." };
        let child = |(key, value): (&'a Spanned<_>, _)| {
            let name: &str = AsRef::as_ref(key.get_ref());
            let path = format!("{}{dot}{name}", self.path);
            Self { path, key: name, offset: key.span().start, value, problems: self.problems }
        };
        let mut entries: Vec<_> = table.iter().map(child).collect();
        entries.sort_by_key(|entry| entry.offset);
        entries
    }

    /// The elements of an array. Any other value is its own only element.
    pub fn elements(&self) -> Vec<Self> {
        let Some(array) = self.value.get_ref().as_array() else { return vec![self.clone()] };
        array.iter().map(|value| Self { offset: value.span().start, value, ..self.clone() }).collect()
    }

    /// Complains about a key that is none of `known`.
    pub fn unknown<'k>(&self, known: impl IntoIterator<Item = &'k str>) {
        let path = &self.path;
        let is_off = self.value.get_ref().as_bool() == Some(false);
        match path.as_str() {
            "ui.agent_panel_scope" => {}
            // Switching off what does not exist needs no remark.
            _ if WITHOUT_EFFECT.contains(&path.as_str()) && is_off => {}
            _ if WITHOUT_EFFECT.contains(&path.as_str()) => {
                self.complain(format_args!("config key {path} has no effect in this version"));
            }
            _ => {
                let parent = &path[..path.len() - self.key.len()];
                let hint = nearest(self.key, known).map(|key| format!(" (did you mean {parent}{key}?)"));
                let hint = hint.unwrap_or_default();
                self.complain(match self.value.get_ref().is_table() {
                    true => format!("unknown config section [{path}]; ignoring section{hint}"),
                    false => format!("unknown config key {path}; ignoring key{hint}"),
                });
            }
        }
    }
}

/// Keys of Herdr 0.8 for features that this version lacks.
const WITHOUT_EFFECT: &[&str] = &[
    "update.version_check",
    "update.manifest_check",
    "experimental.kitty_graphics",
    "experimental.switch_ascii_input_source_in_prefix",
];

/// The word of `known` that `word` is most likely a slip for.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let word = one_line(word, 64);
    let scored = known.into_iter().map(|candidate| (strsim::jaro_winkler(&word, candidate), candidate));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Something that a key of the file can change.
pub trait Setting {
    fn read(&mut self, entry: &Entry);
}

impl<T: DeserializeOwned> Setting for T {
    fn read(&mut self, entry: &Entry) {
        if let Some(value) = entry.parse() {
            *self = value;
        }
    }
}

/// A table whose keys are agent kinds.
#[derive(Clone, Debug, PartialEq)]
pub struct ByKind<T>(pub BTreeMap<String, T>);

impl<T> Default for ByKind<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Deref for ByKind<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: DeserializeOwned> Setting for ByKind<T> {
    fn read(&mut self, entry: &Entry) {
        self.0.extend(entry.entries().iter().filter_map(|kind| Some((kind.key.to_owned(), kind.parse()?))));
    }
}

/// Declares tables of the file. A field is `key | alias: Type = default => range`, where all but the key
/// and the type are optional.
macro_rules! sections {
    (@name $key:ident) => { stringify!($key).trim_start_matches("r#") };
    (@default) => { Default::default() };
    (@default $value:expr) => { $value };
    (@read $entry:ident, $place:expr) => { $crate::config::read::Setting::read($place, &$entry) };
    (@read $entry:ident, $place:expr, $range:expr) => { $entry.read_within($place, $range) };
    ($($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$doc:meta])* $key:ident $(| $alias:ident)?: $type:ty $(= $default:expr)? $(=> $range:expr)?,)*
    })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: sections!(@default $($default)?),)* }
            }
        }

        impl $crate::config::read::Setting for $name {
            fn read(&mut self, table: &$crate::config::read::Entry) {
                for entry in table.entries() {
                    $(if entry.key == sections!(@name $key) $(|| entry.key == stringify!($alias))? {
                        sections!(@read entry, &mut self.$key $(, $range)?);
                        continue;
                    })*
                    entry.unknown([$(sections!(@name $key)),*]);
                }
            }
        }
    )*};
}
pub(super) use sections;
