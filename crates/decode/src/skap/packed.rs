//! Release mode: assets as they lie in a pack.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ::skap::{BuildVersion, Index, Info, Kind, Pack, ReadError, Reader, SoundInfo};
use lysa_vfs::names::near_match;

use super::assets::{Assets, Mode, decode_sound};
use crate::audio::{Music, SampleFormat, Sound};
use crate::error::bail;
use crate::image::Image;
use crate::{AssetPath, Bytes, Error, ErrorKind, Result};

impl Assets {
    /// Reads a pack's index now, and each asset from the file when it is asked for.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        with_file(path.as_ref(), Self::from_stream)
    }

    /// Maps a pack into memory, so that its assets are never copied.
    ///
    /// # Safety
    ///
    /// Nothing may write to or truncate the file while this, or any asset from it, is alive.
    /// Replacing it by a rename, as `skap build` does, is safe.
    #[cfg(feature = "skap-mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self> {
        with_file(path.as_ref(), |file| {
            // SAFETY: the caller promises that the file does not change.
            let mapping = unsafe { memmap2::Mmap::map(&file) }.map_err(read_failure)?;
            Self::from_bytes(Bytes::from_owner(mapping))
        })
    }

    /// A pack that is embedded, downloaded or mapped. Its assets share its memory.
    pub fn from_bytes(pack: impl Into<Bytes>) -> Result<Self> {
        let bytes = pack.into();
        let index =
            Pack::parse(&bytes).and_then(|pack| Index::new(&pack)).map_err(format_failure)?;
        Ok(Self(Arc::new(Packed::Memory { bytes, index })))
    }

    /// A pack behind a stream, such as one from [`Vfs::open`](crate::Vfs::open). Threads take turns on it.
    pub fn from_stream(stream: impl Read + Seek + Send + 'static) -> Result<Self> {
        match Reader::new(Box::new(stream) as Box<dyn Stream>) {
            Ok(reader) => Ok(Self(Arc::new(Packed::Stream(Mutex::new(reader))))),
            Err(ReadError::Format(cause)) => Err(format_failure(cause)),
            Err(other) => Err(Error::new(ErrorKind::Read, &other).caused_by(other)),
        }
    }
}

fn with_file(path: &Path, open: impl FnOnce(File) -> Result<Assets>) -> Result<Assets> {
    let opened = File::open(path).map_err(read_failure).and_then(open);
    opened.map_err(|error| error.in_asset(&path.to_string_lossy()))
}

fn read_failure(cause: io::Error) -> Error {
    let missing = cause.kind() == io::ErrorKind::NotFound;
    Error::new(if missing { ErrorKind::NotFound } else { ErrorKind::Read }, &cause).caused_by(cause)
}

fn format_failure(cause: ::skap::Error) -> Error {
    use ::skap::ErrorKind::{CarbonDialect, UnsupportedVersion};
    let foreign = matches!(cause.kind(), CarbonDialect | UnsupportedVersion);
    Error::new(if foreign { ErrorKind::Unsupported } else { ErrorKind::Invalid }, cause)
        .caused_by(cause)
}

trait Stream: Read + Seek + Send {}

impl<S: Read + Seek + Send> Stream for S {}

enum Packed {
    Memory { bytes: Bytes, index: Index },
    Stream(Mutex<Reader<Box<dyn Stream>>>),
}

impl Packed {
    fn find(&self, kind: Kind, name: &AssetPath) -> Result<Option<(Info, Bytes)>> {
        match self {
            Self::Memory { bytes, index } => Ok(index.find(kind, name.as_str()).map(|entry| {
                (
                    entry.info,
                    bytes.slice(entry.offset as usize..(entry.offset + entry.size) as usize),
                )
            })),
            Self::Stream(reader) => {
                let mut reader = reader.lock().unwrap_or_else(PoisonError::into_inner);
                let found = reader.read(kind, name.as_str()).map_err(read_failure)?;
                Ok(found.map(|(entry, blob)| (entry.info, blob.into())))
            }
        }
    }

    fn blob(&self, kind: Kind, name: &AssetPath) -> Result<Bytes> {
        Ok(self.find(kind, name)?.ok_or_else(|| self.not_found(kind, name))?.1)
    }

    fn with_index<T>(&self, look: impl FnOnce(&Index) -> T) -> T {
        match self {
            Self::Memory { index, .. } => look(index),
            Self::Stream(reader) => {
                look(reader.lock().unwrap_or_else(PoisonError::into_inner).index())
            }
        }
    }

    fn not_found(&self, kind: Kind, name: &AssetPath) -> Error {
        let hint = self.with_index(|index| {
            if let Some(other) = index.entries().find(|entry| entry.name == name.as_str()) {
                return format!("; it holds this file as {0}, so load it with `{0}`", other.kind());
            }
            let names =
                || index.entries().filter(|entry| entry.kind() == kind).map(|entry| entry.name);
            // A pack that was built with another prefix has the name with more or fewer folders.
            let reprefixed = |other: &&str| {
                Path::new(other).ends_with(name.as_str())
                    || Path::new(name.as_str()).ends_with(other)
            };
            let similar = names().find(reprefixed).or_else(|| near_match(name.as_str(), names()));
            similar.map(|similar| format!("; did you mean {similar}?")).unwrap_or_default()
        });
        Error::new(ErrorKind::NotFound, format_args!("the pack has no such {kind}{hint}"))
    }
}

impl Mode for Packed {
    fn build_version(&self) -> Option<BuildVersion> {
        Some(self.with_index(Index::build_version))
    }

    fn image(&self, name: &AssetPath) -> Result<Image> {
        let Some((Info::Image(info), blob)) = self.find(Kind::Image, name)? else {
            return Err(self.not_found(Kind::Image, name));
        };
        match info.to_rgba8(&blob) {
            Some(Cow::Borrowed(pixels)) => {
                Image::new(info.width, info.height, blob.slice_ref(pixels))
            }
            Some(Cow::Owned(pixels)) => Image::new(info.width, info.height, pixels),
            None => bail!(Unsupported, "its pixels are {}, not 8-bit channels", info.format),
        }
    }

    fn sound(&self, name: &AssetPath) -> Result<Sound> {
        if let Some((_, encoded)) = self.find(Kind::Music, name)? {
            return decode_sound(encoded);
        }
        let Some((Info::Sound(info), blob)) = self.find(Kind::Sound, name)? else {
            return Err(self.not_found(Kind::Sound, name));
        };
        to_sound(info, blob)
    }

    fn music(&self, name: &AssetPath) -> Result<Music> {
        if let Some((_, encoded)) = self.find(Kind::Music, name)? {
            return Ok(Music::new(encoded));
        }
        // Sparky's own tool decodes music too.
        let Some((Info::Sound(info), samples)) = self.find(Kind::Sound, name)? else {
            return Err(self.not_found(Kind::Music, name));
        };
        let mut wav = Vec::new();
        info.write_wav(&samples, &mut wav).map_err(|cause| Error::new(ErrorKind::Limit, cause))?;
        Ok(Music::new(wav))
    }

    fn model(&self, name: &AssetPath) -> Result<Bytes> {
        self.blob(Kind::Model, name)
    }

    fn shader(&self, name: &AssetPath) -> Result<Bytes> {
        self.blob(Kind::Shader, name)
    }
}

fn to_sound(info: SoundInfo, blob: Bytes) -> Result<Sound> {
    let (format, samples) = match info.format {
        ::skap::SampleFormat::I16 => (SampleFormat::I16, blob),
        ::skap::SampleFormat::F32 => (SampleFormat::F32, blob),
        ::skap::SampleFormat::U8 => {
            (SampleFormat::I16, blob.iter().flat_map(|sample| [0, sample ^ 0x80]).collect())
        }
        other => bail!(Unsupported, "its samples are {other}"),
    };
    let Ok(channels) = u16::try_from(info.channels) else {
        bail!(Limit, "{} channels are too many", info.channels);
    };
    Sound::new(info.sample_rate, channels, format, samples)
}
