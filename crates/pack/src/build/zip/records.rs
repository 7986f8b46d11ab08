//! The headers of a zip, as sections 4.3 and 4.5.3 of PKWARE's APPNOTE lay them out.

const VERSION_DEFLATE: u16 = 20;
const VERSION_ZIP64: u16 = 45;
const MADE_ON_UNIX: u16 = 3 << 8;
const FLAG_UTF8: u16 = 1 << 11;
const METHOD_DEFLATE: u16 = 8;
/// Every entry's date, so that the clock changes nothing: 1980-01-01, the first that zip has.
const DOS_DATE: u16 = 1 << 5 | 1;
const REGULAR_FILE_MODE: u32 = 0o100_644;
/// An empty extra field of our own, by which a later build knows that it may replace the zip.
const SIGNATURE_FIELD: &[u8] = b"LY\0\0";
const ZIP64_FIELD: u16 = 1;
/// In a 32-bit field, this says that the value is in the zip64 field.
const OVERFLOW: u64 = u32::MAX as u64;

/// The values, end to end and little-endian.
macro_rules! bytes {
    ($($value:expr),* $(,)?) => {
        [$(&$value.to_le_bytes()[..]),*].concat()
    };
}

pub(super) struct Record<'a> {
    pub name: &'a str,
    pub is_deflated: bool,
    pub crc32: u32,
    pub len: u64,
    pub stored_len: u64,
    /// Of the local header.
    pub offset: u64,
}

impl Record<'_> {
    /// Its length does not depend on `crc32` or `stored_len`.
    pub fn local_header(&self) -> Vec<u8> {
        let mut extra = self.zip64_field(None);
        if self.offset == 0 {
            extra.extend(SIGNATURE_FIELD);
        }
        [b"PK\x03\x04", &self.shared_fields(&extra)[..], self.name.as_bytes(), &extra].concat()
    }

    pub fn central_header(&self) -> Vec<u8> {
        let extra = self.zip64_field((self.offset >= OVERFLOW).then_some(self.offset));
        let made_by = bytes![MADE_ON_UNIX | self.version()];
        let (comment_len, disk, internal_attributes) = (0_u16, 0_u16, 0_u16);
        let own_fields = bytes![
            comment_len,
            disk,
            internal_attributes,
            REGULAR_FILE_MODE << 16,
            self.offset.min(OVERFLOW) as u32,
        ];
        let shared_fields = self.shared_fields(&extra);
        [b"PK\x01\x02", &made_by[..], &shared_fields, &own_fields, self.name.as_bytes(), &extra]
            .concat()
    }

    fn shared_fields(&self, extra: &[u8]) -> Vec<u8> {
        let narrow = |len: u64| if self.is_large() { u32::MAX } else { len as u32 };
        let flags = if self.name.is_ascii() { 0 } else { FLAG_UTF8 };
        let method = if self.is_deflated { METHOD_DEFLATE } else { 0 };
        let midnight = 0_u16;
        bytes![
            self.version(),
            flags,
            method,
            midnight,
            DOS_DATE,
            self.crc32,
            narrow(self.stored_len),
            narrow(self.len),
            self.name.len() as u16,
            extra.len() as u16,
        ]
    }

    fn zip64_field(&self, offset: Option<u64>) -> Vec<u8> {
        let lens = self.is_large().then_some([self.len, self.stored_len]).into_iter().flatten();
        let values: Vec<u8> = lens.chain(offset).flat_map(u64::to_le_bytes).collect();
        if values.is_empty() {
            return values;
        }
        [bytes![ZIP64_FIELD, values.len() as u16], values].concat()
    }

    /// Decided before the data is written, so it leaves room for deflate to grow it.
    fn is_large(&self) -> bool {
        self.len + self.len / 8 >= OVERFLOW
    }

    fn version(&self) -> u16 {
        if self.is_large() || self.offset >= OVERFLOW { VERSION_ZIP64 } else { VERSION_DEFLATE }
    }
}

/// What follows a central directory of `count` headers that takes `len` bytes at `offset`.
pub(super) fn end(count: u64, offset: u64, len: u64) -> Vec<u8> {
    let mut end = Vec::new();
    let short_count = u16::try_from(count).unwrap_or(u16::MAX);
    if short_count == u16::MAX || offset.max(len) >= OVERFLOW {
        let (disk, disks) = (0_u32, 1_u32);
        let fields = bytes![VERSION_ZIP64, VERSION_ZIP64, disk, disk, count, count, len, offset];
        end.extend([b"PK\x06\x06", &bytes![fields.len() as u64][..], &fields].concat());
        end.extend([b"PK\x06\x07", &bytes![disk, offset + len, disks][..]].concat());
    }
    let (disk, comment_len) = (0_u16, 0_u16);
    let [len, offset] = [len, offset].map(|value| value.min(OVERFLOW) as u32);
    end.extend(b"PK\x05\x06");
    end.extend(bytes![disk, disk, short_count, short_count, len, offset, comment_len]);
    end
}

/// Other systems would fill the hole in the file with 5 GiB of real zeros.
#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{Seek, SeekFrom, Write};

    use super::{Record, end};

    #[test]
    fn lengths_and_offsets_past_4_gib_are_read_by_another_reader() {
        let (mut file, mut directory) = (tempfile::tempfile().unwrap(), Vec::new());
        for (name, len) in [("huge", 5 << 30), ("after", 3)] {
            let (offset, crc32) = (file.stream_position().unwrap(), crc32fast::hash(&[0; 3]));
            let record = Record { name, is_deflated: false, crc32, len, stored_len: len, offset };
            file.write_all(&record.local_header()).unwrap();
            file.seek(SeekFrom::Current(len as i64)).unwrap();
            directory.extend(record.central_header());
        }
        let end = end(2, file.stream_position().unwrap(), directory.len() as u64);
        file.write_all(&[directory, end].concat()).unwrap();

        let mut zip = zip::ZipArchive::new(file).unwrap();
        assert_eq!(zip.by_name("huge").unwrap().size(), 5 << 30);
        assert_eq!(std::io::read_to_string(zip.by_name("after").unwrap()).unwrap(), "\0\0\0");
    }
}
