//! One device for each way of uploading.

use std::io::Write;
use std::sync::{LazyLock, Mutex, PoisonError};

use lysa_assets_gpu::wgpu31::{Uploader, wanted_features, wgpu};
use wgpu::{Backends, Features};

pub const BC: Features = Features::TEXTURE_COMPRESSION_BC;
pub const ASTC: Features = Features::TEXTURE_COMPRESSION_ASTC;
pub const ANY_PITCH: Features = Features::UNRESTRICTED_BYTES_PER_ROW;
pub const MAX_SIDE: u32 = 256;

static DEVICES: LazyLock<Mutex<Vec<Uploader>>> = LazyLock::new(|| {
    let adapters = [Backends::VULKAN, Backends::GL].into_iter().filter_map(adapter);
    let devices = adapters.flat_map(|adapter| {
        let all = wanted_features(&adapter);
        [all, all & (BC | ASTC), all & ANY_PITCH, Features::empty()]
            .map(|features| open(&adapter, features))
    });
    Mutex::new(devices.collect())
});

/// Tests take turns, so that each can count submissions.
pub fn on_each(wanted: Features, mut test: impl FnMut(&Uploader)) {
    let devices = DEVICES.lock().unwrap_or_else(PoisonError::into_inner);
    for uploader in devices.iter().filter(|uploader| uploader.device().features().contains(wanted))
    {
        let device = uploader.device();
        println!("on {} with {}", device.adapter_info().backend, device.features());
        // One of its own, so that no test finds another's images on the GPU.
        test(&Uploader::new(device, uploader.queue()));
    }
}

pub fn on_all(test: impl FnMut(&Uploader)) {
    on_each(Features::empty(), test);
}

pub fn is_gl(uploader: &Uploader) -> bool {
    uploader.device().adapter_info().backend == wgpu::Backend::Gl
}

fn adapter(backends: Backends) -> Option<wgpu::Adapter> {
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    if let Err(cause) = &adapter {
        assert!(std::env::var_os("CI").is_none(), "CI needs an adapter for {backends:?}: {cause}");
        // Unlike `eprintln`, this is not captured by the test harness.
        let _ = writeln!(std::io::stderr(), "SKIPPED: the GPU tests on {backends:?}: {cause}");
    }
    adapter.ok()
}

fn open(adapter: &wgpu::Adapter, required_features: Features) -> Uploader {
    let required_limits = wgpu::Limits {
        max_texture_dimension_2d: MAX_SIDE,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };
    let descriptor =
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Uploader::new(&device, &queue)
}
