//! Text as cells: clusters, widths and wrapping.

use herdr_sdk::proto::text::is_unsafe;
use herdr_sdk::proto::width::cluster_width;
use herdr_sdk::v1::Row;
use unicode_segmentation::UnicodeSegmentation;

/// Each cluster that takes room and is safe to print, with the cells that it takes.
pub fn clusters(text: &str) -> impl Iterator<Item = (&str, u16)> {
    let mut rest = text;
    let all = std::iter::from_fn(move || {
        let length = match rest.as_bytes() {
            [] => return None,
            [0..0x80] | [0..0x80, 0..0x80, ..] => 1,
            _ => rest.graphemes(true).next()?.len(),
        };
        let cluster;
        (cluster, rest) = rest.split_at(length);
        Some(cluster)
    });
    all.filter_map(|cluster| match cluster.as_bytes() {
        [b' '..=b'~'] => Some((cluster, 1)),
        _ if cluster.contains(is_unsafe) => None,
        _ => Some((cluster, cluster_width(cluster) as u16)).filter(|&(_, width)| width > 0),
    })
}

pub fn width(text: &str) -> u16 {
    clusters(text).fold(0, |sum, (_, width)| sum.saturating_add(width))
}

/// One cluster of a row.
pub struct RowCell<'a> {
    pub col: u16,
    pub width: u16,
    pub text: &'a str,
    pub link: &'a str,
}

pub fn row_cells(row: &Row) -> impl Iterator<Item = RowCell<'_>> {
    let mut next = 0u16;
    let linked = row.runs.iter().flat_map(|run| {
        let link = run.style.as_ref().map_or("", |style| style.link.as_str());
        clusters(&run.text).map(move |cluster| (cluster, link))
    });
    linked.map(move |((text, width), link)| {
        let col = next;
        next = next.saturating_add(width);
        RowCell { col, width, text, link }
    })
}

pub fn is_blank(row: &Row) -> bool {
    row.runs.iter().all(|run| run.text.trim().is_empty())
}

/// Breaks text into lines of at most `columns` cells, between words where it can.
pub fn wrap(text: &str, columns: u16) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        loop {
            let mut used = 0u16;
            let overflow = rest.grapheme_indices(true).find(|&(offset, cluster)| {
                used = used.saturating_add(width(cluster));
                used > columns && offset > 0
            });
            let Some((offset, cluster)) = overflow else { break };
            let space = rest[..offset].rfind(' ').filter(|&space| space > 0 && cluster != " ");
            let end = space.unwrap_or(offset);
            lines.push(&rest[..end]);
            rest = rest[end..].trim_start_matches(' ');
        }
        lines.push(rest);
    }
    lines
}

/// Such as `1 agent` or `2 agents`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_stay_whole_and_controls_go() {
        let found: Vec<_> = clusters("ae\u{301}\x1b日\u{26a0}\u{fe0f}").collect();
        assert_eq!(found, [("a", 1), ("e\u{301}", 1), ("日", 2), ("\u{26a0}\u{fe0f}", 2)]);
    }

    #[test]
    fn wrapping_prefers_spaces_and_always_advances() {
        assert_eq!(wrap("one two three\nabcdefghij", 7), ["one two", "three", "abcdefg", "hij"]);
        assert_eq!(wrap("日本", 0), ["日", "本"]);
    }
}
