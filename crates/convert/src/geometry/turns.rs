//! Arcs between quaternions. Trigonometry comes from `libm`, so that it is the same on every system.

use glam::DVec4;

/// The shorter angle between two unit quaternions, which is half that of the turn.
pub(crate) fn arc(from: DVec4, to: DVec4) -> f64 {
    libm::acos(from.dot(to).abs().min(1.0))
}

/// Not yet of unit length.
pub(crate) fn slerp(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let (arc, to) = (arc(from, to), if from.dot(to) < 0.0 { -to } else { to });
    if arc < 1e-6 {
        return from + (to - from) * share;
    }
    from * libm::sin((1.0 - share) * arc) + to * libm::sin(share * arc)
}
