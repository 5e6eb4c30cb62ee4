//! Walks a screen's lines without copying them.

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Where it starts in the whole text.
    pub start: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_end().is_empty()
    }
}

pub fn downwards(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.split_terminator('\n').scan(0, |next, text| {
        let line = Line { start: *next, text };
        *next = line.end() + 1;
        Some(line)
    })
}

pub fn upwards(text: &str) -> impl Iterator<Item = Line<'_>> {
    let end = text.trim_suffix('\n').len();
    text.rsplit_terminator('\n').scan(end, |end, text| {
        let start = *end - text.len();
        *end = start.saturating_sub(1);
        Some(Line { start, text })
    })
}

/// What lies above the line that starts at `start`.
pub fn above(text: &str, start: usize) -> &str {
    &text[..start.saturating_sub(1)]
}

/// What lies below the line that ends at `end`.
pub fn below(text: &str, end: usize) -> &str {
    text.get(end + 1..).unwrap_or_default()
}

/// From the `count`th-last line that is not blank to the end.
pub fn last_filled(text: &str, count: usize) -> &str {
    let first = upwards(text).filter(|line| !line.is_blank()).take(count).last();
    first.map_or("", |line| &text[line.start..])
}
