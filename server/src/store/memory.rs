//! The newest state, in shared memory that the keeper holds.
//!
//! The next server starts from this, so a crash loses neither what was not yet due on disk nor what a
//! full disk refused. A header says where the text lies; new text goes beside the old, and then the
//! header changes in one write.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

const HEADER: u64 = 16;

pub struct MemoryCopy(File);

impl MemoryCopy {
    pub fn new(memory: OwnedFd) -> Self {
        Self(memory.into())
    }

    fn place(&self) -> Option<Range<u64>> {
        let mut header = [[0; 8]; 2];
        self.0.read_exact_at(header.as_flattened_mut(), 0).ok()?;
        let [start, end] = header.map(u64::from_le_bytes);
        (HEADER <= start && start < end && end <= self.0.metadata().ok()?.len()).then_some(start..end)
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let place = self.place()?;
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.0.read_exact_at(&mut bytes, place.start).ok().map(|()| bytes)
    }

    /// On failure the copy is emptied, so that a stale one cannot win over the disk.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let length = bytes.len() as u64;
        let start = self.place().filter(|old| HEADER + length > old.start).map_or(HEADER, |old| old.end);
        let header = [start, start + length].map(u64::to_le_bytes);
        let written =
            self.0.write_all_at(bytes, start).and_then(|()| self.0.write_all_at(header.as_flattened(), 0));
        written.inspect_err(|_| _ = self.0.set_len(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_never_touches_the_text_before_it_and_space_is_reused() {
        let copy = MemoryCopy::new(herdr_os::unnamed_file().unwrap());
        assert_eq!(copy.read(), None);
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..2000 {
            let (text, old) = (vec![random.u8(..); random.usize(1..1000)], copy.place().unwrap_or(0..0));
            copy.write(&text).unwrap();
            let new = copy.place().unwrap();
            assert!(new.end <= old.start || old.end <= new.start);
            assert_eq!(copy.read(), Some(text));
        }
        assert!(copy.0.metadata().unwrap().len() < HEADER + 3000);
    }
}
