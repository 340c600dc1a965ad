//! One value as each of an object's bodies has it.

use std::ops::Index;
use std::rc::Rc;

use crate::openapi::normalise::Schema;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Create,
    Update,
    Read,
    /// The create's response.
    Written,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Read, Self::Written];

    pub fn is_response(self) -> bool {
        matches!(self, Self::Read | Self::Written)
    }
}

#[derive(Clone, Copy, Default)]
pub struct BySide<T> {
    pub create: T,
    pub update: T,
    pub read: T,
    pub written: T,
}

impl<T> BySide<T> {
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self {
            create: make(Side::Create),
            update: make(Side::Update),
            read: make(Side::Read),
            written: make(Side::Written),
        }
    }

    pub fn map<'a, U>(&'a self, mut change: impl FnMut(&'a T) -> U) -> BySide<U> {
        BySide::from_fn(|side| change(&self[side]))
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Create => &self.create,
            Side::Update => &self.update,
            Side::Read => &self.read,
            Side::Written => &self.written,
        }
    }
}

pub type Sides<'d> = BySide<Option<Rc<Schema<'d>>>>;

impl<'d> Sides<'d> {
    pub fn of_request(schema: Rc<Schema<'d>>) -> Self {
        Self {
            create: Some(schema),
            ..Self::default()
        }
    }

    pub fn of_response(schema: Rc<Schema<'d>>) -> Self {
        Self {
            read: Some(schema),
            ..Self::default()
        }
    }

    pub fn schemas(&self) -> impl Iterator<Item = &Rc<Schema<'d>>> + Clone {
        [&self.create, &self.update, &self.read, &self.written]
            .into_iter()
            .flatten()
    }

    pub fn request(&self) -> Option<&Rc<Schema<'d>>> {
        self.create.as_ref().or(self.update.as_ref())
    }

    pub fn response(&self) -> Option<&Rc<Schema<'d>>> {
        self.read.as_ref().or(self.written.as_ref())
    }

    /// The side that decides the type.
    pub fn lead(&self) -> Option<&Rc<Schema<'d>>> {
        self.schemas().next()
    }

    pub fn has_format(&self, format: &str) -> bool {
        self.schemas()
            .any(|schema| schema.format.as_deref() == Some(format))
    }
}
