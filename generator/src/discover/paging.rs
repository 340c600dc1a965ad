//! How a list is paged, told from the names of its parameters and of its response's properties.

use super::Op;
use super::bodies::Body;
use crate::base::names::squash;
use crate::openapi::normalise::{Api, Form, Parameter};
use crate::spec::{Names, Paging, Place};

const PAGES: [&str; 6] = [
    "page",
    "pagenumber",
    "pagenum",
    "pageno",
    "pageindex",
    "currentpage",
];
const OFFSETS: [&str; 7] = [
    "offset",
    "pageoffset",
    "skip",
    "start",
    "startat",
    "from",
    "first",
];
const CURSORS: [&str; 14] = [
    "cursor",
    "pagecursor",
    "nextcursor",
    "startcursor",
    "pagetoken",
    "nexttoken",
    "nextpagetoken",
    "continue",
    "continuation",
    "continuationtoken",
    "marker",
    "skiptoken",
    "startkey",
    "next",
];
/// These take a cursor if the response has one, and otherwise the last item's id.
const AFTERS: [&str; 5] = ["after", "pageafter", "startingafter", "afterid", "sinceid"];
const SIZES: [&str; 11] = [
    "limit",
    "perpage",
    "pagesize",
    "pagelimit",
    "size",
    "maxresults",
    "maxitems",
    "max",
    "top",
    "take",
    "itemsperpage",
];
const BACKWARDS: [&str; 3] = ["before", "pagebefore", "endingbefore"];
const NEXT_CURSORS: [&str; 14] = [
    "nextcursor",
    "nextpagetoken",
    "nexttoken",
    "nextpagecursor",
    "nextmarker",
    "continuationtoken",
    "continuation",
    "continue",
    "endcursor",
    "nextpage",
    "next",
    "after",
    "cursor",
    "marker",
];
const NEXT_URLS: [&str; 8] = [
    "nexturl",
    "nextlink",
    "odatanextlink",
    "nextpageurl",
    "nextpageuri",
    "nextpagelink",
    "nexthref",
    "next",
];

pub fn is_page_size(name: &str) -> bool {
    SIZES.contains(&&*squash(name))
}

/// Whether the engine, which reads every page, should have this parameter to itself.
pub fn is_paging_parameter(name: &str) -> bool {
    // The later names for an offset are also common names for filters.
    is_page_size(name)
        || [
            &PAGES[..],
            &OFFSETS[..3],
            &CURSORS,
            &AFTERS[1..],
            &BACKWARDS[1..],
        ]
        .iter()
        .any(|names| names.contains(&&*squash(name)))
}

pub fn infer<'d>(api: &Api<'d>, operation: Op<'d>) -> Paging {
    let query = |names: &[&str], fits: &dyn Fn(&Parameter<'d>) -> bool| {
        let is_named =
            |p: &&Parameter<'d>| p.place == Place::Query && names.contains(&&*squash(p.name));
        operation
            .parameters
            .iter()
            .filter(is_named)
            .find(|p| fits(p))
            .map(|p| p.name.to_owned())
    };
    let is_number =
        |p: &Parameter<'d>| matches!(api.schema(&p.schema).form, Form::Integer | Form::Number);
    let is_plain = |p: &Parameter<'d>| {
        !api.schema(&p.schema)
            .format
            .as_ref()
            .is_some_and(|format| format.starts_with("date"))
    };
    let mut texts = Vec::new();
    if let Some(body) = Body::whole(api, operation.response.as_ref()) {
        text_properties(api, &body, &mut texts);
    }
    let find = |names: &[&str]| {
        let name_of = |path: &Names| {
            path.iter()
                .rev()
                .map(|name| squash(name))
                .find(|name| name != "href")
        };
        names.iter().find_map(|wanted| {
            texts
                .iter()
                .find(|(path, _)| name_of(path).as_deref() == Some(wanted))
        })
    };
    let link = find(&NEXT_URLS).filter(|(path, is_url)| {
        *is_url
            || squash(&path.concat()).contains("link")
            || path.last().is_some_and(|name| squash(name) != "next")
    });
    let cursor = query(&CURSORS, &|_| true)
        .or_else(|| query(&AFTERS, &is_plain))
        .or_else(|| query(&PAGES, &|p| !is_number(p)));

    if let Some((path, _)) = link {
        Paging::NextUrl(path.clone())
    } else if let (Some(parameter), Some((next, _))) = (cursor, find(&NEXT_CURSORS)) {
        Paging::Cursor {
            parameter,
            next: next.clone(),
        }
    } else if let Some(parameter) = query(&PAGES, &|_| true) {
        Paging::Page { parameter }
    } else if let Some(parameter) =
        query(&OFFSETS, &is_number).or_else(|| query(&OFFSETS[..3], &|_| true))
    {
        Paging::Offset { parameter }
    } else if let Some(parameter) =
        query(&AFTERS, &is_plain).filter(|_| !operation.response_headers.contains(&"link".into()))
    {
        Paging::After {
            parameter,
            property: "id".into(),
        }
    } else {
        find(&["next"]).map_or(Paging::LinkHeader, |(path, _)| {
            Paging::NextUrl(path.clone())
        })
    }
}

/// The way to each string outside the items, and whether it is declared to be a URL.
fn text_properties<'d>(api: &Api<'d>, body: &Body<'d>, found: &mut Vec<(Names, bool)>) {
    for child in api
        .all_properties(&body.schema)
        .keys()
        .filter_map(|name| body.inside(api, name))
    {
        match child.schema.form {
            Form::String | Form::Any => found.push((
                child.envelope,
                matches!(child.schema.format.as_deref(), Some("uri" | "url")),
            )),
            Form::Object(_) if child.envelope.len() < 3 => text_properties(api, &child, found),
            _ => {}
        }
    }
}
