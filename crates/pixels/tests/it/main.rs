//! Files made by other encoders or byte by byte, decoded to known pixels, and then damaged.

mod hdr;
mod jpeg;
mod others;
mod png;
mod textures;

use lysa_pixels::{Error, Reader, decode};

/// Decodes whole and three rows at a time, which must agree.
fn pixels(file: &[u8]) -> Vec<[u8; 4]> {
    let image = decode(file).unwrap();
    let mut reader = Reader::new(file).unwrap();
    let mut streamed = vec![0; image.rgba.len()];
    for rows in streamed.chunks_mut(3 * 4 * image.width as usize) {
        reader.read_rows(rows).unwrap();
    }
    assert_eq!(streamed, image.rgba);
    assert!(reader.info().has_alpha || streamed.chunks(4).all(|pixel| pixel[3] == 255));
    streamed.as_chunks().0.to_vec()
}

/// Every cut that reaches before the last `trailer` bytes is refused, and no changed byte panics.
fn assert_robust(file: &[u8], trailer: usize) {
    for length in 0..file.len() - trailer {
        assert!(decode(&file[..length]).is_err(), "cut at {length} of {}", file.len());
    }
    for (offset, flip) in (0..file.len()).flat_map(|offset| [(offset, 1), (offset, 0x81)]) {
        let mut changed = file.to_vec();
        changed[offset] ^= flip;
        if let Ok(image) = decode(&changed) {
            assert_eq!(image.rgba.len() as u32, image.width * image.height * 4);
        }
    }
}

#[test]
fn other_files_are_named() {
    for (file, what) in [
        (&b""[..], "it is empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "it is a Git LFS pointer"),
        (b"II*\0", "it is a TIFF file"),
        (b"BMX bikes, and how to draw them", "it is not an image"),
        (b"\0\0\0\x1cftypavif", "it is an AVIF file"),
        (b"<!doctype html><title>Not found</title>", "it is not an image"),
    ] {
        let error = decode(file).unwrap_err();
        assert!(matches!(error, Error::Unreadable { .. }) && error.to_string().starts_with(what));
    }
}
