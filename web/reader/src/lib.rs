//! `lysa-packs.wasm`: lysa-rpack's readers of compressed packs, for `lysa-packs.js`. `build.sh`
//! builds it.
//!
//! Bytes pass both ways through one buffer. A call that fails returns -1, and leaves there the
//! error's kind, a space and its message.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "a page finds the functions by their unmangled names")]

mod pack;

use std::cell::RefCell;

use lysa_rpack::framed::Reader;
use pack::{Failure, Pack};

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    packs: Vec<Pack>,
    reader: Reader,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Makes the buffer `length` bytes long, for the page to copy a pack into.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> i32 {
    answer(|_| {
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(length).map_err(|_| Failure::out_of_memory(length))?;
        buffer.resize(length, 0);
        Ok((0, buffer))
    })
}

/// Keeps the pack that is in the buffer, and returns its number. The buffer gets the path of each
/// file, and a NUL after it.
#[unsafe(no_mangle)]
pub extern "C" fn open() -> i32 {
    let bytes = STATE.with_borrow_mut(|state| std::mem::take(&mut state.buffer));
    answer(|state| {
        let pack = Pack::parse(bytes)?;
        let paths: String = pack.paths().into_iter().flat_map(|path| [path, "\0"]).collect();
        state.packs.push(pack);
        Ok((state.packs.len() as i32 - 1, paths.into()))
    })
}

/// Decodes a file into the buffer, by its place in what [`open`] listed.
#[unsafe(no_mangle)]
pub extern "C" fn read(pack: usize, file: usize) -> i32 {
    answer(|state| Ok((0, state.packs[pack].read(file, &mut state.reader)?)))
}

/// Where the buffer starts. Any other call may move it.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_start() -> *mut u8 {
    STATE.with_borrow_mut(|state| state.buffer.as_mut_ptr())
}

/// The buffer's length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn buffer_length() -> usize {
    STATE.with_borrow(|state| state.buffer.len())
}

fn answer(call: impl FnOnce(&mut State) -> Result<(i32, Vec<u8>), Failure>) -> i32 {
    STATE.with_borrow_mut(|state| {
        // WebAssembly's memory never shrinks, so the last answer must go before the next is made.
        state.buffer = Vec::new();
        let result;
        (result, state.buffer) = call(state).unwrap_or_else(|Failure(text)| (-1, text.into()));
        result
    })
}
