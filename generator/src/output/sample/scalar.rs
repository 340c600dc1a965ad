//! A string, number or boolean that passes an attribute's validators.

use serde_json::{Value as Json, json};

use super::pattern;
use crate::spec::{Type, Validator, compare_numbers, plain_text};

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
            .find(|value| value != "" && wanted.accepts(value))
    });
    // Documents often leave the quotes off an example that looks like a number.
    let given = given.map(|value| match value {
        Json::Number(number) if *wanted.of == Type::String => number.as_str().into(),
        other => other,
    });
    // Some tools fill every example with the name of its type, and a response's may be masked.
    let is_telling = |value: &Json| {
        let is_filler = |text: &str| text == "string" || text.chars().all(|c| c == '*');
        !value.as_str().is_some_and(is_filler)
    };
    let mut valid = Vec::new();
    for value in given
        .filter(|value| is_telling(value) && wanted.accepts(value))
        .chain(made)
    {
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
                let usual = match self.name.rsplit('_').next().unwrap_or_default() {
                    "port" => 8080.0,
                    "ttl" => 3600.0,
                    "timeout" | "interval" | "seconds" => 60.0,
                    _ => 1.0,
                };
                let numbers = [step + usual, step + 1.0]
                    .into_iter()
                    .chain(near)
                    .chain([middle]);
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

    /// What a person might write, going by the format, or else by the name's last word.
    fn natural(&self, edition: usize) -> String {
        let format = self
            .format
            .or((*self.of == Type::DateTime).then_some("date-time"));
        let mut hints = format.into_iter().chain(self.name.rsplit('_').next());
        let found = hints.find_map(|hint| natural(hint, self.owner, edition));
        found.unwrap_or_else(|| format!("example{}", suffix(edition)))
    }

    fn texts(&self, edition: usize) -> impl Iterator<Item = String> {
        let (natural, number) = (self.natural(edition), edition + 1);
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
            natural.replace('_', "-"),
            format!("example{}", suffix(edition)),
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

fn suffix(edition: usize) -> String {
    match edition {
        0 => String::new(),
        _ => (edition + 1).to_string(),
    }
}

fn natural(hint: &str, owner: &str, edition: usize) -> Option<String> {
    let (number, suffix, day) = (edition + 1, suffix(edition), edition % 28 + 1);
    let either = |first: &str, second: &str| [first, second][edition % 2].to_owned();
    Some(match hint {
        "date-time" => format!("2030-01-{day:02}T12:00:00Z"),
        "date" => format!("2030-01-{day:02}"),
        "time" => either("12:00:00", "18:30:00"),
        "email" => format!("example{suffix}@example.com"),
        "uri" | "url" | "endpoint" | "website" | "homepage" => {
            format!("https://example.com/{suffix}")
        }
        "uuid" => format!("00000000-0000-4000-8000-{number:012}"),
        "hostname" | "host" | "domain" => format!("host{suffix}.example.com"),
        "ipv4" | "ip" => format!("192.0.2.{}", number % 255),
        "ipv6" => format!("2001:db8::{number:x}"),
        "cidr" | "subnet" => format!("10.{}.0.0/16", edition % 255),
        "byte" => either("ZXhhbXBsZQ==", "b3RoZXI="),
        "decimal" => either("12.50", "20.00"),
        "color" | "colour" => either("#336699", "#993366"),
        "timezone" => either("Europe/Paris", "Asia/Tokyo"),
        "country" => either("FR", "JP"),
        "currency" => either("EUR", "JPY"),
        "language" | "locale" => either("en", "fr"),
        "cron" => either("0 3 * * *", "30 4 * * *"),
        "branch" => either("main", "develop"),
        "password" => format!("Change-me-{number}"),
        "description" | "comment" | "note" | "notes" | "summary" => {
            format!("Managed by Terraform {suffix}")
                .trim_end()
                .to_owned()
        }
        "title" if !owner.is_empty() => format!("Example {}{suffix}", owner.replace('_', " ")),
        "name" | "username" | "slug" if !owner.is_empty() => format!("example_{owner}{suffix}"),
        _ => return None,
    })
}

fn obeys(rule: &Validator, value: &Json) -> bool {
    let text = plain_text(value);
    let order = |bound: &str| compare_numbers(&text, bound).filter(|_| value.is_number());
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
        Validator::Pattern(source) => tfsmith_runtime::pattern::finds(source, &text) != Some(false),
        _ => true,
    }
}
