//! How the whole model's records are stored: field after field, in the order of their declaration.
//!
//! Reordering or adding a field inside `wired!` therefore changes the format. New data goes into a
//! new chunk.

use crate::cursor::Cursor;
use crate::error::Result;
use crate::raw::{F32, U32};
use crate::{AddressMode, CullMode, ErrorKind, Filter, Image, Slot, Texture, tag};

/// A value that can be read from a chunk.
pub trait Decode<'a>: Sized {
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self>;
}

/// A value that can be written to a chunk. `field` names the innermost field that holds it.
pub trait Encode<'a> {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>);
}

/// Receives a record's bytes, and its streams, which lie outside the chunks.
pub trait Sink<'a> {
    fn bytes(&mut self, bytes: &[u8]);
    fn stream(&mut self, field: &'static str, elements: Elements<'a>);
}

/// A stream without its type.
#[cfg_attr(not(feature = "std"), expect(dead_code, reason = "the writer reads the rest"))]
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    /// They start with the first element, and end with the last or its padding.
    pub bytes: &'a [u8],
    pub len: usize,
    pub stride: u32,
    /// What is subtracted from each stored index.
    pub base: u32,
    /// The bytes in one element.
    pub size: u8,
    /// The bytes in one of its numbers.
    pub number_size: u8,
    /// Whether `base` can apply.
    pub is_index: bool,
    /// Whether the numbers are in the machine's byte order and not the file's.
    pub native: bool,
}

/// Declares structs, and how they are stored.
macro_rules! wired {
    ($($(#[$meta:meta])* pub struct $name:ident $(<$life:lifetime>)? {
        $($(#[$doc:meta])* pub $field:ident: $type:ty,)*
    })*) => {$(
        $(#[$meta])*
        pub struct $name $(<$life>)? {
            $($(#[$doc])* pub $field: $type,)*
        }
        $crate::model::wire::wired!(@fields $name $(<$life>)?: $($field),*);
    )*};
    (@fields $type:ty: $($field:ident),*) => {
        impl<'a> $crate::model::wire::Decode<'a> for $type {
            #[inline]
            fn decode(cursor: &mut $crate::cursor::Cursor<'a>) -> $crate::error::Result<Self> {
                Ok(Self { $($field: $crate::model::wire::Decode::decode(cursor)?),* })
            }
        }

        impl<'a> $crate::model::wire::Encode<'a> for $type {
            fn encode(&self, _: &'static str, sink: &mut dyn $crate::model::wire::Sink<'a>) {
                $($crate::model::wire::Encode::encode(&self.$field, stringify!($field), sink);)*
            }
        }
    };
}
pub(crate) use wired;

/// Declares an enum that is stored as its variant's code, in one byte, and then that one's fields.
macro_rules! wired_enum {
    ($(#[$meta:meta])* pub enum $name:ident $(<$life:lifetime>)? {$(
        $(#[$about:meta])* $variant:ident
        $(($only:ident: $only_type:ty))?
        $({ $($(#[$doc:meta])* $field:ident: $type:ty,)* })? = $code:literal,
    )*}) => {
        $(#[$meta])*
        pub enum $name $(<$life>)? {
            $($(#[$about])* $variant $(($only_type))? $({ $($(#[$doc])* $field: $type,)* })?,)*
        }

        impl<'a> $crate::model::wire::Decode<'a> for $name $(<$life>)? {
            #[inline]
            fn decode(cursor: &mut $crate::cursor::Cursor<'a>) -> $crate::error::Result<Self> {
                let cause = concat!("a code for ", stringify!($name), " is unknown");
                let unknown = cursor.error($crate::ErrorKind::BadCode, cause);
                match *cursor.take::<u8>()? {
                    $($code => Ok(Self::$variant
                        $((<$only_type as $crate::model::wire::Decode>::decode(cursor)?))?
                        $({ $($field: $crate::model::wire::Decode::decode(cursor)?),* })?),)*
                    code => Err(unknown.found(code)),
                }
            }
        }

        impl<'a> $crate::model::wire::Encode<'a> for $name $(<$life>)? {
            fn encode(&self, _: &'static str, sink: &mut dyn $crate::model::wire::Sink<'a>) {
                match self {$(
                    Self::$variant $(($only))? $({ $($field),* })? => {
                        sink.bytes(&[$code]);
                        $($crate::model::wire::Encode::encode($only, stringify!($only), sink);)?
                        $($($crate::model::wire::Encode::encode($field, "", sink);)*)?
                    }
                )*}
            }
        }
    };
}
pub(crate) use wired_enum;

/// Stores a plain value: how to read it from `$cursor`, and the bytes of `$value`.
macro_rules! plain {
    ($($type:ty: |$cursor:ident| $decode:expr, |$value:ident| $bytes:expr;)*) => {$(
        impl Decode<'_> for $type {
            #[inline]
            fn decode($cursor: &mut Cursor<'_>) -> Result<Self> {
                $decode
            }
        }

        impl<'a> Encode<'a> for $type {
            fn encode(&self, _: &'static str, sink: &mut dyn Sink<'a>) {
                let $value = *self;
                sink.bytes(&$bytes);
            }
        }
    )*};
}

plain! {
    u32: |cursor| Ok(cursor.take::<U32>()?.get()), |value| value.to_le_bytes();
    usize: |cursor| Ok(cursor.take::<U32>()?.get() as usize), |value| (value as u32).to_le_bytes();
    f32: |cursor| Ok(cursor.take::<F32>()?.get()), |value| value.to_le_bytes();
    bool: |cursor| code(cursor, flag, "a flag is neither 0 nor 1"), |value| [value.into()];
    Filter: |cursor| code(cursor, Filter::from_code, "its filter is unknown"), |v| [v as u8];
    CullMode: |cursor| code(cursor, CullMode::from_code, "its cull mode is unknown"), |v| [v as u8];
    AddressMode: |cursor| code(cursor, AddressMode::from_code, "its address mode is unknown"),
        |value| [value as u8];
}

wired!(@fields Texture: image, min_filter, mag_filter, address_u, address_v);
wired!(@fields Slot: texture, uv_set, transform);

#[inline]
fn code<T>(cursor: &mut Cursor<'_>, read: fn(u32) -> Option<T>, cause: &'static str) -> Result<T> {
    let at = *cursor;
    at.code(u32::from(*cursor.take::<u8>()?).into(), read, cause)
}

fn flag(code: u32) -> Option<bool> {
    (code <= 1).then_some(code == 1)
}

impl<'a> Decode<'a> for &'a str {
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self> {
        let (at, len) = (*cursor, *cursor.take()?);
        str::from_utf8(cursor.take_slice(len)?)
            .map_err(|_| at.error(ErrorKind::BadName, "its text is not UTF-8"))
    }
}

impl<'a> Encode<'a> for &str {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>) {
        self.len().encode(field, sink);
        sink.bytes(self.as_bytes());
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Option<T> {
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self> {
        bool::decode(cursor)?.then(|| T::decode(cursor)).transpose()
    }
}

impl<'a, T: Encode<'a>> Encode<'a> for Option<T> {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>) {
        self.is_some().encode(field, sink);
        self.iter().for_each(|value| value.encode(field, sink));
    }
}

impl<const N: usize> Decode<'_> for [f32; N] {
    #[inline]
    fn decode(cursor: &mut Cursor<'_>) -> Result<Self> {
        Ok(cursor.take::<[F32; N]>()?.map(F32::get))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Decode<'_> for [[f32; ROWS]; COLUMNS] {
    #[inline]
    fn decode(cursor: &mut Cursor<'_>) -> Result<Self> {
        Ok(cursor.take::<[[F32; ROWS]; COLUMNS]>()?.map(|column| column.map(F32::get)))
    }
}

impl<'a, T: Encode<'a>, const N: usize> Encode<'a> for [T; N] {
    fn encode(&self, field: &'static str, sink: &mut dyn Sink<'a>) {
        self.iter().for_each(|value| value.encode(field, sink));
    }
}

impl<'a> Decode<'a> for Image<'a> {
    fn decode(cursor: &mut Cursor<'a>) -> Result<Self> {
        let at = *cursor;
        let (name, hash) = (Decode::decode(cursor)?, cursor.take()?);
        let rule = |code| tag::pitch_from_code(code as u8);
        let row_pitch = code(cursor, rule, "its row pitch rule is unknown")?;
        Ok(Self::read_pixels(at, cursor, name, at.file(), Some(row_pitch))?.with_hash(hash))
    }
}
