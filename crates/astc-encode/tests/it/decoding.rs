use astc_encode::{Block, ColorSpace, Error, decode_into};

use crate::greatest_difference;

#[test]
fn random_legal_blocks_decode_as_the_peer_decodes_them() {
    let mut random = fastrand::Rng::with_seed(1);
    for block in Block::ALL {
        let (side, mut legal) = (block.side(), 0);
        let mut ours = vec![0; side * side * 4];
        while legal < 3000 {
            let bytes = random.u128(..).to_le_bytes();
            if decode_into(&bytes, side as u32, side as u32, block, ColorSpace::Linear, &mut ours)
                .is_ok()
            {
                // astc-decode misreads some kinds of ends that our encoder never writes.
                let mut theirs = [0; 64];
                texture2ddecoder::decode_astc_block(&bytes, side, side, &mut theirs);
                let theirs = theirs.map(u32::to_le_bytes).map(|[b, g, r, a]| [r, g, b, a]);
                let theirs = theirs[..side * side].as_flattened();
                assert!(greatest_difference(&ours, theirs) <= 1, "{block:?} {bytes:02x?}");
                legal += 1;
            }
        }
    }
}

#[test]
fn an_illegal_or_hdr_block_is_named() {
    let flat = |mode: u128| (!0 << 12 | mode).to_le_bytes();
    for bad in [[0; 16], flat(0xFFC)] {
        let (blocks, mut rgba) = ([flat(0xDFC), bad].concat(), [0; 7 * 2 * 4]);
        let outcome = decode_into(&blocks, 7, 2, Block::B6x6, ColorSpace::Srgb, &mut rgba);
        assert_eq!(outcome, Err(Error::IllegalBlock { x: 6, y: 0 }));
    }
}
