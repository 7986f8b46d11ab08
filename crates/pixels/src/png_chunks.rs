//! Mending the chunks around a PNG's pixels, which the decoder is stricter about than viewers are.

use std::borrow::Cow;
use std::io;

use crate::error::Error;
use crate::flaw::Flaw;
use crate::kind::Kind;

const SIGNATURE_LEN: usize = 8;
/// The length and name before a chunk's data, and the checksum after it.
const FRAME_LEN: usize = 12;
const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

struct Chunk<'a> {
    name: [u8; 4],
    data: &'a [u8],
    whole: &'a [u8],
}

pub(crate) struct Mended<'a> {
    /// The file itself if it is sound, or else a copy with only the chunks that decide its pixels.
    pub file: Cow<'a, [u8]>,
    pub flaws: Vec<Flaw>,
}

pub(crate) fn mend(file: &[u8]) -> Result<Mended<'_>, Error> {
    let (signature, mut rest) =
        file.split_at_checked(SIGNATURE_LEN).ok_or(Error::CutOff(Kind::Png))?;
    let mut chunks: Vec<_> = std::iter::from_fn(|| Chunk::take(&mut rest)).collect();
    let position = |name: &[u8; 4]| chunks.iter().position(|chunk| chunk.name == *name);
    let has_name = |name: &[u8]| rest.get(4..8) == Some(name);
    // Decoding would find a cut in the pixels too, but only after all the work.
    let first_pixels =
        position(b"IDAT").filter(|_| !has_name(b"IDAT")).ok_or(Error::CutOff(Kind::Png))?;
    if position(b"CgBI").is_some() {
        let what = "Apple's CgBI variant".into();
        return Err(Error::Unsupported { kind: Kind::Png, what });
    }
    let header = position(b"IHDR").map_or(&[][..], |index| chunks[index].data);

    let mut flaws = Vec::new();
    let mut after_pixels = chunks[first_pixels..].iter().skip_while(|chunk| chunk.name == *b"IDAT");
    if chunks[0].name != *b"IHDR" || after_pixels.any(|chunk| chunk.name == *b"IDAT") {
        flaws.push(Flaw::ChunkOrder);
    }
    let mut before_pixels = true;
    chunks.retain(|chunk| {
        before_pixels &= chunk.name != *b"IDAT";
        let is_bad = chunk.is_optional(header) && !chunk.is_sound(header, before_pixels);
        // One warning is enough, however many chunks a file has.
        if is_bad && !matches!(flaws.last(), Some(Flaw::BadChunk(_))) {
            flaws.push(Flaw::BadChunk(chunk.name));
        }
        !is_bad && (!chunk.is_optional(header) || (chunk.name == *b"tRNS" && before_pixels))
    });
    flaws.extend(bad_checksum(&chunks)?);
    if !has_name(b"IEND") {
        flaws.push(Flaw::NoEnd(Kind::Png));
    }
    if flaws.is_empty() {
        return Ok(Mended { file: file.into(), flaws });
    }
    chunks.sort_by_key(|chunk| (chunk.name != *b"IHDR", chunk.name == *b"IDAT"));
    let parts = [signature].into_iter().chain(chunks.iter().map(|chunk| chunk.whole)).chain([END]);
    Ok(Mended { file: parts.collect::<Vec<_>>().concat().into(), flaws })
}

/// The first of the chunks that decide the pixels to fail its checksum. Viewers show such a file.
/// The compressed data has a checksum of its own, which tells whether it is the data that is wrong.
fn bad_checksum(chunks: &[Chunk<'_>]) -> Result<Option<Flaw>, Error> {
    let bad: Vec<_> = chunks.iter().filter(|chunk| !chunk.has_right_checksum()).collect();
    if bad.iter().any(|chunk| chunk.name == *b"IDAT") {
        let parts = chunks.iter().filter(|chunk| chunk.name == *b"IDAT").map(|chunk| chunk.data);
        let compressed = parts.collect::<Vec<_>>().concat();
        io::copy(&mut flate2::bufread::ZlibDecoder::new(&compressed[..]), &mut io::sink())
            .map_err(|_| Error::damaged(Kind::Png, "its pixels fail both of their checksums"))?;
    }
    Ok(bad.first().map(|chunk| Flaw::BadChecksum(chunk.name)))
}

impl<'a> Chunk<'a> {
    /// Stops at the end marker, and at what is no whole chunk.
    fn take(rest: &mut &'a [u8]) -> Option<Self> {
        let &[a, b, c, d, ref name @ ..] = rest.first_chunk::<8>()?;
        let length = (u32::from_be_bytes([a, b, c, d]) as usize).saturating_add(FRAME_LEN);
        let whole = rest.get(..length).filter(|_| name != b"IEND")?;
        let chunk = Self { name: *name, data: &whole[8..length - 4], whole };
        let is_chunk = name.iter().all(u8::is_ascii_alphabetic) || chunk.has_right_checksum();
        is_chunk.then(|| *rest = &rest[length..]).map(|()| chunk)
    }

    fn has_right_checksum(&self) -> bool {
        let (covered, checksum) = self.whole[4..].split_at(self.whole.len() - 8);
        crc32fast::hash(covered).to_be_bytes() == checksum
    }

    /// A palette is only a suggestion, unless the pixels are indices into it.
    fn is_optional(&self, header: &[u8]) -> bool {
        self.name[0].is_ascii_lowercase() || (self.name == *b"PLTE" && header.get(9) != Some(&3))
    }

    fn is_sound(&self, header: &[u8], before_pixels: bool) -> bool {
        let fits = match &self.name {
            b"PLTE" => matches!(self.data.len(), 3..=768),
            // An animation's first frame is number 0, and covers the whole image.
            b"fcTL" if before_pixels => {
                self.data.len() == 26
                    && self.data[..4] == [0; 4]
                    && header.starts_with(&self.data[4..12])
            }
            _ => true,
        };
        // To pass over the transparency would change the picture.
        fits && (self.name == *b"tRNS" || self.has_right_checksum())
    }
}
