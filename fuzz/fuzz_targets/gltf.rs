//! glTF and GLB: links, check, import and conversion, whose output must be a valid `.assets` that
//! can be exported.

#![no_main]

use lysa_assets_format::AssetsPack;
use lysa_assets_format::model::Model;
use lysa_convert::{Options, Quality, Target};
use lysa_fuzz::{bytes, linked_files, ok};

lysa_fuzz::target!(|data: &[u8]| {
    let files = linked_files("model.gltf", data);
    let is_glb = data.starts_with(b"glTF");
    let model = if is_glb { bytes(data) } else { files.read("model.gltf").unwrap() };
    ok(lysa_gltf_import::links(model.clone()));
    ok(lysa_gltf_import::check(model.clone(), &Default::default()));
    let mut options = Options::default();
    (options.quality, options.max_size) = (Quality::Fastest, Some(8));
    options.target = Target::ALL[data.len() % Target::ALL.len()];
    let side_file = |name: &str| Ok(files.read(name)?.into());
    if let Some((assets, _)) = ok(lysa_convert::convert(model, side_file, &options)) {
        Model::parse(&assets).unwrap().graph().unwrap();
        if options.target == Target::Lysa {
            AssetsPack::parse(&assets).unwrap().index().unwrap();
        }
        lysa_convert::export(&assets).unwrap();
    }
});
