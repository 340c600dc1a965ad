//! Which element of one list is which element of another.
//!
//! Every pass indexes the elements by a digest, so the work grows linearly with their number.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::meaning::{
    ABSENT, digest, hash, in_any_order, input_digest, is_empty, loosely, mix, parse,
};
use super::shape::{Form, Shape};
use crate::rest::table::Mode;
use crate::value::{NULL, Value};

/// Each set of configured attributes costs one pass. Elements with rarer ones are paired by key.
const MOST_OUTLINES: usize = 64;
const KEY_NAMES: [&str; 6] = ["id", "uuid", "key", "name", "slug", "code"];

/// For each wanted element, the position of its partner among those found.
pub struct Pairs<'a> {
    element: Shape,
    wanted: &'a [Value],
    found: &'a [Value],
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Pairs<'a> {
    /// Pairs by content and by key. What a wanted element leaves null or unknown matches anything.
    pub fn certain(list: Shape, wanted: &'a [Value], found: &'a [Value]) -> Self {
        let (partners, taken) = (vec![None; wanted.len()], vec![false; found.len()]);
        let mut pairs = Self {
            element: list.element(),
            wanted,
            found,
            partners,
            taken,
        };
        if wanted.is_empty() || found.is_empty() {
            return pairs;
        }
        let element = pairs.element;
        let outlines: Vec<_> = wanted
            .iter()
            .map(|item| Outline::of(element, item))
            .collect();
        let matches = |i: usize| {
            outlines[i].digest(element, &wanted[i], false)
                == outlines[i].digest(element, &found[i], false)
        };
        if wanted.len() == found.len() && (0..wanted.len()).all(matches) {
            pairs.partners = (0..wanted.len()).map(Some).collect();
            pairs.taken.fill(true);
            return pairs;
        }
        if !list.field.keyed_by.is_empty() {
            pairs.by_unique(list.field.keyed_by);
        }
        pairs.by_content(&outlines, false);
        pairs.by_content(&outlines, true);
        pairs.by_evident_key();
        pairs
    }

    /// Pairs what was sent with the answer to it, where a rewritten object is still the same one.
    pub fn likely(list: Shape, wanted: &'a [Value], found: &'a [Value]) -> Self {
        let mut pairs = Self::certain(list, wanted, found);
        for field in pairs.element.fields().filter(|field| !field.is_computed()) {
            pairs.by_unique(&[field.name()]);
        }
        let (lonely, spare): (Vec<_>, Vec<_>) = (pairs.lonely().collect(), pairs.spare().collect());
        let composite = |item: &Value| pairs.element.form(item) != Form::Leaf;
        if lonely.len() == spare.len() && lonely.iter().all(|&index| composite(&wanted[index])) {
            lonely
                .into_iter()
                .zip(spare)
                .for_each(|(index, partner)| pairs.link(index, partner));
        }
        pairs
    }

    pub fn position(&self, index: usize) -> Option<usize> {
        self.partners[index]
    }

    /// The partner of a wanted element, or null.
    pub fn partner(&self, index: usize) -> &'a Value {
        self.partners[index].map_or(&NULL, |position| &self.found[position])
    }

    /// The wanted elements that have no partner.
    pub fn lonely(&self) -> impl Iterator<Item = usize> {
        (0..self.wanted.len()).filter(|&index| self.partners[index].is_none())
    }

    /// The found elements that have no partner.
    pub fn spare(&self) -> impl Iterator<Item = usize> {
        (0..self.found.len()).filter(|&position| !self.taken[position])
    }

    /// One digest of the spare elements, if there are any.
    pub fn spare_digest(&self) -> Option<u64> {
        self.spare().next()?;
        Some(in_any_order(self.spare().map(|position| {
            input_digest(self.element, &self.found[position])
        })))
    }

    pub fn is_permuted(&self) -> bool {
        !self.partners.iter().flatten().is_sorted()
    }

    fn link(&mut self, index: usize, position: usize) {
        self.partners[index] = Some(position);
        self.taken[position] = true;
    }

    fn by_content(&mut self, outlines: &[Outline], loose: bool) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        // The fullest outlines go first, as a sparse one would match their partners too.
        for index in self.lonely() {
            let outline = &outlines[index];
            groups
                .entry((std::cmp::Reverse(outline.size()), outline))
                .or_default()
                .push(index);
        }
        if groups.len() > MOST_OUTLINES {
            let element = self.element;
            self.by_digest(self.lonely().collect(), |item| input_digest(element, item));
        }
        for ((_, outline), indices) in groups.into_iter().take(MOST_OUTLINES) {
            let element = self.element;
            self.by_digest(indices, |item| outline.digest(element, item, loose));
        }
    }

    fn by_digest(&mut self, indices: Vec<usize>, digest: impl Fn(&Value) -> u64) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for position in self.spare() {
            waiting
                .entry(digest(&self.found[position]))
                .or_default()
                .push_back(position);
        }
        for index in indices {
            let queue = waiting.get_mut(&digest(&self.wanted[index]));
            if self.partners[index].is_none()
                && let Some(position) = queue.and_then(VecDeque::pop_front)
            {
                self.link(index, position);
            }
        }
    }

    /// By an attribute that is named like a key, or else by all the required ones together.
    fn by_evident_key(&mut self) {
        let is_set = |name: &&str| {
            self.wanted
                .iter()
                .any(|item| item.get(name).to_text().is_some())
        };
        let named: Vec<_> = KEY_NAMES.into_iter().filter(is_set).collect();
        named.iter().for_each(|name| self.by_unique(&[name]));
        let required = self
            .element
            .fields()
            .filter(|child| child.field.mode == Mode::Required);
        let required: Vec<_> = required.map(Shape::name).filter(is_set).collect();
        if named.is_empty() && !required.is_empty() {
            self.by_unique(&required);
        }
    }

    /// Pairs elements that are alone, on each side, in having their values for `names`.
    fn by_unique(&mut self, names: &[&str]) {
        let key = |item: &Value| {
            names.iter().try_fold(0, |key, name| {
                Some(mix(key, hash(&loosely(&item.get(name).to_text()?))))
            })
        };
        let mut holders = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        for (index, key) in self
            .lonely()
            .filter_map(|i| Some((i, key(&self.wanted[i])?)))
        {
            holders.entry(key).or_default().0.push(index);
        }
        for (position, key) in self.spare().filter_map(|p| Some((p, key(&self.found[p])?))) {
            holders.entry(key).or_default().1.push(position);
        }
        for (indices, positions) in holders.into_values() {
            if let ([index], [position]) = (&indices[..], &positions[..]) {
                self.link(*index, *position);
            }
        }
    }
}

/// The attributes and keys that an element sets, with those of any lists in it merged.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Outline(BTreeMap<String, Outline>);

impl Outline {
    fn of(shape: Shape, value: &Value) -> Self {
        let mut outline = Self::default();
        outline.add(shape, value);
        outline
    }

    fn add(&mut self, shape: Shape, value: &Value) {
        if shape.form(value) == Form::Json {
            return self.add(shape.element(), &parse(value));
        }
        value
            .items()
            .iter()
            .for_each(|item| self.add(shape.element(), item));
        for (name, entry) in value.entries() {
            if !entry.is_null() && !entry.is_unknown() {
                self.0
                    .entry(name.clone())
                    .or_default()
                    .add(shape.child(name), entry);
            }
        }
    }

    fn size(&self) -> usize {
        self.0.values().map(|part| 1 + part.size()).sum()
    }

    /// A digest of the outlined parts alone. Inner lists count in any order.
    fn digest(&self, shape: Shape, value: &Value, loose: bool) -> u64 {
        match (shape.form(value), value) {
            _ if is_empty(shape, value) => ABSENT,
            (Form::Json, _) => self.digest(shape.element(), &parse(value), loose),
            (Form::Leaf, Value::String(text)) if loose => hash(&loosely(text)),
            (Form::Leaf, _) => digest(shape, value),
            (Form::List, _) => in_any_order(
                value
                    .items()
                    .iter()
                    .map(|item| self.digest(shape.element(), item, loose)),
            ),
            (Form::Object | Form::Map, _) => {
                let parts = self.0.iter().map(|(name, part)| {
                    let (child, entry) = (shape.child(name), value.get(name));
                    let is_variant = shape.form(value) == Form::Object
                        && child.field.variant
                        && !entry.is_null();
                    match part.digest(child, entry, loose) {
                        ABSENT if !is_variant => ABSENT,
                        digest => mix(hash(name), digest),
                    }
                });
                parts.fold(ABSENT, u64::wrapping_add)
            }
        }
    }
}
