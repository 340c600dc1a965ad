//! Attributes that leave an object for the top: a variant's, a wrapper's, or those of JSON:API.

use super::lock::{Lock, Published};
use crate::spec::{Attribute, Change, Flag, Lifted, Mode, Type};

/// The changes that bring such attributes to the top, and the attributes that state then has.
pub fn derive(
    (lock, before): (&Lock, &Published),
    (next, after): (&Lock, &Published),
) -> (Vec<Change>, Vec<Attribute>) {
    let (old, new) = (&before.attributes[..], &after.attributes[..]);
    let mut dissolved = flattened((lock, old), (next, new));
    dissolved.extend(wrappers(old, after));
    let mut lifting = Lifting {
        lock,
        dissolved,
        old,
        new,
        moves: Vec::new(),
        lifted: Vec::new(),
    };
    let mut kept = Vec::new();
    for attribute in old {
        if !lifting.empties(attribute) {
            kept.push(attribute.clone());
        }
    }
    if lifting.moves.is_empty() {
        return (Vec::new(), old.to_vec());
    }
    // A name that a lifted attribute takes is the same attribute only if it has the same place.
    let mut changes = Vec::new();
    kept.retain(|attribute| {
        if lifting
            .lifted
            .iter()
            .all(|other| other.name != attribute.name)
        {
            return true;
        }
        let is_same = |other: &Attribute| other.name == attribute.name && other.within.is_empty();
        if !new.iter().any(is_same) {
            changes.push(Change::Remove(vec![attribute.name.clone()]));
        }
        false
    });
    changes.push(Change::Lift(lifting.moves));
    kept.append(&mut lifting.lifted);
    (changes, kept)
}

/// The variants of a union that is no more. Older locks do not mark those without a tag, so they are
/// known as several objects that are gone, and whose attributes are at the top instead.
fn flattened<'a>(
    (lock, old): (&Lock, &'a [Attribute]),
    (next, new): (&Lock, &[Attribute]),
) -> Vec<&'a String> {
    let at_top = |sought: &Attribute| {
        new.iter()
            .find(|attribute| attribute.wire_name() == sought.wire_name())
    };
    let is_dissolved = |holder: &&Attribute| {
        let children = lock.attributes_of(&holder.r#type);
        // A variant may be named after the very property that now takes its name.
        let has_namesake =
            |children: &[Attribute]| children.iter().any(|child| child.name == holder.name);
        let remains = at_top(holder).is_some_and(|now| {
            now.r#type.is_object()
                && (!has_namesake(children) || has_namesake(next.attributes_of(&now.r#type)))
        });
        let has_moved =
            |attribute: &&Attribute| at_top(attribute).is_some() && !was_at_top(old, attribute);
        let moved = children.iter().filter(has_moved).count();
        !remains && 2 * moved >= children.len()
    };
    let objects = old.iter().filter(|holder| holder.r#type.is_object());
    let found: Vec<_> = objects.filter(is_dissolved).collect();
    let has_variants = new.iter().any(|attribute| attribute.has(Flag::Variant));
    match found.len() > 1 && !has_variants {
        true => found.into_iter().map(|attribute| &attribute.name).collect(),
        false => Vec::new(),
    }
}

/// The objects that are no attributes any more, and that the calls now put others into.
fn wrappers<'a>(old: &'a [Attribute], after: &Published) -> Vec<&'a String> {
    let moves = || after.calls.iter().flat_map(|call| &call.operation.moves);
    let is_wrapper = |holder: &&Attribute| {
        let name = holder.wire_name();
        moves().any(|moved| moved.to.len() > 1 && moved.to[0] == name)
            && after.attributes.iter().all(|new| new.wire_name() != name)
    };
    old.iter()
        .filter(is_wrapper)
        .map(|holder| &holder.name)
        .collect()
}

/// Whether state has a value of its own for this, which a namesake from inside must not replace.
fn was_at_top(old: &[Attribute], sought: &Attribute) -> bool {
    let mut plain = old.iter().filter(|attribute| !attribute.r#type.is_object());
    plain.any(|attribute| attribute.wire_name() == sought.wire_name())
}

struct Lifting<'a> {
    lock: &'a Lock,
    old: &'a [Attribute],
    new: &'a [Attribute],
    /// The names of the variants and wrappers that are no more.
    dissolved: Vec<&'a String>,
    moves: Vec<Lifted>,
    /// As they were inside, under the names that they now have.
    lifted: Vec<Attribute>,
}

impl Lifting<'_> {
    /// Lifts what this attribute holds, if the new schema has that at the top.
    fn empties(&mut self, holder: &Attribute) -> bool {
        if !holder.r#type.is_object() {
            return false;
        }
        let new = self.new;
        let place = [holder.wire_name().to_owned()];
        let is_lifted =
            holder.within.is_empty() && new.iter().any(|attribute| attribute.within == place);
        let is_flattened = self.dissolved.contains(&&holder.name);
        if !is_lifted && !is_flattened {
            return false;
        }
        let count = self.moves.len();
        for child in self.lock.attributes_of(&holder.r#type) {
            let namesakes = new
                .iter()
                .filter(|attribute| attribute.wire_name() == child.wire_name());
            let fits = |attribute: &&Attribute| {
                attribute.within == place
                    || attribute.within.is_empty() && !was_at_top(self.old, attribute)
            };
            if let Some(target) = namesakes
                .filter(fits)
                .max_by_key(|attribute| attribute.within.len())
            {
                self.lift(holder, child, target);
            }
        }
        if let Some(tag) = &holder.tag
            && let Some(target) = new
                .iter()
                .find(|attribute| attribute.wire_name() == tag.property)
        {
            self.moves.push(Lifted {
                from: vec![holder.name.clone()],
                to: target.name.clone(),
                value: Some(tag.value.clone()),
            });
            self.arrive(target, target.r#type.clone());
        }
        self.moves.len() > count
    }

    fn lift(&mut self, holder: &Attribute, child: &Attribute, target: &Attribute) {
        let mut from = vec![holder.name.clone(), child.name.clone()];
        let mut of = child.r#type.clone();
        if target.links_to.is_some() {
            let inside = |of: &Type, wire: &str| {
                let mut all = self.lock.attributes_of(of).iter();
                all.find(|attribute| attribute.wire_name() == wire).cloned()
            };
            let data = inside(&of, "data");
            let id = data.as_ref().and_then(|data| inside(&data.r#type, "id"));
            if let Some((data, id)) = data.zip(id) {
                let is_many = data.r#type.element().is_some();
                from.push(data.name);
                from.extend(is_many.then(|| "*".to_owned()));
                from.push(id.name);
                of = match is_many {
                    true => Type::List(id.r#type.into()),
                    false => id.r#type,
                };
            }
        }
        self.moves.push(Lifted {
            from,
            to: target.name.clone(),
            value: None,
        });
        self.arrive(target, of);
    }

    fn arrive(&mut self, target: &Attribute, of: Type) {
        if self
            .lifted
            .iter()
            .all(|attribute| attribute.name != target.name)
        {
            self.lifted.push(Attribute {
                wire: target.wire.clone(),
                ..Attribute::new(&target.name, of, Mode::Optional)
            });
        }
    }
}
