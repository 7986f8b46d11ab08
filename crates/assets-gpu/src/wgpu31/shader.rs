use std::path::Path;

use lysa_vfs::Vfs;

use super::{Uploader, wgpu};
use crate::{ErrorKind, Result};

impl Uploader {
    /// Compiles a shader: SPIR-V if its name ends in `.spv`, and otherwise WGSL.
    ///
    /// One that does not compile is an error with the compiler's message. A browser reports that
    /// only later, to the device's own handler.
    pub fn shader_from(&self, vfs: &Vfs, name: &str) -> Result<wgpu::ShaderModule> {
        let is_spirv =
            Path::new(name).extension().is_some_and(|end| end.eq_ignore_ascii_case("spv"));
        let source = if is_spirv { read_spirv(vfs, name) } else { read_wgsl(vfs, name) }?;
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
        self.guarded(ErrorKind::Shader, || Ok(self.device.create_shader_module(descriptor)))
            .map_err(|error| error.within(name))
    }
}

#[cfg_attr(not(feature = "spirv"), expect(unused_variables))]
fn read_spirv(vfs: &Vfs, name: &str) -> Result<wgpu::ShaderSource<'static>> {
    #[cfg(feature = "spirv")]
    return Ok(wgpu::ShaderSource::SpirV(
        lysa_decode::shader::Shader::load(vfs, name)?.words().to_vec().into(),
    ));
    #[cfg(not(feature = "spirv"))]
    Err(feature_off(name, "spirv"))
}

#[cfg_attr(not(feature = "wgsl"), expect(unused_variables))]
fn read_wgsl(vfs: &Vfs, name: &str) -> Result<wgpu::ShaderSource<'static>> {
    #[cfg(feature = "wgsl")]
    return match vfs.read_to_string(name)? {
        // An empty module compiles, but it is what an editor leaves halfway through a save.
        text if text.trim().is_empty() => {
            Err(crate::Error::new(ErrorKind::Shader, "the file is empty").within(name))
        }
        text => Ok(wgpu::ShaderSource::Wgsl(text.into())),
    };
    #[cfg(not(feature = "wgsl"))]
    Err(feature_off(name, "wgsl"))
}

#[cfg(not(all(feature = "spirv", feature = "wgsl")))]
fn feature_off(name: &str, feature: &str) -> crate::Error {
    let cause = format!("this shader needs lysa-assets-gpu's `{feature}` feature, which is off");
    crate::Error::new(ErrorKind::Unsupported, cause).within(name)
}
