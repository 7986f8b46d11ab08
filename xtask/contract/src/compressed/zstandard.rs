//! Zstandard data in which no encoder of ours has a say.

/// What [`SCRIPT_FRAME`] decodes to.
pub fn script() -> Vec<u8> {
    b"print('again')\n".repeat(20)
}

/// Made by the reference program from a pipe: it has a checksum, an 8 MiB window and no length.
pub const SCRIPT_FRAME: &[u8] =
    b"\x28\xb5\x2f\xfd\x04h\xb5\x00\x00xprint\x28\x27again\x27\x29\x0a\x01\x00\x1a\xa2\xce\x3a\xe6\x19\xeb\xdb";

/// [`SCRIPT_FRAME`] with the window of 1 MiB that a pack's frame may have at most.
pub fn narrow_script_frame() -> Vec<u8> {
    crate::case::patched(SCRIPT_FRAME, 5, [10 << 3])
}

/// A frame of one raw block, for less than 128 KiB.
pub fn raw_frame(content: &[u8]) -> Vec<u8> {
    one_block(0, content.len() as u32, content)
}

/// A frame of one run-length block.
pub fn run_frame(byte: u8, len: u32) -> Vec<u8> {
    one_block(1, len, &[byte])
}

fn one_block(kind: u32, len: u32, block: &[u8]) -> Vec<u8> {
    let last_block_header = &(len << 3 | kind << 1 | 1).to_le_bytes()[..3];
    [b"\x28\xb5\x2f\xfd\xa0", &len.to_le_bytes()[..], last_block_header, block].concat()
}
