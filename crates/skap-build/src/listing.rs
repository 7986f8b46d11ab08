//! A pack's index, for people and for scripts.

use std::fmt;
use std::path::Path;

use bytesize::ByteSize;
use lysa_diagnostics::{Error, counted};
use lysa_words::visible_name;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use skap::{Entry, Index, Info};

/// What a pack holds. It displays as a table and serializes as the JSON of `skap list --json`.
#[derive(Clone, Debug)]
pub struct Listing(Index);

impl Listing {
    /// Reads and checks the index of the pack at `path`, and none of its blobs.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self(crate::open::open(path)?.index().clone()))
    }
}

impl From<Index> for Listing {
    fn from(index: Index) -> Self {
        Self(index)
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, version) = (self.0.entries().len(), self.0.build_version());
        let bytes = self.0.entries().fold(0, |sum: u64, entry| sum.saturating_add(entry.size));
        writeln!(
            f,
            "SKAP, build version {version}: {}, {}",
            counted(count, "asset"),
            ByteSize(bytes)
        )?;
        let details: Vec<String> = self.0.entries().map(|entry| details(entry.info)).collect();
        let width = details.iter().map(String::len).max().unwrap_or(0);
        for (entry, details) in self.0.entries().zip(details) {
            write!(f, "{:<6}  {:>10}  {details:<width$}  ", entry.kind(), entry.size)?;
            writeln!(f, "{}", visible_name(entry.name))?;
        }
        Ok(())
    }
}

fn details(info: Info) -> String {
    match info {
        Info::Image(image) => format!("{}x{} {}", image.width, image.height, image.format),
        Info::Sound(sound) => {
            let seconds = f64::from(sound.frame_count) / f64::from(sound.sample_rate);
            format!(
                "{seconds:.2} s, {} Hz, {} x {}",
                sound.sample_rate, sound.channels, sound.format
            )
        }
        _ => String::new(),
    }
}

impl Serialize for Listing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let assets: Vec<Value> = self.0.entries().map(to_json).collect();
        json!({ "format": "skap", "build_version": self.0.build_version().get(), "assets": assets })
            .serialize(serializer)
    }
}

fn to_json(entry: Entry<'_>) -> Value {
    let mut asset = match entry.info {
        Info::Image(image) => json!({
            "width": image.width,
            "height": image.height,
            "mip_count": image.mip_count,
            "pixel_format": image.format.0,
        }),
        Info::Sound(sound) => json!({
            "frames": sound.frame_count,
            "sample_rate": sound.sample_rate,
            "channels": sound.channels,
            "bits_per_sample": sound.format.bits(),
        }),
        _ => json!({}),
    };
    asset["name"] = entry.name.into();
    asset["kind"] = entry.kind().as_str().into();
    asset["offset"] = entry.offset.into();
    asset["size"] = entry.size.into();
    asset
}
