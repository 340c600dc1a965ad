//! How a list is paged.

use crate::facts::config::{PagingConfig, ResourceConfig};
use crate::infer::family::Op;
use crate::infer::paging;
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::resolver::decision::Decided;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::paths::{dotted, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Paging, Resource};

pub fn decide<'d, C>(
    stated: &Stated<'_, 'd, C>,
    pick: fn(&C) -> &Option<PagingConfig>,
    list: Op<'d>,
    resource_facts: Option<&ResourceFacts>,
) -> Paging {
    let inherited = resource_facts.and_then(|facts| facts.paging.clone());
    let inherited = inherited.filter(|(read, _)| *read == list.to_string());
    let proposal = paging::paging(&stated.resolver.inputs.inference, list);
    let decided = stated
        .about("paging", |config| pick(config).clone())
        .check(check)
        .implied(inherited.map(|(_, paging)| paging))
        .or(proposal.map(|proposal| proposal.map(as_config)));
    decided.map_or(Paging::LinkHeader, |decided| of_config(decided.value))
}

/// What a resource's own lines or observations say of its list, which its data sources read too.
pub fn inherited(
    stated: &Stated<ResourceConfig>,
    resource: &Resource,
) -> Option<(String, Decided<PagingConfig>)> {
    let searched = resource
        .read
        .as_ref()
        .filter(|operation| operation.paging.is_some());
    let list = searched.or(resource.list.as_ref().map(|list| &list.read))?;
    let layer = stated
        .layers
        .iter()
        .find(|layer| layer.says.paging.is_some())?;
    let paging = Decided {
        value: layer
            .says
            .paging
            .clone()
            .filter(|config| check(config).is_ok())?,
        origin: stated.origin(&layer.voice, "paging"),
        overrides: true,
    };
    Some((list.to_string(), paging))
}

fn check(config: &PagingConfig) -> Result<(), Fault> {
    let ways = [
        &config.page,
        &config.offset,
        &config.cursor,
        &config.next_url,
    ];
    Fault::unless(
        ways.into_iter().flatten().count() <= 1,
        "a list can be paged in only one way, and this section gives several",
        "keep one of `page`, `offset`, `cursor` and `next_url`",
    )?;
    Fault::unless(
        config.next_cursor.is_none() || config.cursor.is_some(),
        "`next_cursor` would have no effect, since no parameter takes the cursor",
        "name that parameter as `cursor`",
    )
}

fn as_config(paging: Paging) -> PagingConfig {
    let mut config = PagingConfig::default();
    match paging {
        Paging::LinkHeader => {}
        Paging::NextUrl(at) => config.next_url = Some(spelled(&at)),
        Paging::Cursor { parameter, next } => {
            (config.cursor, config.next_cursor) = (Some(parameter), Some(spelled(&next)));
        }
        Paging::After { parameter, .. } => config.cursor = Some(parameter),
        Paging::Page { parameter } => config.page = Some(parameter),
        Paging::Offset { parameter } => config.offset = Some(parameter),
    }
    config
}

fn of_config(config: PagingConfig) -> Paging {
    let cursor = config.cursor.map(|parameter| match config.next_cursor {
        Some(path) => Paging::Cursor {
            parameter,
            next: dotted(&path),
        },
        None => Paging::After {
            parameter,
            property: "id".into(),
        },
    });
    cursor
        .or(config.next_url.map(|path| Paging::NextUrl(dotted(&path))))
        .or(config.page.map(|parameter| Paging::Page { parameter }))
        .or(config.offset.map(|parameter| Paging::Offset { parameter }))
        .unwrap_or(Paging::LinkHeader)
}
