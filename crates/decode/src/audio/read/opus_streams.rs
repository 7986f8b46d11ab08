//! The mono and stereo streams that share each packet of a multichannel Opus file (RFC 7845,
//! section 3). `opus-pure` splits them only for the pairings that libopus chooses by default.

/// Takes the first stream's packet off `packet`, and gives it in the framing of a lone stream.
/// `None` if it is cut short.
///
/// Every stream but the last states one length more than a lone one does, that of its last frame
/// (RFC 6716, appendix B).
pub(super) fn take_first(packet: &mut &[u8]) -> Option<Vec<u8>> {
    const ARE_LENGTHS_VARIED: u8 = 0x80;
    const IS_PADDED: u8 = 0x40;
    let whole = *packet;
    let mut padding = 0;
    let (varied_frames, like_the_last) = match packet.split_off_first()? & 3 {
        0 => (0, 1),
        1 => (0, 2),
        2 => (1, 1),
        _ => {
            let layout = *packet.split_off_first()?;
            if layout & IS_PADDED != 0 {
                padding = take_padding(packet)?;
            }
            let frames = usize::from(layout & 0x3F);
            if layout & ARE_LENGTHS_VARIED == 0 { (0, frames) } else { (frames.checked_sub(1)?, 1) }
        }
    };
    let varied: usize = (0..varied_frames).map(|_| take_length(packet)).sum::<Option<_>>()?;
    let header = &whole[..whole.len() - packet.len()];
    let last = take_length(packet)?;
    Some([header, packet.split_off(..varied + last * like_the_last + padding)?].concat())
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    match usize::from(*bytes.split_off_first()?) {
        short @ ..252 => Some(short),
        low => Some(low + 4 * usize::from(*bytes.split_off_first()?)),
    }
}

fn take_padding(bytes: &mut &[u8]) -> Option<usize> {
    let full = bytes.iter().position(|&byte| byte != 255)?;
    Some(254 * full + usize::from(bytes.split_off(..=full)?[full]))
}

#[cfg(test)]
mod tests {
    use opus_pure::Repacketizer;

    use super::take_first;

    const TOC: u8 = 12 << 3;

    #[test]
    fn every_framing_comes_apart_as_the_repacketizer_joined_it() {
        for lengths in [&[3][..], &[4, 4], &[300, 2], &[4, 4, 4], &[3, 260, 0, 700]] {
            let mut frames = Repacketizer::new();
            for &length in lengths {
                frames.cat(&[vec![TOC], vec![length as u8; length]].concat()).unwrap();
            }
            let first = frames.out_self_delimited().unwrap();
            let mut packet = &[&first[..], b"next"].concat()[..];
            assert_eq!(take_first(&mut packet), frames.out().ok(), "{lengths:?}");
            assert_eq!(packet, b"next");
            assert_eq!(take_first(&mut &first[..first.len() - 1]), None, "{lengths:?}");
        }
    }

    #[test]
    fn padding_stays_with_its_stream() {
        let (header, body) = ([TOC | 3, 0x41, 255, 6], [7; 2 + 260]);
        let mut packet = &[&header[..], &[2], &body, b"next"].concat()[..];
        assert_eq!(take_first(&mut packet).unwrap(), [&header[..], &body].concat());
        assert_eq!(packet, b"next");
    }
}
