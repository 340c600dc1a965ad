//! Finds the line of a value. Trees carry no positions, so this parses again and fails on purpose
//! at that value, since the parser's error then says where it was.

use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

const FOUND: &str = "the sought value";

pub fn position(content: &str, steps: &[&str]) -> Option<(usize, usize)> {
    if content.trim_start().starts_with(['{', '[']) {
        let error = Seek(steps)
            .deserialize(&mut serde_json::Deserializer::from_str(content))
            .err()?;
        return error
            .to_string()
            .contains(FOUND)
            .then(|| (error.line(), error.column()));
    }
    let error = Seek(steps)
        .deserialize(serde_yaml::Deserializer::from_str(content).next()?)
        .err()?;
    error
        .location()
        .filter(|_| error.to_string().contains(FOUND))
        .map(|at| (at.line(), at.column()))
}

#[derive(Clone, Copy)]
struct Seek<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_empty() {
            FOUND
        } else {
            "a container"
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<(), A::Error> {
        let (step, rest) = self
            .0
            .split_first()
            .ok_or_else(|| de::Error::custom(FOUND))?;
        for _ in 0..step.parse().unwrap_or(0_usize) {
            sequence.next_element::<IgnoredAny>()?;
        }
        sequence.next_element_seed(Seek(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<(), A::Error> {
        let (step, rest) = self
            .0
            .split_first()
            .ok_or_else(|| de::Error::custom(FOUND))?;
        while let Some(is_step) = mapping.next_key_seed(Key {
            step,
            last: rest.is_empty(),
        })? {
            match is_step {
                true => return mapping.next_value_seed(Seek(rest)),
                false => _ = mapping.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

/// The last step stops at its key, which is on a better line than a value that starts below it.
struct Key<'a> {
    step: &'a str,
    last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<bool, E> {
        if key == self.step && self.last {
            Err(E::custom(FOUND))
        } else {
            Ok(key == self.step)
        }
    }
}
