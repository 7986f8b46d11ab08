//! The binary chunk of the GLB, with its views and accessors.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::json::{Object, numbers};

/// What an accessor is for, which decides what glTF asks of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Indices,
    /// Positions and their morph deltas, which must state their bounds.
    Positions,
    Attribute,
    /// They must state their bounds too.
    Times,
    Other,
}

/// A number that an accessor can hold.
pub(super) trait Component: Copy + Default {
    const CODE: u32;
    type Bytes: AsRef<[u8]>;

    fn little_endian(self) -> Self::Bytes;
    fn float(self) -> f32;
}

macro_rules! components {
    ($($number:ty = $code:literal),*) => {$(
        impl Component for $number {
            const CODE: u32 = $code;
            type Bytes = [u8; size_of::<$number>()];

            fn little_endian(self) -> Self::Bytes {
                self.to_le_bytes()
            }

            fn float(self) -> f32 {
                self as f32
            }
        }
    )*};
}

components!(u16 = 5123, u32 = 5125, f32 = 5126);

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    /// Tracks share their times, and meshes their vertices, so equal data is written once.
    written: HashMap<(blake3::Hash, u32, usize, Usage), usize>,
}

impl Buffer {
    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = Object::default().with("buffer", 0).with("target", target);
        let view = view.with("byteOffset", self.bytes.len()).with("byteLength", bytes.len());
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view.into());
        self.views.len() - 1
    }

    /// Adds an accessor of at least one value. One that is not finite, which glTF forbids, becomes 0.
    pub fn accessor<T: Component, const N: usize>(
        &mut self,
        usage: Usage,
        values: impl IntoIterator<Item = [T; N]>,
    ) -> usize {
        let (mut bytes, mut count) = (Vec::new(), 0);
        let (mut least, mut most) = ([f32::INFINITY; N], [f32::NEG_INFINITY; N]);
        for value in values {
            for (at, number) in value.into_iter().enumerate() {
                let number = if number.float().is_finite() { number } else { T::default() };
                bytes.extend_from_slice(number.little_endian().as_ref());
                (least[at], most[at]) =
                    (least[at].min(number.float()), most[at].max(number.float()));
            }
            count += 1;
        }
        let key = (blake3::hash(&bytes), T::CODE, N, usage);
        if let Some(&earlier) = self.written.get(&key) {
            return earlier;
        }
        let target = match usage {
            Usage::Indices => Some(ELEMENT_ARRAY_BUFFER),
            Usage::Positions | Usage::Attribute => Some(ARRAY_BUFFER),
            Usage::Times | Usage::Other => None,
        };
        let view = self.view(&bytes, target);
        let index = self.describe::<T, N>(usage, count, [least, most]);
        self.accessors[index]["bufferView"] = view.into();
        self.written.insert(key, index);
        index
    }

    /// Adds an accessor of zeros, which takes no room.
    pub fn zeros<const N: usize>(&mut self, usage: Usage, count: usize) -> usize {
        self.describe::<f32, N>(usage, count, [[0.0; N]; 2])
    }

    fn describe<T: Component, const N: usize>(
        &mut self,
        usage: Usage,
        count: usize,
        [least, most]: [[f32; N]; 2],
    ) -> usize {
        let kind = match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        };
        let mut accessor = json!({ "componentType": T::CODE, "type": kind, "count": count });
        if matches!(usage, Usage::Positions | Usage::Times) {
            (accessor["min"], accessor["max"]) = (numbers(least), numbers(most));
        }
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}
