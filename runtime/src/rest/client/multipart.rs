//! A JSON object as `multipart/form-data` (RFC 7578).

use base64::Engine;
use serde_json::Value as Json;

use super::form;
use crate::rest::table::{Part, PartKind};
use crate::rest::wire;

const JSON: &str = "application/json";

/// One part, as it is sent.
#[derive(Default)]
struct Piece {
    name: String,
    filename: Option<String>,
    media: Option<String>,
    content: Vec<u8>,
}

/// Whether a body has a file, which nothing but multipart can carry.
pub fn has_file(parts: &[Part], json: &Json) -> bool {
    let mut files = parts.iter().filter(|part| part.kind == PartKind::File);
    files.any(|part| !wire::is_blank(&json[part.name]))
}

/// The content type and the body, or what is wrong with a file.
pub fn encode(parts: &[Part], json: &Json) -> Result<(String, Vec<u8>), String> {
    let mut pieces = Vec::new();
    for (name, value) in json.as_object().into_iter().flatten() {
        let part = parts.iter().find(|part| part.name == name);
        pieces.extend(pieces_of(name, part, value)?);
    }
    // A server that streams a file to its store needs the other fields before it.
    pieces.sort_by_key(|piece| piece.filename.is_some());

    // No content can hold its own digest, and a signed body is the same each time it is made.
    let digest = ring::digest::digest(&ring::digest::SHA256, json.to_string().as_bytes());
    let digits = digest.as_ref()[..20]
        .iter()
        .map(|byte| format!("{byte:02x}"));
    let boundary = digits.collect::<Vec<_>>().concat();
    let mut body = Vec::new();
    for piece in pieces {
        body.extend(format!("--{boundary}\r\n{}\r\n\r\n", piece.head()).bytes());
        body.extend(piece.content);
        body.extend(b"\r\n");
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    Ok((format!("multipart/form-data; boundary={boundary}"), body))
}

/// Each element of a list is a part of that name. As in a form, an empty part clears a value.
fn pieces_of(name: &str, part: Option<&Part>, value: &Json) -> Result<Vec<Piece>, String> {
    let (kind, media) = part.map_or((PartKind::Plain, ""), |part| (part.kind, part.media));
    let piece = |name: &str, text: String, media: Option<&str>| Piece {
        name: name.to_owned(),
        media: media.map(str::to_owned),
        content: text.into(),
        ..Piece::default()
    };
    let declared = concrete(media).next();
    let elements = match value {
        Json::Array(items) => &items[..],
        _ => std::slice::from_ref(value),
    };
    Ok(match kind {
        PartKind::Json => vec![piece(name, value.to_string(), declared.or(Some(JSON)))],
        PartKind::File if elements.is_empty() => Vec::new(),
        _ if value.is_null() || elements.is_empty() => vec![piece(name, String::new(), None)],
        PartKind::File => {
            let files = elements.iter().map(|file| file_piece(name, media, file));
            files.collect::<Result<_, _>>()?
        }
        PartKind::Joined(separator) => vec![piece(name, form::join(name, value, separator)?, None)],
        PartKind::DeepObject | PartKind::Exploded => {
            let mut pairs = Vec::new();
            match kind {
                PartKind::Exploded => form::explode(name, value, &mut pairs),
                _ => form::flatten(name, value, true, &mut pairs),
            }
            let pairs = pairs.into_iter();
            pairs.map(|(name, text)| piece(&name, text, None)).collect()
        }
        PartKind::Plain => elements
            .iter()
            .map(|element| match wire::text(element) {
                Some(text) => piece(name, text, declared),
                None => piece(name, element.to_string(), declared.or(Some(JSON))),
            })
            .collect(),
    })
}

/// A file is an object with `content` or `content_base64`, or else just its text.
fn file_piece(name: &str, offered: &str, file: &Json) -> Result<Piece, String> {
    let text = |key: &str| file[key].as_str();
    // When one takes over from the other, the other may be there as the empty text.
    let encoded =
        text("content_base64").filter(|text| !text.is_empty() || file["content"].is_null());
    let content = match (encoded, text("content").or(file.as_str())) {
        (Some(encoded), _) => base64::engine::general_purpose::STANDARD
            .decode(encoded.split_ascii_whitespace().collect::<String>())
            .map_err(|_| format!("`content_base64` of the file `{name}` is not base64. Use `filebase64(PATH)` to encode a file."))?,
        (None, Some(plain)) => plain.into(),
        (None, None) => {
            return Err(format!("The file `{name}` has neither `content` nor `content_base64`."));
        }
    };
    // Servers take a part with an empty file name for a file that was not chosen.
    let filename = text("filename")
        .filter(|text| !text.is_empty())
        .unwrap_or(name);
    let media = text("content_type")
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| media_for(filename, offered));
    if media.contains(char::is_control) {
        return Err(format!(
            "`content_type` of the file `{name}` has a line break or another control character."
        ));
    }
    Ok(Piece {
        name: name.to_owned(),
        filename: Some(filename.to_owned()),
        media: Some(media.to_owned()),
        content,
    })
}

/// Of the media types that the document offers, the one that the name's extension suggests.
fn media_for<'a>(filename: &str, offered: &'a str) -> &'a str {
    let extension = filename
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let subtype = format!("/{}", extension.replace("jpg", "jpeg"));
    let suggested = concrete(offered).find(|media| media.contains(&subtype));
    (suggested.or(concrete(offered).next())).unwrap_or("application/octet-stream")
}

/// The media types in a list, but for ranges such as `image/*`.
fn concrete(offered: &str) -> impl Iterator<Item = &str> {
    let all = offered.split(',').map(str::trim);
    all.filter(|media| media.contains('/') && !media.contains(|c: char| c == '*' || c.is_control()))
}

impl Piece {
    fn head(&self) -> String {
        let mut head = format!(
            "Content-Disposition: form-data; name={}",
            quoted(&self.name)
        );
        if let Some(filename) = &self.filename {
            head += &format!("; filename={}", quoted(filename));
        }
        if let Some(media) = &self.media {
            head += &format!("\r\nContent-Type: {media}");
        }
        head
    }
}

/// As browsers quote a name. A backslash is doubled too, or a last one would escape the quote.
fn quoted(name: &str) -> String {
    let name = name.replace('\\', r"\\").replace('"', "%22");
    format!("\"{}\"", name.replace('\r', "%0D").replace('\n', "%0A"))
}
