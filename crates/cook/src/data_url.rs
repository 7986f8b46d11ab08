use base64::prelude::{BASE64_STANDARD, Engine};

/// An address that holds `content` itself.
pub(crate) fn data_url(media_type: &str, content: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(content))
}
