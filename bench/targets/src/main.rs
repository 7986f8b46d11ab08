//! What `--target desktop` gives at its defaults: download size, texture error and cooking time.
//! Usage: `bench-targets [DATA_FOLDER]`, which holds `gltf/models` and `kits`.
//!
//! The time from pack to GPU is in `bench-load`.

mod game;

use std::path::PathBuf;

use anyhow::{Context, Result};
use lysa_cook::{Report, Target};
use measure::table::{Table, Unit};

use crate::game::{Game, pack_len};

const DEFAULT_DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
const KITS: [&str; 2] = ["platformer", "adventurers"];
/// These use Draco, which gltfpack 1.3 refuses.
const NOT_FOR_GLTFPACK: [&str; 2] = ["carbon-sphere", "chess-board"];
/// What `gltfpack -cc` 1.3 makes of the other six, deflated. It is stated, not measured here.
const GLTFPACK_BYTES: f64 = 25.85e6;
const ROUNDS: usize = 2;

fn main() -> Result<()> {
    let data = std::env::args_os().nth(1).map_or_else(|| DEFAULT_DATA.into(), PathBuf::from);
    let models = Game::at(data.join("gltf/models")).context("name the folder of sample data")?;
    let [mut lysa_time, mut desktop_time] = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        models.clear()?;
        lysa_time = lysa_time.min(models.cpu_time(Target::Lysa)?);
        desktop_time = desktop_time.min(models.cpu_time(Target::Desktop)?);
    }
    let (lysa, desktop) = (models.measured(Target::Lysa)?, models.measured(Target::Desktop)?);
    let (sources, six) = (models.source_len()?, models.without(&NOT_FOR_GLTFPACK)?);
    let mobile = models.measured(Target::Mobile)?;

    let mut table = Table::start();
    let ratio = pack_len(&desktop) / sources;
    table.row("Pack of the models over their sources", Unit::Ratio, ratio, [0.75, 0.5]);
    let ratio = pack_len(&six) / GLTFPACK_BYTES;
    table.row("Six of them over gltfpack's 25.85 MB, as stated", Unit::Ratio, ratio, [1.0, 0.7]);
    let loss = pooled_psnr(&lysa)? - pooled_psnr(&desktop)?;
    table.row("Pooled PSNR below the `lysa` target's", Unit::Decibels, loss, [1.5, 1.0]);
    for name in KITS {
        let kit = Game::at(data.join("kits").join(name))?;
        let ratio = pack_len(&kit.without(&[])?) / kit.zip_len()?;
        table.row(
            &format!("Kit {name} over a zip of its sources"),
            Unit::Ratio,
            ratio,
            [1.25, 0.8],
        );
    }
    let ratio = desktop_time / lysa_time;
    table.row("Cold cook, CPU time, over the plain `lysa` cook", Unit::Ratio, ratio, [20.0, 5.0]);

    table.note("Sources of the models", Unit::Bytes, sources);
    for report in [&lysa, &desktop, &mobile] {
        table.note(&format!("Pack for `{}`", report.target), Unit::Bytes, pack_len(report));
        let name = format!("Pooled PSNR for `{}`", report.target);
        table.note(&name, Unit::Decibels, pooled_psnr(report)?);
    }
    table.finish()
}

/// From the mean squared error of all texels together.
fn pooled_psnr(report: &Report) -> Result<f64> {
    let (mut error, mut texels) = (0.0, 0.0);
    for texture in &report.textures {
        let count = f64::from(texture.size.0) * f64::from(texture.size.1);
        let psnr = texture.psnr.with_context(|| format!("{} was not measured", texture.name))?;
        error += count * 10_f64.powf(-psnr / 10.0);
        texels += count;
    }
    Ok(-10.0 * (error / texels).log10())
}
