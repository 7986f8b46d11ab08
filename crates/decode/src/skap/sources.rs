//! Debug mode: assets decoded from the original files. A pack is built from what this gives.

use std::sync::Arc;

use ::skap::BuildVersion;

use super::assets::{Assets, Mode, decode_sound};
use crate::audio::{Music, Sound};
use crate::error::bail;
use crate::image::Image;
use crate::{AssetPath, Bytes, Error, ErrorKind, Result, Vfs, load_bytes, load_with};

type Cause = Box<dyn std::error::Error + Send + Sync>;
type Converter = dyn Fn(&Vfs, &str) -> Result<Vec<u8>, Cause> + Send + Sync;

impl Assets {
    /// Decodes each asset from its original file. Of models it reads only `.assets` files.
    pub fn from_sources(vfs: Vfs) -> Self {
        Self(Arc::new(Sources { vfs, convert: None }))
    }

    /// Like [`from_sources`](Self::from_sources), with `convert` to make an `.assets` of any other model.
    ///
    /// `lysa_cook::skap::convert_model` gives the bytes that `skap build` packs.
    pub fn from_sources_with<E: Into<Cause>>(
        vfs: Vfs,
        convert: impl Fn(&Vfs, &str) -> Result<Vec<u8>, E> + Send + Sync + 'static,
    ) -> Self {
        let convert = move |vfs: &Vfs, name: &str| convert(vfs, name).map_err(Into::into);
        Self(Arc::new(Sources { vfs, convert: Some(Box::new(convert)) }))
    }
}

struct Sources {
    vfs: Vfs,
    convert: Option<Box<Converter>>,
}

impl Mode for Sources {
    fn build_version(&self) -> Option<BuildVersion> {
        None
    }

    fn image(&self, name: &AssetPath) -> Result<Image> {
        Image::load(&self.vfs, name.as_str())
    }

    fn sound(&self, name: &AssetPath) -> Result<Sound> {
        load_with(&self.vfs, name.as_str(), |file, _| decode_sound(file))
    }

    fn music(&self, name: &AssetPath) -> Result<Music> {
        load_with(&self.vfs, name.as_str(), |file, _| Music::decode(file))
    }

    fn model(&self, name: &AssetPath) -> Result<Bytes> {
        if name.has_extension("assets") {
            return load_bytes(&self.vfs, name.as_str());
        }
        self.vfs.stat(name)?;
        let Some(convert) = &self.convert else {
            bail!(Unsupported, "this model needs a converter; use `Assets::from_sources_with`");
        };
        let converted = convert(&self.vfs, name.as_str());
        converted
            .map(Bytes::from)
            .map_err(|cause| Error::new(ErrorKind::Invalid, &cause).caused_by(cause))
    }

    fn shader(&self, name: &AssetPath) -> Result<Bytes> {
        load_with(&self.vfs, name.as_str(), |file, _| {
            if lysa_vfs::text::is_git_lfs_pointer(&file) {
                return Err(crate::error::not_a("a shader", &file));
            }
            Ok(file)
        })
    }
}
