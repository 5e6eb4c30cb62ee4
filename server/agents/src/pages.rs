//! Joins the pages of a full-screen program that is scrolled back into one text.

/// The rows seen so far. Only the part of the screen that scrolls grows.
#[derive(Debug)]
pub struct Pages {
    /// The latest screen.
    page: Vec<String>,
    /// The rows that have left the latest screen at its lower edge, the newest first.
    below: Vec<String>,
    /// Where on the latest screen those rows continue from.
    seam: usize,
    /// Where its scrolling part begins.
    top: usize,
}

/// A stretch of rows that moved down together.
#[derive(Clone, Copy)]
struct Shift {
    by: usize,
    /// Where it was on the earlier screen.
    start: usize,
    end: usize,
}

impl Pages {
    pub fn new(screen: Vec<String>) -> Self {
        Self { seam: screen.len(), page: screen, below: Vec::new(), top: 0 }
    }

    /// Takes the screen after a scroll towards older text, and returns by how many rows it moved.
    /// `None` if it shows no rows of the screen before, further down.
    pub fn turn_back(&mut self, screen: Vec<String>) -> Option<usize> {
        let shift = self.shift_to(&screen)?;
        // Rows at the edges may be covered by hints, so the cut goes through the middle of the overlap.
        let cut = ((shift.start + shift.end) / 2).min(self.seam);
        self.below.extend(self.page.drain(cut..self.seam).rev());
        (self.page, self.seam, self.top) = (screen, cut + shift.by, shift.start);
        Some(shift.by)
    }

    pub fn page(&self) -> &[String] {
        &self.page
    }

    /// How many rows of content there are so far.
    pub fn row_count(&self) -> usize {
        self.seam.saturating_sub(self.top) + self.below.len()
    }

    pub fn into_rows(mut self) -> Vec<String> {
        self.page.truncate(self.seam);
        self.page.extend(self.below.into_iter().rev());
        self.page
    }

    /// The shift that explains the most rows which did not simply stay where they were.
    fn shift_to(&self, screen: &[String]) -> Option<Shift> {
        let (before, after): (Vec<_>, Vec<_>) =
            (self.page.iter().map(|row| words(row)).collect(), screen.iter().map(|row| words(row)).collect());
        let moved = |by: usize| -> Vec<usize> {
            let rows = 0..before.len().min(after.len().saturating_sub(by));
            rows.filter(|&row| {
                !before[row].is_empty() && before[row] == after[row + by] && before[row] != after[row]
            })
            .collect()
        };
        let (by, rows) =
            (1..after.len()).rev().map(|by| (by, moved(by))).max_by_key(|(_, rows)| rows.len())?;
        Some(Shift { by, start: *rows.first()?, end: *rows.last()? + 1 })
    }
}

/// A row's own words: without borders, a scrollbar, or a side panel beyond a wide gap.
pub(crate) fn words(row: &str) -> String {
    let start = row.trim_start_matches(|c: char| !c.is_alphanumeric());
    crate::essence(start.split("      ").next().unwrap_or(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(lines: &[String], hidden_below: usize) -> Vec<String> {
        let end = lines.len() - hidden_below;
        let mut rows = [&["header".to_owned()], &lines[end - 12..end], &["> input".to_owned()]].concat();
        if hidden_below > 0 {
            rows[12] = "jump to the end".into();
        }
        rows
    }

    #[test]
    fn pages_join_without_gaps_repeats_or_hints() {
        let lines: Vec<_> =
            (0..60).map(|n| if n % 4 == 0 { String::new() } else { format!("line {n}") }).collect();
        for step in 1..8 {
            let mut pages = Pages::new(screen(&lines, 0));
            let mut hidden = 0;
            while hidden < 48 {
                let next = (hidden + step).min(48);
                assert_eq!(pages.turn_back(screen(&lines, next)), Some(next - hidden));
                hidden = next;
            }
            assert_eq!(pages.turn_back(screen(&lines, 48)), None);
            assert_eq!(
                pages.into_rows(),
                [&["header".to_owned()], &lines[..], &["> input".to_owned()]].concat()
            );
        }
    }
}
