use lysa_pixels::{Error, HdrReader, Kind, decode, decode_hdr};

/// Eight pixels in runs, and then eight plain ones.
fn radiance(signature: &str, size: &str) -> Vec<u8> {
    let head =
        format!("{signature}\n# made by hand\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n{size}\n");
    let runs = [2, 2, 0, 8, 136, 128, 136, 64, 136, 0, 136, 131];
    [head.as_bytes(), &runs, &[0, 128, 192, 128].repeat(8)].concat()
}

fn assert_robust(file: &[u8]) {
    for length in 0..file.len() {
        assert!(decode_hdr(&file[..length]).is_err(), "cut at {length}");
        let mut changed = file.to_vec();
        changed[length] ^= 1;
        if let Ok(image) = decode_hdr(&changed) {
            assert_eq!(image.rgba.len() as u32, image.width * image.height * 4);
        }
    }
}

#[test]
fn radiance_is_read_under_both_signatures() {
    for signature in ["#?RADIANCE", "#?RGBE"] {
        let file = radiance(signature, "-Y 2 +X 8");
        let image = decode_hdr(&file).unwrap();
        assert_eq!((image.width, image.height), (8, 2));
        let rows = [[4.0, 2.0, 0.0, 1.0].repeat(8), [0.0, 0.5, 0.75, 1.0].repeat(8)];
        assert_eq!(image.rgba, rows.concat());
        assert!(decode(&file).unwrap_err().to_string().contains("Radiance"));
        assert_robust(&file);
    }
}

#[test]
fn a_size_past_a_limit_is_refused_from_the_header() {
    let error = |size, padding: usize| {
        let file = [radiance("#?RADIANCE", size), vec![0; padding]].concat();
        HdrReader::new(&file).unwrap_err()
    };
    assert_eq!(error("-Y 2 +X 16385", 0), Error::TooLarge { width: 16385, height: 2 });
    assert_eq!(
        error("-Y 999 +X 8", 0),
        Error::TooShort { kind: Kind::Radiance, width: 8, height: 999 }
    );
    assert!(error("-Y 8193 +X 16384", 40_000).to_string().contains("over the limit"));
    assert!(error("+Y 2 +X 8", 0).to_string().contains("+Y +X"));
}

#[cfg(feature = "exr")]
#[test]
fn openexr_values_come_out_as_they_are() {
    use image::{ExtendedColorType, ImageEncoder};

    let values = [1e6, -2.0, f32::INFINITY, 0.25, 0.0, 1.0, 2.0, 1.0];
    for (color_type, stored, wanted) in [
        (ExtendedColorType::Rgba32F, &values[..], values),
        (
            ExtendedColorType::Rgb32F,
            &values[..6],
            [1e6, -2.0, f32::INFINITY, 1.0, 0.25, 0.0, 1.0, 1.0],
        ),
    ] {
        let mut file = std::io::Cursor::new(Vec::new());
        let encoder = image::codecs::openexr::OpenExrEncoder::new(&mut file);
        encoder.write_image(bytemuck::cast_slice(stored), 1, 2, color_type).unwrap();
        assert_eq!(decode_hdr(file.get_ref()).unwrap().rgba, wanted);
        assert_robust(file.get_ref());
    }
}
