//! The contract of `packs.json`.

use anyhow::Result;
use lysa_lazy_packs::{Catalog, PackInfo};
use lysa_rpack::Layout;
use serde_json::{Value, json};

use crate::case::{Case, Format, golden, invalid, variant_name};

pub const FORMAT: Format = Format { suffix: ".packs.json", cases, describe };

fn describe(file: &[u8]) -> Result<Value, String> {
    let catalog = Catalog::parse(file).map_err(|error| variant_name(error.kind()))?;
    let packs = catalog.packs().iter().map(|PackInfo { name, size, sha256, paths, .. }| {
        json!({ "name": name, "size": size, "sha256": sha256, "paths": paths })
    });
    Ok(json!({ "packs": packs.collect::<Value>() }))
}

fn pack(name: &str, paths: &[&str]) -> Result<PackInfo> {
    let files: Vec<_> = paths.iter().map(|path| (path, name)).collect();
    let bytes = lysa_rpack::to_vec(&files, Layout::Checked)?;
    Ok(PackInfo::measure(name, &bytes[..], paths.iter().map(|&path| path.into()).collect())?)
}

fn cases() -> Result<Vec<Case>> {
    let boot = pack("boot", &["lib/main.lua", "ui/café \"one\".png"])?;
    let (size, hash) = (format!("\"size\": {}", boot.size), boot.sha256.clone());
    let text = Catalog::new(vec![boot, pack("level-2_b", &["maps/2.tmj"])?, pack("spare", &[])?])?
        .to_json();
    let with = |old: &str, new: &str| text.replacen(old, new, 1).into_bytes();
    let resaved = text.replacen('{', "\u{feff}{\"later\": [],", 1).replace('\n', "\r\n");
    Ok(vec![
        golden("three-packs", text.clone().into()),
        golden("bom-crlf-and-a-later-member", resaved.into()),
        golden("largest-size", with(&size, "\"size\": 9007199254740991")),
        invalid("cut-off", "Syntax", text.as_bytes()[..40].to_vec()),
        invalid("version-2", "UnsupportedVersion", with("\"version\": 1", "\"version\": 2")),
        invalid("no-paths", "BadField", with("\"paths\"", "\"files\"")),
        invalid("size-too-large", "BadField", with(&size, "\"size\": 9007199254740992")),
        invalid("name-with-a-slash", "BadName", with("spare", "../spare")),
        invalid("uppercase-hash", "BadHash", with(&hash, &hash.to_uppercase())),
        invalid("path-that-climbs", "BadPath", with("maps/", "../")),
        invalid("two-packs-one-name", "DuplicatePack", with("spare", "boot")),
        invalid("one-path-twice", "DuplicatePath", with("maps/2.tmj", "lib/main.lua")),
        invalid("no-boot", "MissingBoot", with("boot", "base")),
    ])
}
