//! Basis Universal textures in KTX2. Only the largest level is read.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::error::Error;
use crate::info::Info;
use crate::kind::Kind;
use crate::rows::{self, Layout, Opened};

const LEVEL_INDEX_AT: usize = 80;

/// The transcoder takes files without a GPU format, and the sizes of ASTC that nothing else does.
pub(crate) fn is_basis(file: &[u8]) -> bool {
    const VK_FORMAT_AT: usize = 12;
    let code = word(file, VK_FORMAT_AT);
    #[cfg(feature = "textures")]
    if code.is_some_and(crate::texture::has_decoder) {
        return false;
    }
    matches!(code, None | Some(0 | 157..=184))
}

fn word(file: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*file.get(offset..)?.first_chunk()?))
}

/// Whether the data format descriptor names just a red and a green channel.
fn has_two_channels(file: &[u8]) -> Option<bool> {
    const DESCRIPTOR_OFFSET_AT: usize = 48;
    const ETC1S: u8 = 163;
    const UASTC: u8 = 166;
    const ETC1S_GGG: u8 = 4;
    const UASTC_RRRG: u8 = 5;
    const UASTC_RG: u8 = 6;
    let descriptor = file.get(word(file, DESCRIPTOR_OFFSET_AT)? as usize..)?;
    let descriptor = descriptor.get(..word(descriptor, 0)? as usize)?;
    let channel = |sample: usize| Some(descriptor.get(31 + 16 * sample)? & 15);
    Some(match *descriptor.get(12)? {
        ETC1S => channel(1)? == ETC1S_GGG,
        UASTC => matches!(channel(0)?, UASTC_RRRG | UASTC_RG),
        _ => false,
    })
}

pub(crate) fn open(file: &[u8]) -> Result<Opened<'_>, Error> {
    let cut_off = || Error::CutOff(Kind::Ktx2);
    let entry = file.get(LEVEL_INDEX_AT..LEVEL_INDEX_AT + 24).ok_or_else(cut_off)?.as_chunks().0;
    let [offset, stored_len, inflated_len] = [0, 1, 2].map(|at| u64::from_le_bytes(entry[at]));
    // The largest level comes last in the file.
    if offset.saturating_add(stored_len) > file.len() as u64 {
        return Err(cut_off());
    }
    let damaged = |cause| Error::damaged(Kind::Ktx2, cause);
    let unsupported = |what: &str| Error::Unsupported { kind: Kind::Ktx2, what: what.into() };
    let transcoder =
        Transcoder::new(file).map_err(|_| damaged("it holds no valid Basis Universal data"))?;
    if transcoder.layer_count() > 1 || transcoder.face_count() > 1 {
        return Err(unsupported("a cube map or an array"));
    }
    if !transcoder.supports(TargetFormat::Rgba32) {
        return Err(unsupported("a high dynamic range"));
    }
    let (width, height) = transcoder.base_dimensions();
    let has_alpha = transcoder.has_alpha();
    let two_channels = has_two_channels(file).unwrap_or(false);
    let info =
        Info { kind: Kind::Ktx2, width, height, has_alpha, two_channels }.checked(u64::MAX)?;
    // The transcoder allocates this length unchecked. No codec has over 16 bytes to 4x4 pixels.
    if inflated_len > 16 * u64::from(width.div_ceil(4) * height.div_ceil(4)) {
        return Err(damaged("its first level is longer than its size allows"));
    }
    let decode = move || {
        rows::check_memory(5 * info.pixel_count(), info)?;
        let rgba = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
        rgba.map_err(|_| damaged("its first level does not decode"))
    };
    Ok(Opened::new(info, rows::whole(Layout::RGBA8, decode)))
}
