//! A live look at a pane that is not on screen.

use herdr_sdk::v1::{ScreenFrame, WatchScreenRequest};
use ratatui::layout::Rect;
use ratatui::style::Style;
use tokio::sync::mpsc;

use crate::calls::Pending;
use crate::canvas::Canvas;
use crate::context::Context;
use crate::screen::Screen;
use crate::text;

pub struct Preview {
    server: usize,
    pane_id: String,
    screen: Screen,
    /// Ends with the link, and starts again with it.
    stream: Option<(Pending<()>, mpsc::Receiver<ScreenFrame>)>,
}

impl Preview {
    pub fn new(server: usize, pane_id: String) -> Self {
        Self { server, pane_id, screen: Screen::default(), stream: None }
    }

    pub fn refresh(&mut self, cx: &mut Context) {
        if cx.fleet.servers[self.server].link().is_none() {
            self.stream = None;
            return;
        }
        let (_, frames) = self.stream.get_or_insert_with(|| {
            let (sender, frames) = mpsc::channel(4);
            let (wake, request) = (cx.calls.waker(), WatchScreenRequest { pane_id: self.pane_id.clone() });
            let call = cx.fetch(self.server, |client| async move {
                let mut stream = client.panes().watch_screen(request).await?.into_inner();
                while let Some(response) = stream.message().await? {
                    let _ = sender.send(response.frame.unwrap_or_default()).await;
                    wake();
                }
                Ok(())
            });
            (call, frames)
        });
        while let Ok(frame) = frames.try_recv() {
            self.screen.apply(frame);
        }
    }

    /// Draws the last rows that have text, on the terminal's own background as their colours expect.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let rows = self.screen.live_rows();
        let filled = rows.iter().enumerate().filter(|&(index, row)| {
            // A run of blank rows takes one.
            !text::is_blank(row) || index > 0 && !text::is_blank(&rows[index - 1])
        });
        let mut shown: Vec<_> = filled.map(|(_, row)| row).collect();
        shown.pop_if(|last| text::is_blank(last));
        canvas.fill(area, Style::new());
        for (line, row) in area.rows().zip(&shown[shown.len().saturating_sub(area.height.into())..]) {
            canvas.terminal_row(line, Some(row));
        }
    }
}
