use std::ffi::CStr;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use lysa_assets::*;
use lysa_lazy_packs::{Catalog, PackInfo};
use lysa_rpack::Layout;

use crate::support::*;

/// Gives the name of the castle's file.
fn write_build(folder: &Path) -> String {
    let packs = [("boot", "logo"), ("castle", "gate")].map(|(name, path)| {
        let bytes = lysa_rpack::to_vec(&[(path, name)], Layout::Checked).unwrap();
        let pack = PackInfo::measure(name, &bytes[..], vec![path.into()]).unwrap();
        fs::write(folder.join(pack.file_name()), bytes).unwrap();
        pack
    });
    let castle = packs[1].file_name();
    fs::write(folder.join("packs.json"), Catalog::new(packs.into()).unwrap().to_json()).unwrap();
    castle
}

fn fetch(packs: &mut LysaPacks, name: &CStr) -> LysaStatus {
    ok(unsafe { lysa_packs_request(Some(packs), name.as_ptr()) });
    let (start, mut progress) = (Instant::now(), unused());
    loop {
        ok(lysa_packs_update(Some(packs)));
        let status =
            unsafe { lysa_packs_progress(Some(packs), name.as_ptr(), Some(&mut progress)) };
        let ready = LysaProgress { fraction: 1.0, is_ready: true };
        if status != LysaStatus::Ok || unsafe { progress.assume_init() } == ready {
            return status;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never finishes");
        std::thread::yield_now();
    }
}

#[test]
fn a_lazy_pack_is_served_once_it_has_arrived_whole() {
    let (folder, mut vfs) = (tempfile::tempdir().unwrap(), new_vfs());
    let castle = write_build(folder.path());
    let mut packs = made(|out| unsafe { lysa_packs_open(c_path(&folder).as_ptr(), out) }).unwrap();
    ok(lysa_vfs_mount_packs(Some(&mut vfs), Some(&packs)));
    assert_eq!(read(&vfs, c"logo"), b"boot");
    refused(failed_read(&vfs, c"gate"), LysaStatus::NotLoaded, "castle");
    let unknown = unsafe { lysa_packs_request(Some(&mut packs), c"moat".as_ptr()) };
    refused(unknown, LysaStatus::NotFound, "moat");

    fs::write(folder.path().join(&castle), "cut").unwrap();
    refused(fetch(&mut packs, c"castle"), LysaStatus::InvalidData, &castle);
    write_build(folder.path());
    ok(fetch(&mut packs, c"castle"));
    lysa_packs_free(Some(packs));
    assert_eq!(read(&vfs, c"gate"), b"castle");
}
