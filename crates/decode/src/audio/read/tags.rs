//! Stepping over the tags that music libraries put around a file of any format. They are never
//! parsed, so a flaw in one cannot refuse the audio.

/// The file after any ID3v2 tags and their padding.
pub(super) fn without_leading(mut file: &[u8]) -> &[u8] {
    const HAS_FOOTER: u8 = 0x10;
    while let [b'I', b'D', b'3', _, _, flags, a, b, c, d, ref rest @ ..] = *file {
        let length =
            [a, b, c, d].iter().fold(0, |sum, &digit| sum << 7 | usize::from(digit & 0x7F));
        let footer = if flags & HAS_FOOTER == 0 { 0 } else { 10 };
        let Some(rest) = rest.get(length + footer..) else { break };
        file = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
    }
    file
}

/// The file before any ID3v1 and APE tags.
pub(super) fn without_trailing(mut file: &[u8]) -> &[u8] {
    while let Some(end) = before_ape(file).or_else(|| before_id3v1(file)) {
        file = &file[..end];
    }
    file
}

fn before_id3v1(file: &[u8]) -> Option<usize> {
    file.len().checked_sub(128).filter(|&start| file[start..].starts_with(b"TAG"))
}

fn before_ape(file: &[u8]) -> Option<usize> {
    const HAS_HEADER: u8 = 0x80;
    let footer = file.last_chunk::<32>().filter(|footer| footer.starts_with(b"APETAGEX"))?;
    let length = u32::from_le_bytes(*footer[12..].first_chunk()?).max(32);
    let header = if footer[23] & HAS_HEADER == 0 { 0 } else { 32 };
    file.len().checked_sub(length as usize)?.checked_sub(header)
}
