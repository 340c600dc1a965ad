//! Something to be named.

use crate::infer::family::Op;

#[derive(Clone, Copy)]
pub struct Nameless<'a, 'd> {
    /// The operation whose path names it.
    pub at: Op<'d>,
    /// The operation whose response may show what it is called.
    pub read: Option<Op<'d>>,
    pub kind: NameKind,
    /// The name of the resource that it reads, or acts on.
    pub owner: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum NameKind {
    /// One of a collection.
    Item,
    /// The only one, whose path says whether it is plural.
    Singleton,
    List,
    Lease,
    Action,
    /// One member of a parent. It is named by its attach.
    Attachment,
}
