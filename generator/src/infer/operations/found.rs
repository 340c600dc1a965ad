//! A family as the rules propose it.

use crate::infer::family::{Family, Op, Role};
use crate::infer::rule::Proposal;
use crate::spec::Creation;

#[derive(Clone, Copy, Default)]
pub struct Found<'d> {
    pub create: Option<Proposal<Op<'d>>>,
    pub read: Option<Proposal<Op<'d>>>,
    pub update: Option<Proposal<Op<'d>>>,
    pub delete: Option<Proposal<Op<'d>>>,
    /// The read is a list, to be searched.
    pub search: bool,
    /// The object is there already, so its create only writes to it.
    pub exists: bool,
    pub is_attachment: bool,
    /// The read is of another object, which holds the rows that are searched.
    pub is_held: bool,
}

impl<'d> Found<'d> {
    /// A family that one rule has proposed whole.
    pub fn of(proposal: Proposal<Family<'d>>) -> Self {
        let family = proposal.value;
        let [create, read, update, delete] =
            Role::ALL.map(|role| Some(proposal.with(family.get(role)?)));
        Self {
            create,
            read,
            update,
            delete,
            search: family.search,
            exists: family.creation == Creation::Adopt,
            ..Self::default()
        }
    }

    pub fn get(&self, role: Role) -> Option<Proposal<Op<'d>>> {
        match role {
            Role::Create => self.create,
            Role::Read => self.read,
            Role::Update => self.update,
            Role::Delete => self.delete,
        }
    }

    /// The operations alone.
    pub fn family(&self) -> Family<'d> {
        let [create, read, update, delete] = Role::ALL.map(|role| Some(self.get(role)?.value));
        Family {
            create,
            read,
            update,
            delete,
            search: self.search,
            is_attachment: self.is_attachment,
            is_held: self.is_held,
            ..Family::default()
        }
    }
}
