//! The size, fields and offsets of every record, taken from the Rust types.

use lysa_assets_format::raw as assets;
use lysa_rpack::raw as rpack;
use skap::raw as skap;
use zerocopy::little_endian::{F32, U32, U64};

pub struct Record {
    /// Its name in C.
    pub name: &'static str,
    pub size: usize,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    #[cfg_attr(not(test), expect(dead_code, reason = "only the snapshots show it"))]
    pub size: usize,
    pub c_type: &'static str,
    /// The lengths of an array, outermost first.
    pub dimensions: Vec<usize>,
}

pub trait CType {
    const NAME: &str;

    fn dimensions() -> Vec<usize> {
        Vec::new()
    }
}

pub trait Described {
    fn record() -> Record;
}

impl<T: CType, const N: usize> CType for [T; N] {
    const NAME: &str = T::NAME;

    fn dimensions() -> Vec<usize> {
        [vec![N], T::dimensions()].concat()
    }
}

macro_rules! c_types {
    ($($rust:ty => $name:literal $([$length:literal])?,)*) => {$(
        impl CType for $rust {
            const NAME: &str = $name;

            fn dimensions() -> Vec<usize> {
                vec![$($length)?]
            }
        }
    )*};
}

c_types! {
    u8 => "uint8_t",
    U32 => "uint32_t",
    U64 => "uint64_t",
    F32 => "float",
    assets::Name => "uint8_t" [64],
    assets::Vector => "float" [4],
}

fn field<R, T: CType>(name: &'static str, offset: usize, _: fn(&R) -> &T) -> Field {
    Field { name, offset, size: size_of::<T>(), c_type: T::NAME, dimensions: T::dimensions() }
}

macro_rules! records {
    ($($module:ident::$rust:ident => $name:literal { $($field:ident)* })*) => {
        $(
            impl CType for $module::$rust {
                const NAME: &str = $name;
            }

            impl Described for $module::$rust {
                fn record() -> Record {
                    // This stops compiling if a field is left out of the list.
                    let _ = |$module::$rust { $($field: _),* }| ();
                    let fields = vec![$(
                        field(stringify!($field), std::mem::offset_of!(Self, $field), |r: &Self| &r.$field)
                    ),*];
                    Record { name: $name, size: size_of::<Self>(), fields }
                }
            }
        )*

        /// Each record comes after those that it contains.
        pub fn all() -> Vec<Record> {
            vec![$($module::$rust::record()),*]
        }
    };
}

records! {
    assets::Header => "assets_header" {
        magic has_tail pad0 version image_count texture_count material_count mesh_count node_count
        clip_count tag headers_size
    }
    assets::Image => "assets_image" { name format width height level_count data_offset data_size }
    assets::Mip => "assets_mip" { offset size }
    assets::Texture => "assets_texture" { image min_filter mag_filter address_u address_v }
    assets::Slot => "assets_slot" { texture uv_set pad0 transform }
    assets::Material => "assets_material" {
        name cull_mode transparency alpha_scissor pad0 albedo albedo_slot metallic pad1 metallic_slot
        roughness pad2 roughness_slot emissive emissive_strength pad3 emissive_slot normal_slot
        normal_scale pad4
    }
    assets::Mesh => "assets_mesh" { name surface_count }
    assets::Range => "assets_range" { first count }
    assets::Surface => "assets_surface" { material indices positions normals tangents uv_set_count }
    assets::Node => "assets_node" { name mesh pad0 transform child_count pad1 }
    assets::WideNode => "assets_wide_node" { name mesh pad0 transform child_count pad1 }
    assets::Clip => "assets_clip" { name track_count }
    assets::Track => "assets_track" { node kind interpolation key_count }
    assets::Trailer => "assets_trailer" { tail_len chunks_len checksum pad0 magic }
    assets::Chunk => "assets_chunk" { tag len }
    assets::Stream => "assets_stream" { offset count stride encoding base }
    assets::Pixels => "assets_pixels" { format width height level_count data_offset data_size }

    rpack::Header => "rpack_header" { magic version count }
    rpack::Record => "rpack_record" { path offset size }
    rpack::LaterRecord => "rpack_later_record" { record stored_size compression }
    rpack::Seal => "rpack_seal" { magic version file_len directory_crc table_crc own_crc }
    rpack::Sums => "rpack_sums" { record_crc data_crc }

    skap::Header => "skap_header" { magic version padding build_version image_count audio_count }
    skap::ImageRecord => "skap_image_record" {
        name width height mip_count format padding offset size_in_words
    }
    skap::AudioRecord => "skap_audio_record" {
        name frame_count sample_rate bits_per_sample channels offset size
    }
    skap::BlockHeader => "skap_block_header" { magic version record_count file_length padding }
    skap::BlockRecord => "skap_block_record" { name kind padding offset size }
}

impl Field {
    /// As C declares it.
    pub fn declaration(&self) -> String {
        let lengths: String = self.dimensions.iter().map(|length| format!("[{length}]")).collect();
        format!("{} {}{lengths}", self.c_type, self.name)
    }
}
