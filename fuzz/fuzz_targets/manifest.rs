//! The pack manifest and the cook settings, through a check of a small folder.

#![no_main]

use std::fs;

use lysa_cook::{Check, SETTINGS_FILE_NAME};

lysa_fuzz::target!(|data: &[u8]| {
    for file in ["asset-packs.json", SETTINGS_FILE_NAME] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.txt"), "a").unwrap();
        fs::write(folder.path().join(file), data).unwrap();
        if let Some(findings) = lysa_fuzz::ok(Check::new(folder.path()).lazy(true).run()) {
            findings.faults.iter().for_each(|fault| drop(fault.to_string()));
        }
    }
});
