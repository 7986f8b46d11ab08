//! The chunks of a file, gathered and checked against each other.
//!
//! `aseprite-loader` parses each chunk. Walking them is done here, so that an error has a place and
//! chunks that are of no use, such as nested user properties, are never parsed.

use std::collections::BTreeMap;
use std::rc::Rc;

use aseprite_loader::binary::chunks::cel::{CelChunk, parse_cel_chunk};
use aseprite_loader::binary::chunks::layer::{LayerType, parse_layer_chunk};
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::{self, parse_slice_chunk};
use aseprite_loader::binary::chunks::tags::{self, AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::{TilesetChunk, parse_tileset_chunk};
use aseprite_loader::binary::errors::ParseResult;
use aseprite_loader::binary::header::parse_header;
use aseprite_loader::binary::scalars::{dword, parse_string, word};

use super::{BlendMode, Layer, LayerKind};
use crate::atlas::{Direction, Slice, SliceKey, Tag};
use crate::error::{bail, not_a};
use crate::{Error, Rect, Result};

const HEADER_LENGTH: usize = 128;
const FRAME_HEADER_LENGTH: usize = 16;
const MAX_GROUP_DEPTH: usize = 32;
const MAX_PALETTE_LENGTH: usize = 4096;

const OLD_PALETTE: u16 = 0x0004;
const OLD_6_BIT_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

#[derive(Default)]
pub(super) struct Document<'a> {
    pub size: [u32; 2],
    pub bytes_per_pixel: usize,
    pub transparent_index: u8,
    /// Whether each group is flattened first, and then blended as one.
    pub isolates_groups: bool,
    pub layers: Vec<Layer>,
    /// By layer, the id of a tilemap's tileset.
    pub layer_tilesets: BTreeMap<usize, u32>,
    pub tilesets: BTreeMap<u32, TilesetChunk<'a>>,
    pub frames: Vec<FrameData<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    layers_have_opacity: bool,
    /// The groups around the latest layer, outermost first.
    open_groups: Vec<usize>,
    has_new_palette: bool,
    described: Described,
}

#[derive(Default)]
pub(super) struct FrameData<'a> {
    pub milliseconds: u16,
    /// By layer.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    pub palette: Rc<Vec<[u8; 4]>>,
}

/// What the next user data chunk is about.
#[derive(Clone, Copy, Default)]
enum Described {
    #[default]
    Other,
    Layer,
    Slice,
    Tag(usize),
}

impl<'a> Document<'a> {
    pub(super) fn parse(file: &'a [u8]) -> Result<Self> {
        if file.get(4..6) != Some(&[0xE0, 0xA5]) {
            return Err(not_a("an Aseprite file", file));
        }
        let header = parse_header(file).ok().map(|(_, header)| header);
        let Some(header) = header.filter(|header| header.file_size as usize <= file.len()) else {
            bail!(Invalid, "the Aseprite file is cut off after {} bytes", file.len());
        };
        let Some(bytes_per_pixel) = header.color_depth.pixel_size() else {
            bail!(
                Unsupported,
                "{} bits a pixel is not a known colour mode",
                header.color_depth.bpp()
            );
        };
        if header.frames.min(header.width).min(header.height) == 0 {
            bail!(Invalid, "the sprite has no frames or no pixels");
        }
        let mut document = Self {
            size: [header.width.into(), header.height.into()],
            bytes_per_pixel,
            transparent_index: header.transparent_index,
            layers_have_opacity: header.flags & 1 != 0,
            isolates_groups: header.flags & 2 != 0,
            ..Self::default()
        };
        let mut rest = file.get(HEADER_LENGTH..).unwrap_or_default();
        for number in 0..header.frames {
            (take_block(&mut rest, FRAME_HEADER_LENGTH)
                .and_then(|frame| document.add_frame(frame)))
            .map_err(|error| error.at_field(format_args!("frames[{number}]")))?;
        }
        Ok(document)
    }

    fn add_frame(&mut self, block: &'a [u8]) -> Result<()> {
        if block[4..6] != [0xFA, 0xF1] {
            return Err(damaged());
        }
        let palette = self.frames.last().map(|frame| frame.palette.clone()).unwrap_or_default();
        let mut frame =
            FrameData { milliseconds: parsed(word(&block[8..]))?, palette, cels: BTreeMap::new() };
        let count = match parsed(dword(&block[12..]))? {
            0 => parsed(word(&block[6..]))?.into(),
            count => count,
        };
        let mut rest = &block[FRAME_HEADER_LENGTH..];
        for number in 0..count {
            (take_block(&mut rest, 6))
                .and_then(|chunk| {
                    self.add_chunk(&mut frame, parsed(word(&chunk[4..]))?, &chunk[6..])
                })
                .map_err(|error| error.at_field(format_args!("chunks[{number}]")))?;
        }
        self.frames.push(frame);
        Ok(())
    }

    fn add_chunk(&mut self, frame: &mut FrameData<'a>, kind: u16, data: &'a [u8]) -> Result<()> {
        let described = std::mem::take(&mut self.described);
        match kind {
            LAYER => self.add_layer(data)?,
            CEL => {
                let cel = parsed(parse_cel_chunk(data))?;
                if usize::from(cel.layer_index) >= self.layers.len() {
                    bail!(Invalid, "a cel is on layer {}, which does not exist", cel.layer_index);
                }
                frame.cels.insert(cel.layer_index.into(), cel);
            }
            TAGS => {
                self.described = Described::Tag(self.tags.len());
                self.tags.extend(parsed(parse_tags_chunk(data))?.tags.iter().map(convert_tag));
            }
            SLICE => {
                self.described = Described::Slice;
                self.slices.push(convert_slice(&parsed(parse_slice_chunk(data))?));
            }
            TILESET => {
                let tileset = parsed(parse_tileset_chunk(data))?;
                self.tilesets.insert(tileset.id, tileset);
            }
            PALETTE => {
                self.has_new_palette = true;
                set_palette(Rc::make_mut(&mut frame.palette), data)?;
            }
            OLD_PALETTE | OLD_6_BIT_PALETTE if !self.has_new_palette => {
                set_old_palette(Rc::make_mut(&mut frame.palette), data, kind == OLD_6_BIT_PALETTE)?;
            }
            USER_DATA => self.add_user_data(described, data)?,
            _ => {}
        }
        Ok(())
    }

    fn add_layer(&mut self, data: &[u8]) -> Result<()> {
        let chunk = parsed(parse_layer_chunk(data))?;
        // The parser's own names for the higher flags have wrong values.
        let flags = parsed(word(data))?;
        let kind = match chunk.layer_type {
            LayerType::Group => LayerKind::Group,
            _ if flags & 64 != 0 => LayerKind::Reference,
            LayerType::Tilemap => LayerKind::Tilemap,
            LayerType::Normal if flags & 8 != 0 => LayerKind::Background,
            LayerType::Normal => LayerKind::Image,
            LayerType::Unknown(other) => bail!(Unsupported, "{other} is not a known type of layer"),
        };
        match usize::from(chunk.child_level) {
            level if level > self.open_groups.len() => bail!(Invalid, "a layer's group is missing"),
            level if level > MAX_GROUP_DEPTH => {
                bail!(Limit, "groups nest deeper than the limit of {MAX_GROUP_DEPTH}")
            }
            level => self.open_groups.truncate(level),
        }
        let blends = kind != LayerKind::Group || self.isolates_groups;
        let index = self.layers.len();
        self.layers.push(Layer {
            name: chunk.name.to_owned(),
            kind,
            parent: self.open_groups.last().copied(),
            visible: flags & 1 != 0,
            opacity: if blends && self.layers_have_opacity { chunk.opacity } else { 255 },
            blend_mode: BlendMode::from_code(if blends { parsed(word(&data[10..]))? } else { 0 })?,
            user_data: None,
        });
        self.open_groups.extend((kind == LayerKind::Group).then_some(index));
        self.layer_tilesets.extend(chunk.tileset_index.map(|id| (index, id)));
        self.described = Described::Layer;
        Ok(())
    }

    fn add_user_data(&mut self, described: Described, data: &[u8]) -> Result<()> {
        let slot = match described {
            Described::Other => None,
            Described::Layer => self.layers.last_mut().map(|layer| &mut layer.user_data),
            Described::Slice => self.slices.last_mut().map(|slice| &mut slice.user_data),
            Described::Tag(index) => {
                self.described = Described::Tag(index + 1);
                self.tags.get_mut(index).map(|tag| &mut tag.user_data)
            }
        };
        let has_text = parsed(dword(data))? & 1 != 0;
        if let Some(slot) = slot.filter(|_| has_text) {
            *slot = Some(parsed(parse_string(&data[4..]))?.to_owned());
        }
        Ok(())
    }
}

/// Splits off a frame or chunk, which begins with its own length.
fn take_block<'a>(rest: &mut &'a [u8], least: usize) -> Result<&'a [u8]> {
    let length = parsed(dword(rest))? as usize;
    rest.split_off(..length).filter(|_| length >= least).ok_or_else(damaged)
}

/// The parser's errors quote the input, and say nothing that a user could act on.
fn parsed<T>(result: ParseResult<'_, T>) -> Result<T> {
    result.map(|(_, value)| value).map_err(|_| damaged())
}

fn damaged() -> Error {
    Error::invalid("the Aseprite file is damaged")
}

fn set_palette(palette: &mut Vec<[u8; 4]>, data: &[u8]) -> Result<()> {
    let (header, mut entries) = data.split_at_checked(20).ok_or_else(damaged)?;
    let field = |at: usize| parsed(dword(&header[at..])).map(|value| value as usize);
    let (length, first, last) = (field(0)?, field(4)?, field(8)?);
    if length > MAX_PALETTE_LENGTH {
        bail!(Limit, "a palette of {length} colours is over the limit of {MAX_PALETTE_LENGTH}");
    }
    palette.resize(length, [0, 0, 0, 255]);
    for slot in palette.get_mut(first..=last).ok_or_else(damaged)? {
        let (rest, entry) = parse_palette_entry(entries).map_err(|_| damaged())?;
        let color = entry.color;
        (*slot, entries) = ([color.red, color.green, color.blue, color.alpha], rest);
    }
    Ok(())
}

fn set_old_palette(palette: &mut Vec<[u8; 4]>, data: &[u8], is_6_bit: bool) -> Result<()> {
    let widen = |value: u8| if is_6_bit { value << 2 | value >> 4 } else { value };
    let mut index = 0;
    for packet in parsed(parse_old_palette_chunk(data))?.packets {
        index += usize::from(packet.entries_to_skip);
        let end =
            Some(index + packet.colors.len()).filter(|&end| end <= 256).ok_or_else(damaged)?;
        palette.resize(palette.len().max(end), [0, 0, 0, 255]);
        for (slot, color) in palette[index..].iter_mut().zip(packet.colors) {
            *slot = [widen(color.red), widen(color.green), widen(color.blue), 255];
        }
        index = end;
    }
    Ok(())
}

fn convert_tag(tag: &tags::Tag<'_>) -> Tag {
    Tag {
        name: tag.name.to_owned(),
        frames: (*tag.frames.start()).into()..=(*tag.frames.end()).into(),
        direction: match tag.animation_direction {
            AnimationDirection::Reverse => Direction::Reverse,
            AnimationDirection::PingPong => Direction::PingPong,
            AnimationDirection::PingPongReverse => Direction::PingPongReverse,
            AnimationDirection::Forward | AnimationDirection::Unknown(_) => Direction::Forward,
        },
        repeat: Some(tag.animation_repeat.into()).filter(|&count| count > 0),
        user_data: None,
    }
}

fn convert_slice(slice: &slice::SliceChunk<'_>) -> Slice {
    let key = |key: &slice::SliceKey| SliceKey {
        frame: key.frame_number as usize,
        bounds: Rect::new(key.x, key.y, key.width, key.height),
        center: key
            .nine_patch
            .as_ref()
            .map(|part| Rect::new(part.x, part.y, part.width, part.height)),
        pivot: key.pivot.as_ref().map(|pivot| [pivot.x, pivot.y]),
    };
    Slice {
        name: slice.name.to_owned(),
        user_data: None,
        keys: slice.slice_keys.iter().map(key).collect(),
    }
}
