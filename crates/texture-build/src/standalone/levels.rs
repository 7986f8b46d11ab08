//! Making the levels of every face and layer.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lysa_texture_format::{Shape, Texture, TextureFormat};

use super::error::TextureError;
use super::layers::Layers;
use super::options::TextureOptions;
use crate::encoding::HdrEncoding;
use crate::floats::Chain;
use crate::hooks::{EncodeError, Hooks, ImageStats};
use crate::plan::Plan;

/// Takes the texture's levels, and returns the bytes that it wrote.
pub(super) type Finish<'a> = dyn FnMut(&[&[u8]]) -> io::Result<u64> + Send + 'a;

/// Plans one image for each file.
pub(super) fn plan(files: &[&[u8]], options: &TextureOptions) -> Result<Plan, TextureError> {
    let recipes: Vec<_> = (0..files.len()).map(|source| options.recipe(source)).collect();
    let plan = Plan::new(&recipes, &|source| Ok(files[source].into()), options.settings());
    Ok(plan.map_err(|mut faults| faults.remove(0))?)
}

pub(super) fn of_plan(
    plan: &Plan,
    files: &[&[u8]],
    hooks: Hooks<'_>,
    finish: &mut Finish<'_>,
) -> Result<ImageStats, TextureError> {
    let sources = |source: usize| Ok(files[source].into());
    if let [_] = files {
        return Ok(plan.encode(&sources, hooks, &mut |_, levels| finish(levels))?.remove(0));
    }
    let mut levels = vec![Vec::new(); plan.images[0].mip_levels as usize];
    let mut images = 0..;
    let stats = plan.encode(&sources, hooks, &mut |_, parts| {
        // Equal layers are made once.
        let image = images.next();
        let layers = plan.image_of_recipe.iter().enumerate().filter(|(_, of)| Some(**of) == image);
        for (layer, _) in layers {
            for (level, part) in levels.iter_mut().zip(parts) {
                level.resize(part.len() * files.len(), 0);
                level[layer * part.len()..][..part.len()].copy_from_slice(part);
            }
        }
        Ok(0)
    })?;
    gather(stats, &levels, finish)
}

/// For files that each hold a whole cube map. Their faces go the way of any other image file.
pub(super) fn of_cubes(
    layers: &Layers<'_>,
    options: &TextureOptions,
    hooks: Hooks<'_>,
    finish: &mut Finish<'_>,
) -> Result<ImageStats, TextureError> {
    let (mut faces, shape) = (Vec::new(), Shape::flat(layers.size.0, layers.size.1));
    layers.for_each(options.is_srgb(), |_, picture| {
        let (rgba, mut file) = (picture.to_rgba8(options.is_srgb()), Vec::new());
        let face = Texture::new(TextureFormat::RGBA8, shape, [rgba]);
        face.map_err(TextureError::unsuitable)?.write_ktx2(&mut file)?;
        faces.push(file);
        if hooks.is_cancelled() { Err(TextureError::Cancelled) } else { Ok(()) }
    })?;
    let faces: Vec<_> = faces.iter().map(Vec::as_slice).collect();
    let mut made = plan(&faces, options).and_then(|plan| of_plan(&plan, &faces, hooks, finish));
    if let Err(TextureError::Source(fault)) = &mut made {
        fault.source /= 6;
    }
    made
}

pub(super) fn of_floats(
    layers: &Layers<'_>,
    options: &TextureOptions,
    (encoding, shape, level_count): (HdrEncoding, Shape, u32),
    hooks: Hooks<'_>,
    finish: &mut Finish<'_>,
) -> Result<ImageStats, TextureError> {
    let format = encoding.format();
    let lengths = (0..level_count).map(|level| shape.level_len(format, level));
    let total = lengths.clone().sum::<u64>() / u64::from(format.block().bytes);
    let done = AtomicU64::new(0);
    let progress = |blocks: usize| {
        if let Some(progress) = hooks.progress {
            progress(done.fetch_add(blocks as u64, Relaxed) + blocks as u64, total);
        }
        if hooks.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let chain = Chain { encoding, quality: options.quality, shape, hooks, progress: &progress };
    let mut levels: Vec<_> = lengths.map(|length| Vec::with_capacity(length as usize)).collect();
    let mut stats = Vec::new();
    layers.for_each(options.is_srgb(), |file, picture| {
        let made = chain.append(picture, &mut levels);
        stats.push(made.map_err(|stop| EncodeError::new(stop, file, layers.size))?);
        Ok(())
    })?;
    gather(stats, &levels, finish)
}

/// Writes the levels. The error reported is that of the worst face or layer.
fn gather(
    mut all: Vec<ImageStats>,
    levels: &[Vec<u8>],
    finish: &mut Finish<'_>,
) -> Result<ImageStats, TextureError> {
    let psnr = |stats: &ImageStats| stats.fidelity.map_or(0.0, |fidelity| fidelity.psnr);
    all.sort_by(|a, b| psnr(a).total_cmp(&psnr(b)));
    Ok(ImageStats {
        bytes: finish(&levels.iter().map(Vec::as_slice).collect::<Vec<_>>())?,
        cached: all.iter().all(|stats| stats.cached),
        lost_alpha: all.iter().any(|stats| stats.lost_alpha),
        clipped: all.iter().any(|stats| stats.clipped),
        ..all.swap_remove(0)
    })
}
