//! The nested objects of responses, each built once however many operations return its schema.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::budget::Counts;
use super::field::Children;
use super::sides::Sides;

/// All that an object's fields depend on, besides the objects around it.
#[derive(PartialEq, Eq, Hash)]
pub struct ObjectKey {
    /// The addresses of its schemas in the read's response and in the create's.
    pub schemas: [usize; 2],
    pub owner: String,
    pub depth: usize,
    pub limit: usize,
    pub is_at_top: bool,
}

pub struct InternedObject<'d> {
    pub children: Children<'d>,
    pub counts: Counts,
    /// The identities of the schemas inside it. Within one of those, it would end sooner.
    pub identities: Vec<usize>,
    /// Keeps the addresses in its key from being used again.
    pub _sides: Sides<'d>,
}

pub type InternedObjects<'d> = RefCell<HashMap<ObjectKey, Rc<InternedObject<'d>>>>;
