//! Basis Universal textures in KTX2. Only the largest level is read.

use basisu::{DecodeFlags, TargetFormat, Transcoder};

use crate::rows::{self, Layout, Opened};
use crate::{Error, Info, Kind};

const LEVEL_INDEX_AT: usize = 80;

pub(crate) fn open(file: &[u8]) -> Opened<'_> {
    let cut_off = || Error::CutOff(Kind::Ktx2);
    let entry = file.get(LEVEL_INDEX_AT..LEVEL_INDEX_AT + 24).ok_or_else(cut_off)?.as_chunks().0;
    let [offset, stored_len, inflated_len] = [0, 1, 2].map(|at| u64::from_le_bytes(entry[at]));
    // The largest level comes last in the file.
    if offset.saturating_add(stored_len) > file.len() as u64 {
        return Err(cut_off());
    }
    let damaged = |cause| Error::damaged(Kind::Ktx2, cause);
    let transcoder =
        Transcoder::new(file).map_err(|_| damaged("it holds no valid Basis Universal data"))?;
    if transcoder.layer_count() > 1 || transcoder.face_count() > 1 {
        return Err(damaged("it is a cube map or an array"));
    }
    if !transcoder.supports(TargetFormat::Rgba32) {
        return Err(damaged("it has a high dynamic range"));
    }
    let (width, height) = transcoder.base_dimensions();
    let has_alpha = transcoder.has_alpha();
    let info = Info { kind: Kind::Ktx2, width, height, has_alpha }.checked(u64::MAX)?;
    // The transcoder allocates this length unchecked. No codec has over 16 bytes to 4x4 pixels.
    if inflated_len > 16 * u64::from(width.div_ceil(4) * height.div_ceil(4)) {
        return Err(damaged("its first level is longer than its size allows"));
    }
    let decode = move || {
        rows::check_memory(5 * info.pixel_count(), info)?;
        let rgba = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE);
        rgba.map_err(|_| damaged("its first level does not decode"))
    };
    Ok((info, rows::whole(Layout::RGBA8, decode)))
}
