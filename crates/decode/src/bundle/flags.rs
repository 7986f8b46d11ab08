//! An object's `mesh_flags`.

use std::fmt;
use std::str::FromStr;

use crate::error::{bail, did_you_mean};
use crate::{Error, Result};

macro_rules! flags {
    ($($flag:ident $name:literal)*) => {
        /// One of Tellusim's mesh flags. They are handed to the engine and change nothing here.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum MeshFlag {
            $(#[doc = concat!("`", $name, "`")] $flag,)*
        }

        impl MeshFlag {
            /// Every flag, in the order of Tellusim's manual.
            pub const ALL: &[Self] = &[$(Self::$flag),*];

            /// Its name in a meta file.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$flag => $name,)*
                }
            }
        }
    };
}

flags! {
    Upd "upd" Dir "dir" Ver "ver" Opt "opt" Ske "ske" Ani "ani" Mat "mat" Tes "tes" V16 "v16"
    I16 "i16" Mes "mes" Tra "tra" Spa "spa" Poi "poi" Lin "lin" Tri "tri" Qua "qua" Bas "bas"
    Nor "nor" Ski "ski" Tex "tex" Tex2 "tex2" Tex4 "tex4" Col "col" Col2 "col2" Col4 "col4" Mor "mor"
}

/// A set of [`MeshFlag`]s. It parses from and prints as `opt,mat,ski`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MeshFlags(u64);

impl MeshFlags {
    /// Whether the set has `flag`.
    pub const fn contains(self, flag: MeshFlag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    /// The flags in the set.
    pub fn iter(self) -> impl Iterator<Item = MeshFlag> {
        MeshFlag::ALL.iter().copied().filter(move |&flag| self.contains(flag))
    }
}

impl FromIterator<MeshFlag> for MeshFlags {
    fn from_iter<I: IntoIterator<Item = MeshFlag>>(flags: I) -> Self {
        Self(flags.into_iter().fold(0, |set, flag| set | 1 << flag as u32))
    }
}

/// Spaces, letter case and a trailing comma do not matter.
impl FromStr for MeshFlags {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let all = || MeshFlag::ALL.iter().copied();
        let parse = |word: &str| match all().find(|flag| flag.name().eq_ignore_ascii_case(word)) {
            Some(flag) => Ok(flag),
            None => {
                let hint = did_you_mean(word, all().map(MeshFlag::name));
                bail!(Invalid, "\"{word}\" is not a mesh flag{hint}")
            }
        };
        words(list).map(parse).collect()
    }
}

impl fmt::Display for MeshFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(MeshFlag::name).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for MeshFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "MeshFlags({self})")
    }
}

/// The items of a list that is separated by commas, spaces or both.
pub(super) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|character: char| character == ',' || character.is_whitespace())
        .filter(|word| !word.is_empty())
}
