//! Writing a zip whose local headers are complete, so that a streaming reader can follow it.

mod records;

use std::io::{self, SeekFrom};

use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcWriter};

use self::records::Record;
use super::input::{Copier, Planned};
use super::output::Output;
use super::report::Share;
use crate::error::Result;

/// Returns what each file takes in the zip.
pub(super) fn write(
    files: &[Planned<'_>],
    compress: bool,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Vec<Share>> {
    let records: Vec<Record<'_>> = files
        .iter()
        .map(|file| write_file(file, compress && file.is_compressible(), output, copier))
        .collect::<Result<_>>()?;
    write_directory(&records, output).map_err(|cause| copier.write_failed(cause))?;
    Ok(records.iter().map(|record| Share::own(record.stored_len)).collect())
}

fn write_file<'a>(
    file: &Planned<'a>,
    is_deflated: bool,
    output: &mut dyn Output,
    copier: &mut Copier<'_>,
) -> Result<Record<'a>> {
    let mut record = Record {
        name: file.name,
        is_deflated,
        crc32: 0,
        len: file.len(),
        stored_len: 0,
        offset: 0,
    };
    start_entry(&mut record, output).map_err(|cause| copier.write_failed(cause))?;
    if is_deflated {
        let mut data = CrcWriter::new(DeflateEncoder::new(&mut *output, Compression::default()));
        copier.copy(file, &mut data)?;
        record.crc32 = data.crc().sum();
        data.into_inner().finish().map_err(|cause| copier.write_failed(cause))?;
    } else {
        let mut data = CrcWriter::new(&mut *output);
        copier.copy(file, &mut data)?;
        record.crc32 = data.crc().sum();
    }
    complete_entry(&mut record, output).map_err(|cause| copier.write_failed(cause))?;
    Ok(record)
}

fn start_entry(record: &mut Record<'_>, output: &mut dyn Output) -> io::Result<()> {
    if u16::try_from(record.name.len()).is_err() {
        return Err(io::Error::other("a name in a zip cannot be longer than 65,535 bytes"));
    }
    record.offset = output.stream_position()?;
    output.write_all(&record.local_header())
}

/// Goes back to the local header, for what only the data could tell.
fn complete_entry(record: &mut Record<'_>, output: &mut dyn Output) -> io::Result<()> {
    let end = output.stream_position()?;
    // A device such as /dev/null has no positions.
    record.stored_len = end.saturating_sub(record.offset + record.local_header().len() as u64);
    output.seek(SeekFrom::Start(record.offset))?;
    output.write_all(&record.local_header())?;
    output.seek(SeekFrom::Start(end)).map(drop)
}

fn write_directory(records: &[Record<'_>], output: &mut dyn Output) -> io::Result<()> {
    let (offset, mut len) = (output.stream_position()?, 0);
    for header in records.iter().map(Record::central_header) {
        output.write_all(&header)?;
        len += header.len() as u64;
    }
    output.write_all(&records::end(records.len() as u64, offset, len))?;
    output.flush()
}
