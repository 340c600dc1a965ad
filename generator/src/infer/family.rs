//! The operations that together manage one kind of object.

use super::vocabulary::{NAME, ends_in_id};
use crate::base::names::snake;
use crate::openapi::normalise::{Method, Operation, Parameter};
use crate::spec::{Creation, Place};

pub type Op<'d> = &'d Operation<'d>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Create,
    Read,
    Update,
    Delete,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Create, Self::Read, Self::Update, Self::Delete];

    /// Its key in `tfsmith.yaml`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Family<'d> {
    pub create: Option<Op<'d>>,
    pub read: Option<Op<'d>>,
    pub update: Option<Op<'d>>,
    pub delete: Option<Op<'d>>,
    /// The read is a list, to be searched.
    pub search: bool,
    pub creation: Creation,
    /// The create attaches a member to a parent, and the delete detaches it.
    pub is_attachment: bool,
    /// The read is of another object, which holds the rows that are searched.
    pub is_held: bool,
}

impl<'d> Family<'d> {
    /// Whether the create takes a media type that providers cannot send.
    pub fn has_unsupported_body(&self) -> bool {
        let body = self.create.and_then(|create| create.request.as_ref());
        body.is_some_and(|body| body.encoding.is_none())
    }

    pub fn get(&self, role: Role) -> Option<Op<'d>> {
        match role {
            Role::Create => self.create,
            Role::Read => self.read,
            Role::Update => self.update,
            Role::Delete => self.delete,
        }
    }

    pub fn operations(&self) -> impl Iterator<Item = Op<'d>> + use<'d> {
        [self.create, self.read, self.update, self.delete]
            .into_iter()
            .flatten()
    }

    /// The operation that it is known by: its read, unless that is another object's.
    pub fn identity(&self) -> Option<Op<'d>> {
        if self.is_held { self.create } else { self.read }
    }

    /// The operation whose path addresses one object.
    pub fn item(&self) -> Option<Op<'d>> {
        self.read
            .filter(|_| !self.search)
            .or(self.delete)
            .or(self.update)
            .or(self.create)
    }

    /// The last word of the item's path.
    pub fn noun(&self) -> &'d str {
        self.item().map_or("", |item| item.route.last_literal())
    }

    /// The parameter in the item's query that says which object is meant, and that the create lacks.
    /// A read may leave it optional, since it has other ways to find the object.
    pub fn query_key(&self) -> Option<&'d Parameter<'d>> {
        let item = self.item()?;
        let create = self.create.filter(|create| create.method == Method::Post)?;
        let named = |operation: Op<'d>, name: &str| {
            operation
                .parameters
                .iter()
                .find(|parameter| parameter.name == name)
        };
        let candidates = item.parameters.iter().filter(|parameter| {
            parameter.place == Place::Query && named(create, parameter.name).is_none()
        });
        let in_write = |parameter: &Parameter| named(self.delete.or(self.update)?, parameter.name);
        // Documents that are made from Protocol Buffers require nothing.
        let is_evident = |parameter: &&Parameter| {
            let name = snake(parameter.name);
            item.path != create.path
                && in_write(parameter).is_some()
                && (ends_in_id(&name) || NAME.is(&name))
        };
        let is_needed = |parameter: &&Parameter| {
            parameter.required || in_write(parameter).is_some_and(|other| other.required)
        };
        (candidates.clone().rfind(is_needed)).or_else(|| candidates.clone().find(is_evident))
    }

    /// Whether nothing but its parents is needed to address it.
    pub fn is_singleton(&self) -> bool {
        self.item().is_some_and(|item| {
            item.route.own_parameter().is_none()
                && self.query_key().is_none()
                && self
                    .create
                    .is_none_or(|create| required_count(item) <= required_count(create))
        })
    }
}

pub fn required_count(operation: Op) -> usize {
    let parameters = operation.parameters.iter();
    parameters.filter(|parameter| parameter.required).count()
}
