//! Text encodings, file lists, sizes, paths and patterns. An accepted path must stay in its folder.

#![no_main]

use std::path::{Component, Path};

use lysa_cook::Pattern;
use lysa_fuzz::ok;
use lysa_vfs::{AssetPath, names, text};

lysa_fuzz::target!(|data: &[u8]| {
    ok(lysa_pack::list::parse(data));
    let Some(text) = ok(text::decode(data)) else { return };
    let (first, second) = text.split_once('\n').unwrap_or((&text, ""));
    names::near_match(first, second.lines());
    names::collisions(text.lines());
    ok(first.parse::<Pattern>()).map(|pattern| pattern.matches(second));

    let Some(clean) = ok(AssetPath::clean(first)) else { return };
    let rest = clean.parent().and_then(|parent| clean.strip_prefix(parent)).map(Into::into);
    let derived = [ok(clean.resolve(second)), ok(clean.join(second)), rest];
    for path in derived.into_iter().flatten().chain([clean]) {
        assert_eq!(AssetPath::new(path.as_str()), Ok(&*path));
        assert!(
            path.to_disk_path(Path::new("root"))
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        );
    }
});
