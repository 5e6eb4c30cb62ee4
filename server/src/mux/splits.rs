//! A tab's tree of splits. It knows shares, not cells.

use serde::{Deserialize, Serialize};

use super::TerminalId;

/// Where a split's second half lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Right,
    Down,
}

/// A side of a pane: along an axis, towards its second half or away from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Side {
    pub axis: Axis,
    pub forward: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Pane(TerminalId),
    Split(Box<Split>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Split {
    pub axis: Axis,
    /// The first half's share.
    pub ratio: f64,
    pub halves: [Node; 2],
}

/// Keeps a requested share usable, and free of the noise that repeated steps add.
pub fn clamp_ratio(ratio: f64) -> f64 {
    (ratio.clamp(0.1, 0.9) * 1e4).round() / 1e4
}

impl Node {
    pub fn split(axis: Axis, ratio: f64, first: Node, second: Node) -> Self {
        Self::Split(Box::new(Split { axis, ratio, halves: [first, second] }))
    }

    /// The panes, first halves first.
    pub fn panes(&self) -> impl Iterator<Item = TerminalId> + '_ {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Pane(pane) => return Some(*pane),
                    Self::Split(split) => pending.extend(split.halves.iter().rev()),
                }
            }
        })
    }

    pub fn first_pane(&self) -> TerminalId {
        match self {
            Self::Pane(pane) => *pane,
            Self::Split(split) => split.halves[0].first_pane(),
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Pane(_) => 0,
            Self::Split(split) => 1 + split.halves[0].depth().max(split.halves[1].depth()),
        }
    }

    /// The splits from a pane up to the root, each with whether the pane is in its second half.
    fn ancestors(&self, pane: TerminalId) -> Option<Vec<(Axis, bool)>> {
        match self {
            Self::Pane(found) => (*found == pane).then(Vec::new),
            Self::Split(split) => [false, true].into_iter().find_map(|second| {
                let mut ancestors = split.halves[usize::from(second)].ancestors(pane)?;
                ancestors.push((split.axis, second));
                Some(ancestors)
            }),
        }
    }

    fn path_to(&self, pane: TerminalId) -> Option<Vec<bool>> {
        Some(self.ancestors(pane)?.into_iter().rev().map(|(_, second)| second).collect())
    }

    fn at(&mut self, path: &[bool]) -> Option<&mut Node> {
        path.iter().try_fold(self, |node, &second| match node {
            Self::Split(split) => Some(&mut split.halves[usize::from(second)]),
            Self::Pane(_) => None,
        })
    }

    pub fn split_at(&mut self, path: &[bool]) -> Option<&mut Split> {
        match self.at(path)? {
            Self::Split(split) => Some(split),
            Self::Pane(_) => None,
        }
    }

    /// Gives `new` the second half of `target`'s place.
    pub fn divide(&mut self, target: TerminalId, axis: Axis, ratio: f64, new: TerminalId) {
        if let Some(leaf) = self.path_to(target).and_then(|path| self.at(&path)) {
            *leaf = Self::split(axis, ratio, Self::Pane(target), Self::Pane(new));
        }
    }

    /// Gives a pane's place to its sibling, and returns the first pane there. The last pane stays.
    pub fn remove(&mut self, pane: TerminalId) -> Option<TerminalId> {
        let mut path = self.path_to(pane)?;
        let was_second = path.pop()?;
        let parent = self.at(&path)?;
        *parent = std::mem::replace(parent.at(&[!was_second])?, Self::Pane(pane));
        Some(parent.first_pane())
    }

    pub fn swap(&mut self, a: TerminalId, b: TerminalId) {
        match self {
            Self::Pane(pane) if *pane == a => *pane = b,
            Self::Pane(pane) if *pane == b => *pane = a,
            Self::Pane(_) => {}
            Self::Split(split) => split.halves.iter_mut().for_each(|half| half.swap(a, b)),
        }
    }

    /// Moves the divider on that side of the pane, or else the opposite one, towards that side.
    pub fn push_divider(&mut self, pane: TerminalId, side: Side, amount: f64) -> bool {
        self.divider(pane, side).is_some_and(|split| {
            let before = split.ratio;
            let after = clamp_ratio(if side.forward { before + amount } else { before - amount });
            // An evened tab can hold a share below the clamp, which must not bounce back.
            let moves = if side.forward { after > before } else { after < before };
            split.ratio = if moves { after } else { before };
            moves
        })
    }

    fn divider(&mut self, pane: TerminalId, side: Side) -> Option<&mut Split> {
        let ancestors = self.ancestors(pane)?;
        let nearest = |second| ancestors.iter().position(|&found| found == (side.axis, second));
        let level = nearest(!side.forward).or_else(|| nearest(side.forward))?;
        let path: Vec<_> = ancestors[level + 1..].iter().rev().map(|&(_, second)| second).collect();
        self.split_at(&path)
    }

    /// Gives equal shares along each run of splits. Returns how many panes lie across and down.
    pub fn even(&mut self) -> [u32; 2] {
        let Self::Split(split) = self else { return [1, 1] };
        let [first, second] = split.halves.each_mut().map(Node::even);
        let along = usize::from(split.axis == Axis::Down);
        let mut spans = [first[0].max(second[0]), first[1].max(second[1])];
        spans[along] = first[along] + second[along];
        split.ratio = f64::from(first[along]) / f64::from(spans[along]);
        spans
    }
}
