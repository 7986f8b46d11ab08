//! Transmission as plain transparency, for a renderer that has no other kind.

use super::alpha::{Alpha, to_byte, to_share};

/// A material that lets light through. A texture that it lacks counts as white.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glass {
    /// The source of the base colour.
    pub color: Option<usize>,
    /// The linear base colour factor.
    pub factor: [f32; 4],
    /// What the base colour's own alpha means.
    pub alpha: Alpha,
    /// The source whose red scales `clearness`.
    pub transmission: Option<usize>,
    /// The source whose blue scales `metallic`.
    pub metal: Option<usize>,
    /// The share of opacity that goes where the surface is no metal.
    pub clearness: f32,
    /// Metal lets nothing through.
    pub metallic: f32,
}

impl Glass {
    /// Lowers the alpha of texels whose factor is already baked.
    pub(super) fn clear(&self, color: &mut [u8], transmission: &[u8], metal: &[u8]) {
        let maps = transmission.as_chunks::<4>().0.iter().zip(metal.as_chunks::<4>().0);
        for ([.., alpha], ([red, ..], [_, _, blue, _])) in
            color.as_chunks_mut::<4>().0.iter_mut().zip(maps)
        {
            let clear = self.clearness * to_share(*red) * (1.0 - self.metallic * to_share(*blue));
            *alpha = to_byte(to_share(*alpha) * (1.0 - clear));
        }
    }
}
