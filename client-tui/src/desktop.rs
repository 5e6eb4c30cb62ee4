//! The programs of the user's desktop: clipboard, browser, notifications and sound.
//!
//! Each job has a list of programs, tried in order until one succeeds. None runs past its deadline.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::Semaphore;

use crate::sound::Chime;

const DEADLINE: Duration = Duration::from_secs(10);
const PNG_SIGNATURE: &[u8] = b"\x89PNG";

/// Whether a desktop is within reach. Over SSH the user's is not, and only the terminal can act for it.
pub fn is_present() -> bool {
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    set("DISPLAY") || set("WAYLAND_DISPLAY") || cfg!(target_os = "macos") && !set("SSH_CONNECTION")
}

pub async fn copy(text: String) {
    let programs = ["pbcopy", "wl-copy", "xclip -selection clipboard", "xsel --clipboard --input"];
    first_success(&programs, &[], Some(text.as_bytes())).await;
}

/// The clipboard's image, as a PNG file's bytes.
pub async fn clipboard_image() -> Option<Vec<u8>> {
    for program in ["wl-paste --type image/png", "xclip -selection clipboard -target image/png -out"] {
        if let Some(image) = output(command(program, &[])).await.filter(|out| out.starts_with(PNG_SIGNATURE))
        {
            return Some(image);
        }
    }
    // AppleScript prints `«data PNGf89504E47…»`.
    let printed = output(command("osascript -e", &["the clipboard as «class PNGf»".as_ref()])).await?;
    hex::decode(str::from_utf8(&printed).ok()?.trim().strip_circumfix("«data PNGf", '»')?).ok()
}

/// Opens a web address. The opener may be the browser itself, so it is left to run.
pub fn open(url: &str) -> std::io::Result<()> {
    let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
    command(opener, &[url.as_ref()]).kill_on_drop(false).process_group(0).spawn().map(drop)
}

pub async fn notify(title: String, body: String) {
    let markup = body.replace('&', "&amp;").replace('<', "&lt;").replace('\\', "\\\\");
    if !first_success(&["notify-send --app-name=Herdr --"], &[title.as_ref(), markup.as_ref()], None).await {
        let script =
            "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
        let arguments = [script.as_ref(), "--".as_ref(), title.as_ref(), body.as_ref()];
        first_success(&["osascript -e"], &arguments, None).await;
    }
}

/// Plays the user's file, or else our chime. False if nothing here can play sound.
pub async fn play(chime: Chime, file: Option<PathBuf>) -> bool {
    // Sounds take turns. Past a few that wait, more would only be noise.
    static WAITING: Semaphore = Semaphore::const_new(4);
    static SPEAKER: Semaphore = Semaphore::const_new(1);
    let Ok(_place) = WAITING.try_acquire() else { return true };
    let _turn = SPEAKER.acquire().await;
    let players = ["afplay", "pw-play", "paplay", "mpv --no-video", "ffplay -nodisp -autoexit"];
    if let Some(file) = file.and_then(|file| file.canonicalize().ok())
        && first_success(&[&players[..], &["mpg123"]].concat(), &[file.as_ref()], None).await
    {
        return true;
    }
    let written = tokio::task::spawn_blocking(move || {
        let mut file = tempfile::Builder::new().prefix("herdr-").suffix(".wav").tempfile().ok()?;
        file.write_all(&chime.wav()).ok().map(|()| file)
    });
    let Ok(Some(wav)) = written.await else { return false };
    first_success(&[&players[..], &["aplay"]].concat(), &[wav.path().as_ref()], None).await
}

fn command(program: &str, arguments: &[&OsStr]) -> Command {
    let mut words = program.split(' ');
    let mut command = Command::new(words.next().unwrap_or(program));
    command.args(words).args(arguments).kill_on_drop(true);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

async fn output(mut command: Command) -> Option<Vec<u8>> {
    let child = command.stdout(Stdio::piped()).spawn().ok()?;
    let output = tokio::time::timeout(DEADLINE, child.wait_with_output()).await.ok()?.ok()?;
    output.status.success().then_some(output.stdout)
}

async fn first_success(programs: &[&str], arguments: &[&OsStr], input: Option<&[u8]>) -> bool {
    for program in programs {
        let run = async {
            let mut child = command(program, arguments).stdin(Stdio::piped()).spawn().ok()?;
            child.stdin.take()?.write_all(input.unwrap_or_default()).await.ok()?;
            child.wait().await.ok()
        };
        if tokio::time::timeout(DEADLINE, run).await.is_ok_and(|status| status.is_some_and(|s| s.success())) {
            return true;
        }
    }
    false
}
