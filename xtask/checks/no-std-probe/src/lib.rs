//! Builds only if the format crates link neither `std`, which has a panic handler of its own, nor
//! `alloc`, which needs an allocator. It is never run.

#![no_std]

/// Naming each crate is what makes the compiler load it.
pub fn is_ours(bytes: &[u8]) -> bool {
    lysa_rpack::Pack::parse(bytes).is_ok()
        || lysa_assets_format::AssetsPack::parse(bytes).is_ok()
        || skap::Pack::parse(bytes).is_ok()
        || lysa_texture_format::TextureFormat::from_vulkan(bytes.len() as u32).is_some()
}

#[cfg(feature = "zstd")]
pub fn is_compressed(bytes: &[u8]) -> bool {
    lysa_rpack::framed::Directory::parse(bytes).is_ok()
        || lysa_rpack::later::Directory::parse(bytes).is_ok()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}

#[cfg(feature = "allocator")]
mod allocator {
    use core::alloc::{GlobalAlloc, Layout};

    struct Exhausted;

    // SAFETY: Failing every request is allowed.
    unsafe impl GlobalAlloc for Exhausted {
        unsafe fn alloc(&self, _: Layout) -> *mut u8 {
            core::ptr::null_mut()
        }

        unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
    }

    #[global_allocator]
    static ALLOCATOR: Exhausted = Exhausted;
}
