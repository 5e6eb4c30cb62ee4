//! A pane's text, labelled with where it came from.

use std::sync::Arc;

use herdr_proto::Result;
use herdr_proto::v1::{self as pb, ReadFormat, ReadSource};
use herdr_pty::Pty;

use crate::mux::{Pane, PaneId, TabId};

/// Outlives its pane, so that a wait can return the last words of a program that has ended.
pub struct Reader {
    pane: PaneId,
    tab: TabId,
    pty: Arc<Pty>,
}

impl Reader {
    pub fn of(pane: &Pane) -> Result<Self> {
        Ok(Self { pane: pane.id, tab: pane.tab, pty: pane.pty()? })
    }

    pub async fn read(&self, source: ReadSource, format: ReadFormat, lines: Option<u32>) -> pb::PaneText {
        let source = if source == ReadSource::Unspecified { ReadSource::Recent } else { source };
        let format = if format == ReadFormat::Unspecified { ReadFormat::Text } else { format };
        let read = self.pty.read(source, format, lines).await;
        pb::PaneText {
            pane_id: self.pane.to_string(),
            workspace_id: self.tab.workspace.to_string(),
            tab_id: self.tab.to_string(),
            source: source.into(),
            format: format.into(),
            text: read.text,
            revision: read.revision,
            truncated: read.truncated,
        }
    }

    pub async fn wait(&self, request: &pb::WaitForOutputRequest) -> Result<pb::WaitForOutputResponse> {
        let matched_line = self.pty.wait_for_output(request).await?;
        let source = match request.source() {
            ReadSource::Unspecified | ReadSource::Recent => ReadSource::RecentUnwrapped,
            other => other,
        };
        let read = self.read(source, request.format(), request.lines).await;
        Ok(pb::WaitForOutputResponse {
            pane_id: read.pane_id.clone(),
            revision: read.revision,
            matched_line,
            read: Some(read),
        })
    }
}
