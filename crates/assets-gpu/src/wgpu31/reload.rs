//! Textures and shaders behind handles that stay valid while their files change.

use lysa_loader::{Live, Reloader};

use super::Uploader;

impl Uploader {
    /// Uploads a texture now, and again in [`Reloader::reload`] whenever its file has changed.
    ///
    /// Each reload makes a new texture, of any size and format, and raises the handle's
    /// [`generation`](Live::generation): rebuild your bind groups then. A bad file keeps the old one.
    #[cfg(feature = "texture")]
    pub fn watch_texture<C>(
        &self,
        reloader: &mut Reloader<C>,
        name: &str,
        options: &crate::TextureOptions,
    ) -> lysa_loader::Result<Live<super::GpuImage>> {
        let (uploader, options) = (self.clone(), *options);
        reloader.load(name, move |vfs, name| uploader.texture_from(vfs, name, &options))
    }

    /// Compiles a shader now, and again in [`Reloader::reload`] whenever its file has changed.
    ///
    /// Rebuild your pipelines when the handle's [`generation`](Live::generation) rises; bind groups
    /// stay valid. A shader that does not compile keeps the old module, and is in the report.
    #[cfg(any(feature = "wgsl", feature = "spirv"))]
    pub fn watch_shader<C>(
        &self,
        reloader: &mut Reloader<C>,
        name: &str,
    ) -> lysa_loader::Result<Live<super::wgpu::ShaderModule>> {
        let uploader = self.clone();
        reloader.load(name, move |vfs, name| uploader.shader_from(vfs, name))
    }
}
