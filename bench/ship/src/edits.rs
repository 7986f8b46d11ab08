//! What an artist might change between two versions. Each takes the folder of models.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

const IMAGE: &str = "WaterBottle/WaterBottle_baseColor.png";
const SHIP: &str = "DutchShip/dutch_ship_medium_1k.gltf";
const SHIP_BUFFER: &str = "DutchShip/dutch_ship_medium.bin";

/// Paints noise over a square that lies across the block grid, which is the costliest repaint.
pub fn repaint(models: &Path) -> Result<()> {
    let mut image = image::open(models.join(IMAGE))?.into_rgb8();
    for (x, y) in (0..128 * 128_u32).map(|at| (701 + at % 128, 901 + at / 128)) {
        let [_, red, green, blue] = (x * y).wrapping_mul(0x9e37_79b9).to_le_bytes();
        image.put_pixel(x, y, image::Rgb([red, green, blue]));
    }
    Ok(image.save(models.join(IMAGE))?)
}

pub fn move_a_vertex(models: &Path) -> Result<()> {
    edit_ship(models, "/attributes/POSITION", |_, positions| {
        let x = &mut positions.as_chunks_mut().0[3 * 1000];
        *x = (f32::from_le_bytes(*x) + 0.01).to_le_bytes();
    })
}

/// Near the start of the first mesh, so that nearly all of the geometry shifts.
pub fn remove_triangles(models: &Path) -> Result<()> {
    const TRIANGLE_LEN: usize = 3 * size_of::<u16>();
    edit_ship(models, "/indices", |accessor, indices| {
        indices.copy_within(1100 * TRIANGLE_LEN.., 1000 * TRIANGLE_LEN);
        accessor["count"] = accessor["count"].as_u64().map(|count| count - 300).into();
    })
}

/// Gives `edit` the accessor at `pointer` in the first primitive, and the bytes of its view.
fn edit_ship(models: &Path, pointer: &str, edit: fn(&mut Value, &mut [u8])) -> Result<()> {
    let mut gltf: Value = serde_json::from_slice(&fs::read(models.join(SHIP))?)?;
    let mut buffer = fs::read(models.join(SHIP_BUFFER))?;
    let number = |pointer: String| {
        let found = gltf.pointer(&pointer).and_then(Value::as_u64);
        found.map(|number| number as usize).with_context(|| format!("{SHIP} lacks {pointer}"))
    };
    let accessor = number(format!("/meshes/0/primitives/0{pointer}"))?;
    let view = number(format!("/accessors/{accessor}/bufferView"))?;
    let start = number(format!("/bufferViews/{view}/byteOffset"))?;
    let len = number(format!("/bufferViews/{view}/byteLength"))?;
    edit(&mut gltf["accessors"][accessor], &mut buffer[start..start + len]);
    fs::write(models.join(SHIP_BUFFER), buffer)?;
    Ok(fs::write(models.join(SHIP), gltf.to_string())?)
}
