//! Converted models, as other people's code sees them.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::support::{must_fail, program, quietly, shared};

/// Models come back whole from `rpack export`, as three.js plays them, and as valid glTF.
pub fn round_trip(sh: &Shell) -> Result<()> {
    let checker = "xtask/checks/round-trip";
    cmd!(sh, "npm --prefix {checker} ci --silent --no-audit --no-fund").run()?;
    cmd!(sh, "npm --prefix {checker} run --silent lint").run()?;

    let (scratch, gltf2lysa, rpack) =
        (sh.create_temp_dir()?, program("gltf2lysa"), program("rpack"));
    let [converted, exported] = ["model.assets", "model.glb"].map(|name| scratch.path().join(name));
    let models = ["camera-light-extras", "gltfpack-instanced", "transform-meshopt"];
    let models = models.map(|name| format!("fixtures/courtyard/{name}.glb"));
    let compare = |model: &str| cmd!(sh, "node {checker}/compare.js {model} {exported}");
    for model in &models {
        for target in ["lysa", "desktop", "mobile"] {
            quietly(cmd!(sh, "{gltf2lysa} -q fastest --target {target} {model} {converted}"))?;
            quietly(cmd!(sh, "{rpack} export {converted} -o {exported}"))?;
            compare(model).run()?;
        }
    }
    // The last model has no camera.
    must_fail(compare(&models[0]), "lost: camera")
}

pub fn depfiles(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "bash xtask/checks/cmake-example.sh").run()?)
}

/// An independent reader accepts Lysa's view of the courtyard and of a corpus of real files.
pub fn referee(sh: &Shell) -> Result<()> {
    let (Some(referee), Some(data)) = (shared("tools/check_assets.py"), shared("data")) else {
        return Ok(());
    };
    let (scratch, gltf2lysa) = (sh.create_temp_dir()?, program("gltf2lysa"));
    let converted = scratch.path().join("courtyard.assets");
    for format in ["bc1", "bc2", "bc3", "bc7"] {
        quietly(cmd!(sh, "{gltf2lysa} -f {format} {data}/courtyard/courtyard.glb {converted}"))?;
        cmd!(sh, "python3 {referee} courtyard {converted}").run()?;
    }
    for corpus in ["courtyard", "gltf", "kits"] {
        cmd!(sh, "python3 {referee} corpus {data}/{corpus} {gltf2lysa}").run()?;
    }
    Ok(())
}
