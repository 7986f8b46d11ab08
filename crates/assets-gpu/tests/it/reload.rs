//! Textures and shaders that follow their files.

use std::fs;

use lysa_assets_gpu::TextureOptions;
use lysa_assets_gpu::wgpu31::{Uploader, wgpu};
use lysa_loader::{ReloadReport, Reloader};
use lysa_vfs::{DirSource, Vfs};
use zerocopy::IntoBytes;

use crate::devices::on_all;
use crate::readback::Probe;
use crate::textures::png;

struct Folder {
    root: tempfile::TempDir,
    reloader: Reloader,
}

impl Folder {
    fn with(name: &str, contents: &[u8]) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join(name), contents).unwrap();
        Self { reloader: Reloader::manual(Vfs::new(DirSource::new(root.path()).unwrap())), root }
    }

    fn save(&mut self, name: &str, contents: &[u8]) -> ReloadReport {
        fs::write(self.root.path().join(name), contents).unwrap();
        // The watcher waits one poll before it believes that a file is empty.
        self.reloader.scan();
        self.reloader.scan();
        self.reloader.reload(&mut ())
    }
}

#[test]
fn a_texture_changes_size_behind_its_handle_and_survives_a_bad_save() {
    let ((small_file, small), (large_file, large)) = (png(2, 2), png(9, 5));
    on_all(|uploader| {
        let (mut folder, probe) = (Folder::with("a.png", &small_file), Probe::new(uploader));
        let live = uploader
            .watch_texture(&mut folder.reloader, "a.png", &TextureOptions::default())
            .unwrap();

        assert_eq!(folder.save("a.png", &large_file[..50]).failed.len(), 1);
        assert_eq!(live.generation(), 0);
        probe.assert_shows(&live.get(), &small);

        assert_eq!(folder.save("a.png", &large_file).reloaded, ["a.png"]);
        assert_eq!(live.generation(), 1);
        probe.assert_shows(&live.get(), &large);
    });
}

fn wgsl(entry: &str) -> Vec<u8> {
    format!("\u{feff}@vertex fn {entry}() -> @builtin(position) vec4f {{ return vec4f(); }}\r\n")
        .into()
}

/// A vertex shader that stores a null constant of the given type as its position.
fn spirv(entry: &[u8; 4], constant_type: u32) -> Vec<u8> {
    let instructions: [(u32, &[u32]); 16] = [
        (17, &[1]),                                      // OpCapability Shader
        (14, &[0, 1]),                                   // OpMemoryModel
        (15, &[0, 1, u32::from_le_bytes(*entry), 0, 7]), // OpEntryPoint Vertex
        (71, &[7, 11, 0]),                               // OpDecorate BuiltIn Position
        (19, &[2]),                                      // OpTypeVoid
        (33, &[3, 2]),                                   // OpTypeFunction
        (22, &[FLOAT, 32]),                              // OpTypeFloat
        (23, &[VECTOR, FLOAT, 4]),                       // OpTypeVector
        (32, &[6, 3, VECTOR]),                           // OpTypePointer Output
        (46, &[constant_type, 8]),                       // OpConstantNull
        (59, &[6, 7, 3]),                                // OpVariable
        (54, &[2, 1, 0, 3]),                             // OpFunction
        (248, &[9]),                                     // OpLabel
        (62, &[7, 8]),                                   // OpStore
        (253, &[]),                                      // OpReturn
        (56, &[]),                                       // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, 10, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    words.as_bytes().to_vec()
}

const FLOAT: u32 = 4;
const VECTOR: u32 = 5;

/// Whether a pipeline can be built from this entry point.
fn has_entry(uploader: &Uploader, module: &wgpu::ShaderModule, entry: &str) -> bool {
    let scope = uploader.device().push_error_scope(wgpu::ErrorFilter::Validation);
    let _ = uploader.device().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: None,
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    pollster::block_on(scope.pop()).is_none()
}

#[test]
fn a_shader_that_does_not_compile_keeps_the_old_one() {
    let bad_wgsl = [b"fn f( {".to_vec(), b"fn f() -> u32 { return 1.5; }".to_vec(), Vec::new()];
    let bad_spirv = [spirv(b"next", FLOAT), spirv(b"next", VECTOR)[..60].to_vec(), Vec::new()];
    let cases = [
        ("s.wgsl", wgsl("main"), bad_wgsl, wgsl("next")),
        ("s.SPV", spirv(b"main", VECTOR), bad_spirv, spirv(b"next", VECTOR)),
    ];
    on_all(|uploader| {
        for (name, first, bad, second) in &cases {
            let mut folder = Folder::with(name, first);
            let live = uploader.watch_shader(&mut folder.reloader, name).unwrap();
            for contents in bad {
                let report = folder.save(name, contents);
                assert!(
                    report.reloaded.is_empty() && report.failed[0].to_string().starts_with(name)
                );
            }
            assert!(live.generation() == 0 && has_entry(uploader, &live.get(), "main"));

            assert_eq!(folder.save(name, second).reloaded, [*name]);
            assert!(live.generation() == 1 && has_entry(uploader, &live.get(), "next"));
            assert!(!has_entry(uploader, &live.get(), "main"));
        }
    });
}
