//! Small generated pictures of the kinds that games use. Integer arithmetic keeps them the same
//! on every machine.

pub const SIDE: u32 = 96;

fn paint(seed: u64, mut pixel: impl FnMut(i32, i32, &mut fastrand::Rng) -> [i32; 4]) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let side = SIDE as i32;
    (0..side * side)
        .flat_map(|i| pixel(i % side, i / side, &mut random).map(|value| value.clamp(0, 255) as u8))
        .collect()
}

/// A triangle wave between 0 and `height`.
fn wave(at: i32, height: i32) -> i32 {
    (at.rem_euclid(2 * height) - height).abs()
}

pub fn smooth() -> Vec<u8> {
    paint(1, |x, y, _| [60 + (x * x + y * y) / 150, 90 + (x + 2 * y) / 5, 200 - x * y / 90, 255])
}

pub fn grainy() -> Vec<u8> {
    paint(2, |x, y, random| {
        let light = wave(x * 5 + y * y / 20, 110) + random.i32(0..24);
        [light + 60 + random.i32(0..5), light + 30 + random.i32(0..5), light * 2 / 3 + y / 3, 255]
    })
}

/// Shaded patches of unrelated colours, with edges at many angles.
pub fn patches() -> Vec<u8> {
    paint(3, |x, y, _| {
        let patch = (x * 3 + y) / 29 * 7 + (y * 5 - x + 200) / 43;
        [
            patch * 97 % 200 + x / 2,
            patch * 57 % 200 + y / 2,
            patch * 131 % 220 + wave(x + y, 30),
            255,
        ]
    })
}

/// Red and green vary apart from each other, as in a normal map.
pub fn bumps() -> Vec<u8> {
    paint(4, |x, y, random| {
        let (u, v) = (wave(x * 9 + y * 2, 70) - 35, wave(y * 11 - x, 90) - 45);
        [128 + u + random.i32(0..4), 128 + v + random.i32(0..4), 255 - (u * u + v * v) / 256, 255]
    })
}

/// Opaque, clear and soft parts.
pub fn decal() -> Vec<u8> {
    paint(5, |x, y, random| {
        let alpha = wave(x * x / 3 + y * 17, 500) - 120;
        [40 + x + random.i32(0..12), 200 - y + random.i32(0..12), 30 + wave(x * 4, 60), alpha]
    })
}

pub fn all() -> [(&'static str, Vec<u8>); 6] {
    [
        ("smooth", smooth()),
        ("grainy", grainy()),
        ("patches", patches()),
        ("bumps", bumps()),
        ("decal", decal()),
        ("noise", crate::noise((SIDE * SIDE * 4) as usize, 6)),
    ]
}
