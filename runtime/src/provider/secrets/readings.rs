//! What a text says once its escapes and encodings are undone.
//!
//! A secret has endless escaped spellings and one plain one, so the text is decoded rather than the
//! secret encoded. Each scheme is undone by itself, since a secret may hold what looks like an
//! escape in another.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// Enough for three or four schemes, one inside the other.
const MOST_READINGS: usize = 64;
/// Shorter runs of letters and digits are words more often than not.
const SHORTEST_ENCODED: usize = 8;

/// Reads one escape at the start of a text, and gives its length and its meaning.
type Scheme = fn(&str) -> Option<(usize, String)>;

const SCHEMES: [Scheme; 7] = [backslash, entity, percent, form, sql, base64, hex];

pub struct Reading {
    pub text: String,
    /// For each byte of `text`, the bytes of the original that it came from.
    sources: Vec<Range<usize>>,
}

/// The text as it stands, and then its other readings, least decoded first.
pub fn of(text: &str) -> Vec<Reading> {
    let mut readings = vec![Reading {
        text: text.to_owned(),
        sources: (0..text.len()).map(|index| index..index + 1).collect(),
    }];
    let mut next = 0;
    while next < readings.len() && readings.len() < MOST_READINGS {
        for scheme in SCHEMES {
            let decoded = readings[next].decode(scheme);
            if readings.iter().all(|known| known.text != decoded.text) {
                readings.push(decoded);
            }
        }
        next += 1;
    }
    readings
}

impl Reading {
    pub fn source_of(&self, span: Range<usize>) -> Range<usize> {
        if span.is_empty() {
            return 0..0;
        }
        self.sources[span.start].start..self.sources[span.end - 1].end
    }

    fn decode(&self, scheme: Scheme) -> Self {
        let (mut text, mut sources, mut start) = (String::new(), Vec::new(), 0);
        while let Some(first) = self.text[start..].chars().next() {
            let escape = scheme(&self.text[start..]);
            let span = start..start + escape.as_ref().map_or(first.len_utf8(), |found| found.0);
            match escape {
                Some((_, meaning)) if meaning != self.text[span.clone()] => {
                    text.push_str(&meaning);
                    sources.resize(text.len(), self.source_of(span.clone()));
                }
                _ => {
                    text.push_str(&self.text[span.clone()]);
                    sources.extend_from_slice(&self.sources[span.clone()]);
                }
            }
            start = span.end;
        }
        Self { text, sources }
    }
}

/// The escapes of JSON, and of the string literals of most languages.
fn backslash(text: &str) -> Option<(usize, String)> {
    let rest = text.strip_prefix('\\')?;
    let character = |length, code| Some((length, char::from_u32(code)?.to_string()));
    match rest.chars().next()? {
        'x' => bytes(text, "\\x", 2, 16),
        '0'..='3' => bytes(text, "\\", 3, 8),
        'U' => character(10, digits(&rest[1..], 8, 16)?),
        'u' if rest.starts_with("u{") => {
            let count = rest[2..].bytes().take(7).position(|byte| byte == b'}')?;
            character(count + 4, digits(&rest[2..], count, 16)?)
        }
        'u' => match digits(&rest[1..], 4, 16)? {
            high @ 0xd800..0xdc00 => {
                let low = digits(text[6..].strip_prefix("\\u")?, 4, 16)?;
                character(12, 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff))
            }
            code => character(6, code),
        },
        'b' => character(2, 8),
        'f' => character(2, 12),
        'n' => character(2, 10),
        'r' => character(2, 13),
        't' => character(2, 9),
        other if other.is_ascii_punctuation() => character(2, other.into()),
        _ => None,
    }
}

/// HTML's names for U+00A0 to U+00FF, in order.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";

fn entity(text: &str) -> Option<(usize, String)> {
    let rest = text.strip_prefix('&')?;
    let name = &rest[..rest.bytes().take(12).position(|byte| byte == b';')?];
    let character = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "euro" => '€',
        _ => char::from_u32(match name.strip_prefix('#') {
            Some(number) => match number.strip_prefix(['x', 'X']) {
                Some(hex) => u32::from_str_radix(hex, 16).ok()?,
                None => number.parse().ok()?,
            },
            None => 0xa0 + LATIN_1.split(' ').position(|known| known == name)? as u32,
        })?,
    };
    Some((name.len() + 2, character.to_string()))
}

fn percent(text: &str) -> Option<(usize, String)> {
    bytes(text, "%", 2, 16)
}

fn form(text: &str) -> Option<(usize, String)> {
    if text.starts_with('+') {
        Some((1, " ".into()))
    } else {
        percent(text)
    }
}

/// SQL and CSV double a quote. Two quotes that are a field's whole value are an empty text.
fn sql(text: &str) -> Option<(usize, String)> {
    fn after_quotes(text: &str) -> Option<&str> {
        text.strip_prefix("''").or(text.strip_prefix("\"\""))
    }
    if let Some(value) = text.strip_prefix([':', '=']) {
        let rest = after_quotes(value.trim_start_matches(' '))?;
        let whole = &text[..text.len() - rest.len()];
        let is_empty = rest.starts_with([',', '}', ']', ')', ' ', '\n']);
        return is_empty.then(|| (whole.len(), whole.to_owned()));
    }
    after_quotes(text).map(|_| (2, text[..1].to_owned()))
}

fn base64(text: &str) -> Option<(usize, String)> {
    let run = run_of(text, |c| c.is_ascii_alphanumeric() || "+/-_".contains(c))?;
    let padding = text[run.len()..].bytes().take(2).take_while(|b| *b == b'=');
    let whole = &text[..run.len() + padding.count()];
    let meaning = from_base64(run).unwrap_or_else(|| whole.to_owned());
    Some((whole.len(), meaning))
}

/// The text that `encoded` stands for in either alphabet of base64, if it stands for text.
pub fn from_base64(encoded: &str) -> Option<String> {
    let encoded = encoded.trim_end_matches('=');
    let standard = encoded.replace('-', "+").replace('_', "/");
    legible(STANDARD_NO_PAD.decode(standard).ok()?)
}

fn hex(text: &str) -> Option<(usize, String)> {
    let run = run_of(text, |c| c.is_ascii_hexdigit())?;
    let pairs = (0..run.len()).step_by(2);
    let bytes = pairs.map(|index| digits(&run[index..], 2, 16).map(|byte| byte as u8));
    let meaning = bytes.collect::<Option<_>>().and_then(legible);
    Some((run.len(), meaning.unwrap_or_else(|| run.to_owned())))
}

fn run_of(text: &str, belongs: fn(char) -> bool) -> Option<&str> {
    let length = text.find(|c| !belongs(c)).unwrap_or(text.len());
    (length >= SHORTEST_ENCODED).then(|| &text[..length])
}

fn legible(bytes: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(bytes).ok()?;
    (!text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text)
}

/// One character written as its bytes, each a prefix and `width` digits. A byte that starts no
/// UTF-8 sequence is taken for Latin-1, as Python writes it.
fn bytes(text: &str, prefix: &str, width: usize, radix: u32) -> Option<(usize, String)> {
    let step = prefix.len() + width;
    let byte = |index: usize| {
        let rest = text.get(index * step..)?.strip_prefix(prefix)?;
        u8::try_from(digits(rest, width, radix)?).ok()
    };
    let first = byte(0)?;
    let count = first.leading_ones().max(1) as usize;
    let sequence: Vec<_> = (0..count).map_while(byte).collect();
    Some(match String::from_utf8(sequence) {
        Ok(character) => (count * step, character),
        Err(_) => (step, char::from(first).to_string()),
    })
}

fn digits(text: &str, count: usize, radix: u32) -> Option<u32> {
    u32::from_str_radix(text.get(..count)?, radix).ok()
}
