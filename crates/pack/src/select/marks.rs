//! What the tools leave in their outputs, and by which a [`Filter`](crate::Filter) knows them.

/// A file at the top of a cook's cache.
pub const CACHE_LOCK: &str = "lysa-cook.lock";
/// A file at the top of any cache that follows the Cache Directory Tagging Specification.
pub const CACHE_TAG: &str = "CACHEDIR.TAG";
/// A file at the top of a loose build.
pub const LOOSE_LIST: &str = ".cooked";
/// The one pack of an eager build.
pub const EAGER_PACK: &str = "game.rpack";
/// The decoder that lies beside the packs of a compressed build.
pub const WASM_READER: &str = "lysa-packs.wasm";
/// The file that lists the packs of a lazy build, beside them.
pub const CATALOG: &str = "packs.json";
/// Text in an HTML report.
pub const REPORT_TITLE: &str = "<title>Cook report</title>";
/// The first member of a JSON report.
pub const REPORT_FIRST_MEMBER: &str = r#""mode""#;
/// Later members of a JSON report.
pub const REPORT_MEMBERS: [&str; 2] = [r#""textures_encoded""#, r#""left_out""#];
/// How each pack inside a single-page build starts.
pub const PAGE_BLOCK: &str = r#"<script type="application/octet-stream" data-lysa-file=""#;
/// How a patch starts.
pub const PATCH: [u8; 6] = *b"\x89PATCH";
