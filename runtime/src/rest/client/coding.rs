//! Decompresses a response's body.

use std::io::Read;

use flate2::read::{MultiGzDecoder, ZlibDecoder};
use http::HeaderMap;
use http::header::CONTENT_ENCODING;

use super::LARGEST_RESPONSE;
use super::retry::Failure;

/// The body without its `Content-Encoding`. The limit on its size holds for the result too.
pub fn decompress(headers: &HeaderMap, mut body: Vec<u8>) -> Result<Vec<u8>, Failure> {
    let lines = headers.get_all(CONTENT_ENCODING).iter();
    let codings: Vec<_> = lines
        .flat_map(|line| line.to_str().unwrap_or_default().split(','))
        .map(|coding| coding.trim().to_ascii_lowercase())
        .collect();
    for coding in codings.iter().rev() {
        let decoder: Box<dyn Read> = match coding.as_str() {
            _ if body.is_empty() => break,
            "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&body[..])),
            "deflate" => Box::new(ZlibDecoder::new(&body[..])),
            "br" | "zstd" | "compress" => {
                let cause = format!(
                    "The response is compressed with {coding}, which the provider did not ask for."
                );
                return Err(Failure::Unreadable(cause));
            }
            _ => continue,
        };
        let mut plain = Vec::new();
        decoder
            .take(LARGEST_RESPONSE as u64 + 1)
            .read_to_end(&mut plain)
            .map_err(|error| {
                Failure::Unreadable(format!("The response's {coding} data is damaged: {error}."))
            })?;
        if plain.len() > LARGEST_RESPONSE {
            return Err(Failure::TooLarge);
        }
        body = plain;
    }
    Ok(body)
}
