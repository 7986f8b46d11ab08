//! Writing the two compressed kinds of pack.

use std::collections::HashMap;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use lysa_pack::{COMPRESSION_VERSION, Format, FrameCache, PackBuilder};
use lysa_rpack::framed::{Directory, Plan, Reader};
use lysa_rpack::later;
use lysa_texture_format::{Shape, Texture, TextureFormat};

use crate::samples::{Files, Sculpture, blocks, builder, noise, to_vec};

const BOTH: [Format; 2] = [Format::Framed, Format::LysaZstd];

fn files<const N: usize>(files: [(&str, Vec<u8>); N]) -> Files {
    files.map(|(name, content)| (name.into(), content)).into()
}

fn mixed() -> Files {
    let model = Sculpture::new(1, 3000, blocks(1, 256)).to_assets();
    files([
        ("cut-off.assets", model[..5000].into()),
        ("empty", Vec::new()),
        ("lib/a.lua", b"print(1)\n".repeat(900)),
        ("lib/b.lua", b"print(2)\n".repeat(3)),
        ("model.assets", model.clone()),
        ("noise.bin", noise(2, 600_000)),
        ("twin.assets", model),
    ])
}

fn unpack(pack: &[u8]) -> Files {
    if let Ok(directory) = Directory::parse(pack) {
        let read = |file| Reader::new().read(pack, file).unwrap();
        return directory.files().map(|file| (file.path().into(), read(file))).collect();
    }
    let read = |entry: later::Entry<'_>| {
        let stored = &pack[entry.offset as usize..][..entry.stored_size as usize];
        (entry.path.into(), entry.decode(stored).unwrap())
    };
    later::Directory::parse(pack).unwrap().entries().map(read).collect()
}

fn framed(files: &Files) -> (Directory, Vec<lysa_pack::PackedFile>) {
    let (pack, report) = to_vec(&builder(files, Format::Framed));
    assert!(unpack(&pack) == *files);
    (Directory::parse(&pack).unwrap(), report.files)
}

#[derive(Default)]
struct MemoryCache {
    entries: Mutex<HashMap<[u8; 32], Vec<u8>>>,
    puts: AtomicUsize,
}

impl FrameCache for MemoryCache {
    fn get(&self, key: &[u8; 32]) -> Option<Vec<u8>> {
        self.entries.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: &[u8; 32], entry: &[u8]) {
        self.entries.lock().unwrap().insert(*key, entry.into());
        self.puts.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn every_byte_comes_back_and_any_thread_count_gives_the_same_pack() {
    let mut hashes = Vec::new();
    for format in BOTH {
        let [(pack, report), (other, _)] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| to_vec(&builder(&mixed(), format)))
        });
        assert!(pack == other && unpack(&pack) == mixed());
        let (model, twin) = (&report.files[4], &report.files[6]);
        assert!(model.stored_len < model.len * 6 / 10 && model.shared_len == 0, "{model:?}");
        assert!(twin.stored_len == 0 && twin.shared_len.abs_diff(model.stored_len) < 10);
        assert_eq!(report.len, pack.len() as u64);
        hashes.push(lysa_frames::hash(&pack));
    }
    // Other bytes need another version, or caches would serve the old ones.
    assert_eq!(
        (COMPRESSION_VERSION, &hashes[..]),
        (0x1_0001, &[4958891494871026617, 12684819677785899748][..])
    );
}

#[test]
fn an_image_is_stored_once_for_all_the_models_and_textures_that_hold_it() {
    // Long enough that the first look at the file's ends leaves some of it unread.
    let image = [blocks(3, 512), vec![0; 15 << 18]].concat();
    let texture = Texture::new(TextureFormat::BC7, Shape::flat(2048, 2048), [&image[..]]).unwrap();
    let (mut dds, mut ktx2) = (Vec::new(), Vec::new());
    texture.write_dds(&mut dds).and_then(|()| texture.write_ktx2(&mut ktx2)).unwrap();
    let [a, b] = [30, 41].map(|vertices| Sculpture::new(4, vertices, image.clone()).to_assets());
    let (_, packed) = framed(&files([("a", a), ("b", b), ("c", dds), ("d", ktx2)]));

    assert!(packed[0].stored_len < lysa_frames::zstd::compress(&image).len() as u64 * 85 / 100);
    for file in &packed[1..] {
        assert!(file.stored_len < 1000 && file.shared_len > 100_000, "{file:?}");
    }
}

#[test]
fn small_files_of_a_kind_share_frames_unless_they_are_compressed_already() {
    let script = |number: u64| [noise(0, 300), noise(number, 8)].concat();
    let named =
        |extension| (10..60).map(move |n| (format!("{n}.{extension}"), script(n))).collect();
    let (scripts, _) = framed(&named("lua"));
    assert!(scripts.frames().len() <= 3 && scripts.header().pack_len() < 2500);
    assert_eq!(framed(&named("png")).0.frames().len(), 50);
}

#[test]
fn an_edit_that_shifts_the_rest_of_a_file_changes_few_frames() {
    let mut sculpture = Sculpture::new(5, 60_000, blocks(5, 64));
    let (before, _) = framed(&files([("ship", sculpture.to_assets())]));
    sculpture.indices.drain(300..600);
    let (after, _) = framed(&files([("ship", sculpture.to_assets())]));
    let plan = Plan::new(Some(&before), &after);
    let missing = plan.steps().iter().filter(|step| step.from.is_none());
    // The tables, and the first frame of indices.
    assert_eq!(missing.map(|step| step.frames.len()).sum::<usize>(), 2);
    assert!(after.frames().len() > 10);
}

#[test]
fn a_cache_spares_what_did_not_change_and_its_damage_is_harmless() {
    for format in BOTH {
        let (cache, mut files) = (Arc::new(MemoryCache::default()), mixed());
        let puts_for = |files: &Files| {
            let (pack, _) = to_vec(builder(files, format).cache(cache.clone()));
            assert!(pack == to_vec(&builder(files, format)).0);
            cache.puts.swap(0, Ordering::Relaxed)
        };
        let cold = puts_for(&files);
        assert!(cold >= 4 && puts_for(&files) == 0);
        files[5].1[0] ^= 1;
        assert_eq!(puts_for(&files), 1);
        cache.entries.lock().unwrap().values_mut().for_each(|entry| entry[0] ^= 1);
        assert_eq!(puts_for(&files), cold);
    }
}

#[test]
fn a_hashed_file_is_checked_when_it_is_read_and_not_read_when_it_is_cached() {
    let folder = tempfile::tempdir().unwrap();
    let (path, content) = (folder.path().join("file"), b"again ".repeat(50_000));
    for format in BOTH {
        let mut builder = PackBuilder::new();
        builder.add_hashed_file("a", &path, blake3::hash(&content).into());
        builder.format(format).cache(Arc::new(MemoryCache::default()));
        let build_from = |content: &[u8]| {
            fs::write(&path, content).unwrap();
            let mut pack = std::io::Cursor::new(Vec::new());
            builder.write_to(&mut pack).map(|_| unpack(pack.get_ref()).remove(0).1)
        };
        let damaged = vec![0; content.len()];
        assert!(build_from(&damaged).unwrap_err().to_string().contains("it is damaged"));
        assert!(build_from(&content).unwrap() == content);
        assert!(build_from(&damaged).unwrap() == content);
    }
}

#[test]
fn progress_reaches_its_total_and_lfs_pointers_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n",
        "0".repeat(64)
    );
    for format in BOTH {
        let (mut builder, mut last) = (builder(&mixed(), format), None);
        let output = folder.path().join("game.rpack");
        builder.write_with_progress(&output, |progress| last = Some(progress)).unwrap();
        assert!(last.is_some_and(|last| last.done == last.total));
        let error = builder.add_bytes("big.glb", pointer.clone()).write(&output).unwrap_err();
        assert!(error.to_string().starts_with("big.glb: it is a Git LFS pointer"));
    }
}

#[test]
fn smaller_levels_get_shorter_frames_and_a_cubes_blocks_are_filtered_too() {
    let levels = [blocks(6, 1024), blocks(7, 512)];
    let flat = Texture::new(TextureFormat::BC7, Shape::flat(1024, 1024), levels).unwrap();
    let shape = Shape { cube: true, ..Shape::flat(128, 128) };
    let levels =
        [128, 64].map(|side| (0..6).flat_map(|face| blocks(face, side)).collect::<Vec<_>>());
    let cube = Texture::new(TextureFormat::BC7, shape, levels).unwrap();
    let (mut dds, mut ktx2) = (Vec::new(), Vec::new());
    cube.write_dds(&mut dds).and_then(|()| flat.write_ktx2(&mut ktx2)).unwrap();

    let (directory, _) = framed(&files([("cube", dds), ("flat", ktx2)]));
    let after_header =
        |path| directory.find(path).unwrap().pieces().skip(1).map(|piece| piece.len >> 10);
    assert!(after_header("cube").eq([120]));
    assert!(after_header("flat").eq([64, 64, 64, 64, 256, 256, 256, 256]));
}
