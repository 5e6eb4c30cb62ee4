//! Finds a prompt's echo in an agent's transcript, without keeping the prompt.

use serde::{Deserialize, Serialize};

use crate::{essence, fingerprint, pages};

/// Few enough letters to fit on the first row of a narrow pane.
const ENDS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Echo {
    /// The [`fingerprint`] of the whole prompt.
    pub whole: u64,
    head: u64,
    tail: u64,
    letters: usize,
}

fn head(letters: &str) -> u64 {
    fingerprint(&letters.chars().take(ENDS).collect::<String>())
}

fn tail(letters: &str) -> u64 {
    fingerprint(&letters.chars().rev().take(ENDS).collect::<String>())
}

impl Echo {
    pub fn of(prompt: &str) -> Self {
        let letters = essence(prompt);
        Self {
            whole: fingerprint(prompt),
            head: head(&letters),
            tail: tail(&letters),
            letters: letters.len(),
        }
    }

    /// The index of the row after the prompt's last echo. Where an agent shows only the start of a long
    /// prompt, that is the row after its first.
    pub fn end_in(&self, rows: &[String]) -> Option<usize> {
        let joined = |start: usize| {
            rows[start..].iter().scan(String::new(), |letters, row| {
                *letters += &pages::words(row);
                Some((letters.len(), head(letters), tail(letters)))
            })
        };
        let begins = |&start: &usize| {
            let is_long_enough = |&(length, ..): &(usize, u64, u64)| length >= self.letters.min(ENDS);
            let first = joined(start).take(ENDS).find(is_long_enough);
            // A row that goes on past the prompt's end is an answer that begins by restating it.
            (1..=self.letters).contains(&pages::words(&rows[start]).len())
                && first.is_some_and(|(_, head, _)| head == self.head)
        };
        let start = (0..rows.len()).rfind(begins)?;
        let mut within = joined(start).take_while(|&(length, ..)| length <= self.letters);
        Some(
            start
                + 1
                + within
                    .position(|(length, _, tail)| length == self.letters && tail == self.tail)
                    .unwrap_or(0),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Echo;

    fn end(prompt: &str, screen: &str) -> Option<usize> {
        Echo::of(prompt).end_in(&screen.lines().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn an_echo_is_found_through_markers_wrapping_and_side_notes() {
        let screen =
            "> hi\nhigh time\n❯ Explain the whole of        16:25 ┃\n  the parser, please\nIt parses.";
        assert_eq!(end("Explain the whole of the parser, please", screen), Some(4));
        assert_eq!(end("Explain the whole of something longer", screen), Some(3));
        assert_eq!(end("hi", screen), Some(1));
        assert_eq!(end("?", screen), None);
    }

    #[test]
    fn an_answer_that_begins_with_the_prompt_is_no_echo() {
        let screen = "> Review the last commit\nReview the last commit: it is fine.";
        assert_eq!(end("Review the last commit", screen), Some(1));
    }
}
