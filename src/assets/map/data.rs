//! The encodings of a layer's tile numbers.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use crate::assets::damaged;
use crate::assets::xml::Element;
use crate::source::Problem;

#[derive(Clone, Copy)]
enum Encoding {
    Xml,
    Csv,
    Base64,
}

#[derive(Clone, Copy)]
enum Compression {
    None,
    Zlib,
    Gzip,
    Zstd,
}

/// The `count` tile numbers in `block`, which is `data` or one of its chunks. It never inflates more than that.
pub(super) fn tile_numbers(data: Element, block: Element, count: usize) -> Result<Vec<u32>, Problem> {
    let numbers =
        match data.choose("encoding", &[("", Encoding::Xml), ("csv", Encoding::Csv), ("base64", Encoding::Base64)])? {
            Encoding::Xml => block.all("tile").map(|tile| tile.or("gid", 0)).collect::<Result<_, _>>()?,
            Encoding::Csv => {
                let words = block.content().split(',').map(str::trim_ascii).filter(|word| !word.is_empty());
                let numbers = words.take(count + 1).map(str::parse).collect::<Result<_, _>>();
                numbers.map_err(|error| block.blame(damaged(format!("a tile number is wrong: {error}"))))?
            }
            Encoding::Base64 => {
                use Compression::*;
                let compression =
                    data.choose("compression", &[("", None), ("zlib", Zlib), ("gzip", Gzip), ("zstd", Zstd)])?;
                let bytes = inflate(&base64(block)?, compression, 4 * (count as u64 + 1));
                let bytes = bytes.map_err(|error| block.blame(damaged(error)))?;
                Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes))
            }
        };
    if numbers.len() != count {
        let amount = if numbers.len() < count { "fewer" } else { "more" };
        return Err(block.blame(damaged(format!("the layer holds {amount} tiles than its size, {count}, allows"))));
    }
    Ok(numbers)
}

pub(super) fn base64(element: Element) -> Result<Vec<u8>, Problem> {
    let digits: String = element.content().split_ascii_whitespace().collect();
    BASE64_STANDARD.decode(digits).map_err(|error| element.blame(damaged(format!("bad Base64: {error}"))))
}

fn inflate(packed: &[u8], compression: Compression, most: u64) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> = match compression {
        Compression::None => Box::new(packed),
        Compression::Zlib => Box::new(ZlibDecoder::new(packed)),
        Compression::Gzip => Box::new(GzDecoder::new(packed)),
        Compression::Zstd => Box::new(zstd::Decoder::with_buffer(packed)?),
    };
    let mut bytes = Vec::with_capacity(most as usize);
    reader.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
