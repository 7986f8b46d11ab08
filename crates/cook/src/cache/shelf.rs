/// A folder of the cache. Each entry's name is its key.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shelf {
    /// Finished mip chains, by the texture pipeline's key.
    Textures,
    /// Whole `.assets` files, by their recipe's key.
    Models,
    /// Whole KTX2 files, by their recipe's key.
    Images,
    /// Compressed pieces of files, and each file's list of them, by the pack writer's key.
    Frames,
    /// What came of a recipe, by its key; and each product's last recipe.
    Records,
}

impl Shelf {
    pub const ALL: [Self; 5] =
        [Self::Textures, Self::Models, Self::Images, Self::Frames, Self::Records];

    pub fn name(self) -> &'static str {
        match self {
            Self::Textures => "textures",
            Self::Models => "models",
            Self::Images => "images",
            Self::Frames => "frames",
            Self::Records => "records",
        }
    }
}
