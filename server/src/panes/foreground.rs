//! What a pane's processes are doing, as the operating system tells it.

use std::path::PathBuf;

use herdr_proto::text::one_line;
use herdr_proto::{Result, v1 as pb};

use crate::hub::Hub;
use crate::mux::{Pane, TerminalId, Tree, records};

/// Refreshes a pane that is in use. A quiet one has been looked at since it last stirred.
pub fn refresh_if_stale(tree: &mut Tree, terminal: TerminalId) {
    if tree.pane(terminal).is_some_and(|pane| !pane.settled) {
        refresh(tree, terminal);
    }
}

pub fn refresh_all(tree: &mut Tree) {
    let panes: Vec<_> = tree.panes().map(|pane| pane.terminal).collect();
    panes.into_iter().for_each(|pane| refresh_if_stale(tree, pane));
}

/// Reads a pane's directories and foreground program again.
pub fn refresh(tree: &mut Tree, terminal: TerminalId) {
    let Some(pane) = tree.pane(terminal) else { return };
    let Some(process) = &pane.process else { return };
    let Some(cwd) = herdr_os::cwd(process.pid) else { return };
    let leader = herdr_os::foreground_group(process.pty.master()).filter(|&leader| leader != process.pid);
    let foreground_cwd = leader.and_then(herdr_os::cwd);
    let name = leader.and_then(herdr_os::process).map(|leader| one_line(&leader.name, 80));
    if (&cwd, &foreground_cwd, &name) != (&pane.cwd, &pane.foreground_cwd, &pane.foreground_name) {
        let pane = &mut tree[terminal];
        pane.missing_cwd.take_if(|_| cwd != pane.cwd);
        (pane.cwd, pane.foreground_cwd, pane.foreground_name) = (cwd, foreground_cwd, name);
    }
}

/// The directory that a pane's user is in now.
pub fn cwd(hub: &Hub, terminal: TerminalId) -> Option<PathBuf> {
    hub.observe(|mux| {
        refresh(&mut mux.tree, terminal);
        mux.tree.pane(terminal).map(|pane| pane.cwd.clone())
    })
}

pub fn processes(pane: &Pane) -> Result<pb::PaneProcesses> {
    let process = pane.process()?;
    let group = herdr_os::foreground_group(process.pty.master());
    let members = group.map_or_default(herdr_os::group_members);
    let members = members.into_iter().map(|member| pb::Process {
        pid: member.pid,
        cwd: herdr_os::cwd(member.pid).as_deref().map(records::shown),
        name: member.name,
        cmdline: member.argv.join(" "),
        argv: member.argv,
    });
    Ok(pb::PaneProcesses {
        pane_id: pane.id.to_string(),
        shell_pid: Some(process.pid),
        foreground_process_group_id: group,
        foreground_processes: members.collect(),
    })
}
