//! How many cells text takes. The emulator and every viewer must agree on it.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The cells that one grapheme cluster takes: 0, 1 or 2.
///
/// Adding a character never makes a cluster narrower, so one that arrives in pieces only grows.
pub fn cluster_width(cluster: &str) -> usize {
    if cluster.len() == 1 {
        return usize::from(!cluster.as_bytes()[0].is_ascii_control());
    }
    let mut cells = 0;
    for (at, c) in cluster.char_indices() {
        cells += match c {
            // The emoji selector widens only a character that has an emoji form.
            '\u{fe0f}' => cluster[..at + c.len_utf8()].width().saturating_sub(cells),
            // Half-width sound marks join a cluster, yet programs count a cell for them.
            '\u{ff9e}' | '\u{ff9f}' => 1,
            _ => c.width().unwrap_or(0),
        };
        if cells >= 2 {
            return 2;
        }
    }
    cells
}

/// The grapheme clusters of `text`, each with its width.
pub fn clusters(text: &str) -> impl DoubleEndedIterator<Item = (&str, usize)> {
    text.graphemes(true).map(|cluster| (cluster, cluster_width(cluster)))
}

/// The cells that `text` takes on one row.
pub fn text_width(text: &str) -> usize {
    clusters(text).map(|(_, width)| width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clusters_take_the_cells_that_programs_count() {
        for (text, cells) in [
            ("e\u{301}", 1),
            ("日本語", 6),
            ("ｶﾞ", 2),
            ("🇯🇵", 2),
            ("⚠", 1),
            ("⚠\u{fe0f}", 2),
            ("a\u{fe0f}", 1),
            ("✳\u{fe0e}", 1),
            ("👩\u{200d}👩\u{200d}👧", 2),
            ("👍🏽", 2),
            ("\u{200b}", 0),
        ] {
            assert_eq!(text_width(text), cells, "{text}");
        }
    }
}
