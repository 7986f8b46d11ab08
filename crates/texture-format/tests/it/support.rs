use lysa_texture_format::{Error, Shape, Texture, TextureFormat, full_chain_len};

pub const SHAPES: [Shape; 5] = [
    Shape::flat(21, 10),
    Shape { layers: Some(3), ..Shape::flat(21, 10) },
    Shape { cube: true, ..Shape::flat(9, 9) },
    Shape { cube: true, layers: Some(2), ..Shape::flat(8, 8) },
    Shape { depth: Some(5), ..Shape::flat(8, 4) },
];

/// A full chain of arbitrary bytes.
pub fn texture(format: TextureFormat, shape: Shape) -> Texture<'static> {
    let mut random = fastrand::Rng::with_seed(1);
    let levels = (0..full_chain_len(shape.width)).map(|level| {
        (0..shape.level_len(format, level)).map(|_| random.u8(..)).collect::<Vec<u8>>()
    });
    Texture::new(format, shape, levels).unwrap()
}

pub fn patched(file: &[u8], offset: usize, values: &[u32]) -> Vec<u8> {
    let mut file = file.to_vec();
    let bytes = values.iter().flat_map(|value| value.to_le_bytes());
    file.splice(offset..offset + 4 * values.len(), bytes);
    file
}

pub fn refusal(file: &[u8]) -> String {
    Texture::parse(file).unwrap_err().to_string()
}

/// Every cut is named as one, and no changed byte of the header causes a panic.
pub fn assert_withstands_damage(file: &[u8]) {
    for length in 4..file.len() {
        let error = Texture::parse(&file[..length]).unwrap_err();
        assert!(matches!(error, Error::CutOff { .. }), "{length}: {error}");
    }
    for offset in 0..file.len().min(220) {
        for value in [0, 1, 2, 0x80, 0xff] {
            let mut changed = file.to_vec();
            changed[offset] = value;
            if let Ok(texture) = Texture::parse(&changed) {
                let length = texture.shape().level_len(texture.format(), 0);
                assert_eq!(texture.levels().next().unwrap().len() as u64, length);
            }
        }
    }
}
