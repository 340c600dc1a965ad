//! Which element of one list is which element of another.
//!
//! Every pass indexes the elements by a digest, so the work grows linearly with their number.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::meaning::{
    hash, in_any_order, input_digest, is_empty, is_respelling, loosely, mix, same,
};
use super::outline::Outline;
use super::shape::{Form, Shape};
use crate::rest::table::Mode;
use crate::value::{NULL, Value};

/// Each set of configured attributes costs one pass. Elements with rarer ones are paired by key.
const MOST_OUTLINES: usize = 64;
/// Up to this many pairs are compared one by one.
const MOST_COMPARISONS: usize = 256;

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
        let matches = |i: usize| is_within(element, &wanted[i], &found[i], false);
        if wanted.len() == found.len() && (0..wanted.len()).all(matches) {
            pairs.partners = (0..wanted.len()).map(Some).collect();
            pairs.taken.fill(true);
            return pairs;
        }
        if !list.field.keyed_by.is_empty() {
            pairs.by_unique(list.field.keyed_by);
        }
        let outlines: Vec<_> = wanted
            .iter()
            .map(|item| Outline::of(element, item))
            .collect();
        pairs.by_content(&outlines);

        pairs.by_evident_key();
        pairs
    }

    /// Pairs what was sent with the answer to it, where a rewritten object is still the same one.
    pub fn likely(list: Shape, wanted: &'a [Value], found: &'a [Value]) -> Self {
        let mut pairs = Self::certain(list, wanted, found);
        for field in pairs.element.fields().filter(|field| !field.is_computed()) {
            pairs.by_unique(&[field.name()]);
        }
        let composite = |index: usize| pairs.element.form(&wanted[index]) != Form::Leaf;
        if pairs.lonely().count() == pairs.spare().count() && pairs.lonely().all(composite) {
            if list.field.keyed_by.is_empty() {
                pairs.by_likeness();
            }
            let (lonely, spare): (Vec<_>, Vec<_>) =
                (pairs.lonely().collect(), pairs.spare().collect());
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

    /// One digest of the lonely elements that `counts` picks, and of the `echo` that they had.
    pub fn respelling_digest(&self, echo: u64, counts: impl Fn(usize) -> bool) -> u64 {
        let lonely = self.lonely().filter(|&index| counts(index));
        let digests = lonely.map(|index| input_digest(self.element, &self.wanted[index]));
        mix(echo, in_any_order(digests))
    }

    pub fn is_permuted(&self) -> bool {
        !self.partners.iter().flatten().is_sorted()
    }

    fn link(&mut self, index: usize, position: usize) {
        self.partners[index] = Some(position);
        self.taken[position] = true;
    }

    fn by_content(&mut self, outlines: &[Outline]) {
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
            self.by_digest(&self.lonely().collect::<Vec<_>>(), |item| {
                input_digest(element, item)
            });
        }
        for ((_, outline), indices) in groups.into_iter().take(MOST_OUTLINES) {
            let element = self.element;
            // A sparse element may fit several. If it fits the one in its place, that is the one.
            if self.wanted.len() == self.found.len() && outline.size() < element.fields().count() {
                for &index in &indices {
                    if self.partners[index].is_none()
                        && !self.taken[index]
                        && is_within(element, &self.wanted[index], &self.found[index], false)
                    {
                        self.link(index, index);
                    }
                }
            }
            for loose in [false, true] {
                if indices.iter().any(|&index| self.partners[index].is_none()) {
                    self.by_digest(&indices, |item| outline.digest(element, item, loose));
                    self.by_comparison(&indices, loose);
                }
            }
        }
    }

    fn by_digest(&mut self, indices: &[usize], digest: impl Fn(&Value) -> u64) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for position in self.spare() {
            waiting
                .entry(digest(&self.found[position]))
                .or_default()
                .push_back(position);
        }
        for &index in indices {
            let queue = waiting.get_mut(&digest(&self.wanted[index]));
            if self.partners[index].is_none()
                && let Some(position) = queue.and_then(VecDeque::pop_front)
            {
                self.link(index, position);
            }
        }
    }

    /// An outline merges the elements of inner lists, so it misses a partner in which the server
    /// filled in, for one inner element, what only another sets.
    fn by_comparison(&mut self, indices: &[usize], loose: bool) {
        let lonely: Vec<_> = indices
            .iter()
            .copied()
            .filter(|&index| self.partners[index].is_none())
            .collect();
        let spare: Vec<_> = self.spare().collect();
        if lonely.len() * spare.len() > MOST_COMPARISONS {
            return;
        }
        for index in lonely {
            let is_partner = |position: &usize| {
                !self.taken[*position]
                    && is_within(
                        self.element,
                        &self.wanted[index],
                        &self.found[*position],
                        loose,
                    )
            };
            if let Some(position) = spare.iter().copied().find(is_partner) {
                self.link(index, position);
            }
        }
    }

    /// Pairs a short list anew, by how much its objects have in common. An element that sets little
    /// fits almost anything, and may have taken the partner of one that was rewritten.
    fn by_likeness(&mut self) {
        if self.lonely().next().is_none() || self.wanted.len() * self.found.len() > MOST_COMPARISONS
        {
            return;
        }
        self.partners.fill(None);
        self.taken.fill(false);
        let likeness = |index: usize, position: usize| {
            likeness(self.element, &self.wanted[index], &self.found[position])
        };
        let mut candidates: Vec<_> = self
            .lonely()
            .flat_map(|index| self.spare().map(move |position| (index, position)))
            .collect();
        candidates.sort_by_cached_key(|&(index, position)| {
            (
                std::cmp::Reverse(likeness(index, position)),
                index != position,
            )
        });
        for (index, position) in candidates {
            if self.partners[index].is_none() && !self.taken[position] {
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

/// Whether `found` has all that `wanted` sets. `loose` allows respellings.
pub fn is_within(shape: Shape, wanted: &Value, found: &Value, loose: bool) -> bool {
    match shape.form(wanted) {
        _ if wanted.is_null() || wanted.is_unknown() => true,
        _ if found.is_null() => !shape.field.variant && is_empty(shape, wanted),
        Form::Leaf | Form::Json => {
            same(shape, wanted, found) || loose && is_respelling(wanted, found)
        }
        Form::List => {
            wanted.items().len() == found.items().len()
                && Pairs::certain(shape, wanted.items(), found.items())
                    .lonely()
                    .next()
                    .is_none()
        }
        Form::Object | Form::Map => wanted.entries().iter().all(|(name, entry)| {
            !shape.shows(name) || is_within(shape.child(name), entry, found.get(name), loose)
        }),
    }
}

/// How many leaves agree, and how many more are on both sides than on one alone.
fn likeness(shape: Shape, wanted: &Value, found: &Value) -> (usize, isize) {
    let sum = |a: (usize, isize), b: (usize, isize)| (a.0 + b.0, a.1 + b.1);
    match (wanted.is_null() || wanted.is_unknown(), found.is_null()) {
        _ if shape.is_computed() => (0, 0),
        (true, true) => (0, 0),
        (true, false) | (false, true) => (0, -1),
        _ => {
            match shape.form(wanted) {
                Form::Leaf | Form::Json => (is_within(shape, wanted, found, true).into(), 1),
                Form::List => {
                    let pairs = Pairs::likely(shape, wanted.items(), found.items());
                    let each =
                        wanted.items().iter().enumerate().map(|(index, item)| {
                            likeness(shape.element(), item, pairs.partner(index))
                        });
                    each.fold((0, 1 - pairs.spare().count() as isize), sum)
                }
                Form::Object | Form::Map => {
                    let added = found
                        .entries()
                        .keys()
                        .filter(|name| !wanted.entries().contains_key(*name));
                    let each =
                        wanted.entries().keys().chain(added).map(|name| {
                            likeness(shape.child(name), wanted.get(name), found.get(name))
                        });
                    each.fold((0, 1), sum)
                }
            }
        }
    }
}
