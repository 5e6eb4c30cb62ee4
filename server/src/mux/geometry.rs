//! Turns a tree of splits into rectangles of cells.

use std::cmp::Reverse;

use herdr_proto::v1::Rect;
use herdr_terminal::Size;
use serde::{Deserialize, Serialize};

use super::TerminalId;
use super::splits::{Axis, Node, Side};

/// The most columns, and the most rows, that a screen can have.
pub const MAX_SCREEN_SIDE: u16 = Size::MAX.cols;

/// The space that a client has for a tab, and what it keeps of it for its own drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    pub cols: u16,
    pub rows: u16,
    pub borders: bool,
    pub outer_borders: bool,
    pub gaps: bool,
    pub scrollbars: bool,
    pub single_pane: bool,
}

impl Room {
    pub fn bare(cols: u32, rows: u32) -> Self {
        let side = |cells: u32| cells.clamp(1, MAX_SCREEN_SIDE.into()) as u16;
        Self { cols: side(cols), rows: side(rows), ..Self::default() }
    }

    pub fn within_limits(self) -> Self {
        let Self { cols, rows, .. } = Self::bare(self.cols.into(), self.rows.into());
        Self { cols, rows, ..self }
    }

    pub fn area(self) -> Rect {
        Rect { x: 0, y: 0, width: self.cols.into(), height: self.rows.into() }
    }

    /// What is left of a pane's rectangle for its terminal. A shared divider is the first pane's.
    fn content(self, rect: Rect, has_neighbors: bool) -> Rect {
        let framed = self.borders && has_neighbors;
        let inset = |axis, forward| {
            let outer = touches(rect, self.area(), Side { axis, forward });
            framed && if outer { self.outer_borders } else { forward || self.gaps }
        };
        let (left, top) = (u32::from(inset(Axis::Right, false)), u32::from(inset(Axis::Down, false)));
        let right = u32::from(inset(Axis::Right, true) || self.scrollbars);
        Rect {
            x: rect.x + left.min(rect.width),
            y: rect.y + top.min(rect.height),
            width: rect.width.saturating_sub(left + right),
            height: rect.height.saturating_sub(top + u32::from(inset(Axis::Down, true))),
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlacedPane {
    pub terminal: TerminalId,
    pub rect: Rect,
    pub content: Rect,
    /// False behind a zoomed pane.
    pub visible: bool,
}

impl PlacedPane {
    /// A pane squeezed out of sight keeps a terminal that can still hold a wide character.
    pub fn size(&self) -> Size {
        Size { cols: self.content.width as u16, rows: self.content.height as u16 }.bounded()
    }
}

#[derive(Clone, Debug)]
pub struct PlacedSplit {
    pub axis: Axis,
    pub ratio: f64,
    pub rect: Rect,
    pub path: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub area: Rect,
    pub panes: Vec<PlacedPane>,
    pub splits: Vec<PlacedSplit>,
}

impl Placement {
    /// `filling` is a pane that takes the whole room, hiding the others.
    pub fn of(root: &Node, room: Room, filling: Option<TerminalId>) -> Self {
        let area = room.area();
        let mut placement = Self { area, panes: Vec::new(), splits: Vec::new() };
        let mut pending = vec![(root, area, Vec::new())];
        while let Some((node, rect, path)) = pending.pop() {
            match *node {
                Node::Pane(terminal) => {
                    let fills = filling == Some(terminal);
                    let content =
                        if fills { room.content(area, false) } else { room.content(rect, !path.is_empty()) };
                    let visible = fills || filling.is_none();
                    placement.panes.push(PlacedPane { terminal, rect, content, visible });
                }
                Node::Split(ref split) => {
                    let rects = divide(rect, split.axis, split.ratio);
                    for half in [1, 0] {
                        pending.push((&split.halves[half], rects[half], [&path[..], &[half == 1]].concat()));
                    }
                    placement.splits.push(PlacedSplit { axis: split.axis, ratio: split.ratio, rect, path });
                }
            }
        }
        placement
    }

    pub fn pane(&self, terminal: TerminalId) -> Option<&PlacedPane> {
        self.panes.iter().find(|pane| pane.terminal == terminal)
    }

    pub fn at_edge(&self, terminal: TerminalId, side: Side) -> bool {
        self.pane(terminal).is_some_and(|pane| touches(pane.rect, self.area, side))
    }

    /// The nearest pane on that side; among equals, most overlap, then nearest centre, then order.
    pub fn neighbor(&self, terminal: TerminalId, side: Side) -> Option<TerminalId> {
        let (along, across) = spans(self.pane(terminal)?.rect, side.axis);
        let candidates = self.panes.iter().filter(|pane| pane.terminal != terminal).filter_map(|pane| {
            let (other_along, other_across) = spans(pane.rect, side.axis);
            let (near, far) = if side.forward { (along.1, other_along.0) } else { (other_along.1, along.0) };
            let overlap = across.1.min(other_across.1).saturating_sub(across.0.max(other_across.0));
            let off_centre = (across.0 + across.1).abs_diff(other_across.0 + other_across.1);
            let rank = (far.checked_sub(near)?, Reverse(overlap), off_centre);
            (overlap > 0).then_some((rank, pane.terminal))
        });
        candidates.min_by_key(|&(rank, _)| rank).map(|(_, terminal)| terminal)
    }
}

/// A rectangle's start and end along an axis, and across it.
fn spans(rect: Rect, axis: Axis) -> ((u32, u32), (u32, u32)) {
    let (horizontal, vertical) = ((rect.x, rect.x + rect.width), (rect.y, rect.y + rect.height));
    match axis {
        Axis::Right => (horizontal, vertical),
        Axis::Down => (vertical, horizontal),
    }
}

fn touches(rect: Rect, area: Rect, side: Side) -> bool {
    let (inner, outer) = (spans(rect, side.axis).0, spans(area, side.axis).0);
    if side.forward { inner.1 == outer.1 } else { inner.0 == outer.0 }
}

fn divide(rect: Rect, axis: Axis, ratio: f64) -> [Rect; 2] {
    let cut = |total: u32| {
        ((f64::from(total) * ratio).round() as u32).min(total.saturating_sub(1)).max(total.min(1))
    };
    match axis {
        Axis::Right => {
            let width = cut(rect.width);
            [Rect { width, ..rect }, Rect { x: rect.x + width, width: rect.width - width, ..rect }]
        }
        Axis::Down => {
            let height = cut(rect.height);
            [Rect { height, ..rect }, Rect { y: rect.y + height, height: rect.height - height, ..rect }]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEFT: Side = Side { axis: Axis::Right, forward: false };
    const RIGHT: Side = Side { axis: Axis::Right, forward: true };

    /// A tree grown and pruned at random, with its panes.
    fn random_tree(random: &mut fastrand::Rng) -> (Node, Vec<TerminalId>) {
        let (mut root, mut panes) = (Node::Pane(TerminalId(0)), vec![TerminalId(0)]);
        for new in (1..random.u64(1..30)).map(TerminalId) {
            let target = panes[random.usize(..panes.len())];
            let axis = if random.bool() { Axis::Right } else { Axis::Down };
            match random.u8(..5) {
                0 if root.remove(target).is_some() => panes.retain(|&pane| pane != target),
                1 => _ = root.push_divider(target, Side { axis, forward: random.bool() }, random.f64()),
                _ => {
                    root.divide(target, axis, 0.1 + random.f64() * 0.8, new);
                    panes.push(new);
                }
            }
        }
        (root, panes)
    }

    #[test]
    fn any_tree_tiles_any_room_exactly_once() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let (root, panes) = random_tree(&mut random);
            let [borders, outer_borders, gaps, scrollbars] = [(); 4].map(|()| random.bool());
            let bare = Room::bare(random.u32(1..90), random.u32(1..40));
            let room = Room { borders, outer_borders, gaps, scrollbars, ..bare };
            let placement = Placement::of(&root, room, None);

            let mut placed: Vec<_> = placement.panes.iter().map(|pane| pane.terminal).collect();
            assert_eq!(placed, root.panes().collect::<Vec<_>>());
            placed.sort();
            assert_eq!(placed, panes);

            let mut covered = vec![0; usize::from(room.cols) * usize::from(room.rows)];
            for PlacedPane { rect, content, .. } in placement.panes {
                assert!(content.x >= rect.x && content.x + content.width <= rect.x + rect.width);
                assert!(content.y >= rect.y && content.y + content.height <= rect.y + rect.height);
                for y in rect.y..rect.y + rect.height {
                    (rect.x..rect.x + rect.width)
                        .for_each(|x| covered[(y * u32::from(room.cols) + x) as usize] += 1);
                }
            }
            assert!(covered.iter().all(|&times| times == 1));
        }
    }

    #[test]
    fn the_neighbor_with_most_overlap_wins() {
        let [left, top, bottom] = [1, 2, 3].map(TerminalId);
        let right = Node::split(Axis::Down, 0.3, Node::Pane(top), Node::Pane(bottom));
        let placement =
            Placement::of(&Node::split(Axis::Right, 0.5, Node::Pane(left), right), Room::bare(120, 40), None);
        assert_eq!(placement.neighbor(left, RIGHT), Some(bottom));
        assert_eq!(placement.neighbor(top, LEFT), Some(left));
        assert_eq!(placement.neighbor(left, LEFT), None);
    }

    #[test]
    fn evening_a_long_row_gives_equal_widths() {
        let mut root = Node::Pane(TerminalId(0));
        (1..12).for_each(|new| root.divide(TerminalId(new - 1), Axis::Right, 0.5, TerminalId(new)));
        root.even();
        assert!(
            Placement::of(&root, Room::bare(120, 40), None).panes.iter().all(|pane| pane.rect.width == 10)
        );
        assert!(!root.push_divider(TerminalId(0), LEFT, 0.05));
    }
}
