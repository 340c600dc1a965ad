//! The few fields of an X.509 certificate that are needed where rustls will not read it: it
//! refuses version 1, never looks at a common name, and takes any trusted certificate for a CA's.

use std::time::Duration;

use der::asn1::{AnyRef, BitStringRef, GeneralizedTime, ObjectIdentifier, UtcTime};
use der::{Decode, Encode, Reader, SliceReader, Tag, Tagged};
use rustls::CertificateError;
use rustls::pki_types::UnixTime;

const COMMON_NAME: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.4.3");
const KEY_USAGE: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.15");
const BASIC_CONSTRAINTS: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.5.29.19");
/// `keyCertSign`, in the first byte of the key usage.
const SIGNS_CERTIFICATES: u8 = 0b100;

pub struct Certificate<'a> {
    /// Since the Unix epoch.
    not_before: Duration,
    not_after: Duration,
    pub issuer: &'a [u8],
    pub subject: &'a [u8],
    /// Whether it may vouch for other certificates.
    pub is_authority: bool,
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
        let tagged = |number| {
            let mut all = fields.iter().copied();
            all.find(|field| {
                field.tag().is_context_specific() && field.tag().number().value() == number
            })
        };
        let (version, extensions) = (tagged(0), tagged(3));
        fields.retain(|field| !field.tag().is_context_specific());
        let [_serial, _algorithm, issuer, validity, subject, public_key] = fields[..] else {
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
            issuer: issuer.value(),
            subject: subject.value(),
            is_authority: match extensions {
                Some(extensions) => allows_issuing(extensions)?,
                // Version 1 cannot say. As in OpenSSL, only a self-issued one is taken for a root.
                None => version.is_none() && issuer == subject,
            },
            common_name: common_name(subject)?,
            public_key: key,
        })
    }

    pub fn check_dates(&self, now: UnixTime) -> Result<(), CertificateError> {
        match Duration::from_secs(now.as_secs()) {
            now if now < self.not_before => Err(CertificateError::NotValidYet),
            now if now > self.not_after => Err(CertificateError::Expired),
            _ => Ok(()),
        }
    }
}

/// Whether the extensions have `CA:TRUE`, and no key usage that forbids signing certificates.
fn allows_issuing(tagged: AnyRef<'_>) -> der::Result<bool> {
    let (mut is_authority, mut may_sign) = (false, true);
    for extension in members(AnyRef::from_der(tagged.value())?)? {
        let [kind, .., content] = members(extension)?[..] else {
            continue;
        };
        if kind.decode_as() == Ok(BASIC_CONSTRAINTS) {
            let constraints = members(AnyRef::from_der(content.value())?)?;
            is_authority = constraints
                .first()
                .is_some_and(|flag| flag.decode_as() == Ok(true));
        } else if kind.decode_as() == Ok(KEY_USAGE) {
            let usage = BitStringRef::from_der(content.value())?.raw_bytes();
            may_sign = usage
                .first()
                .is_some_and(|bits| bits & SIGNS_CERTIFICATES != 0);
        }
    }
    Ok(is_authority && may_sign)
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
