//! Lists that may have pages which nothing reads.

use crate::infer::doubts::lists::sign_of_pages;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::notes::Resolver;
use crate::spec::{Operation, Paging};

pub fn check(resolver: &Resolver, read: &Operation) {
    if read.paging != Some(Paging::LinkHeader) || resolver.is_settled(&[], "paging") {
        return;
    }
    let list = resolver.inputs.operation(&read.to_string());
    let Some(sign) = list.and_then(|list| sign_of_pages(resolver.inputs.api, list)) else {
        return;
    };
    let doubt = Doubt::new(
        Risk::Paging,
        format!(
            "`{read}` has `{sign}`, but tfsmith found no way to request the next page, so the list may be incomplete"
        ),
        "add `paging` with the parameter as `page`, `offset` or `cursor`, or `paging: {}` if there are no further pages",
    );
    resolver.doubt(doubt.caused_by(sign));
}
