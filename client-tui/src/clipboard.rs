//! Text and images on their way between panes and the user's desktop.

use herdr_sdk::v1::{Input, ReadRowsRequest, UploadFileRequest};
use herdr_sdk::{Client, Error, Result};

use crate::context::Context;
use crate::selection::{self, Point, Text};
use crate::{desktop, text};

const PAGE_ROWS: u64 = 1000;
const MAX_IMAGE_BYTES: u64 = 32 << 20;

/// Copies through the terminal, which works over SSH, and through the desktop, which works in any terminal.
pub fn copy(cx: &mut Context, text: String) {
    cx.outer.copy(&text);
    if desktop::is_present() {
        tokio::spawn(desktop::copy(text));
    }
}

pub fn copy_and_say(cx: &mut Context, text: String) {
    if text.is_empty() {
        return;
    }
    if cx.prefs.config.ui.toast.clipboard.enabled {
        cx.toasts.note(match text.lines().count() {
            1 => "Copied".into(),
            lines => format!("Copied {}", text::count(lines, "line")),
        });
    }
    copy(cx, text);
}

pub fn copy_selection(cx: &mut Context) {
    let Some(selection) = cx.selection.clone() else { return };
    let Some(screen) = cx.fleet.shown().screens.get(&selection.terminal_id) else { return };
    let Some((start, end)) = selection.ends(screen) else { return };
    match Text(screen).between(start, end) {
        Some(text) => copy_and_say(cx, text),
        None => {
            cx.call(cx.fleet.active, |client| read(client, selection.terminal_id, start, end), copy_and_say)
        }
    }
}

async fn read(client: Client, pane_id: String, mut start: Point, end: Point) -> Result<String> {
    let mut rows = Vec::new();
    loop {
        let start_row = start.row + rows.len() as u64;
        let count = (end.row + 1).saturating_sub(start_row).min(PAGE_ROWS) as u32;
        let request = ReadRowsRequest { pane_id: pane_id.clone(), start_row, count };
        let page = client.panes().read_rows(request).await?.into_inner();
        if page.start_row != start_row {
            // History has moved past those rows; the rest is still worth having.
            (start, rows) = (Point { row: page.start_row, col: 0 }, Vec::new());
        }
        let last = page.rows.is_empty() || page.start_row + page.rows.len() as u64 > end.row;
        rows.extend(page.rows);
        if last {
            return Ok(selection::extract(&rows, start, end));
        }
    }
}

/// Opens a web address, or copies what cannot or should not be opened from here.
pub fn open_link(cx: &mut Context, link: String) {
    // A program chooses its links' targets, and other schemes can start other programs.
    let is_web = ["https://", "http://", "mailto:"].iter().any(|scheme| link.starts_with(scheme));
    if is_web && desktop::is_present() && desktop::open(&link).is_ok() {
        cx.toasts.note(format!("Opening {link}"));
    } else {
        cx.toasts.note("Link copied".into());
        copy(cx, link);
    }
}

/// Uploads the clipboard's image and types its path. With no image there, the key goes to the pane.
pub fn paste_image(cx: &mut Context, key: Input) {
    upload_or_type(cx, async { desktop::clipboard_image().await.map(|png| ("png".into(), png)) }, key);
}

/// The image file that a paste names, as terminals paste a file that is dropped on them.
pub fn dropped_image(paste: &str) -> Option<(String, String)> {
    let words = shell_words::split(paste.get(..4096).map_or(paste, |_| "")).ok()?;
    let [path] = <[String; 1]>::try_from(words).ok()?;
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    let is_image =
        path.starts_with('/') && ["png", "jpg", "jpeg", "gif", "webp"].contains(&extension.as_str());
    is_image.then_some((path, extension))
}

/// Uploads that file and types its new path. If there is no such file here, the paste goes to the pane.
pub fn paste_file(cx: &mut Context, (path, extension): (String, String), paste: String) {
    let image = async move {
        tokio::fs::metadata(&path)
            .await
            .ok()
            .filter(|file| file.is_file() && file.len() <= MAX_IMAGE_BYTES)?;
        Some((extension, tokio::fs::read(&path).await.ok()?))
    };
    upload_or_type(cx, image, Input::paste(paste));
}

fn upload_or_type(
    cx: &mut Context,
    image: impl Future<Output = Option<(String, Vec<u8>)>> + Send + 'static,
    otherwise: Input,
) {
    let server = cx.fleet.active;
    let Some(terminal_id) = cx.fleet.shown().focused_terminal().cloned() else { return };
    let upload = |client: Client| async move {
        let Some((extension, data)) = image.await else { return Ok(otherwise) };
        if data.len() as u64 > MAX_IMAGE_BYTES {
            return Err(Error::limit(format!("the image is larger than {} MiB", MAX_IMAGE_BYTES >> 20)));
        }
        Ok(Input::paste(
            client.server().upload_file(UploadFileRequest { extension, data }).await?.into_inner().path,
        ))
    };
    cx.call_first(server, upload, move |cx, input| cx.fleet.servers[server].type_into(terminal_id, input));
}
