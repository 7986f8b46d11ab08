//! The material extensions that are read, as data. A new one is one more entry.

use crate::scene::TextureContent::{self, Alpha, Color, Data, Normal};

pub(crate) struct Schema {
    pub name: &'static str,
    /// Each with its default. One that is infinite is left out of the scene.
    pub factors: &'static [(&'static str, &'static [f32])],
    pub textures: &'static [(&'static str, TextureContent)],
}

const WHITE: &[f32] = &[1.0; 3];

/// In the order of their names.
pub(crate) const MATERIAL_EXTENSIONS: [Schema; 10] = [
    Schema {
        name: "KHR_materials_anisotropy",
        factors: &[("anisotropyStrength", &[0.0]), ("anisotropyRotation", &[0.0])],
        textures: &[("anisotropyTexture", Data)],
    },
    Schema {
        name: "KHR_materials_clearcoat",
        factors: &[
            ("clearcoatFactor", &[0.0]),
            ("clearcoatRoughnessFactor", &[0.0]),
            ("clearcoatNormalTexture.scale", &[1.0]),
        ],
        textures: &[
            ("clearcoatTexture", Data),
            ("clearcoatRoughnessTexture", Data),
            ("clearcoatNormalTexture", Normal),
        ],
    },
    Schema {
        name: "KHR_materials_diffuse_transmission",
        factors: &[
            ("diffuseTransmissionFactor", &[0.0]),
            ("diffuseTransmissionColorFactor", WHITE),
        ],
        textures: &[
            ("diffuseTransmissionTexture", Alpha),
            ("diffuseTransmissionColorTexture", Color),
        ],
    },
    Schema { name: "KHR_materials_dispersion", factors: &[("dispersion", &[0.0])], textures: &[] },
    Schema { name: "KHR_materials_ior", factors: &[("ior", &[1.5])], textures: &[] },
    Schema {
        name: "KHR_materials_iridescence",
        factors: &[
            ("iridescenceFactor", &[0.0]),
            ("iridescenceIor", &[1.3]),
            ("iridescenceThicknessMinimum", &[100.0]),
            ("iridescenceThicknessMaximum", &[400.0]),
        ],
        textures: &[("iridescenceTexture", Data), ("iridescenceThicknessTexture", Data)],
    },
    Schema {
        name: "KHR_materials_sheen",
        factors: &[("sheenColorFactor", &[0.0; 3]), ("sheenRoughnessFactor", &[0.0])],
        textures: &[("sheenColorTexture", Color), ("sheenRoughnessTexture", Alpha)],
    },
    Schema {
        name: "KHR_materials_specular",
        factors: &[("specularFactor", &[1.0]), ("specularColorFactor", WHITE)],
        textures: &[("specularTexture", Alpha), ("specularColorTexture", Color)],
    },
    Schema {
        name: "KHR_materials_transmission",
        factors: &[("transmissionFactor", &[0.0])],
        textures: &[("transmissionTexture", Data)],
    },
    Schema {
        name: "KHR_materials_volume",
        factors: &[
            ("thicknessFactor", &[0.0]),
            ("attenuationDistance", &[f32::INFINITY]),
            ("attenuationColor", WHITE),
        ],
        textures: &[("thicknessTexture", Data)],
    },
];
