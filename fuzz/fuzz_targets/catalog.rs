//! The catalog of lazy packs, which must survive a round trip.

#![no_main]

use lysa_lazy_packs::Catalog;

lysa_fuzz::target!(|data: &[u8]| {
    let Some(json) = lysa_fuzz::ok(Catalog::parse(data)).map(|catalog| catalog.to_json()) else {
        return;
    };
    assert_eq!(Catalog::parse(json.as_bytes()).unwrap().to_json(), json);
});
