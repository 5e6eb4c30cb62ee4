//! What a client has the server run or store for it, outside any pane.

use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use herdr_proto::{Error, Result, v1 as pb};
use herdr_terminal::Size;
use tokio::process::Command;

use super::Attachment;
use crate::helper;
use crate::hub::Hub;
use crate::mux::{Room, records};
use crate::panes::{self, Launch, foreground};

const MAX_COMMAND_OUTPUT: usize = 64 << 10;

/// The focused pane's directory, and the variables that describe that pane.
fn active(hub: &Hub) -> (PathBuf, Vec<(String, String)>) {
    let terminal = hub.read(|mux| mux.tree.focused_pane());
    let cwd = terminal.and_then(|terminal| foreground::cwd(hub, terminal)).filter(|cwd| cwd.is_dir());
    let cwd = cwd.unwrap_or_else(panes::home_or_root);
    let env = hub.read(|mux| {
        let pane = mux.tree.pane(terminal?)?;
        let ids = [("WORKSPACE_ID", pane.tab.workspace.to_string()), ("TAB_ID", pane.tab.to_string())];
        let own = [("PANE_ID", pane.id.to_string()), ("PANE_CWD", records::shown(&cwd))];
        Some(
            ids.into_iter().chain(own).map(|(name, value)| (format!("HERDR_ACTIVE_{name}"), value)).collect(),
        )
    });
    (cwd, env.unwrap_or_default())
}

fn popup_size(size: pb::Size) -> Size {
    let Room { cols, rows, .. } = Room::bare(size.cols.max(2), size.rows);
    Size { cols, rows }
}

pub async fn open_popup(hub: &Arc<Hub>, attachment: Attachment, popup: pb::OpenPopup) -> Result<()> {
    super::attach::mark_used(hub, attachment);
    let (cwd, env) = active(hub);
    let key = format!("popup_{:x}", hub.launcher.next_terminal_id().0);
    let size = popup_size(popup.size.unwrap_or_default());
    let launch = Launch { key, argv: popup.argv, cwd, env, size, notice: None };
    let (process, mut signals) = hub.launcher.start(hub, launch).await?.keep();
    let scene = hub.observe(|mux| {
        let viewer = mux.viewers.get_mut(attachment)?;
        viewer.popup = Some(process.clone());
        Some(viewer.scene.subscribe())
    });

    // The popup lasts as long as both its command and its place in the client's scene.
    let hub = hub.clone();
    tokio::spawn(async move {
        let shown = |scene: &super::Scene| scene.view.popup_terminal_id.as_deref() == Some(&process.key);
        let dismissed =
            async { scene?.wait_for(|scene| !scene.as_ref().is_ok_and(shown)).await.ok().map(drop) };
        let copied = async {
            while let Some(signal) = signals.recv().await {
                super::notices::relay_from_popup(&hub, attachment, signal);
            }
            std::future::pending().await
        };
        tokio::select! {
            _ = process.exited() => {}
            _ = dismissed => {}
            () = copied => {}
        }
        hub.launcher.end(&process.key);
        hub.observe(|mux| mux.viewers.get_mut(attachment)?.popup.take_if(|popup| popup.key == process.key));
    });
    Ok(())
}

pub fn size_popup(hub: &Hub, attachment: Attachment, size: pb::Size) {
    hub.observe(|mux| {
        let popup = &mut mux.viewers.get_mut(attachment)?.popup;
        popup.take_if(|_| size.cols == 0 || size.rows == 0);
        popup.as_mut().map(|popup| popup.resize(popup_size(size)))
    });
}

pub fn close_popup(hub: &Hub) -> Result<()> {
    let closed = hub.observe(|mux| mux.viewers.get_mut(mux.viewers.foreground()?.attachment)?.popup.take());
    closed.map(drop).ok_or_else(|| Error::refused("popup_not_open", "no popup is open"))
}

pub async fn run(hub: &Hub, line: &str, timeout: Option<Duration>) -> Result<pb::RunCommandResponse> {
    let (cwd, env) = active(hub);
    let mut command = Command::new("/bin/sh");
    command.arg("-lc").arg(line).current_dir(cwd).envs(hub.launcher.session_env.around(env));
    let failed = |error| Error::failed("command_failed", error);
    let Some(timeout) = timeout else {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        let mut child = command.spawn().map_err(failed)?;
        tokio::spawn(async move { child.wait().await });
        return Ok(pb::RunCommandResponse::default());
    };
    let output =
        helper::run(&mut command, timeout, MAX_COMMAND_OUTPUT).await.map_err(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => Error::timeout(error),
            _ => failed(error),
        })?;
    Ok(pb::RunCommandResponse {
        exit_code: output.status.code(),
        output: String::from_utf8_lossy(&output.stdout).into(),
    })
}

pub fn uploads_dir(hub: &Hub) -> PathBuf {
    hub.session.dir.join("uploads")
}

pub async fn upload(
    hub: &Hub,
    pb::UploadFileRequest { extension, data }: pb::UploadFileRequest,
) -> Result<PathBuf> {
    if !(1..=16).contains(&extension.len()) || !extension.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Err(Error::invalid("invalid_params", "an extension is 1 to 16 letters and digits"));
    }
    let dir = uploads_dir(hub);
    let written = tokio::task::spawn_blocking(move || {
        herdr_sdk::files::create_private_dir(&dir)?;
        let mut file =
            tempfile::Builder::new().prefix("upload-").suffix(&format!(".{extension}")).tempfile_in(dir)?;
        file.write_all(&data)?;
        Ok(file.keep()?.1)
    });
    let written: std::io::Result<_> = written.await.unwrap_or_else(|error| Err(error.into()));
    written.map_err(|error| Error::failed("upload_failed", error))
}
