//! How animation keys relate to a node's own transform, in both directions.
//!
//! The rule is inferred from the last public version of Lysa's player, so it is kept in this one
//! module and every file that we write says which rule it follows.
//!
//! ```
//! use lysa_assets_format::keys::{KeyRule, Rest};
//! use lysa_assets_format::{IDENTITY, TrackKind};
//!
//! let mut transform = IDENTITY;
//! transform[3] = [10.0, 0.0, 0.0, 1.0];
//! let (rule, rest) = (KeyRule::default(), Rest::of(&transform));
//! let key = rule.encode(TrackKind::Translation, [12.0, 0.0, 0.0, 0.0], &rest);
//! assert_eq!(key, [2.0, 0.0, 0.0, 0.0]);
//! assert_eq!(rule.decode(TrackKind::Translation, key, &rest), [12.0, 0.0, 0.0, 0.0]);
//! ```

use core::array;

use crate::{Matrix, TrackKind};

type Axes = [[f32; 3]; 3];

/// How a translation, rotation or scale is stored as a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum KeyRule {
    /// Translation is `value - rest`, rotation is `quaternion - (0, 0, 0, 1)` and scale is
    /// `value - rest + 1`. The writer follows it, and files without a tag are taken to.
    #[default]
    RestRelative,
}

impl KeyRule {
    /// The key for a local value. The fourth component of a translation or scale becomes 0.
    pub fn encode(self, kind: TrackKind, value: [f32; 4], rest: &Rest) -> [f32; 4] {
        self.shift(kind, value, rest, -1.0)
    }

    /// The local value for a key. The fourth component of a translation or scale becomes 0.
    pub fn decode(self, kind: TrackKind, key: [f32; 4], rest: &Rest) -> [f32; 4] {
        self.shift(kind, key, rest, 1.0)
    }

    fn shift(self, kind: TrackKind, vector: [f32; 4], rest: &Rest, sign: f32) -> [f32; 4] {
        let [x, y, z, w] = vector;
        let by = |[dx, dy, dz]: [f32; 3]| [x + sign * dx, y + sign * dy, z + sign * dz, 0.0];
        match (self, kind) {
            (Self::RestRelative, TrackKind::Translation) => by(rest.translation),
            (Self::RestRelative, TrackKind::Rotation) => [x, y, z, w + sign],
            (Self::RestRelative, TrackKind::Scale) => by(rest.scale.map(|scale| scale - 1.0)),
        }
    }
}

/// A node's own transform, read from its matrix the way a player reads it.
///
/// The scale is the lengths of the columns, with x negated if the matrix mirrors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rest {
    translation: [f32; 3],
    axes: Axes,
    scale: [f32; 3],
}

impl Rest {
    /// Reads a node's matrix.
    pub fn of(matrix: &Matrix) -> Self {
        // In f32, the squares and the determinant of a very small scale would vanish.
        let [a, b, c] = array::from_fn(|i| array::from_fn::<_, 3, _>(|j| f64::from(matrix[i][j])));
        let determinant = a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0])
            + a[2] * (b[0] * c[1] - b[1] * c[0]);
        let mut scale = [a, b, c].map(|[x, y, z]| libm::sqrt(x * x + y * y + z * z) as f32);
        if determinant < 0.0 {
            scale[0] = -scale[0];
        }
        let unscaled = |i: usize, j: usize| match scale[i] {
            0.0 => 0.0,
            scale => matrix[i][j] / scale,
        };
        let axes = array::from_fn(|i| array::from_fn(|j| unscaled(i, j)));
        Self { translation: array::from_fn(|j| matrix[3][j]), axes, scale }
    }

    /// The node's position in its parent.
    pub fn translation(&self) -> [f32; 3] {
        self.translation
    }

    /// The node's scale.
    pub fn scale(&self) -> [f32; 3] {
        self.scale
    }

    /// The node's rotation as a unit quaternion, as far as its axes are at right angles.
    pub fn rotation(&self) -> [f32; 4] {
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = self.axes;
        // Each row is the quaternion times one of its components. The largest is the most exact.
        let rows = [
            [1.0 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1.0 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1.0 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1.0 + xx + yy + zz],
        ];
        let largest = (0..4).max_by(|&a, &b| rows[a][a].total_cmp(&rows[b][b])).unwrap_or(3);
        normalized(rows[largest])
    }

    /// Whether this reading agrees with the rotation and scale that the matrix was made from.
    ///
    /// It does not for most mirrored nodes, or with a scale of zero. A writer must then give the
    /// node both a rotation and a scale track, or neither.
    pub fn agrees_with(&self, rotation: [f32; 4], scale: [f32; 3]) -> bool {
        const TOLERANCE: f32 = 1e-4;
        let axes = rotation_axes(rotation);
        let mut axes = axes.as_flattened().iter().zip(self.axes.as_flattened());
        axes.all(|(a, b)| (a - b).abs() <= TOLERANCE)
            && scale.iter().zip(self.scale).all(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs())
    }

    /// Replaces the translation, rotation or scale with a value from [`KeyRule::decode`].
    /// A quaternion need not be of unit length.
    #[must_use]
    pub fn with(mut self, kind: TrackKind, value: [f32; 4]) -> Self {
        let [x, y, z, _] = value;
        match kind {
            TrackKind::Translation => self.translation = [x, y, z],
            TrackKind::Rotation => self.axes = rotation_axes(value),
            TrackKind::Scale => self.scale = [x, y, z],
        }
        self
    }

    /// The transform as a matrix again.
    pub fn to_matrix(&self) -> Matrix {
        let column = |i: usize| {
            let [x, y, z] = self.axes[i].map(|value| value * self.scale[i]);
            [x, y, z, 0.0]
        };
        let [x, y, z] = self.translation;
        [column(0), column(1), column(2), [x, y, z, 1.0]]
    }
}

/// A quaternion of unit length. One without a direction becomes no rotation.
pub(crate) fn normalized(quaternion: [f32; 4]) -> [f32; 4] {
    let length = libm::sqrtf(quaternion.iter().map(|value| value * value).sum());
    if length.is_normal() { quaternion.map(|value| value / length) } else { [0.0, 0.0, 0.0, 1.0] }
}

fn rotation_axes([x, y, z, w]: [f32; 4]) -> Axes {
    let length_squared = x * x + y * y + z * z + w * w;
    let s = if length_squared.is_normal() { 2.0 / length_squared } else { 0.0 };
    [
        [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
        [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
        [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
    ]
}

/// Whether key times are finite and never fall.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn in_order(times: &[f32]) -> bool {
    let (Some(first), Some(last)) = (times.first(), times.last()) else { return true };
    // A NaN fails its comparison, and a fold without an early exit is vectorised.
    let rising = times.iter().zip(&times[1..]).fold(true, |rising, (a, b)| rising & (a <= b));
    rising && first.is_finite() && last.is_finite()
}
