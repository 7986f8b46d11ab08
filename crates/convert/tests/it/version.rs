use lysa_convert::{Backend, OUTPUT_DIGEST, Options, Target, output_version};

use crate::convert_bytes;
use crate::probes::{self, ODD_IMAGES};

#[test]
fn the_output_does_not_change_while_its_digest_stays() {
    let mut hasher = blake3::Hasher::new();
    for probe in probes::all().into_iter().chain(ODD_IMAGES.map(|(file, _)| probes::blended(file)))
    {
        for (&target, backend) in
            Target::ALL.iter().flat_map(|t| [(t, Backend::Vulkan), (t, Backend::D3d12)])
        {
            let mut options = Options::default();
            (options.target, options.backend) = (target, backend);
            let output = convert_bytes(probe.glb(), &options).unwrap();
            hasher.update(&output.bytes);
            // A cache keeps the messages too.
            for loss in &output.report.losses {
                hasher.update(format!("{}: {:?}", loss.meaning(), loss.items).as_bytes());
            }
            for note in &output.report.notes {
                hasher.update(note.to_string().as_bytes());
            }
        }
    }
    let digest = &hasher.finalize().to_hex()[..16];
    assert_eq!(OUTPUT_DIGEST, digest, "if the change is meant, put {digest} in src/version.rs");
    assert!(output_version().contains(digest));
}
