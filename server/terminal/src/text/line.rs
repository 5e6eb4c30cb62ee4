//! One row of styled text, built from left to right.

use herdr_proto::width::clusters;

use super::{Style, cluster, spans};

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Styled text, less the codes that would end it plain.
    text: String,
    width: usize,
    /// The style at the end of `text`.
    pen: Style,
    /// Whether the row may hold a character that is not simple.
    pub complex: bool,
}

impl Line {
    pub fn styled(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The styled text without plain blanks at its end.
    #[inline]
    pub fn trimmed(&self) -> &str {
        if !self.pen.is_plain() {
            return &self.text;
        }
        let inked = self.text.trim_ascii_end();
        // In a complex row, the first blank may be the end of a cluster.
        let joined = self.complex && inked.len() < self.text.len() && cluster::ends_open(inked);
        &self.text[..inked.len() + usize::from(joined)]
    }

    pub fn is_blank(&self) -> bool {
        self.width == 0 || self.trimmed().is_empty()
    }

    pub fn starts_wide(&self) -> bool {
        spans(&self.text).next().is_some_and(|text| cluster::fit(text, 1).0 == 0)
    }

    #[inline]
    pub fn clear(&mut self) {
        self.text.clear();
        (self.width, self.pen, self.complex) = (0, Style::default(), false);
    }

    /// Adds simple characters that cannot join what is already there.
    #[inline(always)]
    pub fn push_simple(&mut self, text: &str, width: usize, style: &Style) {
        if *style != self.pen {
            style.write_change(&self.pen, &mut self.text);
            self.pen.clone_from(style);
        }
        self.text.push_str(text);
        self.width += width;
    }

    /// Adds whole clusters.
    pub fn push(&mut self, text: &str, width: usize, style: &Style) {
        self.complex |= !cluster::is_simple(text);
        let joins = |first| cluster::joins(self.last_cluster().0, first);
        if self.complex && *style == self.pen && text.chars().next().is_some_and(joins) {
            style.write_sgr(&mut self.text);
        }
        self.push_simple(text, width, style);
    }

    /// Adds blanks up to `col`.
    #[inline]
    pub fn fill_to(&mut self, col: usize, style: &Style) {
        if col > self.width {
            self.push(" ", 1, style);
            self.text.extend(std::iter::repeat_n(' ', col - self.width));
            self.width = col;
        }
    }

    /// The last cluster with its width and style. It is empty if the line is.
    pub fn last_cluster(&self) -> (&str, usize, &Style) {
        let from = memchr::memrchr(0x1b, self.text.as_bytes()).unwrap_or(0);
        let last = spans(&self.text[from..]).next().and_then(|text| clusters(text).next_back());
        let (cluster, width) = last.unwrap_or_default();
        (cluster, width, &self.pen)
    }

    /// Removes the last cluster, for a longer one to take its place.
    pub fn pop_cluster(&mut self) {
        let (cluster, width, _) = self.last_cluster();
        let length = self.text.len() - cluster.len();
        self.text.truncate(length);
        self.width -= width;
    }

    /// Appends the row to `out` so that it ends plain. A wrapped row keeps its last blanks.
    #[inline]
    pub fn write(&self, wrapped: bool, out: &mut String) {
        out.push_str(if wrapped { &self.text } else { self.trimmed() });
        if !self.pen.is_plain() {
            Style::default().write_change(&self.pen, out);
        }
    }
}
