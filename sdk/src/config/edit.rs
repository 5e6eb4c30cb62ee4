//! Changes to a TOML file that leave the rest of it as the user wrote it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use toml_edit::{DocumentMut, Item, Table, Value};

use crate::{Error, Result, files};

const BOM: &str = "\u{feff}";

/// Sets one dotted key, such as `ui.toast.delivery`, creating the file if need be.
///
/// Fails with `invalid_config` or `config_write_failed`, and then writes nothing.
pub fn set(path: &Path, key: &str, value: impl Into<Value>) -> Result<()> {
    let mut file = TomlFile::open(path)?;
    file.set(&key.split('.').collect::<Vec<_>>(), value.into())?;
    file.save()
}

/// Drops every key binding. Returns where the old file was copied to, or `None` if it had no bindings.
pub fn reset_keys(path: &Path) -> Result<Option<PathBuf>> {
    let mut file = TomlFile::open(path)?;
    if file.document.remove("keys").is_none() {
        return Ok(None);
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let backup = path.with_added_extension(format!("bak-keybind-v2-{now}"));
    write(&backup, &file.original)?;
    file.save()?;
    Ok(Some(backup))
}

pub(crate) struct TomlFile<'a> {
    path: &'a Path,
    original: String,
    pub document: DocumentMut,
}

impl<'a> TomlFile<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let original = files::read_text(path)
            .map_err(|error| invalid(format!("cannot read {}: {error}", path.display())))?;
        let document = original.parse().map_err(|error: toml_edit::TomlError| {
            invalid(super::syntax_error(path, &original, error.span(), error.message()))
        })?;
        Ok(Self { path, original, document })
    }

    pub fn set(&mut self, keys: &[&str], mut value: Value) -> Result<()> {
        if self.document.is_empty() {
            // In a file of comments only, they stay above what is added.
            let comments = self.original.trim_start_matches(BOM).lines();
            self.document
                .decor_mut()
                .set_prefix(comments.map(|line| format!("{line}\n")).collect::<String>());
            self.document.set_trailing("");
        }
        let mut item = self.document.as_item_mut();
        for (depth, key) in keys.iter().enumerate() {
            let mut absent = Item::None;
            if depth + 1 < keys.len() {
                let mut table = Table::new();
                table.set_implicit(true);
                absent = if item.is_inline_table() { table.into_inline_table().into() } else { table.into() };
            }
            let Some(table) = item.as_table_like_mut() else {
                return Err(invalid(format!(
                    "{}: {} is not a table",
                    self.path.display(),
                    keys[..depth].join(".")
                )));
            };
            item = table.entry(key).or_insert(absent);
        }
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = Item::Value(value);
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        let mut text = self.document.to_string();
        if self.original.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let bom = if self.original.starts_with(BOM) { BOM } else { "" };
        write(self.path, &format!("{bom}{}", text.trim_start_matches(BOM)))
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    files::replace(path, text.as_bytes()).map_err(|error| {
        Error::failed("config_write_failed", format!("cannot write {}: {error}", path.display()))
    })
}

fn invalid(message: String) -> Error {
    Error::refused("invalid_config", message)
}
