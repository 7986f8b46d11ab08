//! The one key of our own, whose value is text such as `640x480`.

pub(super) const KEY: &str = "LysaSourceSize";

pub(super) fn parse(value: &[u8]) -> Option<(u32, u32)> {
    let (width, height) = str::from_utf8(value).ok()?.trim_end_matches('\0').split_once('x')?;
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height))
}

#[cfg(feature = "std")]
pub(super) fn text((width, height): (u32, u32)) -> alloc::string::String {
    alloc::format!("{width}x{height}")
}
