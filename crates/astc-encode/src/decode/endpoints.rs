//! Colour values to the two ends of a line, for each LDR kind (the "colour endpoint mode").

pub(super) type Ends = [[u8; 4]; 2];

pub(super) fn value_count(kind: usize) -> usize {
    2 * (kind / 4 + 1)
}

/// `None` for the HDR kinds.
pub(super) fn decode(kind: usize, values: &[u8]) -> Option<Ends> {
    let value = |place: usize| values.get(place).map_or(255, |&value| i32::from(value));
    let direct = |pair: usize| [value(2 * pair), value(2 * pair + 1)];
    // The base borrows the top bit of the offset, which then has six and a sign among them.
    let offset = |pair: usize| {
        let [low, high] = direct(pair);
        let base = low >> 1 | high & 0x80;
        if 2 * pair < values.len() { [base, base + (high << 25 >> 26)] } else { [255; 2] }
    };
    let grey = |[a, b]: [i32; 2], alpha: [i32; 2]| [[a, a, a, alpha[0]], [b, b, b, alpha[1]]];
    let ends = match kind {
        0 | 4 => grey(direct(0), direct(1)),
        1 => {
            let base = value(0) >> 2 | value(1) & 0xC0;
            grey([base, base + (value(1) & 0x3F)], [255; 2])
        }
        5 => grey(offset(0), offset(1)),
        6 | 10 => {
            let [r, g, b] = [0, 1, 2].map(|c| (value(c) * value(3)) >> 8);
            [[r, g, b, value(4)], [value(0), value(1), value(2), value(5)]]
        }
        8 | 12 => in_order([0, 1, 2, 3].map(direct)),
        9 | 13 => in_order([0, 1, 2, 3].map(offset)),
        _ => return None,
    };
    Some(ends.map(|end| end.map(|channel| channel.clamp(0, 255) as u8)))
}

/// Where the brighter end comes first, red and green are stored at twice their distance from blue.
fn in_order(channels: [[i32; 2]; 4]) -> [[i32; 4]; 2] {
    let [first, second] = [0, 1].map(|end| channels.map(|pair| pair[end]));
    let brightness = |[r, g, b, _]: [i32; 4]| r + g + b;
    if brightness(second) >= brightness(first) {
        return [first, second];
    }
    [second, first].map(|[r, g, b, a]| [(r + b) >> 1, (g + b) >> 1, b, a])
}
