//! A check of the sizes of Vorbis's codebooks, which lewton allocates on the file's word.
//!
//! The layout is that of section 3.2.1 of the Vorbis I specification.

use std::io;

use symphonia::core::io::{BitReaderRtl, ReadBitsRtl};

use crate::error::bail;
use crate::{Error, Result};

/// Over all codebooks. The largest of libvorbis's setups has under a tenth of this.
const MAX_VALUES: u64 = 1 << 23;
/// The packet's type and the word `vorbis`.
const MAGIC_LENGTH: usize = 7;

pub(super) fn check(setup_header: &[u8]) -> Result<()> {
    let mut bits = BitReaderRtl::new(setup_header.get(MAGIC_LENGTH..).unwrap_or_default());
    let damaged = |_| Error::invalid("the Vorbis setup header is damaged");
    let mut total = 0;
    for _ in 0..=bits.read_bits_leq32(8).map_err(damaged)? {
        total += skip_codebook(&mut bits).map_err(damaged)?;
        if total > MAX_VALUES {
            bail!(Limit, "the Vorbis codebooks hold more than the limit of {MAX_VALUES} values");
        }
    }
    Ok(())
}

/// Returns how many values the codebook unpacks to.
fn skip_codebook(bits: &mut BitReaderRtl<'_>) -> io::Result<u64> {
    bits.ignore_bits(24)?;
    let (dimensions, entries) = (bits.read_bits_leq32(16)?, bits.read_bits_leq32(24)?);
    let values = u64::from(dimensions.max(1)) * u64::from(entries);
    if values > MAX_VALUES {
        return Ok(values);
    }
    skip_codeword_lengths(bits, entries)?;
    let stored_values = match bits.read_bits_leq32(4)? {
        0 => return Ok(values),
        1 if dimensions == 0 => return Err(io::ErrorKind::InvalidData.into()),
        1 => {
            let fits = |root: &u32| root.checked_pow(dimensions).is_some_and(|all| all <= entries);
            (1..).take_while(fits).count() as u32
        }
        _ => values as u32,
    };
    bits.ignore_bits(64)?;
    let value_bits = bits.read_bits_leq32(4)? + 1;
    bits.ignore_bits(1 + stored_values * value_bits)?;
    Ok(values)
}

fn skip_codeword_lengths(bits: &mut BitReaderRtl<'_>, entries: u32) -> io::Result<()> {
    let is_ordered = bits.read_bool()?;
    if is_ordered {
        bits.ignore_bits(5)?;
        let mut left = entries;
        while left > 0 {
            let run = bits.read_bits_leq32(left.ilog2() + 1)?;
            left = left.checked_sub(run).ok_or(io::ErrorKind::InvalidData)?;
        }
        return Ok(());
    }
    let is_sparse = bits.read_bool()?;
    for _ in 0..entries {
        if !is_sparse || bits.read_bool()? {
            bits.ignore_bits(5)?;
        }
    }
    Ok(())
}
