//! Checks what C passes in.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::path::Path;

use crate::status::{Failure, LysaStatus, Result};

pub fn invalid(message: impl std::fmt::Display) -> Failure {
    Failure::new(LysaStatus::InvalidArgument, message)
}

pub fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| invalid(format_args!("the argument {name} is null")))
}

/// A place for a result, which holds nothing until the call succeeds. Take it first.
pub fn cleared<'a, T: Default>(
    name: &str,
    out: Option<&'a mut MaybeUninit<T>>,
) -> Result<&'a mut T> {
    Ok(required(name, out)?.write(T::default()))
}

pub fn element<'a, T>(kind: &str, records: &'a [T], index: u32) -> Result<&'a T> {
    let missing = || invalid(format_args!("there is no {kind} {index}, of {}", records.len()));
    records.get(index as usize).ok_or_else(missing)
}

/// # Safety
///
/// `pointer` is null, or leads to a NUL.
unsafe fn c_string<'a>(name: &str, pointer: *const c_char) -> Result<&'a CStr> {
    // SAFETY: The caller's promise.
    required(name, (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }))
}

/// # Safety
///
/// `pointer` is null, or leads to a NUL.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: The caller's promise.
    let string = unsafe { c_string(name, pointer) }?;
    string.to_str().map_err(|_| invalid(format_args!("the {name} {string:?} is not UTF-8")))
}

/// A path on disk, which on Unix may be any bytes.
///
/// # Safety
///
/// `pointer` is null, or leads to a NUL.
pub unsafe fn disk_path<'a>(name: &str, pointer: *const c_char) -> Result<&'a Path> {
    #[cfg(unix)]
    {
        use std::os::unix::ffi::OsStrExt;
        // SAFETY: The caller's promise.
        Ok(std::ffi::OsStr::from_bytes(unsafe { c_string(name, pointer) }?.to_bytes()).as_ref())
    }
    #[cfg(not(unix))]
    // SAFETY: The caller's promise.
    unsafe { text(name, pointer) }.map(Path::new)
}

/// # Safety
///
/// `pointer` is null, or leads to `count` values that do not change during `'a`.
pub unsafe fn input<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, pointer, count)?;
    // SAFETY: The caller's promise.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// The first `needed` values of a buffer, set to their default since C's may be uninitialised.
///
/// # Safety
///
/// `pointer` is null, or leads to room for `capacity` values that nothing else uses during `'a`.
pub unsafe fn output<'a, T: Copy + Default>(
    name: &str,
    pointer: *mut T,
    capacity: usize,
    needed: usize,
) -> Result<&'a mut [T]> {
    if capacity > 0 {
        check_array(name, pointer, needed.min(capacity))?;
    }
    if capacity < needed {
        let message = format_args!("{name} has room for {capacity}, and needs it for {needed}");
        return Err(Failure::new(LysaStatus::ShortBuffer, message));
    }
    if needed == 0 {
        return Ok(&mut []);
    }
    // SAFETY: The caller's promise.
    let room = unsafe { std::slice::from_raw_parts_mut(pointer.cast::<MaybeUninit<T>>(), needed) };
    room.fill(MaybeUninit::new(T::default()));
    // SAFETY: They were just filled.
    Ok(unsafe { room.assume_init_mut() })
}

fn check_array<T>(name: &str, pointer: *const T, count: usize) -> Result {
    required(name, (!pointer.is_null()).then_some(()))?;
    if !pointer.is_aligned() || std::alloc::Layout::array::<T>(count).is_err() {
        return Err(invalid(format_args!("{name} is misaligned, or cannot hold {count}")));
    }
    Ok(())
}
