//! The user's own commands, and the editor on a pane's history.

use herdr_sdk::config::{CommandType, Extent};
use herdr_sdk::v1::attach_request::Kind as Request;
use herdr_sdk::v1::{self as pb, ReadSource, Size, SplitDirection, ZoomMode};
use ratatui::layout::Rect;

use crate::calls::Effect;
use crate::context::Context;
use crate::fleet::Place;

pub struct Popup {
    pub title: String,
    /// With the border.
    extents: [Extent; 2],
}

impl Popup {
    /// The size of its terminal on a screen.
    pub fn size(&self, screen: Rect) -> Size {
        let inside = |extent, whole: u16| {
            let outside = match extent {
                Extent::Cells(cells) => u32::from(cells.min(whole)),
                Extent::Percent(percent) => u32::from(whole) * u32::from(percent) / 100,
            };
            outside.saturating_sub(2).max(1)
        };
        Size { cols: inside(self.extents[0], screen.width), rows: inside(self.extents[1], screen.height) }
    }

    fn open(self, cx: &mut Context, server: usize, argv: Vec<String>) {
        let size = Some(self.size(cx.area));
        cx.fleet.servers[server].popup = Some(self);
        cx.fleet.servers[server].send(Request::OpenPopup(pb::OpenPopup { argv, size }));
        cx.calls.hold_for_view(Effect::Popup);
    }
}

fn shell(line: &str) -> Vec<String> {
    ["/bin/sh", "-c", line].map(String::from).into()
}

/// Runs the `[[keys.command]]` with this index.
pub fn run(cx: &mut Context, index: usize) {
    let Some(custom) = cx.prefs.config.keys.commands.get(index).cloned() else { return };
    let server = cx.fleet.active;
    match custom.kind() {
        CommandType::Shell => {
            let request = pb::RunCommandRequest { command: custom.command, timeout_ms: None };
            cx.call(
                server,
                |client| async move { Ok(client.server().run_command(request).await?) },
                |_, _| {},
            );
        }
        CommandType::Popup => {
            Popup { title: custom.description, extents: [custom.width, custom.height] }.open(
                cx,
                server,
                shell(&custom.command),
            );
        }
        CommandType::Pane => run_in_pane(cx, &custom.command),
    }
}

fn run_in_pane(cx: &mut Context, line: &str) {
    let Some(here) = cx.fleet.here() else { return };
    let Some(pane) = cx.fleet.shown().pane(&here.spot) else { return };
    let active = [
        ("WORKSPACE_ID", &pane.workspace_id),
        ("TAB_ID", &pane.tab_id),
        ("PANE_ID", &pane.pane_id),
        ("PANE_CWD", &pane.cwd),
    ];
    let request = pb::SplitPaneRequest {
        target_pane_id: Some(pane.pane_id.clone()),
        direction: SplitDirection::Right.into(),
        cwd: Some(pane.cwd.clone()),
        env: active
            .into_iter()
            .map(|(name, value)| (format!("HERDR_ACTIVE_{name}"), value.clone()))
            .collect(),
        focus: true,
        command: shell(line),
        ..Default::default()
    };
    cx.act(here.server, |client| async move {
        let pane_id = client.panes().split_pane(request).await?.into_inner().pane.unwrap_or_default().pane_id;
        let zoom = pb::ZoomPaneRequest { pane_id: Some(pane_id.clone()), mode: ZoomMode::On.into() };
        // It fails if the command is over already.
        let zoomed = client.panes().zoom_pane(zoom).await;
        Ok(zoomed.map_or(Effect::Unchanged, |_| Effect::Focus(Place::pane(here.server, &pane_id))))
    });
}

/// Opens a copy of a pane's history in the editor, on the pane's own machine.
pub fn edit_history(cx: &mut Context, server: usize, pane_id: String) {
    let ours = ["EDITOR", "VISUAL"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|set| !set.is_empty()));
    let editor =
        ours.filter(|_| !cx.fleet.servers[server].remote).unwrap_or("${EDITOR:-${VISUAL:-vi}}".into());
    let save = |client: herdr_sdk::Client| async move {
        let source = ReadSource::RecentUnwrapped.into();
        let request = pb::ReadPaneRequest { pane_id, source, lines: Some(u32::MAX), ..Default::default() };
        let data = client.panes().read_pane(request).await?.into_inner().read.unwrap_or_default().text.into();
        Ok(client
            .server()
            .upload_file(pb::UploadFileRequest { extension: "txt".into(), data })
            .await?
            .into_inner()
            .path)
    };
    cx.call_first(server, save, move |cx, path| {
        let script = format!("trap 'rm -f \"$0\"' EXIT; trap exit HUP TERM; {editor} \"$0\" || read -r _");
        let popup = Popup { title: "History".into(), extents: [Extent::Percent(100); 2] };
        popup.open(cx, server, [shell(&script), vec![path]].concat());
    });
}
