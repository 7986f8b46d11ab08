//! The whole model of an `.assets` file: every table, its regions, posing, and writing it again.

#![no_main]

use std::hint::black_box;
use std::io::Cursor;
use std::mem::offset_of;

use lysa_assets_format::model::{Container, Model};
use lysa_assets_format::raw::{TRAILER_MAGIC, Trailer};
use lysa_assets_format::write::{Image, ModelImage, Writer};
use lysa_fuzz::ok;

lysa_fuzz::target!(|data: &[u8]| {
    let mut file = data.to_vec();
    mend_checksum(&mut file);
    let Some(container) = ok(Container::parse(&file)) else { return };
    let model = container.model();
    black_box(model.images.iter().map(|image| image.content_hash()).last());
    assert_eq!(model.descriptions().materials().len(), model.materials.len());
    let ends = container.regions().into_iter().map(|region| region.range);
    let covered =
        ends.fold(0, |end, range| if range.start == end { range.end } else { usize::MAX });
    assert_eq!(covered, file.len());

    let Some(graph) = ok(model.graph()) else { return };
    let (mut pose, rest) = (graph.pose(), graph.pose());
    for animation in graph.animations() {
        for time in [-1.0, animation.duration() / 3.0, f32::INFINITY, f32::NAN] {
            pose.play(animation, time).blend(animation, 0.0, 0.5).mix(&rest, 0.5);
        }
    }
    let world = pose.world_matrices();
    black_box(graph.skins().iter().flat_map(|skin| skin.joint_matrices(&world)).last());
    if container.tail().is_some() {
        write_again(model);
    }
});

/// Nearly every change to a table would otherwise be refused before the model is used.
fn mend_checksum(file: &mut [u8]) -> Option<()> {
    let magic = file.windows(TRAILER_MAGIC.len()).position(|bytes| bytes == TRAILER_MAGIC)?;
    let trailer = magic.checked_sub(offset_of!(Trailer, magic))?;
    let len = u64::from_le_bytes(*file[trailer + offset_of!(Trailer, chunks_len)..].first_chunk()?);
    let checksum = crc32fast::hash(&file[trailer.checked_sub(len.try_into().ok()?)?..trailer]);
    *file[trailer + offset_of!(Trailer, checksum)..].first_chunk_mut()? = checksum.to_le_bytes();
    Some(())
}

/// What the reader takes, the writer takes, and the reader then gives the same geometry.
fn write_again(model: &Model<'_>) {
    let blank = ModelImage::Own(Image { name: "", width: 1, height: 1, level_count: 1 });
    let copy = model.clone().with_images(vec![blank; model.images.len()]);
    let mut writer = Writer::version_2(Cursor::new(Vec::new()), &copy).unwrap();
    for _ in &copy.images {
        writer.write_image(lysa_assets_format::ImageFormat::R8, [[0]]).unwrap();
    }
    let file = writer.finish().unwrap().into_inner();
    let read = Model::parse(&file).unwrap();
    // Streams compare by their bits, so a NaN in them equals itself.
    assert!(read.meshes.iter().map(|m| m.surfaces).eq(model.meshes.iter().map(|m| m.surfaces)));
    assert_eq!(read.clips, model.clips);
}
