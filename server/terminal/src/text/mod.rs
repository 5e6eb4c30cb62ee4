//! Styled text, the form that rows have everywhere but in the cells of the live screen.
//!
//! It is UTF-8 with two kinds of code in it: an SGR that states a whole style, and an OSC 8 ended by
//! BEL. Every line starts and ends plain. A code also parts two cells that would read as one cluster.

pub mod cluster;
mod line;
mod style;

use herdr_proto::v1 as pb;

pub use line::Line;
pub use style::Style;

use crate::parser::Params;

enum Piece<'a> {
    Text(&'a str),
    Sgr(&'a str),
    Link(&'a str),
}

fn pieces(mut styled: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let until = |text: &str, end| text.bytes().position(|byte| byte == end);
        let (piece, rest) = if let Some(code) = styled.strip_prefix("\x1b[") {
            let end = until(code, b'm')?;
            (Piece::Sgr(&code[..end]), &code[end + 1..])
        } else if let Some(code) = styled.strip_prefix("\x1b]8;;") {
            let end = until(code, 0x07)?;
            (Piece::Link(&code[..end]), &code[end + 1..])
        } else {
            let end = memchr::memchr(0x1b, styled.as_bytes()).unwrap_or(styled.len());
            (Piece::Text(Some(&styled[..end]).filter(|text| !text.is_empty())?), &styled[end..])
        };
        styled = rest;
        Some(piece)
    })
}

/// The stretches of text between the codes.
pub fn spans(styled: &str) -> impl Iterator<Item = &str> {
    pieces(styled).filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None })
}

pub fn plain(styled: &str) -> String {
    let mut text = String::with_capacity(styled.len());
    text.extend(spans(styled));
    text
}

pub fn width(styled: &str) -> usize {
    spans(styled).map(|span| cluster::fit(span, usize::MAX).1).sum()
}

/// Calls `each` with every stretch of text and its style.
pub fn runs(styled: &str, mut each: impl FnMut(&str, &Style)) {
    let mut style = Style::default();
    for piece in pieces(styled) {
        match piece {
            Piece::Text(text) => each(text, &style),
            Piece::Sgr(params) => style.apply(&Params::parse(params)),
            Piece::Link(target) => style.link = (!target.is_empty()).then(|| target.into()),
        }
    }
}

/// Lays a line out in rows of `cols` cells. There is always one row.
pub fn wrap(styled: &str, cols: usize) -> Vec<Line> {
    let (mut rows, mut row) = (Vec::new(), Line::default());
    runs(styled, |mut text, style| {
        while !text.is_empty() {
            let (bytes, width) = cluster::fit(text, cols - row.width());
            if bytes == 0 {
                rows.push(std::mem::take(&mut row));
            } else {
                row.push(&text[..bytes], width, style);
                text = &text[bytes..];
            }
        }
    });
    rows.push(row);
    rows
}

/// The number of rows that [`wrap`] gives.
pub fn row_count(styled: &str, cols: usize) -> usize {
    if styled.len() <= cols {
        return 1;
    }
    let (mut rows, mut used) = (1, 0);
    for mut text in spans(styled) {
        while !text.is_empty() {
            let (bytes, width) = cluster::fit(text, cols - used);
            (rows, used) = if bytes == 0 { (rows + 1, 0) } else { (rows, used + width) };
            text = &text[bytes..];
        }
    }
    rows
}

/// A row as viewers get it, without the plain blanks at the end of a line.
pub fn wire_row(index: usize, line: &Line, wrapped: bool) -> pb::Row {
    let mut row = pb::Row { index: index as u32, runs: Vec::new(), wrapped };
    runs(if wrapped { line.styled() } else { line.trimmed() }, |text, style| {
        row.runs.push(pb::Run { text: text.to_owned(), style: style.to_wire() });
    });
    row
}
