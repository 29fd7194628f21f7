//! One gzip file, made in stretches between which only a checksum is carried. So an upload can go on after a restart.

use std::io::Write;

use flate2::{Compression, write::DeflateEncoder};
use serde::{Deserialize, Serialize};

const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255];
const EMPTY_LAST_BLOCK: [u8; 2] = [3, 0];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Gzip {
    checksum: u32,
    length: u64,
}

impl Gzip {
    pub fn is_new(self) -> bool {
        self.length == 0
    }

    /// Adds the next bytes of the file to `file`.
    pub fn compress(&mut self, content: &[u8], file: &mut Vec<u8>) {
        if content.is_empty() {
            return;
        }
        if self.is_new() {
            file.extend(HEADER);
        }
        let mut checksum = crc32fast::Hasher::new_with_initial(self.checksum);
        checksum.update(content);
        *self = Self { checksum: checksum.finalize(), length: self.length + content.len() as u64 };
        // A flush ends on a whole byte and, unlike finishing, leaves the stream open.
        let mut deflate = DeflateEncoder::new(Vec::new(), Compression::new(2));
        deflate.write_all(content).and_then(|()| deflate.flush()).expect("memory takes any write");
        file.extend_from_slice(deflate.get_ref());
    }

    pub fn end(self, file: &mut Vec<u8>) {
        file.extend(EMPTY_LAST_BLOCK);
        file.extend(self.checksum.to_le_bytes());
        file.extend((self.length as u32).to_le_bytes());
    }
}
