//! Remembers what had the focus, so that closing something goes back to what came before.

#[derive(Clone, Debug)]
pub struct FocusHistory<T> {
    earlier: Vec<T>,
    current: T,
}

impl<T: Copy + PartialEq> FocusHistory<T> {
    pub fn new(current: T) -> Self {
        Self { earlier: Vec::new(), current }
    }

    pub fn current(&self) -> T {
        self.current
    }

    pub fn visit(&mut self, next: T) {
        if next != self.current {
            self.earlier.retain(|&visited| visited != next);
            self.earlier.push(std::mem::replace(&mut self.current, next));
        }
    }

    /// Drops something that closed; `heir` takes the focus if nothing else ever had it.
    pub fn forget(&mut self, closed: T, heir: T) {
        self.earlier.retain(|&visited| visited != closed);
        if self.current == closed {
            self.current = self.earlier.pop().unwrap_or(heir);
        }
    }
}
