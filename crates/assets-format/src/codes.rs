//! The format's small enumerations. `value as u32` is the code in the file.

macro_rules! codes {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u32)]
        pub enum $name {
            $($(#[$about])* $variant = $code,)*
        }

        impl $name {
            /// The value that a file's code stands for, if any.
            pub const fn from_code(code: u32) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    /// How texels are combined within a mip level.
    Filter {
        /// The nearest texel.
        Nearest = 0,
        /// A blend of the four nearest.
        Linear = 1,
    }
}

codes! {
    /// What a texture shows outside 0 to 1.
    AddressMode {
        /// The image again.
        Repeat = 0,
        /// The image again, every other copy mirrored.
        MirroredRepeat = 1,
        /// The texels at the edge.
        ClampToEdge = 2,
        /// A border colour.
        ClampToBorder = 3,
    }
}

codes! {
    /// Which faces are not drawn. Counter-clockwise is the front.
    CullMode {
        /// Both sides are drawn.
        None = 0,
        /// Only the back is drawn.
        Front = 1,
        /// Only the front is drawn.
        Back = 2,
    }
}

codes! {
    /// Whether a material's alpha counts. The reader takes any code but 0 as `Alpha`, as Lysa does.
    Transparency {
        /// Alpha is ignored.
        Opaque = 0,
        /// A cut-out if the material has an alpha scissor, and blended if not.
        Alpha = 1,
    }
}

codes! {
    /// The property that a track animates.
    TrackKind {
        /// The position: x, y, z.
        Translation = 1,
        /// A quaternion: x, y, z, w.
        Rotation = 2,
        /// The scale: x, y, z.
        Scale = 3,
    }
}

codes! {
    /// What a track gives between two keys.
    Interpolation {
        /// A blend of the two.
        Linear = 0,
        /// The earlier one.
        Step = 1,
    }
}
