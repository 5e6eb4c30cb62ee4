//! Grapheme clusters, with a quick way round them for the characters that never form one.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use herdr_proto::width::{cluster_width, clusters};

/// What [`simple_width`] has worked out: 0 if nothing yet, else a width or `COMPLEX`.
/// Only the pages of scripts in use are ever touched.
static KNOWN: [AtomicU8; char::MAX as usize + 1] = [const { AtomicU8::new(0) }; char::MAX as usize + 1];
const COMPLEX: u8 = 3;

/// The width of a *simple* character: one that is a cluster by itself next to any other simple one.
#[inline]
pub fn simple_width(c: char) -> Option<usize> {
    match KNOWN[c as usize].load(Relaxed) {
        0 => classify(c),
        COMPLEX => None,
        width => Some(width.into()),
    }
}

#[cold]
fn classify(c: char) -> Option<usize> {
    let width = cluster_width(c.encode_utf8(&mut [0; 4]));
    let simple = width > 0 && clusters(&format!("a{c}{c}a")).count() == 4;
    KNOWN[c as usize].store(if simple { width as u8 } else { COMPLEX }, Relaxed);
    simple.then_some(width)
}

pub fn is_simple(text: &str) -> bool {
    text.is_ascii() || text.chars().all(|c| simple_width(c).is_some())
}

/// Whether `next` would become part of the cluster `previous`.
pub fn joins(previous: &str, next: char) -> bool {
    let Some(last) = previous.chars().next_back() else { return false };
    if simple_width(last).is_some() && simple_width(next).is_some() {
        return false;
    }
    let mut both = String::with_capacity(previous.len() + 4);
    both.push_str(previous);
    both.push(next);
    clusters(&both).next().is_some_and(|(first, _)| first.len() > previous.len())
}

/// Whether even a blank would become part of the last cluster of `text`.
pub fn ends_open(text: &str) -> bool {
    joins(&text[text.floor_char_boundary(text.len().saturating_sub(1))..], ' ')
}

/// The bytes and cells of the simple characters at the start of `text` that fit in `room` cells.
#[inline]
pub fn fit_simple(text: &str, room: usize) -> (usize, usize) {
    let mut cells = 0;
    for (at, c) in text.char_indices() {
        match simple_width(c) {
            Some(width) if cells + width <= room => cells += width,
            _ => return (at, cells),
        }
    }
    (text.len(), cells)
}

/// The bytes and cells of the clusters at the start of `text` that fit in `room` cells.
pub fn fit(text: &str, room: usize) -> (usize, usize) {
    if text.as_bytes()[..text.len().min(room.saturating_add(1))].is_ascii() {
        return (text.len().min(room), text.len().min(room));
    }
    let (bytes, cells) = fit_simple(text, room);
    if text[bytes..].chars().next().is_none_or(|next| simple_width(next).is_some()) {
        return (bytes, cells);
    }
    let (mut bytes, mut cells) = (0, 0);
    for (cluster, width) in clusters(text) {
        if cells + width > room {
            break;
        }
        (bytes, cells) = (bytes + cluster.len(), cells + width);
    }
    (bytes, cells)
}
