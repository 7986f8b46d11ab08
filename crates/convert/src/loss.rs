//! What a conversion could not keep.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use lysa_gltf_import::{Omission, OmissionKind};

/// Everything of one kind that a conversion could not keep.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What sort of thing was lost.
    pub kind: LossKind,
    /// The things, each by name or else by JSON path, and each once.
    pub items: Vec<String>,
}

impl Loss {
    /// What happened to its items, as a phrase.
    pub fn meaning(&self) -> &'static str {
        self.kind.meaning()
    }
}

macro_rules! loss_kinds {
    ($($kind:ident, $name:literal, $meaning:literal;)*) => {
        /// The sorts of thing that a conversion can lose. It displays as its [name](Self::name).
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

            /// What happened to things of this kind, as a phrase.
            pub const fn meaning(self) -> &'static str {
                match self {
                    $(Self::$kind => $meaning,)*
                }
            }
        }
    };
}

loss_kinds! {
    Skins, "skins", "skins are baked into their first pose and will not animate";
    MorphTargets, "morph-targets", "morph targets are baked at their default weights and will not animate";
    VertexColors, "vertex-colors", "vertex colours are dropped";
    Occlusion, "occlusion", "occlusion maps are dropped";
    UvSets, "uv-sets", "a surface keeps one UV set";
    PointsAndLines, "points-lines", "points and lines are dropped";
    EmptyPrimitives, "empty-primitives", "primitives without positions or a whole triangle are dropped";
    Cameras, "cameras", "cameras are dropped";
    Lights, "lights", "lights are dropped";
    Extras, "extras", "extras (custom properties) are dropped";
    Scenes, "scenes", "other scenes, and whatever is in none, are dropped";
    Names, "names", "names are changed to suit Lysa";
    Resampled, "resampled", "images are resampled to multiples of 4";
    Materials, "materials", "materials are replaced by their nearest equivalent";
    Extensions, "extensions", "extensions are ignored";
    Animation, "animation", "parts of clips are dropped";
    Capacity, "capacity", "counts exceed Lysa's default capacities";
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
pub(crate) struct Losses(BTreeMap<LossKind, Vec<String>>);

impl Losses {
    pub fn add(&mut self, kind: LossKind, item: impl Into<String>) {
        self.0.entry(kind).or_default().push(item.into());
    }

    pub fn add_omission(&mut self, Omission { kind, item, .. }: &Omission) {
        match kind {
            OmissionKind::Camera => self.add(LossKind::Cameras, item),
            OmissionKind::Light => self.add(LossKind::Lights, item),
            OmissionKind::Extras => self.add(LossKind::Extras, item),
            OmissionKind::OutsideScene => self.add(LossKind::Scenes, item),
            OmissionKind::PointsAndLines => self.add(LossKind::PointsAndLines, item),
            OmissionKind::EmptyPrimitive => self.add(LossKind::EmptyPrimitives, item),
            OmissionKind::ColorSet => self.add(LossKind::VertexColors, item),
            OmissionKind::Text => self.add(LossKind::Names, item),
            OmissionKind::Channel => {
                self.add(
                    LossKind::Animation,
                    format!("{item} (channels that name no node, or are repeated)"),
                );
            }
            OmissionKind::Texture => {
                self.add(LossKind::Materials, format!("{item} (a texture has no image)"));
            }
            _ => self.add(LossKind::Extensions, item),
        }
    }

    pub fn finish(self) -> Vec<Loss> {
        let groups = self.0.into_iter().map(|(kind, mut items)| {
            let mut seen = HashSet::new();
            items.retain(|item| seen.insert(item.clone()));
            Loss { kind, items }
        });
        groups.collect()
    }
}

/// What to call item `index` of one of the glTF's lists in a report.
pub(crate) fn label(name: &str, list: &str, index: usize) -> String {
    if name.is_empty() { format!("{list}[{index}]") } else { name.to_owned() }
}
