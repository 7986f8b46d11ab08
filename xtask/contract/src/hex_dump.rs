//! Whole files in hexadecimal, with each field named.

use std::fmt::Write;

use lysa_assets_format::{AssetsPack, raw as assets};
use lysa_rpack::raw as rpack;
use skap::raw as skap;
use zerocopy::FromBytes;

use crate::layout::Described;

struct Dump<'file> {
    file: &'file [u8],
    at: usize,
    text: String,
}

impl<'file> Dump<'file> {
    fn of(file: &'file [u8], walk: impl FnOnce(&mut Self)) -> String {
        let mut dump = Self { file, at: 0, text: String::new() };
        walk(&mut dump);
        assert_eq!(dump.at, file.len(), "every byte is accounted for");
        dump.text
    }

    fn record<T: Described + FromBytes>(&mut self) -> T {
        let (record, value) = (T::record(), T::read_from_prefix(&self.file[self.at..]).unwrap().0);
        writeln!(self.text, "\n{}", record.name).unwrap();
        record.fields.iter().for_each(|field| self.bytes(field.name, field.size));
        value
    }

    fn records<T: Described + FromBytes>(&mut self, count: impl Into<u64>) -> Vec<T> {
        (0..count.into()).map(|_| self.record()).collect()
    }

    /// Sixteen to a line. Whole lines of zeros at the end are only counted.
    fn bytes(&mut self, label: &str, len: usize) {
        let bytes = &self.file[self.at..][..len];
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(1, |last| last + 1);
        let shown = used.next_multiple_of(16).min(len);
        for (line, chunk) in bytes[..shown].chunks(16).enumerate() {
            let hex: Vec<_> = chunk.iter().map(|byte| format!("{byte:02x}")).collect();
            let label = if line == 0 { label } else { "\"" };
            writeln!(self.text, "{:6}  {:47}  {label}", self.at + 16 * line, hex.join(" "))
                .unwrap();
        }
        if shown < len {
            writeln!(self.text, "{:6}  00 x {}", self.at + shown, len - shown).unwrap();
        }
        self.at += len;
    }

    fn blob(&mut self, label: &str, offset: u64, size: u64) {
        // A shared blob has been shown already.
        if let Some(gap) = (offset as usize).checked_sub(self.at) {
            self.bytes("padding", gap);
            self.bytes(label, size as usize);
        }
    }

    fn heading(&mut self, text: &str) {
        writeln!(self.text, "\n{text}").unwrap();
    }
}

pub fn of_assets(file: &[u8]) -> String {
    let pack = AssetsPack::parse(file).unwrap();
    Dump::of(file, |dump| {
        assets_records(dump);
        dump.heading("geometry");
        dump.bytes("count", 4);
        dump.bytes("indices", size_of_val(pack.indices()));
        let buffers = [pack.positions(), pack.normals(), pack.uvs(), pack.tangents()];
        for (label, buffer) in ["positions", "normals", "UVs", "tangents"].into_iter().zip(buffers)
        {
            dump.bytes("count", 4);
            dump.bytes(label, size_of_val(buffer));
        }
        dump.heading("keys");
        for track in pack.clips().flat_map(|clip| clip.tracks()) {
            dump.bytes("times", size_of_val(track.times()));
            dump.bytes("keys", size_of_val(track.keys()));
        }
        dump.heading("image data");
        let start = dump.at as u64;
        for level in pack.images().flat_map(|image| image.levels()) {
            let layout = level.layout();
            for row in 0..u64::from(layout.rows) {
                let label = format!("{}x{}, row {row}", layout.width, layout.height);
                dump.blob(&label, start + level.offset() + row * layout.pitch, layout.row_bytes);
            }
        }
        dump.bytes("padding", file.len() - dump.at);
    })
}

fn assets_records(dump: &mut Dump<'_>) {
    let header: assets::Header = dump.record();
    for _ in 0..header.image_count.get() {
        let image: assets::Image = dump.record();
        dump.records::<assets::Mip>(image.level_count);
    }
    dump.records::<assets::Texture>(header.texture_count);
    dump.records::<assets::Material>(header.material_count);
    for _ in 0..header.mesh_count.get() {
        for _ in 0..dump.record::<assets::Mesh>().surface_count.get() {
            let surface: assets::Surface = dump.record();
            dump.records::<assets::Range>(surface.uv_set_count);
        }
    }
    for _ in 0..header.node_count.get() {
        let node: assets::Node = dump.record();
        dump.bytes("children", 4 * node.child_count.get() as usize);
    }
    for _ in 0..header.clip_count.get() {
        let clip: assets::Clip = dump.record();
        dump.records::<assets::Track>(clip.track_count);
    }
}

pub fn of_rpack(file: &[u8]) -> String {
    let pack = lysa_rpack::Pack::parse(file).unwrap();
    Dump::of(file, |dump| {
        let header: rpack::Header = dump.record();
        dump.records::<rpack::Record>(header.count);
        if pack.summary().has_checksums {
            dump.record::<rpack::Seal>();
            dump.records::<rpack::Sums>(header.count);
        }
        dump.heading("data");
        pack.entries().for_each(|(entry, _)| {
            dump.blob(&format!("{:.40}", entry.path), entry.offset, entry.size)
        });
    })
}

pub fn of_skap(file: &[u8]) -> String {
    let mut entries: Vec<_> = ::skap::Pack::parse(file).unwrap().records().collect();
    entries.sort_by_key(|entry| entry.offset);
    Dump::of(file, |dump| {
        let header: skap::Header = dump.record();
        dump.records::<skap::ImageRecord>(header.image_count);
        dump.records::<skap::AudioRecord>(header.audio_count);
        let block: skap::BlockHeader = dump.record();
        dump.records::<skap::BlockRecord>(block.record_count);
        dump.heading("blobs");
        entries.iter().for_each(|entry| dump.blob(entry.name, entry.offset, entry.size));
    })
}
