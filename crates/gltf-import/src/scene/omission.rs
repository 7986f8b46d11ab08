//! What a scene leaves out of its file.

/// Something in the file that the scene does not hold as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Omission {
    /// What sort of thing it is.
    pub kind: OmissionKind,
    /// Its name or, if it has none, its JSON path.
    pub item: String,
}

/// The sorts of thing that a scene does not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OmissionKind {
    /// A node's camera that is missing or has no usable projection.
    Camera,
    /// A node's light that is missing or of no known type.
    Light,
    /// An application's own data that has no place in the scene: an attribute that is not
    /// read, or the `extras` of anything but a scene, node, mesh, material, clip, camera or light.
    Extras,
    /// Another scene, or a node, mesh or clip that this scene does not use.
    OutsideScene,
    /// A mesh's points or lines.
    PointsAndLines,
    /// A mesh's primitive that has no positions, or no whole triangle.
    EmptyPrimitive,
    /// A mesh's sets of colours other than `COLOR_0`.
    ColorSet,
    /// An extension that was ignored.
    Extension,
    /// A channel that changes something other than a node, has no keys, or repeats another.
    Channel,
    /// A texture that has no image in a supported form.
    Texture,
    /// Text that is not UTF-8, whose bad bytes were replaced.
    Text,
    /// A flaw that viewers pass over. The item says where it is and what was done about it.
    Mended,
}
