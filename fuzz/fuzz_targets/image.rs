//! Image files. Large ones are allowed, but only their headers are worth the time.

#![no_main]

use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| {
    if let Some(reader) = ok(lysa_pixels::HdrReader::new(data)) {
        let pixels = reader.info().width as usize * reader.info().height as usize;
        if let Some(image) = (pixels <= 1 << 18).then(|| ok(reader.decode())).flatten() {
            assert_eq!(image.rgba.len(), pixels * 4);
        }
    }
    let Some(reader) = ok(lysa_pixels::Reader::new(data)) else { return };
    let pixels = reader.info().width as usize * reader.info().height as usize;
    let mut rgba = Vec::new();
    if pixels <= 1 << 20 && ok(reader.read_to_end(&mut rgba)).is_some() {
        assert_eq!(rgba.len(), pixels * 4);
    }
});
