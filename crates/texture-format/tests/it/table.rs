use ktx2::dfd::{Basic, ChannelTypeQualifiers};
use lysa_texture_format::{ChannelMasks, ColorSpace, RowPitch, Sample, TextureFormat};

#[test]
fn every_row_agrees_with_the_khronos_descriptor() {
    for &format in TextureFormat::ALL {
        let (standard, _) =
            Basic::from_format(ktx2::Format::new(format.vulkan()).unwrap()).unwrap();
        let [width, height, ..] = standard.texel_block_dimensions.map(|side| side.get().into());
        let block = format.block();
        let expected = (width, height, standard.bytes_planes[0].into());
        assert_eq!((block.width, block.height, block.bytes), expected, "{format}");
        let is_srgb = standard.transfer_function == Some(ktx2::TransferFunction::SRGB);
        assert_eq!(format.is_srgb(), is_srgb, "{format}");
        let qualifiers = standard.sample_information[0].channel_type_qualifiers;
        let is_signed = matches!(format.sample(), Sample::Snorm | Sample::Float);
        assert_eq!(qualifiers.contains(ChannelTypeQualifiers::SIGNED), is_signed, "{format}");
        assert_eq!(TextureFormat::from_vulkan(format.vulkan()), Some(format));

        let masks = ChannelMasks::of(format).filter(|_| !is_signed);
        for (masks, sample) in
            masks.iter().flat_map(|m| standard.sample_information.iter().map(move |s| (m, s)))
        {
            let bits = ((1_u64 << sample.bit_length.get()) - 1) << sample.bit_offset;
            let mut rgba = [0; 4];
            masks.widen(&bits.to_le_bytes(), &mut rgba);
            let mut expected = [0, 0, 0, if format.has_channel('a') { 0 } else { 255 }];
            expected[usize::from(sample.channel_type).min(3)] = 255;
            assert_eq!(rgba, expected, "{format}");
        }
    }
}

#[test]
fn every_dxgi_code_agrees_with_the_dds_crate() {
    for &format in TextureFormat::ALL {
        let Some(code) = format.dxgi() else { continue };
        let theirs = dds::header::DxgiFormat::try_from(code).unwrap();
        let name = format!("{theirs:?}");
        let ending = match format.sample() {
            _ if format.is_srgb() => "_SRGB",
            Sample::Unorm => "_UNORM",
            Sample::Snorm => "_SNORM",
            _ if format.is_compressed() => "F16",
            _ if format == TextureFormat::RGB9E5 => "_SHAREDEXP",
            _ => "_FLOAT",
        };
        assert!(name.contains(ending), "{format} is not {name}");
        assert!(!format.is_compressed() || name.contains(&format.to_string()[..3]), "{name}");
        let bytes = dds::PixelInfo::try_from(theirs).unwrap().surface_bytes(dds::Size::new(4, 4));
        assert_eq!(bytes, Some(RowPitch::Tight.layout(format, 4, 4, 0).tight_len()), "{format}");
    }
}

#[test]
fn bc1_has_alpha_in_direct3d_and_none_in_lysa() {
    assert_eq!(TextureFormat::from_dxgi(72), Some(TextureFormat::BC1_RGBA_SRGB));
    assert_eq!(TextureFormat::from_lysa(51), Some(TextureFormat::BC1_RGB_SRGB));
    let srgb = |format: TextureFormat| format.in_color_space(ColorSpace::Srgb);
    assert_eq!(srgb(TextureFormat::BC1_RGB), Some(TextureFormat::BC1_RGB_SRGB));
    assert_eq!(srgb(TextureFormat::BC5), None);
}

#[test]
fn rows_are_padded_by_each_rule() {
    let pitches = |format| {
        [RowPitch::Vulkan, RowPitch::D3d12, RowPitch::Tight]
            .map(|r| r.layout(format, 40, 9, 1).pitch)
    };
    assert_eq!(pitches(TextureFormat::BC1_RGB), [128, 256, 40]);
    assert_eq!(pitches(TextureFormat::ASTC_6X6), [256, 256, 64]);
    assert_eq!(pitches(TextureFormat::RGBA16), [256, 256, 160]);
}

#[test]
fn signed_values_widen_as_a_normal_map_stores_them() {
    let mut rgba = [0; 8];
    ChannelMasks::of(TextureFormat::RG8_SIGNED).unwrap().widen(&[0x80, 0x81, 0, 0x7f], &mut rgba);
    assert_eq!(rgba, [0, 0, 0, 255, 128, 255, 0, 255]);
}
