//! What a conversion could not keep, and what it kept that Lysa will not show.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use lysa_gltf_import::{Omission, OmissionKind};

/// The things of one kind that met one fate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What sort of things they are.
    pub kind: LossKind,
    /// Whether the file's whole model has them, so that only Lysa goes without.
    pub kept: bool,
    /// The things, each by name or else by JSON path, and each once.
    pub items: Vec<String>,
}

impl Loss {
    /// What happened to its items, as a phrase.
    pub fn meaning(&self) -> &'static str {
        match self.kind {
            kind if self.kept => kind.meaning(),
            LossKind::VertexColors => "sets of vertex colours after the first are dropped",
            LossKind::Cameras => "cameras that cannot be used are dropped",
            LossKind::Lights => "lights that cannot be used are dropped",
            LossKind::Extras => "custom data that has no place in the file is dropped",
            LossKind::Names => "text that is not UTF-8 is changed",
            LossKind::Materials => "materials are replaced by their nearest equivalent",
            LossKind::Extensions => "extensions are ignored",
            LossKind::Animation => "parts of clips are dropped",
            kind => kind.meaning(),
        }
    }
}

macro_rules! loss_kinds {
    ($($kind:ident, $name:literal, $meaning:literal;)*) => {
        /// The sorts of thing that a conversion warns of. It displays as its [name](Self::name).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum LossKind {
            $(#[doc = concat!("`", $name, "`: ", $meaning, ".")] $kind,)*
        }

        impl LossKind {
            /// Every kind, in the order of a report.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name on command lines and in JSON.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                }
            }

            /// What usually happens to things of this kind. [`Loss::meaning`] says what did.
            pub const fn meaning(self) -> &'static str {
                match self {
                    $(Self::$kind => $meaning,)*
                }
            }
        }
    };
}

loss_kinds! {
    Skins, "skins", "Lysa will not show skins in motion, only their first pose";
    MorphTargets, "morph-targets", "Lysa will not show morph targets in motion, only their default weights";
    VertexColors, "vertex-colors", "Lysa will not show vertex colours";
    Occlusion, "occlusion", "Lysa will not show occlusion maps";
    UvSets, "uv-sets", "Lysa will not show more than one UV set of a surface";
    PointsAndLines, "points-lines", "points and lines are dropped";
    EmptyPrimitives, "empty-primitives", "primitives without positions or a whole triangle are dropped";
    Cameras, "cameras", "Lysa will not show cameras";
    Lights, "lights", "Lysa will not show lights";
    Extras, "extras", "Lysa will not show extras (custom properties)";
    Scenes, "scenes", "other scenes, and whatever is in none, are dropped";
    Names, "names", "Lysa will not show names as they are";
    Resampled, "resampled", "images are resampled to multiples of 4";
    Materials, "materials", "Lysa will not show materials as they are, only their nearest equivalent";
    Extensions, "extensions", "Lysa will not show extensions";
    Animation, "animation", "Lysa will not show all of the motion in clips";
    Capacity, "capacity", "counts exceed Lysa's default capacities";
    Mended, "mended", "flaws in the source are mended";
}

impl LossKind {
    /// The kind with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for LossKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Collects losses as the stages find them.
#[derive(Default)]
pub(crate) struct Losses(BTreeMap<(LossKind, bool), Vec<String>>);

impl Losses {
    /// The file does not have `item` as the source does.
    pub fn lost(&mut self, kind: LossKind, item: impl Into<String>) {
        self.0.entry((kind, false)).or_default().push(item.into());
    }

    /// The whole model has `item`, and Lysa's view does not.
    pub fn unshown(&mut self, kind: LossKind, item: impl Into<String>) {
        self.0.entry((kind, true)).or_default().push(item.into());
    }

    pub fn omitted(&mut self, Omission { kind, item, .. }: &Omission) {
        let (kind, remark) = match kind {
            OmissionKind::Camera => (LossKind::Cameras, ""),
            OmissionKind::Light => (LossKind::Lights, ""),
            OmissionKind::Extras => (LossKind::Extras, ""),
            OmissionKind::OutsideScene => (LossKind::Scenes, ""),
            OmissionKind::PointsAndLines => (LossKind::PointsAndLines, ""),
            OmissionKind::EmptyPrimitive => (LossKind::EmptyPrimitives, ""),
            OmissionKind::ColorSet => (LossKind::VertexColors, ""),
            OmissionKind::Text => (LossKind::Names, ""),
            OmissionKind::Mended => (LossKind::Mended, ""),
            OmissionKind::Channel => (
                LossKind::Animation,
                " (channels that name no node or morph target, are empty, or are repeated)",
            ),
            OmissionKind::Texture => (LossKind::Materials, " (a texture has no image)"),
            _ => (LossKind::Extensions, ""),
        };
        self.lost(kind, format!("{item}{remark}"));
    }

    pub fn finish(self) -> Vec<Loss> {
        let groups = self.0.into_iter().map(|((kind, kept), mut items)| {
            let mut seen = HashSet::new();
            items.retain(|item| seen.insert(item.clone()));
            Loss { kind, kept, items }
        });
        groups.collect()
    }
}

/// What to call item `index` of one of the glTF's lists in a report.
pub(crate) fn label(name: &str, list: &str, index: usize) -> String {
    if name.is_empty() { format!("{list}[{index}]") } else { name.to_owned() }
}
