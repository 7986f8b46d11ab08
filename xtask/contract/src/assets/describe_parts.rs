//! What Lysa's view and the whole model describe alike.

use lysa_assets_format::{Image, Slot, Texture};
use serde_json::{Value, json};

use crate::json::hex;

pub fn list<T, V: Into<Value>>(
    items: impl IntoIterator<Item = T>,
    each: impl FnMut(T) -> V,
) -> Value {
    items.into_iter().map(each).collect()
}

pub fn image(image: Image<'_>) -> Value {
    json!({
        "name": image.name(),
        "format": image.format().0,
        "width": image.width(),
        "height": image.height(),
        "levels": list(image.levels(), |level| {
            json!({ "pitch": level.layout().pitch, "rows": list(level.rows(), hex) })
        }),
    })
}

pub fn texture(texture: Texture) -> Value {
    json!({
        "image": texture.image,
        "min_filter": texture.min_filter as u32,
        "mag_filter": texture.mag_filter as u32,
        "address_u": texture.address_u as u32,
        "address_v": texture.address_v as u32,
    })
}

pub fn slot(slot: Slot) -> Value {
    json!({ "texture": slot.texture, "uv_set": slot.uv_set, "transform": slot.transform })
}
