//! SPIR-V modules.

#![no_main]

use lysa_decode::shader::Shader;

lysa_fuzz::target!(|data: &[u8]| {
    if let Some(shader) = lysa_fuzz::ok(Shader::decode(data)) {
        assert_eq!((shader.words().len() * 4, shader.version().0), (data.len(), 1));
    }
});
