//! Pixel rectangles.

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The left edge.
    pub x: i32,
    /// The top edge.
    pub y: i32,
    /// The width.
    pub width: u32,
    /// The height.
    pub height: u32,
}

impl Rect {
    /// A rectangle from its top left corner and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it lies wholly inside an image of this size.
    pub fn fits_in(&self, width: u32, height: u32) -> bool {
        let fits = |start: i32, length: u32, limit: u32| {
            start >= 0 && i64::from(start) + i64::from(length) <= i64::from(limit)
        };
        fits(self.x, self.width, width) && fits(self.y, self.height, height)
    }
}
