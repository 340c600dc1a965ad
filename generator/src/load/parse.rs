//! One visitor for JSON and YAML, which takes what the stock ones refuse or get wrong: integers
//! past 64 bits, keys that are not strings, merge keys and duplicate keys.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value as Json};

use super::Text;
use crate::problem::{self, Problem};

/// What a tree may cost in memory, aliases expanded. The largest public documents need a tenth.
const LARGEST_TREE: usize = 768 << 20;
const NODE_COST: usize = 192;
/// Both parsers stop at this depth.
const DEEPEST: usize = 128;
/// How `serde_json` hands over a number that it keeps as text.
const NUMBER_KEY: &str = "$serde_json::private::Number";

pub fn parse(text: &Text, warnings: &mut Vec<Problem>) -> Result<Json, Problem> {
    problem::remember(&text.location.to_string(), &text.content);
    let content = text.content.trim_start();
    if content.is_empty() {
        return Err(Problem::new(
            &text.location,
            "is empty",
            "check that the download or export finished",
        ));
    }
    if content.starts_with('<') {
        let message = "is an HTML or XML page, not JSON or YAML";
        return Err(Problem::new(
            &text.location,
            message,
            "it may be a login page or a documentation viewer; save the raw document instead",
        ));
    }
    let (tree, duplicates) = if content.starts_with(['{', '[']) {
        // YAML's flow style looks like JSON, and also allows trailing commas.
        from_json(text).or_else(|error| {
            if error.final_word {
                Err(error)
            } else {
                from_yaml(text).map_err(|_| error)
            }
        })
    } else {
        from_yaml(text)
    }
    .map_err(|failure| failure.problem)?;
    for mut steps in duplicates {
        steps.reverse();
        warnings.push(Problem::new(
            text.place(&steps),
            format!("`{}` is given twice; the last one counts", steps.join(".")),
            "remove one of them",
        ));
    }
    Ok(tree)
}

type Parsed = (Json, Vec<Vec<String>>);

struct Failure {
    problem: Problem,
    /// No other parser would do better.
    final_word: bool,
}

fn from_json(text: &Text) -> Result<Parsed, Failure> {
    let state = State::default();
    let mut parser = serde_json::Deserializer::from_str(&text.content);
    let tree = Node(&state)
        .deserialize(&mut parser)
        .and_then(|tree| parser.end().map(|()| tree));
    let tree = tree.map_err(|error| {
        // This parser counts a column in bytes.
        let line = text.content.lines().nth(error.line().saturating_sub(1));
        let characters = line.unwrap_or_default().char_indices();
        let column = characters
            .take_while(|(at, _)| *at < error.column())
            .count();
        failure(
            text,
            "JSON",
            &error,
            Some((error.line(), column)),
            error.is_eof(),
        )
    })?;
    Ok((tree, state.duplicates.take()))
}

fn from_yaml(text: &Text) -> Result<Parsed, Failure> {
    if let Some(line) = too_deep(&text.content) {
        return Err(failure(
            text,
            "YAML",
            &"recursion limit exceeded",
            Some((line, 1)),
            false,
        ));
    }
    let state = State::default();
    let mut tree = Json::Null;
    // A `---` at the end opens a second, empty document.
    for document in serde_yaml::Deserializer::from_str(&text.content) {
        let next = Node(&state).deserialize(document).map_err(|error| {
            failure(
                text,
                "YAML",
                &error,
                error.location().map(|at| (at.line(), at.column())),
                error.to_string().contains("end of stream"),
            )
        })?;
        if !next.is_null() && !std::mem::replace(&mut tree, next).is_null() {
            let problem = Problem::new(
                &text.location,
                "holds more than one YAML document",
                "split it at `---` and give one part",
            );
            return Err(Failure {
                problem,
                final_word: true,
            });
        }
    }
    Ok((tree, state.duplicates.take()))
}

/// The YAML scanner takes quadratic time over nested brackets before its own limit applies. Brackets
/// in text count here too, hence the wide margin.
fn too_deep(content: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let deep = |line: &str| {
        line.bytes().any(|byte| {
            depth = match byte {
                b'[' | b'{' => depth + 1,
                b']' | b'}' => depth.saturating_sub(1),
                _ => depth,
            };
            depth > 16 * DEEPEST
        })
    };
    content.lines().position(deep).map(|index| index + 1)
}

fn failure(
    text: &Text,
    format: &str,
    error: &dyn fmt::Display,
    at: Option<(usize, usize)>,
    truncated: bool,
) -> Failure {
    let place = at.map_or_else(
        || text.location.to_string(),
        |(line, column)| format!("{}:{line}:{column}", text.location),
    );
    let cause = error.to_string();
    let limit = if cause.contains("recursion limit") {
        Some(format!("is nested more than {DEEPEST} levels deep"))
    } else if cause.contains("repetition limit") || cause.contains(TOO_LARGE) {
        Some(format!(
            "would take more than {} MiB with its aliases expanded",
            LARGEST_TREE >> 20
        ))
    } else {
        None
    };
    let final_word = limit.is_some() || truncated;
    let problem = match limit {
        Some(message) => Problem::new(
            place,
            message,
            "that is past tfsmith's limit; use `$ref` for what repeats or recurs",
        ),
        None if truncated => Problem::new(
            place,
            format!("ends in the middle of its {format}: {cause}"),
            "it may be truncated; download or export it again",
        ),
        None => Problem::new(
            place,
            format!("is not valid {format}: {cause}"),
            "correct the syntax there",
        ),
    };
    Failure {
        problem,
        final_word,
    }
}

const TOO_LARGE: &str = "the tree is too large";

#[derive(Default)]
struct State {
    cost: Cell<usize>,
    /// The way to each repeated key, innermost step first.
    duplicates: RefCell<Vec<Vec<String>>>,
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a State);

impl Node<'_> {
    fn charge<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.cost.set(self.0.cost.get() + bytes);
        if self.0.cost.get() > LARGEST_TREE {
            Err(E::custom(TOO_LARGE))
        } else {
            Ok(())
        }
    }

    /// Reads a child, and adds `step` to the way to any duplicates found in it.
    fn child<T>(self, step: impl Fn() -> String, read: impl FnOnce() -> T) -> T {
        let known = self.0.duplicates.borrow().len();
        let child = read();
        self.0.duplicates.borrow_mut()[known..]
            .iter_mut()
            .for_each(|steps| steps.push(step()));
        child
    }
}

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Json;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        self.charge(NODE_COST)?;
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_numbers {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E>(self, number: $type) -> Result<Json, E> {
            Ok(number.to_string().parse().map_or(Json::Null, Json::Number))
        })*
    };
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_numbers!(
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128)
    );

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(number.into())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json, E> {
        Ok(flag.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Json, E> {
        self.charge(text.len())?;
        Ok(text.into())
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_none<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    /// A YAML tag, which says nothing that a document needs.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Json, A::Error> {
        tagged
            .variant::<de::IgnoredAny>()?
            .1
            .newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Json, A::Error> {
        let mut items = Vec::new();
        loop {
            let index = items.len();
            match self.child(|| index.to_string(), || sequence.next_element_seed(self))? {
                Some(item) => items.push(item),
                None => return Ok(Json::Array(items)),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Json, A::Error> {
        let mut entries = Map::new();
        let mut merged = Vec::new();
        while let Some(key) = mapping.next_key::<String>()? {
            self.charge(key.len())?;
            match self.child(|| key.clone(), || mapping.next_value_seed(self))? {
                Json::String(text) if key == NUMBER_KEY => {
                    return Ok(text.parse().map_or(Json::Null, Json::Number));
                }
                Json::Array(sources) if key == "<<" => merged.extend(sources),
                source @ Json::Object(_) if key == "<<" => merged.push(source),
                value => match entries.entry(key) {
                    Entry::Vacant(entry) => _ = entry.insert(value),
                    Entry::Occupied(mut entry) => {
                        if self.0.duplicates.borrow().len() < 100 {
                            self.0
                                .duplicates
                                .borrow_mut()
                                .push(vec![entry.key().clone()]);
                        }
                        entry.insert(value);
                    }
                },
            }
        }
        if merged.is_empty() {
            return Ok(Json::Object(entries));
        }
        // Merged keys come first, as they would if written out; earlier sources win over later.
        let mut all = Map::new();
        for source in merged {
            let Json::Object(source) = source else {
                continue;
            };
            source
                .into_iter()
                .for_each(|(key, value)| _ = all.entry(key).or_insert(value));
        }
        all.extend(entries);
        Ok(Json::Object(all))
    }
}
