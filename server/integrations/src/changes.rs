//! A set of file changes that is made whole or not at all.

use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Outcome;
use crate::edit::Flaw;

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_LINKS: usize = 40;
/// Users put keys in their settings, so a new settings file is private.
const NEW_SETTINGS_MODE: u32 = 0o600;
const BOM: &str = "\u{feff}";

struct Replacement {
    path: PathBuf,
    /// What is on disk, if anything.
    before: Option<Vec<u8>>,
    after: String,
    /// Unset for a file of the user's, which keeps its own.
    mode: Option<u32>,
}

#[derive(Default)]
pub struct Changes {
    replacements: Vec<Replacement>,
    deletions: Vec<PathBuf>,
}

impl Changes {
    /// Plans the whole content of a file that Herdr owns.
    pub fn write(&mut self, path: &Path, text: String, mode: u32) -> Outcome {
        let before = read_bytes(path)?;
        let has_mode = path.metadata().is_ok_and(|file| file.mode() & 0o777 == mode);
        if !has_mode || before.as_deref() != Some(text.as_bytes()) {
            self.replacements.push(Replacement { path: path.into(), before, after: text, mode: Some(mode) });
        }
        Ok(())
    }

    /// Plans an edit of one of the user's files, and says whether it changes anything. `edit` sees
    /// neither a BOM nor CRLF, and a missing file as an empty one.
    pub fn edit(&mut self, path: &Path, edit: impl FnOnce(&str) -> Result<String, Flaw>) -> Outcome<bool> {
        let before = read_bytes(path)?;
        let file = Text::decode(path, before.as_deref().unwrap_or_default())?;
        let edited =
            edit(&file.plain).map_err(|flaw| format!("{}:{}: {}", path.display(), flaw.line, flaw.cause))?;
        let changed = edited != file.plain;
        if changed {
            self.replacements.push(Replacement {
                path: path.into(),
                before,
                after: file.encode(edited),
                mode: None,
            });
        }
        Ok(changed)
    }

    /// Plans to delete a file or directory that Herdr owns, and says whether there is one.
    pub fn delete(&mut self, path: &Path) -> bool {
        let exists = path.symlink_metadata().is_ok();
        self.deletions.extend(exists.then(|| path.into()));
        exists
    }

    pub fn commit(self) -> Outcome {
        let mut new_dirs = Vec::new();
        if let Err(cause) = self.replace_all(&mut new_dirs) {
            for dir in new_dirs {
                let _ = fs::remove_dir(dir);
            }
            return Err(cause);
        }
        self.deletions.iter().try_for_each(|path| {
            let is_dir = path.symlink_metadata().is_ok_and(|file| file.is_dir());
            if is_dir { fs::remove_dir_all(path) } else { fs::remove_file(path) }
                .map_err(cannot("delete", path))
        })
    }

    fn replace_all(&self, new_dirs: &mut Vec<PathBuf>) -> Outcome {
        // Whatever can go wrong, such as a full disk or a read-only directory, does so before the first rename.
        let mut staged = Vec::new();
        for Replacement { path, after, mode, .. } in &self.replacements {
            staged.push(stage(path, after.as_bytes(), *mode, new_dirs).map_err(cannot("write", path))?);
        }
        for Replacement { path, before, .. } in &self.replacements {
            if read_bytes(path)? != *before {
                return Err(format!(
                    "{} was changed by another program meanwhile. try again",
                    path.display()
                ));
            }
        }
        for (done, (file, target)) in staged.into_iter().enumerate() {
            if let Err(refusal) = file.persist(&target) {
                for replacement in &self.replacements[..done] {
                    let _ = replacement.undo();
                }
                return Err(cannot("write", &target)(refusal.error));
            }
        }
        Ok(())
    }
}

impl Replacement {
    fn undo(&self) -> io::Result<()> {
        let Some(before) = &self.before else { return fs::remove_file(follow_links(&self.path)) };
        let (file, target) = stage(&self.path, before, None, &mut Vec::new())?;
        file.persist(target)?;
        Ok(())
    }
}

/// A file's text, apart from the marks of the editor that saved it.
struct Text {
    plain: String,
    bom: bool,
    crlf: bool,
}

impl Text {
    fn decode(path: &Path, bytes: &[u8]) -> Outcome<Self> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            format!("{}:{line}: the file is not UTF-8 text", path.display())
        })?;
        let body = text.trim_prefix(BOM);
        let crlf = body.contains('\n') && body.matches("\r\n").count() == body.matches('\n').count();
        let plain = if crlf { body.replace("\r\n", "\n") } else { body.into() };
        Ok(Self { plain, bom: body.len() < text.len(), crlf })
    }

    fn encode(&self, plain: String) -> String {
        let body = if self.crlf { plain.replace('\n', "\r\n") } else { plain };
        if self.bom { format!("{BOM}{body}") } else { body }
    }
}

/// The text of a file as `Changes::edit` shows it, if it can be read.
pub fn read(path: &Path) -> Option<String> {
    Some(Text::decode(path, &read_bytes(path).ok()??).ok()?.plain)
}

fn read_bytes(path: &Path) -> Outcome<Option<Vec<u8>>> {
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(file) if !file.is_file() => Err(cannot("read", path)("it is not a regular file")),
        Ok(file) if file.len() > MAX_FILE_BYTES => Err(cannot("read", path)("it is larger than 8 MiB")),
        _ => fs::read(path).map(Some).map_err(cannot("read", path)),
    }
}

/// Writes a temporary file beside the file that `path` leads to, and returns both.
fn stage(
    path: &Path,
    content: &[u8],
    mode: Option<u32>,
    new_dirs: &mut Vec<PathBuf>,
) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = follow_links(path);
    let dir = target.parent().ok_or(ErrorKind::IsADirectory)?;
    new_dirs.splice(..0, dir.ancestors().take_while(|dir| !dir.exists()).map(PathBuf::from));
    fs::create_dir_all(dir)?;
    let mut file = tempfile::Builder::new().prefix(".herdr-").tempfile_in(dir)?;
    file.write_all(content)?;
    let old = target.metadata().ok();
    if let Some(old) = &old {
        // Only root may give a file away, and only root's edit would take it from its owner.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
    }
    let mode = mode.or(old.map(|old| old.mode())).unwrap_or(NEW_SETTINGS_MODE);
    file.as_file().set_permissions(Permissions::from_mode(mode & 0o7777))?;
    file.as_file().sync_all()?;
    Ok((file, target))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

fn cannot<E: Display>(verb: &str, path: &Path) -> impl FnOnce(E) -> String {
    move |cause| format!("cannot {verb} {}: {cause}", path.display())
}
