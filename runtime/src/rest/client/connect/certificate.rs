//! The few fields of an X.509 certificate that are needed where rustls will not read it: it
//! refuses version 1, and never looks at a common name.

use std::time::Duration;

use der::asn1::{AnyRef, GeneralizedTime, ObjectIdentifier, UtcTime};
use der::{Decode, Encode, Reader, SliceReader, Tag, Tagged};

const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");

pub struct Certificate<'a> {
    /// Since the Unix epoch.
    pub not_before: Duration,
    pub not_after: Duration,
    pub common_name: Option<&'a [u8]>,
    /// A whole `SubjectPublicKeyInfo`.
    pub public_key: Vec<u8>,
}

impl<'a> Certificate<'a> {
    /// The layout is that of RFC 5280, section 4.1.
    pub fn parse(bytes: &'a [u8]) -> der::Result<Self> {
        let malformed = || Tag::Sequence.value_error();
        let signed = members(AnyRef::from_der(bytes)?)?;
        let mut fields = members(*signed.first().ok_or_else(malformed)?)?;
        // The tagged ones are those that version 1 lacks.
        fields.retain(|field| !field.tag().is_context_specific());
        let [_serial, _algorithm, _issuer, validity, subject, public_key] = fields[..] else {
            return Err(malformed());
        };
        let [not_before, not_after] = members(validity)?[..] else {
            return Err(malformed());
        };
        let mut key = vec![0; public_key.encoded_len()?.try_into()?];
        public_key.encode_to_slice(&mut key)?;
        Ok(Self {
            not_before: time(not_before)?,
            not_after: time(not_after)?,
            common_name: common_name(subject)?,
            public_key: key,
        })
    }
}

/// What a sequence or a set holds.
fn members(whole: AnyRef<'_>) -> der::Result<Vec<AnyRef<'_>>> {
    let mut reader = SliceReader::new(whole.value())?;
    let mut members = Vec::new();
    while !reader.is_finished() {
        members.push(reader.decode()?);
    }
    Ok(members)
}

fn time(field: AnyRef) -> der::Result<Duration> {
    Ok(match field.tag() {
        Tag::UtcTime => field.decode_as::<UtcTime>()?.to_unix_duration(),
        _ => field.decode_as::<GeneralizedTime>()?.to_unix_duration(),
    })
}

/// Of several, the last is the most specific.
fn common_name(subject: AnyRef<'_>) -> der::Result<Option<&[u8]>> {
    let mut found = None;
    for group in members(subject)? {
        for pair in members(group)? {
            if let [kind, value] = members(pair)?[..]
                && kind.decode_as() == Ok(COMMON_NAME)
            {
                found = Some(value.value());
            }
        }
    }
    Ok(found)
}
