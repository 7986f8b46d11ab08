//! The file that `--report` writes.

use std::path::PathBuf;

use lysa_cli_support::Kind;
use lysa_convert::{ImageReport, Loss, Report};
use serde_json::{Value, json};

use crate::arguments::Arguments;

/// Members are sorted, so a report starts in one of two ways.
pub const KIND: Kind = Kind::new("a report that gltf2lysa wrote", |head| {
    let text = String::from_utf8_lossy(head);
    text.starts_with("{\n  \"bytes\": {\n    \"animation\": ")
        || text.starts_with("{\n  \"input\": ") && text.contains("\n  \"losses\": [")
});

/// `outcome` is `None` if `--strict` refused the losses.
pub fn report(arguments: &Arguments, losses: &[Loss], outcome: Option<&Report>) -> Vec<u8> {
    let losses = losses.iter().map(|loss| {
        json!({
            "kind": loss.kind.name(),
            "meaning": loss.meaning(),
            "kept": loss.kept,
            "allowed": arguments.allow.contains(&loss.kind),
            "items": loss.items,
        })
    });
    let text = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string());
    let mut document = json!({
        "version": 1,
        "input": text(&arguments.input),
        "output": text(&arguments.output),
        "written": outcome.is_some(),
        "losses": losses.collect::<Value>(),
    });
    if let Some(Report { images, counts, bytes, notes, rounding, .. }) = outcome {
        document["images"] = images.iter().map(image).collect();
        document["notes"] = notes.iter().map(ToString::to_string).collect();
        if let Some(rounding) = rounding {
            document["rounding"] =
                json!({ "position": rounding.position, "motion": rounding.motion });
        }
        document["counts"] = json!({
            "nodes": counts.nodes,
            "meshes": counts.meshes,
            "triangles": counts.triangles,
            "vertices": counts.vertices,
            "materials": counts.materials,
            "textures": counts.textures,
            "clips": counts.clips,
            "keys": counts.keys,
        });
        document["bytes"] = json!({
            "headers": bytes.headers,
            "geometry": bytes.geometry,
            "animation": bytes.animation,
            "images": bytes.images,
            "total": bytes.total,
        });
    }
    format!("{document:#}\n").into_bytes()
}

/// The time is left out, so that equal runs give equal reports.
fn image(image: &ImageReport) -> Value {
    json!({
        "name": image.name,
        "role": image.role.to_string(),
        "format": image.format.to_string(),
        "width": image.size.0,
        "height": image.size.1,
        "mip_levels": image.mip_levels,
        "bytes": image.bytes,
        "capped": image.capped,
        "promoted": image.promoted,
        "source": {
            "path": image.source_path,
            "width": image.source_size.0,
            "height": image.source_size.1,
            "bytes": image.source_bytes,
        },
    })
}
