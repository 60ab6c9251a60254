//! The console's main RAM: one block that holds all of Lua, and its allocator too, so that a copy is a snapshot.
//!
//! ```text
//! [ C's header ][ Heap ][ Lua's objects ... ][ not touched yet ]
//! ```

use std::alloc::{self, Layout};
use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use talc::DefaultBinning;
use talc::base::{CHUNK_UNIT, Talc};
use talc::source::Manual;

use super::ffi::{self, Header};
pub use crate::cart::MAIN_RAM;

/// Twice what a game may use, since objects never move and garbage leaves gaps between them. Only the part that has
/// been used takes real memory.
const BLOCK_BYTES: usize = 2 * MAIN_RAM;

/// Aligned to its size, so that C finds the header from any pointer into it.
const BLOCK: Layout = match Layout::from_size_align(BLOCK_BYTES, BLOCK_BYTES) {
    Ok(layout) => layout,
    Err(_) => panic!("the size of RAM is a power of two"),
};

const HEAP_OFFSET: usize = 2048;
const OBJECTS_OFFSET: usize = 4096;

/// The allocator is given the block a little at a time, since a snapshot copies all that it has been given.
const GROWTH: usize = 64 << 10;

struct Heap {
    allocator: Talc<Manual, DefaultBinning>,
    end: NonNull<u8>,
    block_end: *mut u8,
    used: usize,
    blocks: usize,
    /// The part of the budget that maps and entities take, outside the block.
    reserved: usize,
}

const _: () = assert!(size_of::<Heap>() <= OBJECTS_OFFSET - HEAP_OFFSET);

/// What an allocation really takes, with the allocator's tag and rounding.
fn footprint(size: usize) -> usize {
    (size + size_of::<usize>()).next_multiple_of(CHUNK_UNIT)
}

impl Heap {
    fn allocate(&mut self, layout: Layout) -> Option<NonNull<u8>> {
        loop {
            // SAFETY: callers never ask for zero bytes.
            if let Some(block) = unsafe { self.allocator.try_allocate(layout) } {
                return Some(block);
            }
            if self.end.as_ptr() == self.block_end {
                return None;
            }
            let end = self.end.as_ptr().wrapping_add(layout.size().next_multiple_of(GROWTH)).min(self.block_end);
            // SAFETY: `self.end` is the heap's end, and the bytes up to `end` are in the block and not in use.
            self.end = unsafe { self.allocator.extend(self.end, end) };
        }
    }
}

/// Allocates, resizes or frees, like Lua's own allocators. On failure it returns null and leaves `block` alone.
///
/// # Safety
/// `block` is null, or came from this heap with a size of `old_size`. Both sizes are far below `isize::MAX`.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_resize(heap: &mut Heap, block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    // SAFETY: eight is a power of two, and the sizes are small, as the caller promises.
    let [old, new] = [old_size, size].map(|size| unsafe { Layout::from_size_align_unchecked(size, 8) });
    let freed = if block.is_null() { 0 } else { footprint(old_size) };
    if size == 0 {
        heap.used -= freed;
        heap.blocks -= 1;
        // SAFETY: C frees only blocks that it holds.
        unsafe { heap.allocator.deallocate(block, old) };
        return ptr::null_mut();
    }
    let used = heap.used - freed + footprint(size);
    if used > heap.used && used + heap.reserved > MAIN_RAM {
        return ptr::null_mut();
    }
    // SAFETY: `block` is this heap's with layout `old`, and `fresh` is another block, of `size` bytes.
    unsafe {
        if !block.is_null() && heap.allocator.try_realloc_in_place(block, old, size) {
            heap.used = used;
            return block;
        }
        let Some(fresh) = heap.allocate(new) else { return ptr::null_mut() };
        if block.is_null() {
            heap.blocks += 1;
        } else {
            ptr::copy_nonoverlapping(block, fresh.as_ptr(), old_size.min(size));
            heap.allocator.deallocate(block, old);
        }
        heap.used = used;
        fresh.as_ptr()
    }
}

// SAFETY: the `dreamtick_` prefix keeps the symbol from clashing with another.
#[unsafe(no_mangle)]
extern "C" fn dreamtick_heap_used(heap: &Heap) -> usize {
    heap.used + heap.reserved
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn dreamtick_heap_blocks(heap: &Heap) -> usize {
    heap.blocks
}

/// Whether a block could grow by so many bytes, however its size is then rounded.
// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn dreamtick_heap_has_room(heap: &Heap, bytes: usize) -> c_int {
    (heap.used + heap.reserved + bytes.next_multiple_of(CHUNK_UNIT) <= MAIN_RAM).into()
}

/// Points at the block of a live [`Ram`].
#[derive(Clone, Copy)]
pub struct RamView(NonNull<u8>);

impl RamView {
    pub fn header(self) -> *mut Header {
        self.0.as_ptr().cast()
    }

    pub fn holds(self, address: usize) -> bool {
        address.wrapping_sub(self.0.addr().get()) < BLOCK_BYTES
    }

    fn heap(self) -> *mut Heap {
        self.0.as_ptr().wrapping_add(HEAP_OFFSET).cast()
    }

    /// Lua's objects, garbage included, and what is reserved.
    pub fn used(self) -> usize {
        // SAFETY: the block is live, and the allocator is not running while Rust code outside it is.
        unsafe { (*self.heap()).used + (*self.heap()).reserved }
    }

    pub fn reserved(self) -> usize {
        // SAFETY: as in `used`.
        unsafe { (*self.heap()).reserved }
    }

    pub fn reserve(self, bytes: usize) {
        // SAFETY: as in `used`.
        unsafe { (*self.heap()).reserved = bytes }
    }
}

pub struct Ram(RamView);

impl Ram {
    /// With `litter`, it is filled with that byte, and its start is cut up by blocks that are never freed.
    pub fn new(litter: Option<u8>) -> Self {
        assert!(ffi::dt_machine_size() <= HEAP_OFFSET);
        // SAFETY: the layout has a size.
        let base = NonNull::new(unsafe { alloc::alloc(BLOCK) }).unwrap_or_else(|| alloc::handle_alloc_error(BLOCK));
        let (view, mut allocator) = (RamView(base), Talc::new(Manual));
        // SAFETY: the header, the heap and the objects are separate parts of the new block, each aligned. Litter has
        // small sizes above 0, and is freed with its own layout.
        unsafe {
            litter.inspect(|&byte| base.add(OBJECTS_OFFSET).write_bytes(byte, MAIN_RAM - OBJECTS_OFFSET));
            let end = allocator.claim(base.as_ptr().add(OBJECTS_OFFSET), GROWTH).expect("the allocator's bins fit");
            let sizes = (1..200)
                .filter(|_| litter.is_some())
                .map(|index| Layout::from_size_align_unchecked(8 + index * 37 % 200, 8));
            let blocks: Vec<_> = sizes.filter_map(|layout| Some((allocator.try_allocate(layout)?, layout))).collect();
            blocks.into_iter().step_by(2).for_each(|(block, layout)| allocator.deallocate(block.as_ptr(), layout));
            let block_end = base.as_ptr().add(BLOCK_BYTES);
            view.heap().write(Heap { allocator, end, block_end, used: OBJECTS_OFFSET, blocks: 0, reserved: 0 });
            ffi::dt_init(view.header(), view.heap().cast());
        }
        Self(view)
    }

    pub fn view(&self) -> RamView {
        self.0
    }

    pub fn copy(&self) -> Box<[MaybeUninit<u8>]> {
        let base = self.0.0;
        // SAFETY: the heap's end is in the block, and nothing writes to the block while `self` is borrowed.
        unsafe {
            let length = (*self.0.heap()).end.offset_from_unsigned(base);
            std::slice::from_raw_parts(base.as_ptr().cast(), length).into()
        }
    }

    /// # Safety
    /// `copy` came from this very block, and was made while no Lua code was running.
    pub unsafe fn overwrite(&mut self, copy: &[MaybeUninit<u8>]) {
        // SAFETY: it came from this block, so it fits, and the pointers in it are right again.
        unsafe { ptr::copy_nonoverlapping(copy.as_ptr(), self.0.0.as_ptr().cast(), copy.len()) }
    }
}

impl Drop for Ram {
    fn drop(&mut self) {
        // SAFETY: allocated in `new` with this layout. Lua owns nothing outside the block, so it needs no closing.
        unsafe { alloc::dealloc(self.0.0.as_ptr(), BLOCK) }
    }
}
