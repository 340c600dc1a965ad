//! A field: the evidence about one attribute, before anything is decided.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use serde_json::Value as Json;

use super::sides::{BySide, Sides};
use crate::base::names::Taken;
use crate::infer::proposal::Proposal;
use crate::openapi::normalise::Schema;
use crate::spec::{Names, Tag, Type, Validator};

#[derive(Clone, Default)]
pub struct Field<'d> {
    /// Its name in requests.
    pub wire: String,
    /// That name in snake_case.
    pub word: String,
    /// The same, made unique among its siblings. Paths in `tfsmith.yaml` are made of these.
    pub name: String,
    /// The name of the object around it.
    pub owner: String,
    pub kind: FieldKind,
    pub sides: Sides<'d>,
    /// The sides of a collection's elements, then of their elements.
    pub elements: Vec<Sides<'d>>,
    /// An object has no attributes here. They come from `children`.
    pub r#type: Type,
    /// The rule behind the type, unless no schema gave it.
    pub typed_by: Option<Proposal<()>>,
    /// The rule by which requests carry it, although it is marked `readOnly`.
    pub unmarked_by: Option<Proposal<()>>,
    pub children: Children<'d>,
    /// Where responses hold it, if not under `wire`.
    pub read_as: Option<Proposal<Names>>,
    /// Responses give a whole object, and this property of it is the value.
    pub reference: Option<Proposal<&'static str>>,
    /// The objects that it was lifted out of.
    pub within: Names,
    /// It is the id or ids in a relationship, to objects of this type if that is known.
    pub links_to: Option<String>,
    /// Where the create's whole response holds it, outside the object.
    pub issued_at: Option<Proposal<Names>>,
    /// The one value that the provider supplies for it.
    pub constant: Option<Proposal<Json>>,
    /// The text that stands in for it where the configuration is silent.
    pub fallback: Option<Proposal<String>>,
    pub validators: Vec<Validator>,
    pub description: &'d str,
    /// As JSON text.
    pub example: Option<String>,
    pub format: Option<String>,
    pub uses: Vec<Use>,
    /// If it is the map of an object's further properties, the names that it leaves to others.
    pub declared: Option<Names>,
}

/// The fields of an object. All uses of one schema share them, until one of those changes them.
#[derive(Clone, Default)]
pub struct Children<'d>(Rc<Vec<Field<'d>>>);

impl Children<'_> {
    /// The same for all that share these fields.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }
}

impl<'d> From<Vec<Field<'d>>> for Children<'d> {
    fn from(fields: Vec<Field<'d>>) -> Self {
        Self(Rc::new(fields))
    }
}

impl<'d> Deref for Children<'d> {
    type Target = Vec<Field<'d>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Children<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Rc::make_mut(&mut self.0)
    }
}

impl<'a, 'd> IntoIterator for &'a Children<'d> {
    type Item = &'a Field<'d>;
    type IntoIter = std::slice::Iter<'a, Field<'d>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Where a field comes from.
#[derive(Clone, Default)]
pub enum FieldKind {
    Property(Presence),
    /// One alternative of a union.
    Variant {
        tag: Option<Tag>,
        is_at_top: bool,
    },
    /// A resource's whole body, which is not an object.
    Body {
        has_update: bool,
    },
    /// Any other whole value: a list's items, or the body of a single call.
    Value,
    Parameter(FromParameter),
    /// A key that no body is documented to have.
    AssignedKey,
    /// The key that each variant of a root union has, as an output beside them.
    CommonKey,
    /// A property that only the delete's body has.
    DeleteArgument,
    /// The document lacks it, and a fact from elsewhere adds it.
    #[default]
    Added,
}

/// What the object around a property says of it.
#[derive(Clone, Copy, Default)]
pub struct Presence {
    /// Which bodies have that object.
    pub around: BySide<bool>,
    pub is_at_top: bool,
    /// By the create, or by the update if there is no create.
    pub is_required: bool,
    pub is_required_in_update: bool,
    /// Its description says that the server sets it, and yet the update's body has it.
    pub is_quoted_in_update: bool,
}

#[derive(Clone, Copy)]
pub struct FromParameter {
    pub is_in_path: bool,
    /// It stands in place of an output of its name.
    pub is_shown: bool,
    /// The update's body needs that output, although the create's does not have it.
    pub is_sent_in_update: bool,
}

/// A part that a field plays in its resource, which no single schema shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// It belongs to an object that always exists.
    Exists,
    /// The create has no body, so only an update can set it.
    AfterCreate,
    /// One schema describes both the create's body and the read's.
    SharedSchema,
    /// A call of its own writes or reads it.
    Carried(Carried),
    /// A body is stated to change it, at some place of its own.
    Placed,
    /// That place is for a value that differs from the present one.
    NewValue,
    /// It fills a parameter that may not be left out.
    FillsRequired,
    /// It fills a parameter that says which object is meant.
    Addresses,
    /// It is the last segment of the object's whole path, which responses hold.
    LastSegment,
    /// It is that whole path.
    WholeName,
    /// It names a parent that the server chooses.
    ChosenParent,
    /// It tells the object from its siblings.
    Key { is_chosen: bool, is_nested: bool },
    /// It is the key, and the update's path does not have it.
    FindsObject,
    /// An update that sends only changes requires it.
    RequiredInChanges,
    /// It is about the object itself, and not about something that the object refers to.
    OwnFact,
    /// It is a data source's key or name, of which users give one.
    Finds,
    /// Some variants of a flattened union require it, and the others do not take it.
    Selects,
    /// It is a body that the operation may well not take at all.
    MayBeAbsent,
    /// The update is described as keeping it where a request leaves it out.
    KeptIfOmitted,
    /// The update is described as erasing data when this changes.
    ErasesData,
    /// It is the key, and the update is a patch that does not say which properties it takes.
    KeyInUntypedPatch,
    /// The update is described as merging it into the server's list, where a null removes.
    Merged,
    /// Calls add and remove its elements, and none sets their order.
    ChangedByElement,
    /// It is what an ephemeral resource issues.
    Credential,
    /// It was published, and no rule makes it any more.
    OnlyPublished,
}

/// What the resource's own bodies say of a field that an extra call carries.
#[derive(Clone, Copy, PartialEq)]
pub struct Carried {
    pub is_in_create: bool,
    pub is_required_in_create: bool,
    pub is_read: bool,
}

impl<'d> Field<'d> {
    /// A string that no schema describes.
    pub fn bare(wire: &str, name: String, kind: FieldKind) -> Self {
        Self {
            wire: wire.to_owned(),
            word: name.clone(),
            name,
            kind,
            ..Self::default()
        }
    }

    pub fn is_input(&self) -> bool {
        self.sides.request().is_some() || matches!(self.kind, FieldKind::Added)
    }

    pub fn is_variant(&self) -> bool {
        matches!(self.kind, FieldKind::Variant { .. })
    }

    pub fn tag(&self) -> Option<&Tag> {
        match &self.kind {
            FieldKind::Variant { tag, .. } => tag.as_ref(),
            _ => None,
        }
    }

    pub fn presence(&self) -> Option<&Presence> {
        match &self.kind {
            FieldKind::Property(presence) => Some(presence),
            _ => None,
        }
    }

    pub fn has(&self, part: Use) -> bool {
        self.uses.contains(&part)
    }

    pub fn is_key(&self) -> bool {
        self.uses.iter().any(|part| matches!(part, Use::Key { .. }))
    }

    pub fn carried(&self) -> Option<Carried> {
        self.uses.iter().find_map(|part| match part {
            Use::Carried(carried) => Some(*carried),
            _ => None,
        })
    }

    /// Its schema in a body that writes the object.
    pub fn request(&self) -> Option<&Schema<'d>> {
        let is_written = matches!(
            self.kind,
            FieldKind::Property(_) | FieldKind::Body { .. } | FieldKind::Value
        );
        self.sides
            .request()
            .filter(|_| is_written)
            .map(|schema| &**schema)
    }

    /// The same, preferring the update's.
    pub fn latest_request(&self) -> Option<&Schema<'d>> {
        let first = self.request()?;
        Some(self.sides.update.as_deref().unwrap_or(first))
    }

    /// Its sides, and then those of its elements.
    pub fn levels(&self) -> impl Iterator<Item = &Sides<'d>> {
        [&self.sides].into_iter().chain(&self.elements)
    }

    /// The node of the document that has this keyword, or else the one that describes it.
    pub fn node(&self, keyword: &str) -> Option<&'d Json> {
        let mut nodes = self.sides.schemas().filter_map(|schema| schema.node);
        let stating = nodes.clone().find(|node| node.get(keyword).is_some());
        stating.or_else(|| nodes.next())
    }

    /// The first name in a response under which it is found.
    pub fn response_wire(&self) -> &str {
        let first = self.read_as.as_ref().and_then(|way| way.value.first());
        first.unwrap_or(&self.wire)
    }
}

/// `name`, or a numbered one if a field has that.
pub fn free_name(fields: &[Field], name: &str) -> String {
    let mut taken: Taken = fields.iter().map(|field| &field.name).collect();
    taken.claim(name)
}

pub fn at<'a, 'd>(fields: &'a [Field<'d>], path: &[String]) -> Option<&'a Field<'d>> {
    let (name, rest) = path.split_first()?;
    let found = fields.iter().find(|field| field.name == *name)?;
    match rest {
        [] => Some(found),
        _ => at(&found.children, rest),
    }
}

pub fn at_mut<'a, 'd>(fields: &'a mut [Field<'d>], path: &[String]) -> Option<&'a mut Field<'d>> {
    let (name, rest) = path.split_first()?;
    let found = fields.iter_mut().find(|field| field.name == *name)?;
    match rest {
        [] => Some(found),
        _ => at_mut(&mut found.children, rest),
    }
}

/// Records a use of the field at `path`, if there is one.
pub fn mark(fields: &mut [Field], path: &[String], part: Use) {
    if let Some(field) = at_mut(fields, path) {
        field.uses.push(part);
    }
}

/// The path of the first field that fits, at the top or one object down.
pub fn near_top(fields: &[Field], fits: impl Fn(&Field) -> bool) -> Option<Names> {
    let inside = |parent: &Field| {
        let child = parent.children.iter().find(|child| fits(child))?;
        Some(vec![parent.name.clone(), child.name.clone()])
    };
    match fields.iter().find(|field| fits(field)) {
        Some(field) => Some(vec![field.name.clone()]),
        None => fields
            .iter()
            .filter(|parent| parent.r#type.is_object())
            .find_map(inside),
    }
}

/// Makes names unique. Who keeps a name does not depend on the document's order: an input before
/// an output, then the property that is spelled that way already.
pub(super) fn settle_names(fields: &mut [Field]) {
    let mut seen = foldhash::HashSet::default();
    if fields.iter().all(|field| seen.insert(&field.name)) {
        return;
    }
    let mut order: Vec<_> = fields.iter_mut().collect();
    order.sort_by_cached_key(|field| {
        let is_respelled = field.wire != field.name;
        let rank = (field.is_variant(), !field.is_input(), is_respelled);
        (rank, field.wire.clone())
    });
    let mut taken = Taken::default();
    let mut clashing = Vec::new();
    for field in order {
        match taken.contains(&field.name) {
            true => clashing.push(field),
            false => _ = taken.claim(&field.name),
        }
    }
    for field in clashing {
        field.name = taken.claim(&field.name);
    }
}
