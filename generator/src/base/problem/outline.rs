//! Where each key of a JSON or YAML text is.
//!
//! Both parsers lend a key or a string straight from the text unless it has escapes, so its
//! address gives its place.

use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use tfsmith_runtime::text::unescape_step;

#[derive(Default)]
pub struct Outline {
    /// Its key, or the first text in an item of a list. Empty if that is not known.
    span: Range<usize>,
    /// The text at `span`, if that is spelled with escapes.
    unescaped: Option<Box<str>>,
    is_list: bool,
    children: Vec<Outline>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let from_json = || {
            let mut parser = serde_json::Deserializer::from_str(text);
            Node(text).deserialize(&mut parser).ok()
        };
        let from_yaml = || {
            serde_yaml::Deserializer::from_str(text)
                .map_while(|document| Node(text).deserialize(document).ok())
                .find(|outline| !outline.children.is_empty())
        };
        from_json().or_else(from_yaml).unwrap_or_default()
    }

    /// The bytes of `text` that a JSON pointer leads to, or comes nearest to.
    pub fn span(&self, text: &str, pointer: &str) -> Range<usize> {
        let (mut node, mut nearest) = (self, 0..0);
        for step in pointer.split('/').skip(1) {
            let Some(child) = node.child(text, &unescape_step(step)) else {
                break;
            };
            node = child;
            if !node.span.is_empty() {
                nearest = node.span.clone();
            }
        }
        nearest
    }

    fn child(&self, text: &str, step: &str) -> Option<&Self> {
        if self.is_list {
            return self.children.get(step.parse::<usize>().ok()?);
        }
        let named = |name: &str| {
            let mut last_first = self.children.iter().rev();
            last_first.find(|child| {
                child
                    .unescaped
                    .as_deref()
                    .unwrap_or(&text[child.span.clone()])
                    == name
            })
        };
        named(step).or_else(|| match named("<<")? {
            merged if merged.is_list => merged.children.iter().find_map(|m| m.child(text, step)),
            merged => merged.child(text, step),
        })
    }

    fn holding(children: Vec<Self>, is_list: bool) -> Self {
        let mut spans = children.iter().map(|child| child.span.clone());
        Self {
            span: spans.find(|span| !span.is_empty()).unwrap_or_default(),
            unescaped: None,
            is_list,
            children,
        }
    }
}

#[derive(Clone, Copy)]
struct Node<'t>(&'t str);

impl<'de> DeserializeSeed<'de> for Node<'_> {
    type Value = Outline;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Outline, D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Reads a key as text, even if it looks like a number.
struct Key<'t>(&'t str);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = Outline;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Outline, D::Error> {
        deserializer.deserialize_str(Node(self.0))
    }
}

macro_rules! without_place {
    ($($method:ident($($type:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<Outline, E> {
            Ok(Outline::default())
        })*
    };
}

impl<'de> Visitor<'de> for Node<'_> {
    type Value = Outline;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    without_place!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64),
        visit_unit(),
        visit_none()
    );

    fn visit_str<E>(self, text: &str) -> Result<Outline, E> {
        Ok(Outline {
            unescaped: Some(text.into()),
            ..Outline::default()
        })
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Outline, E> {
        if !self.0.as_bytes().as_ptr_range().contains(&text.as_ptr()) {
            return self.visit_str(text);
        }
        let start = text.as_ptr().addr() - self.0.as_ptr().addr();
        Ok(Outline {
            span: start..start + text.len(),
            ..Outline::default()
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Outline, A::Error> {
        let (_, content) = tagged.variant::<de::IgnoredAny>()?;
        content.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Outline, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Outline::holding(items, true))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut mapping: A) -> Result<Outline, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = mapping.next_key_seed(Key(self.0))? {
            let value = mapping.next_value_seed(self)?;
            entries.push(Outline {
                span: if key.unescaped.is_some() {
                    value.span
                } else {
                    key.span
                },
                unescaped: key.unescaped,
                ..value
            });
        }
        Ok(Outline::holding(entries, false))
    }
}
