//! Frames: what has changed since one viewer last looked.

use herdr_proto::v1 as pb;

use crate::Size;
use crate::emulator::Palette;
use crate::screen::Row;
use crate::text;

/// What a viewer has been sent. The default is a viewer that has seen nothing.
#[derive(Default)]
pub struct Baseline {
    /// The last frame, less its rows.
    frame: Option<pb::ScreenFrame>,
    rows: Vec<(String, bool)>,
    colors: (Palette, bool),
}

/// A screen as it is to be shown, less its rows.
pub(crate) struct View<'a> {
    pub frame: pb::ScreenFrame,
    pub size: Size,
    pub palette: &'a Palette,
    pub reverse_video: bool,
}

impl Baseline {
    pub(crate) fn is_at(&self, revision: u64) -> bool {
        self.frame.as_ref().is_some_and(|frame| frame.revision == revision)
    }

    pub(crate) fn is_new(&self) -> bool {
        self.frame.is_none()
    }

    /// Moves up to `view`, and returns the frame that does the same for the viewer, if it needs one.
    pub(crate) fn advance<'a>(
        &mut self,
        view: View,
        rows: impl Iterator<Item = &'a Row>,
    ) -> Option<pb::ScreenFrame> {
        let View { mut frame, size, palette, reverse_video } = view;
        let last = self.frame.replace(frame.clone()).unwrap_or_default();
        frame.full = last.size != frame.size || (&self.colors.0, self.colors.1) != (palette, reverse_video);
        if frame.full {
            self.rows = vec![Default::default(); size.rows.into()];
            self.colors = (palette.clone(), reverse_video);
        }
        for (index, (row, (sent, wrapped))) in rows.zip(&mut self.rows).enumerate() {
            if frame.full || row.line.styled() != sent || row.wrapped != *wrapped {
                row.line.styled().clone_into(sent);
                *wrapped = row.wrapped;
                let mut row = text::wire_row(index, &row.line, row.wrapped);
                palette.paint(&mut row, size.cols.into());
                if reverse_video {
                    Palette::invert(&mut row, size.cols.into());
                }
                frame.rows.push(row);
            }
        }
        (frame != pb::ScreenFrame { revision: frame.revision, ..last }).then_some(frame)
    }
}
