use alloc::borrow::Cow;
use alloc::format;
use alloc::vec::Vec;

use ktx2::{
    ColorModel, Header, KeyValueDataIterator, LevelIndex, SupercompressionScheme as Scheme,
    TransferFunction, dfd,
};

use super::source_size;
use crate::error::{Error, part};
use crate::format::{ColorSpace, Names, Sample, TextureFormat};
use crate::texture::{Meaning, Shape, Texture};

/// Where the data format descriptor keeps its flags, of which bit 0 is premultiplied alpha.
const DESCRIPTOR_FLAGS: usize = 15;

pub(crate) fn read(file: &[u8]) -> Result<Texture<'_>, Error> {
    if file.starts_with(b"\xabKTX 11") {
        return Err(Error::Unsupported("KTX version 1, unlike KTX2,".into()));
    }
    let cut_off = Error::CutOff { needed: Header::LENGTH as u64, actual: file.len() };
    let header = Header::from_bytes(file.first_chunk().ok_or(cut_off)?)
        .map_err(|cause| Error::Invalid(format!("the KTX2 header is damaged: {cause}")))?;
    let code = header.format.ok_or(Error::NoGpuFormat)?;
    let format = TextureFormat::from_vulkan(code.value())
        .or_else(|| unlisted(code))
        .ok_or_else(|| Error::Unsupported(format!("the KTX2 format {code:?}")))?;
    let shape = shape(&header)?;
    // A count of 0 asks the loader to make the other levels.
    let level_count = u64::from(header.level_count.max(1));
    shape.check(format, level_count)?;

    let index = part(file, Header::LENGTH as u64, level_count * LevelIndex::LENGTH as u64)?;
    let levels = index.as_chunks().0.iter().enumerate().map(|(level, entry)| {
        let entry = LevelIndex::from_bytes(entry);
        let stored = part(file, entry.byte_offset, entry.byte_length)?;
        let length = shape.level_len(format, level as u32) as usize;
        content(stored, header.supercompression_scheme, level, length)
    });
    let levels: Vec<_> = levels.collect::<Result<_, _>>()?;
    Ok(Texture::new(format, shape, levels)?.with_meaning(meaning(file, &header)?))
}

/// The file's own descriptor could disagree with its format, so the standard one is used.
fn unlisted(code: ktx2::Format) -> Option<TextureFormat> {
    let (standard, _) = dfd::Basic::from_format(code).ok()?;
    let [width, height, depth, _] = standard.texel_block_dimensions.map(|side| side.get());
    let is_srgb = standard.transfer_function == Some(TransferFunction::SRGB);
    // The rows of these are not simply so many blocks.
    (depth == 1 && standard.color_model != Some(ColorModel::PVRTC)).then_some(TextureFormat {
        vulkan: code.value(),
        block: [width, height, standard.bytes_planes[0]],
        sample: Sample::Other,
        color_space: if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear },
        dxgi: None,
        lysa: None,
        names: &Names { constant: "", shown: "", channels: "" },
    })
}

fn shape(header: &Header) -> Result<Shape, Error> {
    let given = |count: u32| (count > 0).then_some(count);
    let cube = match header.face_count {
        1 => false,
        6 => true,
        faces => return Err(Error::Invalid(format!("{faces} faces are not a cube map"))),
    };
    // Some writers give a 2D texture a depth of 1 in place of 0.
    let depth = given(header.pixel_depth).filter(|&depth| depth > 1);
    let (width, height) = (header.pixel_width, header.pixel_height.max(1));
    Ok(Shape { width, height, depth, layers: given(header.layer_count), cube })
}

#[cfg_attr(not(feature = "inflate"), expect(unused_variables))]
fn content(
    stored: &[u8],
    scheme: Option<Scheme>,
    level: usize,
    length: usize,
) -> Result<Cow<'_, [u8]>, Error> {
    #[cfg(feature = "inflate")]
    let owned = |bytes: Result<_, _>| {
        bytes.map(Cow::Owned).map_err(|cause| Error::Damaged { level, cause })
    };
    match scheme {
        None => Ok(stored.into()),
        #[cfg(feature = "inflate")]
        Some(Scheme::Zstandard) => owned(super::inflate::zstd(stored, length)),
        #[cfg(feature = "inflate")]
        Some(Scheme::ZLIB) => owned(super::inflate::zlib(stored, length)),
        Some(other) => Err(Error::Unsupported(format!("the supercompression {other:?}"))),
    }
}

fn meaning(file: &[u8], Header { index, .. }: &Header) -> Result<Meaning, Error> {
    let descriptor = part(file, index.dfd_byte_offset.into(), index.dfd_byte_length.into())?;
    let pairs = part(file, index.kvd_byte_offset.into(), index.kvd_byte_length.into())?;
    let value = |key| KeyValueDataIterator::new(pairs).find(|pair| pair.0 == key).map(|p| p.1);
    let swizzle = value("KTXswizzle").and_then(<[u8]>::first_chunk::<4>);
    let swizzle = swizzle.filter(|sources| sources.iter().all(|from| b"rgba01".contains(from)));
    Ok(Meaning {
        premultiplied: descriptor.get(DESCRIPTOR_FLAGS).is_some_and(|flags| flags & 1 != 0),
        flipped: value("KTXorientation").is_some_and(|axes| axes.get(1) == Some(&b'u')),
        swizzle: swizzle.copied().unwrap_or(Meaning::default().swizzle),
        source_size: value(source_size::KEY).and_then(source_size::parse),
    })
}
