use bytes::Bytes;

/// UTF-8 never has this byte.
const END: u8 = 0xff;

/// A row on its way into a database. It is packed, since most cells of a wide row are empty.
#[derive(Clone)]
pub struct Record {
    /// Its number in its table.
    pub number: u64,
    packed: Bytes,
}

impl Record {
    pub fn new<'a>(number: u64, cells: impl Iterator<Item = Option<&'a str>> + Clone) -> Self {
        let mut packed = Vec::with_capacity(cells.clone().map(|cell| cell.map_or(0, str::len) + 1).sum());
        for cell in cells {
            packed.extend_from_slice(cell.unwrap_or_default().as_bytes());
            packed.push(END);
        }
        packed.pop();
        Self { number, packed: packed.into() }
    }

    pub fn cells(&self) -> impl Iterator<Item = Option<&str>> {
        self.packed
            .split(|byte| *byte == END)
            .map(|cell| str::from_utf8(cell).ok().filter(|text| !text.is_empty()))
    }

    pub fn size(&self) -> usize {
        self.packed.len()
    }
}
