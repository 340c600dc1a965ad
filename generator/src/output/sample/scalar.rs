//! A string, number or boolean that passes an attribute's validators.

use serde_json::{Value as Json, json};

use super::pattern;
use crate::spec::{Type, Validator, plain_text};

pub struct Wanted<'a> {
    pub owner: &'a str,
    pub name: &'a str,
    pub of: &'a Type,
    pub format: Option<&'a str>,
    pub rules: &'a [Validator],
}

/// The valid value numbered `edition` among `given` and then made-up ones, or the last there is.
pub fn scalar(wanted: &Wanted, given: impl Iterator<Item = Json>, edition: usize) -> Json {
    let made = (0..=edition).flat_map(|edition| {
        wanted
            .candidates(edition)
            .find(|value| wanted.accepts(value))
    });
    // Documents often leave the quotes off an example that looks like a number.
    let given = given.map(|value| match value {
        Json::Number(number) if *wanted.of == Type::String => number.as_str().into(),
        other => other,
    });
    let mut valid = Vec::new();
    for value in given.filter(|value| wanted.accepts(value)).chain(made) {
        valid.extend((!valid.contains(&value)).then_some(value));
        if valid.len() > edition {
            break;
        }
    }
    valid
        .pop()
        .or_else(|| wanted.candidates(0).next())
        .unwrap_or_default()
}

impl Wanted<'_> {
    pub fn accepts(&self, value: &Json) -> bool {
        let fits = match self.of {
            Type::Bool => value.is_boolean(),
            Type::Integer => value.is_i64() || value.is_u64(),
            Type::Number | Type::Float32 | Type::Float64 => value.is_number(),
            _ => value.is_string(),
        };
        fits && self.rules.iter().all(|rule| obeys(rule, value))
    }

    fn candidates(&self, edition: usize) -> Box<dyn Iterator<Item = Json> + '_> {
        let is_text = matches!(self.of, Type::String | Type::DateTime);
        if let Some(Validator::OneOf(choices)) = self
            .rules
            .iter()
            .find(|rule| matches!(rule, Validator::OneOf(_)))
        {
            let choices = choices.iter().cycle().skip(edition).take(choices.len());
            return Box::new(choices.map(move |text| {
                if is_text {
                    json!(text)
                } else {
                    text.parse().unwrap_or_default()
                }
            }));
        }
        match self.of {
            Type::Bool => Box::new([json!(edition.is_multiple_of(2))].into_iter()),
            _ if is_text => Box::new(self.texts(edition).map(Json::from)),
            _ => {
                let bounds: Vec<f64> = self
                    .rules
                    .iter()
                    .filter_map(|rule| match rule {
                        Validator::AtLeast(bound)
                        | Validator::Above(bound)
                        | Validator::AtMost(bound)
                        | Validator::Below(bound) => bound.parse().ok(),
                        _ => None,
                    })
                    .collect();
                let (step, middle) = (edition as f64, bounds.iter().sum::<f64>() / 2.0);
                let near = bounds.into_iter().flat_map(move |bound| {
                    [
                        bound + step,
                        bound + step + 1.0,
                        bound - step,
                        bound - step - 1.0,
                    ]
                });
                let numbers = [step + 1.0].into_iter().chain(near).chain([middle]);
                Box::new(numbers.map(|number| {
                    if number.fract() == 0.0 {
                        json!(number as i64)
                    } else {
                        json!(number)
                    }
                }))
            }
        }
    }

    fn texts(&self, edition: usize) -> impl Iterator<Item = String> {
        let (number, suffix) = (
            edition + 1,
            if edition == 0 {
                String::new()
            } else {
                (edition + 1).to_string()
            },
        );
        let day = edition % 28 + 1;
        let format = if *self.of == Type::DateTime {
            Some("date-time")
        } else {
            self.format
        };
        let natural = match format.or(self.name.rsplit('_').next()).unwrap_or_default() {
            "date-time" => format!("2030-01-{day:02}T12:00:00Z"),
            "date" => format!("2030-01-{day:02}"),
            "email" => format!("example{suffix}@example.com"),
            "uri" | "url" | "endpoint" | "website" => format!("https://example.com/{suffix}"),
            "uuid" => format!("00000000-0000-4000-8000-{number:012}"),
            "hostname" | "host" | "domain" => format!("host{suffix}.example.com"),
            "ipv4" | "ip" => format!("192.0.2.{}", number % 255),
            "ipv6" => format!("2001:db8::{number:x}"),
            "cidr" => format!("10.{}.0.0/16", edition % 255),
            "byte" => ["ZXhhbXBsZQ==", "b3RoZXI="][edition % 2].to_owned(),
            "password" => format!("Change-me-{number}"),
            "name" | "username" | "slug" if !self.owner.is_empty() => {
                format!("example_{}{suffix}", self.owner)
            }
            _ => format!("example{suffix}"),
        };
        let shortest = self
            .rules
            .iter()
            .find_map(|rule| {
                if let Validator::MinLength(length) = rule {
                    Some((*length).min(10_000) as usize)
                } else {
                    None
                }
            })
            .unwrap_or(1);
        let letter = char::from(b'a' + (edition % 26) as u8);
        let plain = [
            format!("example{suffix}"),
            format!("{natural:a<shortest$}"),
            letter.to_string().repeat(shortest),
            number.to_string(),
        ];
        let patterns = self.rules.iter().filter_map(|rule| {
            if let Validator::Pattern(pattern) = rule {
                Some(pattern)
            } else {
                None
            }
        });
        let matching = patterns.flat_map(move |text| {
            [1, 0, 4, shortest]
                .into_iter()
                .filter_map(move |repeats| pattern::matching(text, repeats, edition))
        });
        [natural].into_iter().chain(plain).chain(matching)
    }
}

fn obeys(rule: &Validator, value: &Json) -> bool {
    let text = plain_text(value);
    let order = |bound: &str| value.as_f64()?.partial_cmp(&bound.parse().ok()?);
    match rule {
        Validator::OneOf(choices) => {
            choices.contains(&text)
                || choices
                    .iter()
                    .any(|choice| order(choice).is_some_and(|order| order.is_eq()))
        }
        Validator::AtLeast(bound) => order(bound).is_none_or(|order| order.is_ge()),
        Validator::AtMost(bound) => order(bound).is_none_or(|order| order.is_le()),
        Validator::Above(bound) => order(bound).is_none_or(|order| order.is_gt()),
        Validator::Below(bound) => order(bound).is_none_or(|order| order.is_lt()),
        Validator::MinLength(length) => text.chars().count() as u64 >= *length,
        Validator::MaxLength(length) => text.chars().count() as u64 <= *length,
        Validator::Pattern(source) => pattern::finds(source, &text) != Some(false),
        _ => true,
    }
}
