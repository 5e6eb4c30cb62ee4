//! Memory that outlives the server: sealed history and the latest checkpoint.
//!
//! Nothing that the header points to is ever changed in place. New data goes to free pages, and one
//! atomic write then points the header at it, so a SIGKILL at any instant leaves a usable store.

use std::collections::BTreeMap;
use std::io;
use std::ops::{Deref, Range};
use std::os::fd::BorrowedFd;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;
use rustix::mm::{MapFlags, ProtFlags};
use serde::{Deserialize, Serialize};

/// Room for checkpoints and partly used pages. Pages cost nothing until they are written.
const SPARE_BYTES: usize = 64 << 20;
/// History may be there three times: as it is, in the last checkpoint, and being read.
const HISTORY_COPIES: usize = 3;

// The first page holds these words, and then two slots that notes take turns in.
const FORMAT: usize = 0;
const OPENINGS: usize = 1;
const NOTE: usize = 2;
const BEHIND: usize = 3;
const NOTE_SLOT_BYTES: usize = 1024;
const FORMAT_1: u64 = u64::from_le_bytes(*b"herdr.t1");

/// The blobs that the header points to, numbered by their words in it.
#[derive(Clone, Copy)]
pub enum Root {
    Checkpoint = 4,
    Memo = 5,
}

/// Where a blob lies in the store.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Extent {
    offset: usize,
    len: usize,
}

/// The default store is the process's own heap, which keeps no checkpoints.
#[derive(Clone, Default)]
pub struct Store(Option<Arc<Mapping>>);

impl Store {
    /// Maps anonymous shared memory, sizing it first if it is new.
    pub fn open(memory: BorrowedFd, history_limit: usize) -> io::Result<Self> {
        let mut len = rustix::fs::fstat(memory)?.st_size as usize;
        if len < SPARE_BYTES {
            len = (SPARE_BYTES + history_limit.min(1 << 32) * HISTORY_COPIES).next_multiple_of(1 << 20);
            rustix::fs::ftruncate(memory, len as u64)?;
        }
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the kernel chooses the address, so the new mapping overlaps nothing.
        let base =
            unsafe { rustix::mm::mmap(std::ptr::null_mut(), len, access, MapFlags::SHARED, memory, 0) }?;
        // SAFETY: `sysconf` has no preconditions.
        let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
        let mut mapping = Mapping {
            base: NonNull::new(base.cast()).ok_or(io::ErrorKind::OutOfMemory)?,
            len,
            page,
            free: Mutex::new(FreePages { ranges: BTreeMap::from([(page, len)]), touched_end: len }),
            opening: 0,
            frozen: AtomicBool::new(false),
        };
        if mapping.word(FORMAT).load(Acquire) != FORMAT_1 {
            (OPENINGS..=Root::Memo as usize).for_each(|index| mapping.word(index).store(0, Release));
            mapping.word(FORMAT).store(FORMAT_1, Release);
        }
        mapping.opening = mapping.word(OPENINGS).fetch_add(1, Relaxed) + 1;
        Ok(Self(Some(Arc::new(mapping))))
    }

    /// Stops or resumes all writing, so that another process can take the store over.
    pub fn set_frozen(&self, frozen: bool) {
        self.0.iter().for_each(|mapping| mapping.frozen.store(frozen, Relaxed));
    }

    /// Whether someone has opened the memory since we did, and so may have written anywhere in it.
    pub fn was_taken_over(&self) -> bool {
        self.0.as_ref().is_some_and(|mapping| mapping.word(OPENINGS).load(Relaxed) != mapping.opening)
    }

    /// The most history that there is room for.
    pub(crate) fn capacity(&self) -> usize {
        self.0.as_ref().map_or(usize::MAX, |mapping| (mapping.len - SPARE_BYTES) / HISTORY_COPIES)
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.writable().is_some()
    }

    fn writable(&self) -> Option<&Arc<Mapping>> {
        self.0.as_ref().filter(|mapping| !mapping.frozen.load(Relaxed))
    }

    /// Copies `bytes` into the store, or to the heap if it has no room.
    pub(crate) fn keep(&self, bytes: &[u8]) -> Blob {
        let placed = self.writable().and_then(|mapping| {
            let offset = mapping.free.lock().take_first(mapping.rounded(bytes.len()))?;
            // SAFETY: the pages were free, so nothing refers to them.
            unsafe { mapping.write(offset, bytes) };
            Some(Blob::Shared(Pages {
                mapping: mapping.clone(),
                extent: Extent { offset, len: bytes.len() },
            }))
        });
        placed.unwrap_or_else(|| Blob::Heap(bytes.into()))
    }

    /// Takes charge of a blob that an earlier process wrote.
    pub(crate) fn adopt(&self, extent: Extent) -> Option<Blob> {
        let mapping = self.0.as_ref().filter(|mapping| extent.len <= mapping.len)?;
        mapping.free.lock().take(extent.offset..extent.offset.checked_add(mapping.rounded(extent.len))?)?;
        Some(Blob::Shared(Pages { mapping: mapping.clone(), extent }))
    }

    pub(crate) fn root(&self, root: Root) -> Option<Blob> {
        let mapping = self.0.as_ref()?;
        let word = mapping.word(root as usize).load(Acquire) as usize;
        self.adopt(Extent { offset: (word >> 32) * mapping.page, len: word & 0xffff_ffff })
    }

    /// Points `root` at `blob`. Keep it, and all that it refers to, until the next one succeeds.
    pub(crate) fn commit(&self, root: Root, blob: &Blob) -> bool {
        let (Some(mapping), Some(extent)) = (self.writable(), blob.extent()) else { return false };
        mapping
            .word(root as usize)
            .store(((extent.offset / mapping.page) << 32 | extent.len) as u64, Release);
        true
    }

    /// Records whether the screen has changed since the checkpoint.
    pub(crate) fn set_behind(&self, behind: bool) {
        self.writable().iter().for_each(|mapping| mapping.word(BEHIND).store(behind.into(), Release));
    }

    pub(crate) fn is_behind(&self) -> bool {
        self.0.as_ref().is_some_and(|mapping| mapping.word(BEHIND).load(Acquire) != 0)
    }

    /// Replaces the note: a few bytes that cost too little to wait for a checkpoint.
    pub(crate) fn write_note(&self, note: &[u8]) {
        let Some(mapping) = self.writable().filter(|_| note.len() <= NOTE_SLOT_BYTES) else { return };
        let slot = !mapping.word(NOTE).load(Acquire) as usize & 1;
        // SAFETY: the slots lie in the first page, and only the store's one terminal uses them.
        unsafe { mapping.write((1 + slot) * NOTE_SLOT_BYTES, note) };
        mapping.word(NOTE).store((note.len() << 1 | slot) as u64, Release);
    }

    pub(crate) fn note(&self) -> Vec<u8> {
        let Some(mapping) = &self.0 else { return Vec::new() };
        let word = mapping.word(NOTE).load(Acquire) as usize;
        let offset = (1 + (word & 1)) * NOTE_SLOT_BYTES;
        mapping.bytes(Extent { offset, len: (word >> 1).min(NOTE_SLOT_BYTES) }).to_vec()
    }

    /// Gives free pages back to the system. Until then they are reused, which spares a flood page faults.
    pub(crate) fn release_free_pages(&self) {
        let Some(mapping) = self.writable() else { return };
        let mut free = mapping.free.lock();
        for (&start, &end) in free.ranges.range(..free.touched_end) {
            let len = end.min(free.touched_end) - start;
            // SAFETY: the range is whole pages of the mapping, and the lock keeps them free.
            unsafe { herdr_os::release_shared_pages(mapping.base.add(start).as_ptr(), len) };
        }
        free.touched_end = free.ranges.last_key_value().map_or(mapping.len, |(&start, _)| start);
    }
}

/// Bytes that never change.
pub enum Blob {
    Heap(Box<[u8]>),
    Shared(Pages),
}

impl Blob {
    pub fn extent(&self) -> Option<Extent> {
        match self {
            Self::Heap(_) => None,
            Self::Shared(pages) => Some(pages.extent),
        }
    }
}

impl Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Shared(pages) => pages.mapping.bytes(pages.extent),
        }
    }
}

/// Pages of the store, which become free when this is dropped.
pub struct Pages {
    mapping: Arc<Mapping>,
    extent: Extent,
}

impl Drop for Pages {
    fn drop(&mut self) {
        let Extent { offset, len } = self.extent;
        self.mapping.free.lock().give(offset..offset + self.mapping.rounded(len));
    }
}

struct Mapping {
    base: NonNull<u8>,
    len: usize,
    page: usize,
    free: Mutex<FreePages>,
    opening: u64,
    frozen: AtomicBool,
}

// SAFETY: the header is used through atomics, and other pages are written only while they are free.
unsafe impl Send for Mapping {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping {}

impl Mapping {
    fn rounded(&self, len: usize) -> usize {
        len.max(1).next_multiple_of(self.page)
    }

    fn word(&self, index: usize) -> &AtomicU64 {
        // SAFETY: the words are aligned, lie in the first page, and are only ever used as atomics.
        unsafe { AtomicU64::from_ptr(self.base.cast::<u64>().add(index).as_ptr()) }
    }

    fn bytes(&self, extent: Extent) -> &[u8] {
        // SAFETY: an extent is a note's slot or was taken from the free pages, so it lies in the mapping.
        unsafe { std::slice::from_raw_parts(self.base.add(extent.offset).as_ptr(), extent.len) }
    }

    /// # Safety
    /// The bytes at `offset` must lie in the mapping, and nothing may refer to them.
    unsafe fn write(&self, offset: usize, bytes: &[u8]) {
        // SAFETY: the caller's promise.
        unsafe { self.base.add(offset).as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: every blob holds the mapping, so none is left.
        _ = unsafe { rustix::mm::munmap(self.base.as_ptr().cast(), self.len) };
    }
}

struct FreePages {
    /// Start to end, with neighbours merged.
    ranges: BTreeMap<usize, usize>,
    /// No page past this offset has been written since it was last released.
    touched_end: usize,
}

impl FreePages {
    fn take_first(&mut self, len: usize) -> Option<usize> {
        let (&start, _) = self.ranges.iter().find(|&(start, end)| end - start >= len)?;
        self.take(start..start + len).map(|()| start)
    }

    fn take(&mut self, range: Range<usize>) -> Option<()> {
        let (&start, &end) =
            self.ranges.range(..=range.start).next_back().filter(|(_, end)| **end >= range.end)?;
        self.ranges.remove(&start);
        self.ranges
            .extend([(start, range.start), (range.end, end)].into_iter().filter(|(from, to)| from < to));
        self.touched_end = self.touched_end.max(range.end);
        Some(())
    }

    fn give(&mut self, range: Range<usize>) {
        let end = self.ranges.remove(&range.end).unwrap_or(range.end);
        match self.ranges.range_mut(..range.start).next_back() {
            Some((_, before)) if *before == range.start => *before = end,
            _ => _ = self.ranges.insert(range.start, end),
        }
    }
}
