//! The contract of `.assets`.

mod describe;
mod describe_parts;
mod describe_whole;
mod models;
mod scenes;
mod whole;

use std::mem::offset_of;

use anyhow::Result;
use lysa_assets_format::{ImageFormat, RowPitch, raw, write};
use zerocopy::{FromBytes, FromZeros, IntoBytes};

use crate::case::{Case, Format, golden, invalid, patched};

pub const FORMAT: Format = Format { suffix: ".assets", cases, describe: describe::describe };

// Where the records of `scenes::small` start.
const IMAGE: usize = size_of::<raw::Header>();
const MIP: usize = IMAGE + size_of::<raw::Image>();
const TEXTURE: usize = MIP + 2 * size_of::<raw::Mip>();
const MATERIAL: usize = TEXTURE + size_of::<raw::Texture>();
const MESH: usize = MATERIAL + size_of::<raw::Material>();
const SURFACE: usize = MESH + size_of::<raw::Mesh>();
const PARENT: usize = SURFACE + size_of::<raw::Surface>() + size_of::<raw::Range>();
const CHILDREN: usize = PARENT + size_of::<raw::Node>();
const CHILD: usize = CHILDREN + 4;
const CLIP: usize = CHILD + size_of::<raw::Node>();
const TRACK: usize = CLIP + size_of::<raw::Clip>();
const INDICES: usize = TRACK + size_of::<raw::Track>() + 4;
const TIMES: usize = INDICES + 3 * 4 + 4 * (4 + 3 * size_of::<raw::Vector>());

const TAG: usize = offset_of!(raw::Header, tag);

pub fn small() -> Result<Vec<u8>> {
    scenes::write(&scenes::small(), &[ImageFormat::BC1_SRGB])
}

fn cases() -> Result<Vec<Case>> {
    let mut cases = golden_cases()?;
    cases.extend(invalid_cases(&small()?));
    cases.push(invalid("surfaces-shared-without-bound", "LimitExceeded", overshared()?));
    cases.extend(whole::cases()?);
    Ok(cases)
}

fn golden_cases() -> Result<Vec<Case>> {
    let small = small()?;
    let pitched = |row_pitch| {
        scenes::write(&scenes::pitched(row_pitch), &[ImageFormat::BC1, ImageFormat::BC7])
    };
    let untagged = |file: Vec<u8>| patched(&file, TAG, [0xcc; 4]);
    let mut lenient = patched(&small, TEXTURE, raw::NONE.to_le_bytes());
    lenient = patched(&lenient, MATERIAL + offset_of!(raw::Material, transparency), [3]);
    lenient = patched(&lenient, MATERIAL + offset_of!(raw::Material, pad1), [0xcc; 12]);
    lenient = patched(&lenient, MIP + offset_of!(raw::Mip, size), [0xff; 4]);
    lenient = patched(&lenient, MESH, b"caf\xc3\0junk");
    Ok(vec![
        golden("empty", scenes::write(&write::Scene::default(), &[])?),
        golden("every-code", scenes::write(&scenes::every_code(), &[ImageFormat::BC7_SRGB])?),
        golden("every-format", scenes::write(&scenes::every_format(), ImageFormat::KNOWN)?),
        golden("pitch-vulkan", pitched(RowPitch::Vulkan)?),
        golden("pitch-d3d12", pitched(RowPitch::D3d12)?),
        golden("pitch-tight", pitched(RowPitch::Tight)?),
        golden("untagged-vulkan", untagged(pitched(RowPitch::Vulkan)?)),
        golden("untagged-d3d12", untagged(pitched(RowPitch::D3d12)?)),
        golden("untagged-tight", untagged(pitched(RowPitch::Tight)?)),
        golden("odd-but-allowed", untagged(lenient)),
        golden("unknown-format", patched(&small, IMAGE + offset_of!(raw::Image, format), [21])),
        golden("wide-nodes", with_wide_nodes(&small)),
        golden("small", small),
    ])
}

fn invalid_cases(small: &[u8]) -> Vec<Case> {
    use raw::{Header, Image, Material, Node, Surface, Texture, Track};
    let set = |offset, value: u32| patched(small, offset, value.to_le_bytes());
    let cut = |len: usize| small[..len].to_vec();
    vec![
        invalid("wrong-magic", "BadMagic", patched(small, 5, b"Z")),
        invalid("version-2", "UnsupportedVersion", set(offset_of!(Header, version), 2)),
        invalid("unknown-key-rule", "UnsupportedVersion", patched(small, TAG + 2, [2])),
        invalid("unknown-row-pitch", "UnsupportedVersion", patched(small, TAG + 3, [4])),
        invalid("no-bytes", "Truncated", cut(0)),
        invalid("cut-in-records", "Truncated", cut(CHILD + 9)),
        invalid("cut-in-keys", "Truncated", cut(TIMES + 9)),
        invalid("cut-in-pixels", "Truncated", cut(small.len() - 1)),
        invalid("huge-count", "Truncated", set(offset_of!(Header, material_count), u32::MAX)),
        invalid(
            "image-offset-wraps",
            "Truncated",
            patched(small, IMAGE + offset_of!(Image, data_offset), [0xff; 8]),
        ),
        invalid("byte-appended", "TrailingData", [small, &[0]].concat()),
        invalid("unterminated-name", "BadName", patched(small, MESH, [b'x'; 64])),
        invalid("unknown-filter", "BadCode", set(TEXTURE + offset_of!(Texture, mag_filter), 2)),
        invalid("unknown-address", "BadCode", set(TEXTURE + offset_of!(Texture, address_v), 4)),
        invalid("unknown-cull-mode", "BadCode", set(MATERIAL + offset_of!(Material, cull_mode), 3)),
        invalid("unknown-track-kind", "BadCode", set(TRACK + offset_of!(Track, kind), 0)),
        invalid(
            "unknown-interpolation",
            "BadCode",
            set(TRACK + offset_of!(Track, interpolation), 2),
        ),
        invalid("no-such-image", "BadReference", set(TEXTURE, 1)),
        invalid(
            "no-such-texture",
            "BadReference",
            set(MATERIAL + offset_of!(Material, normal_slot), 1),
        ),
        invalid("no-such-material", "BadReference", set(SURFACE, 1)),
        invalid("no-such-mesh", "BadReference", set(CHILD + offset_of!(Node, mesh), 1)),
        invalid("no-such-child", "BadReference", set(CHILDREN, 2)),
        invalid("track-without-node", "BadReference", set(TRACK, raw::NONE)),
        invalid("range-wraps", "BadRange", set(SURFACE + offset_of!(Surface, normals), u32::MAX)),
        invalid(
            "partial-triangle",
            "BadRange",
            set(SURFACE + offset_of!(Surface, indices.count), 2),
        ),
        invalid(
            "too-many-normals",
            "BadRange",
            set(SURFACE + offset_of!(Surface, positions.count), 2),
        ),
        invalid("zero-width", "BadImage", set(IMAGE + offset_of!(Image, width), 0)),
        invalid(
            "too-many-levels",
            "BadImage",
            patched(small, IMAGE + offset_of!(Image, width), [1, 0, 0, 0, 1]),
        ),
        invalid("level-outside-image", "BadImage", set(MIP + size_of::<raw::Mip>(), 1020)),
        invalid("track-without-keys", "BadTrack", set(TRACK + offset_of!(Track, key_count), 0)),
        invalid("times-out-of-order", "BadTrack", set(TIMES, 9_f32.to_bits())),
        invalid("index-past-vertices", "BadIndex", set(INDICES, 3)),
        invalid("node-cycle", "BadHierarchy", set(CHILDREN, 0)),
    ]
}

fn with_wide_nodes(small: &[u8]) -> Vec<u8> {
    let widened = |offset: usize| {
        let (raw::Node { name, mesh, transform, child_count, .. }, _) =
            FromBytes::read_from_prefix(&small[offset..]).expect("a node lies there");
        raw::WideNode { name, mesh, transform, child_count, ..FromZeros::new_zeroed() }
    };
    let (parent, child) = (widened(PARENT), widened(CHILD));
    let parts = [
        &small[..PARENT],
        parent.as_bytes(),
        &small[CHILDREN..CHILD],
        child.as_bytes(),
        &small[CLIP..],
    ];
    let file = parts.concat();
    let headers_size = (INDICES - 4 + file.len() - small.len()) as u64;
    patched(&file, offset_of!(raw::Header, headers_size), headers_size.to_le_bytes())
}

/// 1,400 surfaces that all use the same 12,000 indices, which is just over 2^24.
fn overshared() -> Result<Vec<u8>> {
    let mut surfaces = vec![write::Surface::default(); 1400];
    surfaces[0] =
        write::Surface { indices: &[0; 12_000], positions: &[[0.0; 3]], ..Default::default() };
    let meshes = vec![write::Mesh { name: "", surfaces }];
    let mut file = scenes::write(&write::Scene { meshes, ..Default::default() }, &[])?;
    let (first, size) =
        (size_of::<raw::Header>() + size_of::<raw::Mesh>(), size_of::<raw::Surface>());
    (1..1400).for_each(|surface| file.copy_within(first..first + size, first + surface * size));
    Ok(file)
}
