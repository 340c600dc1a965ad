//! One visitor for JSON and YAML, which takes what the stock ones refuse or get wrong: integers
//! past 64 bits, keys that are not strings, merge keys and duplicate keys.

use std::cell::{Cell, RefCell};
use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value as Json};

/// What a tree may cost in memory, aliases expanded. The largest public documents need a tenth.
pub const LARGEST_TREE: usize = 768 << 20;
const NODE_COST: usize = 192;
/// How `serde_json` hands over a number that it keeps as text.
const NUMBER_KEY: &str = "$serde_json::private::Number";
pub const TOO_LARGE: &str = "the tree is too large";

#[derive(Default)]
pub struct State {
    cost: Cell<usize>,
    /// The path to each repeated key, innermost step first.
    pub duplicates: RefCell<Vec<Vec<String>>>,
    /// How many nodes have been met, which gives each its number.
    count: Cell<usize>,
    /// The numbers of the scalars that are not strings.
    typed: RefCell<Vec<usize>>,
    /// The numbers of the nodes to read as text. The parser tells how a scalar is spelled only when
    /// asked for text, and only an earlier reading can tell which nodes are scalars.
    as_text: Vec<usize>,
}

impl State {
    /// For reading the same YAML again, with each scalar as the text that was written.
    pub fn as_written(&self) -> Self {
        Self {
            as_text: self.typed.take(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a State);

impl Node<'_> {
    fn charge<E: de::Error>(self, bytes: usize) -> Result<(), E> {
        self.0.cost.set(self.0.cost.get() + bytes);
        if self.0.cost.get() > LARGEST_TREE {
            Err(E::custom(TOO_LARGE))
        } else {
            Ok(())
        }
    }

    /// Reads a child, and adds `step` to the path of any duplicates found in it.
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
        let number = self.0.count.replace(self.0.count.get() + 1);
        if self.0.as_text.binary_search(&number).is_ok() {
            return deserializer.deserialize_str(self);
        }
        let node = deserializer.deserialize_any(self)?;
        // A tag counts as a node around its scalar.
        let is_leaf = self.0.count.get() == number + 1;
        if is_leaf && matches!(node, Json::Null | Json::Bool(_) | Json::Number(_)) {
            self.0.typed.borrow_mut().push(number);
        }
        Ok(node)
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
