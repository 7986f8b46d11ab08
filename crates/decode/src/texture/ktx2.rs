//! KTX2 files. The `ktx2` crate's `Reader` is not used: it trusts sizes, and panics on some
//! descriptors.

use ktx2::{
    ColorModel, Header, KeyValueDataIterator, LevelIndex, SupercompressionScheme as Scheme,
    TransferFunction, dfd,
};

use super::{Block, Level, Texture, TextureFormat};
use crate::error::{bail, not_a};
use crate::image::{MAX_BYTES, MAX_SIDE};
use crate::{Bytes, Error, Result, inflate};

/// Where the data format descriptor keeps its flags, of which bit 0 is premultiplied alpha.
const DESCRIPTOR_FLAGS: usize = 15;

pub(super) fn read(file: &Bytes) -> Result<Texture> {
    if file.starts_with(b"\xABKTX 11") {
        bail!(Unsupported, "this is KTX version 1; convert it to KTX2");
    }
    if !file.starts_with(&ktx2::MAGIC) {
        return Err(not_a("a KTX2 file", file));
    }
    let header = Header::from_bytes(file.first_chunk().ok_or_else(cut_off)?)
        .map_err(|cause| Error::invalid(format_args!("the KTX2 header is damaged: {cause}")))?;
    let (format, block, srgb) = describe_format(&header)?;
    check_shape(&header)?;
    let index = header.index;
    let descriptor = section(file, index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
    let pairs = section(file, index.kvd_byte_offset.into(), index.kvd_byte_length.into())?;
    let orientation = KeyValueDataIterator::new(&pairs).find(|(key, _)| *key == "KTXorientation");
    Ok(Texture {
        format,
        block,
        srgb,
        premultiplied: descriptor.get(DESCRIPTOR_FLAGS).is_some_and(|flags| flags & 1 != 0),
        flipped: orientation.is_some_and(|(_, axes)| axes.get(1) == Some(&b'u')),
        layers: header.layer_count.max(1),
        faces: header.face_count,
        levels: read_levels(file, &header, block)?,
    })
}

fn section(file: &Bytes, offset: u64, length: u64) -> Result<Bytes> {
    let end = offset.checked_add(length).filter(|&end| end <= file.len() as u64);
    Ok(file.slice(offset as usize..end.ok_or_else(cut_off)? as usize))
}

fn cut_off() -> Error {
    Error::invalid("the KTX2 file is cut off")
}

fn describe_format(header: &Header) -> Result<(TextureFormat, Block, bool)> {
    let Some(format) = header.format else {
        bail!(
            Unsupported,
            "the KTX2 file names no GPU format, as with Basis Universal; transcode it first"
        );
    };
    // The file's own descriptor could disagree with its format, so the standard one is used.
    let layout = match dfd::Basic::from_format(format) {
        Ok((layout, _))
            if layout.texel_block_dimensions[2].get() == 1
                && layout.color_model != Some(ColorModel::PVRTC) =>
        {
            layout
        }
        _ => bail!(Unsupported, "the KTX2 format {format:?} is not supported"),
    };
    let [width, height, ..] = layout.texel_block_dimensions.map(|side| u32::from(side.get()));
    let block = Block { width, height, bytes: layout.bytes_planes[0].into() };
    let srgb = layout.transfer_function == Some(TransferFunction::SRGB);
    Ok((TextureFormat(format.value()), block, srgb))
}

fn check_shape(header: &Header) -> Result<()> {
    let &Header { pixel_width: width, pixel_height: height, pixel_depth: depth, .. } = header;
    let longest = width.max(height).max(depth);
    if longest > MAX_SIDE {
        bail!(Limit, "a side of {longest} pixels is over the limit of {MAX_SIDE}");
    }
    if header.level_count > longest.ilog2() + 1 {
        bail!(Invalid, "{width}x{height} pixels cannot have {} mip levels", header.level_count);
    }
    match header.face_count {
        1 => Ok(()),
        6 if width == height && depth == 0 => Ok(()),
        faces => bail!(Invalid, "{faces} faces of {width}x{height} pixels are not a cube map"),
    }
}

fn read_levels(file: &Bytes, header: &Header, block: Block) -> Result<Vec<Level>> {
    let table = file[Header::LENGTH..].as_chunks().0.get(..header.level_count.max(1) as usize);
    let mut levels = Vec::new();
    for (number, entry) in table.ok_or_else(cut_off)?.iter().map(LevelIndex::from_bytes).enumerate()
    {
        let [width, height, depth] = [header.pixel_width, header.pixel_height, header.pixel_depth]
            .map(|side| (side >> number).max(1));
        let factors = [
            width.div_ceil(block.width),
            height.div_ceil(block.height),
            depth,
            block.bytes,
            header.face_count,
            header.layer_count.max(1),
        ];
        let length = factors.into_iter().map(u64::from).fold(1, u64::saturating_mul);
        let data = section(file, entry.byte_offset, entry.byte_length)
            .and_then(|stored| level_data(stored, length, header.supercompression_scheme))
            .map_err(|error| error.at_field(format_args!("level {number}")))?;
        levels.push(Level { width, height, depth, data });
    }
    Ok(levels)
}

fn level_data(stored: Bytes, length: u64, scheme: Option<Scheme>) -> Result<Bytes> {
    match scheme {
        _ if length > MAX_BYTES => bail!(Limit, "{length} bytes is over the limit of 1 GiB"),
        None if stored.len() as u64 == length => Ok(stored),
        None => bail!(Invalid, "it has {} bytes, but its size needs {length}", stored.len()),
        Some(Scheme::Zstandard) => inflate::zstd(&stored, length as usize).map(Bytes::from),
        Some(Scheme::ZLIB) => inflate::zlib(&stored, length as usize).map(Bytes::from),
        Some(other) => bail!(Unsupported, "{other:?} is not supported; use Zstandard"),
    }
}
