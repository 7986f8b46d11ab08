//! Writes a pack one asset at a time.

use std::collections::HashMap;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::string::String;
use std::vec::Vec;

use zerocopy::{FromZeros, IntoBytes, transmute};

use crate::entry::Record;
use crate::raw::{self, AudioRecord, BlockHeader, BlockRecord, Header, ImageRecord};
use crate::{BuildVersion, Kind, PixelFormat, SampleFormat, slots};

/// Where models and shaders start, so that their words can be read in place from a mapped pack.
const BLOB_ALIGNMENT: u64 = 16;
/// Sparky wants a rate in an MP3's audio record, and takes the true one from the MP3.
const MP3_RECORD_RATE: u32 = 44_100;

/// Why a pack could not be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// A name does not fit its field.
    #[error("the name \"{0}\" has {length} bytes, and a .skap holds at most {most}", length = .0.len(), most = raw::NAME_SIZE - 1)]
    NameTooLong(String),
    /// A name is empty or holds a NUL.
    #[error("the name {0:?} is empty or holds a NUL")]
    BadName(String),
    /// A name was declared or written twice.
    #[error("\"{0}\" is in the pack twice")]
    Duplicate(String),
    /// An asset was written that was not declared, or was declared as another kind.
    #[error("\"{0}\" was not declared as an asset of this kind")]
    Undeclared(String),
    /// An asset was declared and never written.
    #[error("\"{0}\" was declared but not written")]
    Unwritten(String),
    /// The pixels or samples do not have the shape given.
    #[error("the data of \"{0}\" does not match its dimensions")]
    Shape(String),
    /// A sound has more frames, or MP3 music more bytes, than a record can count.
    #[error(
        "\"{0}\" is too long: a .skap counts at most 4294967295 frames of a sound or bytes of an MP3"
    )]
    TooLong(String),
}

/// Checks that a pack can hold `name`.
pub fn check_name(name: &str) -> Result<(), WriteError> {
    if name.is_empty() || name.contains('\0') {
        return Err(WriteError::BadName(name.into()));
    }
    if name.len() >= raw::NAME_SIZE {
        return Err(WriteError::NameTooLong(name.into()));
    }
    Ok(())
}

/// How a pack is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The stamp in the header.
    pub build_version: BuildVersion,
    /// The most image records, and the most audio records, that padding may grow the index to; 0 turns it off.
    ///
    /// Sparky's lookup gives the wrong asset when two names share a slot. The writer repeats a record until none do,
    /// and adds nothing if that takes more than this. [`Writer::misdirected`] then names the assets affected.
    pub padding_cap: usize,
}

impl WriteOptions {
    /// The default of [`Self::padding_cap`], which is enough for about 300 names of each kind.
    pub const DEFAULT_PADDING_CAP: usize = 8192;

    /// The default options, with this stamp.
    pub fn new(build_version: BuildVersion) -> Self {
        Self { build_version, padding_cap: Self::DEFAULT_PADDING_CAP }
    }
}

/// Writes a pack, holding only its index in memory.
///
/// All names are declared first, which fixes the index's size and order. Each blob then goes straight to the output,
/// and [`finish`](Self::finish) fills the index in. Until then the output is not a pack. Sparky's own tool writes
/// the blobs in record order: images first, then sounds.
#[derive(Debug)]
pub struct Writer<W> {
    output: W,
    build_version: BuildVersion,
    assets: Vec<Asset>,
    by_name: HashMap<String, usize>,
    images: SparkyTable,
    audio: SparkyTable,
    block: Option<Vec<usize>>,
    position: u64,
}

#[derive(Debug)]
struct Asset {
    name: String,
    kind: Kind,
    written: Option<Blob>,
}

#[derive(Clone, Copy, Debug)]
struct Blob {
    offset: u64,
    size: u64,
    shape: Shape,
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Image { width: u32, height: u32 },
    Audio { frames: u32, rate: u32, channels: u32, format: SampleFormat },
    Opaque,
}

/// The image records or the audio records.
#[derive(Debug)]
struct SparkyTable {
    /// Positions in `Writer::assets`, padding included.
    records: Vec<usize>,
    misdirected: Vec<String>,
}

impl SparkyTable {
    fn new(assets: &[Asset], belongs: impl Fn(&Asset) -> bool, padding_cap: usize) -> Self {
        let mut records: Vec<usize> =
            (0..assets.len()).filter(|&asset| belongs(&assets[asset])).collect();
        let names: Vec<&str> = records.iter().map(|&asset| assets[asset].name.as_str()).collect();
        let mut misdirected = Vec::new();
        match (slots::separating_count(&names, padding_cap), records.last()) {
            (Some(count), Some(&last)) => records.resize(count, last),
            _ => misdirected.extend(slots::misdirected(&names).into_iter().map(String::from)),
        }
        Self { records, misdirected }
    }
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a pack of these assets at position 0 of an empty `output`.
    pub fn new<N: Into<String>>(
        mut output: W,
        assets: impl IntoIterator<Item = (Kind, N)>,
        options: &WriteOptions,
    ) -> Result<Self, WriteError> {
        let assets: Vec<Asset> = assets
            .into_iter()
            .map(|(kind, name)| Asset { name: name.into(), kind, written: None })
            .collect();
        let mut by_name = HashMap::new();
        for (position, Asset { name, .. }) in assets.iter().enumerate() {
            check_name(name)?;
            if by_name.insert(name.clone(), position).is_some() {
                return Err(WriteError::Duplicate(name.clone()));
            }
        }
        let images =
            SparkyTable::new(&assets, |asset| asset.kind == Kind::Image, options.padding_cap);
        let audio = SparkyTable::new(
            &assets,
            |asset| asset.kind == Kind::Sound || asset.is_mp3(),
            options.padding_cap,
        );
        let block: Vec<usize> =
            (0..assets.len()).filter(|&asset| block_kind(assets[asset].kind).is_some()).collect();
        // An empty pack has a block too, or it would look like the first bytes of a pack of only models.
        let block = Some(block).filter(|block| !block.is_empty() || assets.is_empty());

        let block_size = block
            .as_ref()
            .map_or(0, |block| raw::BLOCK_HEADER_SIZE + block.len() * raw::RECORD_SIZE);
        let records_size = (images.records.len() + audio.records.len()) * raw::RECORD_SIZE;
        let position =
            output.seek(SeekFrom::Start((raw::HEADER_SIZE + records_size + block_size) as u64))?;
        Ok(Self {
            output,
            build_version: options.build_version,
            assets,
            by_name,
            images,
            audio,
            block,
            position,
        })
    }

    /// The names for which Sparky's own lookup will give another asset. Our readers compare names, and are not affected.
    pub fn misdirected(&self) -> impl Iterator<Item = &str> {
        self.images.misdirected.iter().chain(&self.audio.misdirected).map(String::as_str)
    }

    /// Writes an image from RGBA8 pixels, top row first.
    pub fn write_image(
        &mut self,
        name: &str,
        width: u32,
        height: u32,
        rgba: &[u8],
    ) -> Result<(), WriteError> {
        let asset = self.unwritten(name, |kind| kind == Kind::Image)?;
        if u128::from(width) * u128::from(height) * 4 != rgba.len() as u128 {
            return Err(WriteError::Shape(name.into()));
        }
        self.append(asset, Shape::Image { width, height }, rgba)
    }

    /// Writes a sound from interleaved little-endian samples.
    pub fn write_sound(
        &mut self,
        name: &str,
        sample_rate: u32,
        channels: u32,
        format: SampleFormat,
        samples: &[u8],
    ) -> Result<(), WriteError> {
        let asset = self.unwritten(name, |kind| kind == Kind::Sound)?;
        let (size, frame_size) =
            (samples.len() as u64, u64::from(channels) * u64::from(format.bits() / 8));
        if sample_rate == 0 || size.checked_rem(frame_size) != Some(0) {
            return Err(WriteError::Shape(name.into()));
        }
        let frames =
            u32::try_from(size / frame_size).map_err(|_| WriteError::TooLong(name.into()))?;
        self.append(asset, Shape::Audio { frames, rate: sample_rate, channels, format }, samples)
    }

    /// Writes a model, a shader or music, as the bytes of its file.
    pub fn write_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        let asset = self.unwritten(name, |kind| block_kind(kind).is_some())?;
        let mut shape = Shape::Opaque;
        if self.assets[asset].is_mp3() {
            // Sparky hands frames x channels x bits / 8 bytes to an MP3 decoder.
            let frames =
                u32::try_from(bytes.len()).map_err(|_| WriteError::TooLong(name.into()))?;
            shape = Shape::Audio {
                frames,
                rate: MP3_RECORD_RATE,
                channels: 1,
                format: SampleFormat::U8,
            };
        } else if self.assets[asset].kind != Kind::Music {
            let gap = self.position.next_multiple_of(BLOB_ALIGNMENT) - self.position;
            self.write(&[0; BLOB_ALIGNMENT as usize][..gap as usize])?;
        }
        self.append(asset, shape, bytes)
    }

    /// Writes the header and the index, and gives the output back.
    pub fn finish(mut self) -> Result<W, WriteError> {
        let blobs: Vec<Blob> = (self.assets.iter())
            .map(|asset| asset.written.ok_or_else(|| WriteError::Unwritten(asset.name.clone())))
            .collect::<Result<_, _>>()?;
        self.output.rewind()?;
        let mut output = BufWriter::new(&mut self.output);
        let header = Header {
            magic: raw::MAGIC,
            version: raw::VERSION,
            build_version: self.build_version.get().into(),
            image_count: (self.images.records.len() as u64).into(),
            audio_count: (self.audio.records.len() as u64).into(),
            ..Header::new_zeroed()
        };
        output.write_all(header.as_bytes())?;
        for &asset in self.images.records.iter().chain(&self.audio.records) {
            output.write_all(&self.assets[asset].sparky_record(blobs[asset]))?;
        }
        if let Some(block) = &self.block {
            let header = BlockHeader {
                magic: raw::BLOCK_MAGIC,
                version: raw::BLOCK_VERSION.into(),
                record_count: u32::try_from(block.len()).map_err(io::Error::other)?.into(),
                file_length: self.position.into(),
                ..BlockHeader::new_zeroed()
            };
            output.write_all(header.as_bytes())?;
            for &asset in block {
                output.write_all(&self.assets[asset].block_record(blobs[asset]))?;
            }
        }
        output.flush()?;
        drop(output);
        self.output.seek(SeekFrom::Start(self.position))?;
        Ok(self.output)
    }

    fn unwritten(&self, name: &str, accepts: impl Fn(Kind) -> bool) -> Result<usize, WriteError> {
        match self.by_name.get(name).copied().filter(|&asset| accepts(self.assets[asset].kind)) {
            Some(asset) if self.assets[asset].written.is_none() => Ok(asset),
            Some(_) => Err(WriteError::Duplicate(name.into())),
            None => Err(WriteError::Undeclared(name.into())),
        }
    }

    fn append(&mut self, asset: usize, shape: Shape, bytes: &[u8]) -> Result<(), WriteError> {
        let offset = self.position;
        self.write(bytes)?;
        self.assets[asset].written = Some(Blob { offset, size: bytes.len() as u64, shape });
        Ok(())
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        // Seeking each time lets a caller retry after a write that failed halfway.
        self.output.seek(SeekFrom::Start(self.position))?;
        self.output.write_all(bytes)?;
        self.position += bytes.len() as u64;
        Ok(())
    }
}

impl Asset {
    fn is_mp3(&self) -> bool {
        self.kind == Kind::Music
            && self.name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("mp3"))
    }

    fn name_field(&self) -> [u8; raw::NAME_SIZE] {
        let mut field = [0; raw::NAME_SIZE];
        field[..self.name.len()].copy_from_slice(self.name.as_bytes());
        field
    }

    fn sparky_record(&self, blob: Blob) -> Record {
        match blob.shape {
            Shape::Image { width, height } => transmute!(ImageRecord {
                name: self.name_field(),
                width: width.into(),
                height: height.into(),
                mip_count: 1.into(),
                format: PixelFormat::RGBA8.0,
                padding: [0; 3],
                offset: blob.offset.into(),
                size_in_words: (blob.size / raw::WORD_SIZE).into(),
            }),
            Shape::Audio { frames, rate, channels, format } => transmute!(AudioRecord {
                name: self.name_field(),
                frame_count: frames.into(),
                sample_rate: rate.into(),
                bits_per_sample: format.bits().into(),
                channels: channels.into(),
                offset: blob.offset.into(),
                size: blob.size.into(),
            }),
            Shape::Opaque => unreachable!("Sparky's tables hold only images and audio"),
        }
    }

    fn block_record(&self, blob: Blob) -> Record {
        transmute!(BlockRecord {
            name: self.name_field(),
            kind: block_kind(self.kind).unwrap_or_default().into(),
            padding: [0; 12],
            offset: blob.offset.into(),
            size: blob.size.into(),
        })
    }
}

fn block_kind(kind: Kind) -> Option<u32> {
    match kind {
        Kind::Image | Kind::Sound => None,
        Kind::Music => Some(raw::KIND_MUSIC),
        Kind::Model => Some(raw::KIND_MODEL),
        Kind::Shader => Some(raw::KIND_SHADER),
    }
}
