//! A patch. The input's halves must survive `diff` and `apply`, bare and in framed packs. Then the
//! input stands in for that patch's instructions, with the hash put right.

#![no_main]

use lysa_fuzz::ok;
use lysa_pack::patch::{Options, apply_bytes, diff_bytes};

const HEADER_LEN: usize = 94;
const MAX_LEN: u64 = 1 << 24;

lysa_fuzz::target!(|data: &[u8]| {
    let data = &data[..data.len().min(lysa_frames::MAX_LEN)];
    let (first, second) = data.split_at(data.len() / 2);
    let framed = |content| lysa_rpack::framed::to_vec(&[("file", content)]).unwrap();
    for (old, new) in [(first, second), (&framed(first), &framed(second))] {
        ok(apply_bytes(old, data, MAX_LEN));
        let Some(patch) = ok(diff_bytes(old, new, &Options::default())) else { continue };
        assert!(apply_bytes(old, &patch, MAX_LEN).unwrap() == new);

        let lens = [data.len(), data.len() + 1].map(|len| (len as u32).to_le_bytes());
        let mut forged = [&patch[..HEADER_LEN], lens.as_flattened(), &[0], data].concat();
        forged.extend(blake3::hash(&forged).as_bytes());
        assert!(ok(apply_bytes(old, &forged, MAX_LEN)).is_none_or(|made| made == new));
    }
});
