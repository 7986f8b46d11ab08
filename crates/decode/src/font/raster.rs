//! Drawing glyph outlines, and packing them onto pages.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use sdf_glyph_renderer::BitmapGlyph;
use skrifa::outline::pen::PathElement;

use super::{Bounds, FontOptions, Quad};
use crate::error::bail;
use crate::image::{Image, MAX_BYTES};
use crate::{Error, Rect, Result};

/// The side of a page, which every GPU accepts.
const MAX_PAGE_SIDE: u32 = 4096;
/// The widest real glyphs span about 10 ems. Far larger ones would take seconds each to draw.
const MAX_GLYPH_EMS: f32 = 32.0;
/// Empty pixels around each glyph, so that filtering does not reach its neighbours.
const GAP: u32 = 1;
/// A distance field is measured on a drawing of at least this many pixels to the em.
const FIELD_DETAIL: f32 = 128.0;
/// Unless that would enlarge it beyond this.
const MAX_ZOOMED_SIDE: usize = 1024;

/// A glyph's outline and the pixels that it will cover.
pub(super) struct Shape {
    path: Vec<PathElement>,
    pixels_per_unit: f32,
    distance_range: Option<u32>,
    /// From the pen, with y down.
    area: Rect,
}

impl Shape {
    /// `None` for a glyph with nothing to draw.
    pub(super) fn new(
        path: Vec<PathElement>,
        units_per_em: f32,
        &FontOptions { size, distance_range, .. }: &FontOptions,
    ) -> Result<Option<Self>> {
        let pixels_per_unit = size / units_per_em;
        let (mut low, mut high) = ([f32::MAX; 2], [f32::MIN; 2]);
        for [x, y] in path.iter().flat_map(points) {
            let (x, y) = (x * pixels_per_unit, -y * pixels_per_unit);
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        if low[0] >= high[0] || low[1] >= high[1] {
            return Ok(None);
        }
        let ems = (high[0] - low[0]).max(high[1] - low[1]) / size;
        if ems > MAX_GLYPH_EMS {
            bail!(Limit, "a glyph spans {ems:.0} ems, which is over the limit of {MAX_GLYPH_EMS}");
        }
        let margin = distance_range.unwrap_or(0).div_ceil(2) as f32;
        let [left, top] = low.map(|edge| edge.floor() - margin);
        let [right, bottom] = high.map(|edge| edge.ceil() + margin);
        let (width, height) = (right - left, bottom - top);
        if width.max(height) > (MAX_PAGE_SIDE - 2 * GAP) as f32 {
            bail!(
                Limit,
                "a glyph of {width}x{height} pixels is over the page limit of {MAX_PAGE_SIDE}"
            );
        }
        let area = Rect::new(left as i32, top as i32, width as u32, height as u32);
        Ok(Some(Self { path, pixels_per_unit, distance_range, area }))
    }

    /// One byte for each pixel of `area`.
    fn draw(&self, size: f32) -> Result<Vec<u8>> {
        let Some(range) = self.distance_range else { return Ok(self.coverage(1)) };
        let (width, height) = (self.area.width as usize, self.area.height as usize);
        let most_zoom = (MAX_ZOOMED_SIDE / width.max(height)).clamp(1, 8);
        let zoom = ((FIELD_DETAIL / size).ceil() as usize).min(most_zoom);
        let radius = range as usize * zoom;
        let field = BitmapGlyph::new(self.coverage(zoom), width * zoom, height * zoom, 0)
            .map_err(damaged)?
            .render_sdf(radius);
        let texel = |index: usize| {
            let corner = (index / width * width * zoom + index % width) * zoom;
            let block = (0..zoom).flat_map(|row| &field[corner + row * width * zoom..][..zoom]);
            let outside = block.sum::<f64>() / (zoom * zoom) as f64;
            ((0.5 - outside) * 255.0).round() as u8
        };
        Ok((0..width * height).map(texel).collect())
    }

    fn coverage(&self, zoom: usize) -> Vec<u8> {
        let (width, height) = (self.area.width as usize * zoom, self.area.height as usize * zoom);
        let place = |[x, y]: [f32; 2]| {
            let x = x * self.pixels_per_unit - self.area.x as f32;
            let y = -y * self.pixels_per_unit - self.area.y as f32;
            point(x * zoom as f32, y * zoom as f32)
        };
        let mut canvas = Rasterizer::new(width, height);
        let (mut start, mut pen) = (Point::default(), Point::default());
        for element in self.path.iter().chain([&PathElement::Close]) {
            let controls: Vec<Point> = points(element).into_iter().map(place).collect();
            match (element, &controls[..]) {
                (PathElement::LineTo { .. }, &[to]) => canvas.draw_line(pen, to),
                (_, &[via, to]) => canvas.draw_quad(pen, via, to),
                (_, &[first, second, to]) => canvas.draw_cubic(pen, first, second, to),
                (_, next) => {
                    canvas.draw_line(pen, start);
                    start = next.first().copied().unwrap_or(start);
                }
            }
            pen = controls.last().copied().unwrap_or(start);
        }
        let mut pixels = vec![0; width * height];
        canvas.for_each_pixel(|index, cover| pixels[index] = (cover * 255.0).round() as u8);
        pixels
    }

    fn quad(&self, place: Place, size: f32) -> Quad {
        let (width, height) = (self.area.width as f32, self.area.height as f32);
        let (x, y) = (self.area.x as f32, -self.area.y as f32);
        let [left, top, right, bottom] = [x, y, x + width, y - height].map(|edge| edge / size);
        let (x, y) = (place.x as f32, place.y as f32);
        Quad {
            plane: Bounds { left, top, right, bottom },
            page: place.page,
            atlas: Bounds { left: x, top: y, right: x + width, bottom: y + height },
        }
    }
}

fn points(element: &PathElement) -> Vec<[f32; 2]> {
    match *element {
        PathElement::MoveTo { x, y } | PathElement::LineTo { x, y } => vec![[x, y]],
        PathElement::QuadTo { cx0, cy0, x, y } => vec![[cx0, cy0], [x, y]],
        PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => vec![[cx0, cy0], [cx1, cy1], [x, y]],
        PathElement::Close => Vec::new(),
    }
}

#[derive(Clone, Copy)]
struct Place {
    page: usize,
    x: u32,
    y: u32,
}

/// Draws the shapes onto pages of one width, and says where each went.
pub(super) fn pack(shapes: &[Option<Shape>], size: f32) -> Result<(Vec<Image>, Vec<Option<Quad>>)> {
    let mut order: Vec<(usize, &Shape)> = shapes
        .iter()
        .enumerate()
        .filter_map(|(index, shape)| Some((index, shape.as_ref()?)))
        .collect();
    order.sort_by_key(|(_, shape)| std::cmp::Reverse(shape.area.height));
    let areas: Vec<Rect> = order.iter().map(|(_, shape)| shape.area).collect();
    let (width, heights, places) = shelve(&areas);
    if heights.iter().map(|&height| u64::from(width * height) * 4).sum::<u64>() > MAX_BYTES {
        bail!(
            Limit,
            "the glyphs are over the limit of 1 GiB; use a smaller size or fewer characters"
        );
    }
    let mut pages: Vec<_> =
        heights.iter().map(|height| vec![0; (width * height * 4) as usize]).collect();
    let mut quads = vec![None; shapes.len()];
    for ((index, shape), place) in order.into_iter().zip(places) {
        let page = pages[place.page].as_chunks_mut::<4>().0;
        for (y, row) in (place.y..).zip(shape.draw(size)?.chunks_exact(shape.area.width as usize)) {
            let line = &mut page[(y * width + place.x) as usize..];
            line.iter_mut().zip(row).for_each(|(pixel, &value)| *pixel = [value; 4]);
        }
        quads[index] = Some(shape.quad(place, size));
    }
    let pages =
        pages.into_iter().zip(heights).map(|(pixels, height)| Image::new(width, height, pixels));
    Ok((pages.collect::<Result<_>>()?, quads))
}

/// Lays areas, tallest first, in rows. Gives the pages' width, each page's height and the places.
fn shelve(areas: &[Rect]) -> (u32, Vec<u32>, Vec<Place>) {
    let total: u64 =
        areas.iter().map(|area| u64::from((area.width + GAP) * (area.height + GAP))).sum();
    let widest = areas.iter().map(|area| area.width + 2 * GAP).max().unwrap_or(1);
    let width = (total.isqrt().min(MAX_PAGE_SIDE.into()) as u32).max(widest).next_power_of_two();
    let mut heights = vec![GAP];
    let mut next = Place { page: 0, x: GAP, y: GAP };
    let mut places = Vec::new();
    for area in areas {
        if next.x + area.width + GAP > width {
            (next.x, next.y) = (GAP, heights[next.page]);
        }
        if next.y + area.height + GAP > MAX_PAGE_SIDE {
            next = Place { page: heights.len(), x: GAP, y: GAP };
            heights.push(GAP);
        }
        heights[next.page] = heights[next.page].max(next.y + area.height + GAP);
        places.push(next);
        next.x += area.width + GAP;
    }
    (width, heights, places)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the font is damaged: {cause}"))
}
