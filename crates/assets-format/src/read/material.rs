use super::records::Context;
use crate::cursor::Cursor;
use crate::error::Result;
use crate::{AddressMode, CullMode, Filter, Material, Slot, Texture, Transparency, raw};

pub fn read_texture(cursor: &mut Cursor<'_>, context: &mut Context<'_>) -> Result<Texture> {
    let at = *cursor;
    let record: &raw::Texture = cursor.take()?;
    let filter = |code| at.code(code, Filter::from_code, "its filter is unknown");
    let address = |code| at.code(code, AddressMode::from_code, "its address mode is unknown");
    Ok(Texture {
        image: at.optional(record.image, context.header.image_count, "its image does not exist")?,
        min_filter: filter(record.min_filter)?,
        mag_filter: filter(record.mag_filter)?,
        address_u: address(record.address_u)?,
        address_v: address(record.address_v)?,
    })
}

pub fn read_material<'data>(
    cursor: &mut Cursor<'data>,
    context: &mut Context<'_>,
) -> Result<Material<'data>> {
    let at = *cursor;
    let record: &raw::Material = cursor.take()?;
    let slot = |slot: &raw::Slot| {
        Ok(Slot {
            texture: at.optional(
                slot.texture,
                context.header.texture_count,
                "its texture does not exist",
            )?,
            uv_set: slot.uv_set.get(),
            transform: slot.transform.map(|column| column.xy()),
        })
    };
    Ok(Material {
        name: at.name(&record.name)?,
        cull_mode: at.code(record.cull_mode, CullMode::from_code, "its cull mode is unknown")?,
        transparency: Transparency::from_code(record.transparency.get())
            .unwrap_or(Transparency::Alpha),
        alpha_scissor: record.alpha_scissor.get(),
        albedo: record.albedo.xyzw(),
        albedo_slot: slot(&record.albedo_slot)?,
        metallic: record.metallic.get(),
        metallic_slot: slot(&record.metallic_slot)?,
        roughness: record.roughness.get(),
        roughness_slot: slot(&record.roughness_slot)?,
        emissive: record.emissive.xyz(),
        emissive_strength: record.emissive_strength.get(),
        emissive_slot: slot(&record.emissive_slot)?,
        normal_slot: slot(&record.normal_slot)?,
        normal_scale: record.normal_scale.get(),
    })
}
