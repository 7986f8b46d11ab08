//! The file that `--report` writes.

use lysa_convert::{ImageReport, Loss, Report};
use serde_json::{Value, json};

use crate::job::Job;

/// `outcome` is `None` if `--strict` refused the losses.
pub fn report(job: &Job<'_>, losses: &[Loss], outcome: Option<&Report>) -> Vec<u8> {
    let losses = losses.iter().map(|loss| {
        json!({
            "kind": loss.kind.name(),
            "meaning": loss.kind.meaning(),
            "allowed": job.arguments.allow.contains(&loss.kind),
            "items": loss.items,
        })
    });
    let mut document = json!({
        "version": 1,
        "input": job.input.to_string_lossy(),
        "output": job.output.to_string_lossy(),
        "written": outcome.is_some(),
        "losses": losses.collect::<Value>(),
    });
    if let Some(Report { images, counts, bytes, .. }) = outcome {
        document["images"] = images.iter().map(image).collect();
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
