//! Builds small glTF files, right or wrong, for the workspace's tests.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

pub use serde_json::{Value, json};

/// The path of the first primitive, for [`Gltf::set`].
pub const PRIMITIVE: &str = "meshes.0.primitives.0";

/// The positions of [`Gltf::quad`], counter-clockwise from the bottom left.
pub const QUAD: [[f32; 3]; 4] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];

/// Its UVs, which show an image upright.
pub const QUAD_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

/// A file in the making.
#[derive(Clone)]
pub struct Gltf {
    /// Its JSON.
    pub json: Value,
    /// Its one buffer.
    pub bin: Vec<u8>,
}

/// A number that an accessor can hold.
pub trait Component: Copy {
    /// Its `componentType`.
    const CODE: u32;

    /// Its little-endian bytes.
    fn bytes(self) -> Vec<u8>;
}

macro_rules! components {
    ($($number:ty = $code:literal),*) => {$(
        impl Component for $number {
            const CODE: u32 = $code;

            fn bytes(self) -> Vec<u8> {
                self.to_le_bytes().into()
            }
        }
    )*};
}

components!(i8 = 5120, u8 = 5121, i16 = 5122, u16 = 5123, u32 = 5125, f32 = 5126);

impl Gltf {
    /// A file with nothing in it.
    pub fn empty() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), bin: Vec::new() }
    }

    /// One node with one primitive that has only these positions, in accessor 0, and no scene.
    pub fn mesh<T: Component>(positions: &[[T; 3]]) -> Self {
        Self::empty().set("nodes.0.mesh", 0).attribute("POSITION", positions)
    }

    /// A unit square facing +Z. Accessors 0, 1 and 2 are its positions, UVs and indices.
    pub fn quad() -> Self {
        Self::mesh(&QUAD).attribute("TEXCOORD_0", &QUAD_UVS).indices(&[0_u16, 1, 2, 0, 2, 3])
    }

    /// Sets the value at a path of keys and indices joined by dots, making what leads to it.
    #[must_use]
    pub fn set(mut self, path: &str, value: impl Into<Value>) -> Self {
        let place =
            path.split('.').fold(&mut self.json, |owner, step| match step.parse::<usize>() {
                Ok(index) => {
                    let mut items = owner.as_array().cloned().unwrap_or_default();
                    items.resize(items.len().max(index + 1), json!({}));
                    *owner = items.into();
                    &mut owner[index]
                }
                Err(_) => &mut owner[step],
            });
        *place = value.into();
        self
    }

    /// Appends to one of the file's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let mut items = self.json[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        self.json[list] = items.into();
        index
    }

    /// Adds a buffer view.
    pub fn view<T: Component>(&mut self, numbers: &[T]) -> usize {
        let offset = self.bin.len();
        self.bin.extend(numbers.iter().flat_map(|number| number.bytes()));
        let view =
            json!({ "buffer": 0, "byteOffset": offset, "byteLength": self.bin.len() - offset });
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.bin.len() }]);
        self.push("bufferViews", view)
    }

    /// Adds an accessor with a view of its own.
    pub fn accessor<T: Component, const N: usize>(&mut self, values: &[[T; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(values.as_flattened());
        let count = values.len();
        let accessor =
            json!({ "bufferView": view, "componentType": T::CODE, "type": kind, "count": count });
        self.push("accessors", accessor)
    }

    /// Adds an accessor and names it at `path`.
    #[must_use]
    pub fn data<T: Component, const N: usize>(mut self, path: &str, values: &[[T; N]]) -> Self {
        let accessor = self.accessor(values);
        self.set(path, accessor)
    }

    /// Gives the first primitive an attribute.
    #[must_use]
    pub fn attribute<T: Component, const N: usize>(self, name: &str, values: &[[T; N]]) -> Self {
        self.data(&format!("{PRIMITIVE}.attributes.{name}"), values)
    }

    /// Gives the first primitive indices.
    #[must_use]
    pub fn indices<T: Component>(self, indices: &[T]) -> Self {
        self.data(&format!("{PRIMITIVE}.indices"), indices.as_chunks::<1>().0)
    }

    /// Gives the first primitive the first material.
    #[must_use]
    pub fn material(self, material: Value) -> Self {
        self.set("materials.0", material).set(&format!("{PRIMITIVE}.material"), 0)
    }

    /// Adds a texture and its embedded image.
    #[must_use]
    pub fn texture(mut self, file: &[u8]) -> Self {
        let view = self.view(file);
        let image = self.push("images", json!({ "bufferView": view }));
        self.push("textures", json!({ "source": image }));
        self
    }

    /// Adds a channel to the first animation.
    #[must_use]
    pub fn channel<T: Component, const N: usize>(
        self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[T; N]],
    ) -> Self {
        let index = self.json["animations"][0]["channels"].as_array().map_or(0, Vec::len);
        let channel = json!({ "sampler": index, "target": { "node": node, "path": path } });
        let sampler = format!("animations.0.samplers.{index}");
        self.set(&format!("animations.0.channels.{index}"), channel)
            .set(&format!("{sampler}.interpolation"), interpolation)
            .data(&format!("{sampler}.input"), times.as_chunks::<1>().0)
            .data(&format!("{sampler}.output"), values)
    }

    /// The JSON alone, as a `.gltf` file.
    pub fn text(&self) -> Vec<u8> {
        self.json.to_string().into_bytes()
    }

    /// The file as a GLB, packed by the `gltf` crate.
    pub fn glb(&self) -> Vec<u8> {
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let glb =
            gltf::Glb { header, json: self.text().into(), bin: Some(self.bin.as_slice().into()) };
        glb.to_vec().expect("writing to memory cannot fail")
    }
}

/// A square PNG of one colour.
pub fn flat_png(side: u32, rgba: [u8; 4]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_color(png::ColorType::Rgba);
    let texels = rgba.repeat((side * side) as usize);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&texels)).unwrap();
    file
}

/// The path of a file in the workspace's `fixtures` folder.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Asserts that two vectors differ by at most `1e-4` in each part.
#[track_caller]
pub fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N]) {
    let is_near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-4);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

/// Asserts that an outcome is an error whose message has each of `parts`.
#[track_caller]
pub fn assert_refused<T: Debug>(outcome: Result<T, impl ToString>, parts: &[&str]) {
    let message = match outcome {
        Ok(value) => panic!("{parts:?} should be an error, but gave {value:?}"),
        Err(error) => error.to_string(),
    };
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}
