//! How a list is paged, told from the names of its parameters and of its response's properties.

use super::body::Body;
use super::family::Op;
use super::parameters::name::ungrouped;
use super::rule::{Inference, Proposal, Rule, rule};
use super::vocabulary::{
    AFTER, AFTER_ITEM, BEFORE_ITEM, CURSOR, END_OF_RANGE, HANDED_OUT, HREF, LINK, MOMENT, NEXT,
    NEXT_CURSOR, NEXT_URL, OFFSET, PAGE_NUMBER, PAGE_SIZE, START,
};
use crate::base::words::{Words, is_same_name};
use crate::openapi::normalise::{Api, Form, Method, Parameter};
use crate::spec::{Names, Paging, Place};

const PAGING: &[Rule<fn(&Listing) -> Option<Paging>>] = &[
    rule!(next_url, "the response holds the next page's URL"),
    rule!(
        next_cursor,
        "the response holds a cursor, and a parameter accepts that cursor"
    ),
    rule!(page_number, "a parameter numbers the pages"),
    rule!(item_offset, "a parameter gives the number of items to skip"),
    rule!(after_last_item, "a parameter accepts the last item's id"),
    rule!(
        bare_next,
        "the response has a `next` that no parameter accepts, so it must be a URL"
    ),
    rule!(
        link_header,
        "no parameter or property selects a page, so only Link headers are followed"
    ),
];

pub fn paging<'d>(inference: &Inference<'d>, operation: Op<'d>) -> Option<Proposal<Paging>> {
    let mut listing = Listing {
        api: inference.api,
        operation,
        texts: Vec::new(),
    };
    if let Some(body) = Body::response(inference.api, operation) {
        listing.collect_texts(&body);
    }
    inference.first(PAGING, |rule| rule(&listing))
}

/// Whether the engine, which reads every page, should have this parameter to itself.
pub fn is_paging_parameter(name: &str) -> bool {
    [
        PAGE_SIZE,
        PAGE_NUMBER,
        OFFSET,
        CURSOR,
        AFTER_ITEM,
        BEFORE_ITEM,
    ]
    .iter()
    .any(|words| words.is(name))
}

/// The parameters of a read, and the properties of its body, which serve as parameters too.
pub fn read_parameters<'d>(
    api: &Api<'d>,
    read: Op<'d>,
) -> impl Iterator<Item = &'d Parameter<'d>> + Clone + use<'d> {
    let in_body = match read.method {
        Method::Get => &[],
        _ => api.body_parameters(read, is_paging_parameter),
    };
    read.parameters.iter().chain(in_body)
}

/// Whether a parameter has one of these names, by itself or in a group: `pagination.page`.
fn is_named(parameter: &Parameter, words: &Words) -> bool {
    words.is(parameter.name) || words.is(ungrouped(parameter.name))
}

/// `{next_url}`, `{links: {next}}`, or a `next` of format `uri`.
fn next_url(listing: &Listing) -> Option<Paging> {
    let Text { way, is_url } = listing.text(&NEXT_URL)?;
    let is_link = way.iter().any(|name| LINK.occurs_in(name));
    let is_bare = way.last().is_some_and(|name| NEXT.is(name));
    // A cursor's parameter takes a URL too, so where both fit, the cursor is the safer guess.
    let is_link = is_link
        && listing
            .query(|parameter| CURSOR.is(parameter.name))
            .is_none();
    (*is_url || is_link || !is_bare).then(|| Paging::NextUrl(way.clone()))
}

/// `?cursor=` and `{next_cursor}`. A `page` that is no number takes a cursor too.
fn next_cursor(listing: &Listing) -> Option<Paging> {
    let parameter = listing
        .query(|parameter| CURSOR.is(parameter.name))
        .or_else(|| listing.after())
        .or_else(|| listing.query(|page| is_named(page, &CURSOR)))
        .or_else(|| {
            listing.query(|page| is_named(page, &PAGE_NUMBER) && !listing.is_number(page))
        })?;
    let next = listing.text(&NEXT_CURSOR)?.way.clone();
    Some(Paging::Cursor { parameter, next })
}

/// `?page=2`.
fn page_number(listing: &Listing) -> Option<Paging> {
    let parameter = listing.query(|parameter| is_named(parameter, &PAGE_NUMBER))?;
    Some(Paging::Page { parameter })
}

/// `?offset=50`, or a number called `start` or `from` that is no moment in time.
fn item_offset(listing: &Listing) -> Option<Paging> {
    let is_offset = |parameter: &Parameter<'_>| is_named(parameter, &OFFSET);
    let parameter = listing
        .query(|parameter| {
            (is_offset(parameter) || listing.counts_items(parameter))
                && listing.is_number(parameter)
        })
        .or_else(|| listing.query(is_offset))?;
    Some(Paging::Offset { parameter })
}

/// `?starting_after=ID`, where no Link header would say better.
fn after_last_item(listing: &Listing) -> Option<Paging> {
    let headers = &listing.operation.response_headers;
    let parameter = listing.after()?;
    let is_from_link = |other: &Parameter| {
        let mut signs = [&LINK, &HANDED_OUT].into_iter();
        other.name == parameter && signs.all(|words| words.occurs_in(other.description))
    };
    let has_link = headers.iter().any(|name| name == "link")
        || listing.operation.parameters.iter().any(is_from_link);
    (!has_link).then(|| Paging::After {
        parameter,
        property: "id".into(),
    })
}

/// `{next}`, which can then only be a URL.
fn bare_next(listing: &Listing) -> Option<Paging> {
    Some(Paging::NextUrl(listing.text(&NEXT)?.way.clone()))
}

/// Any other list.
fn link_header(_: &Listing) -> Option<Paging> {
    Some(Paging::LinkHeader)
}

struct Listing<'d> {
    api: &'d Api<'d>,
    operation: Op<'d>,
    texts: Vec<Text>,
}

/// A string in the response, outside the items.
struct Text {
    way: Names,
    is_url: bool,
}

impl<'d> Listing<'d> {
    fn query(&self, fits: impl Fn(&Parameter<'d>) -> bool) -> Option<String> {
        let mut parameters = read_parameters(self.api, self.operation);
        let found = parameters.find(|parameter| {
            matches!(parameter.place, Place::Query | Place::Body) && fits(parameter)
        });
        Some(found?.name.to_owned())
    }

    fn after(&self) -> Option<String> {
        self.query(|parameter| {
            (AFTER.is(parameter.name) || AFTER_ITEM.is(parameter.name)) && !self.is_date(parameter)
        })
    }

    fn is_number(&self, parameter: &Parameter<'d>) -> bool {
        let schema = self.api.schema(&parameter.schema);
        matches!(schema.form, Form::Integer | Form::Number)
    }

    /// A start is the user's to give if it is described as a moment, or if the list cannot do
    /// without it and has no page size.
    fn counts_items(&self, parameter: &Parameter<'d>) -> bool {
        let schema = self.api.schema(&parameter.schema);
        let format = schema.format.as_deref().unwrap_or_default();
        let texts = [parameter.description, schema.description, format];
        let has_end = self
            .query(|parameter| END_OF_RANGE.is(parameter.name))
            .is_some();
        let has_size = self
            .query(|parameter| PAGE_SIZE.is(parameter.name))
            .is_some();
        START.is(parameter.name)
            && !texts.iter().any(|text| MOMENT.occurs_in(text))
            && (has_size || !parameter.required && !has_end)
    }

    fn is_date(&self, parameter: &Parameter<'d>) -> bool {
        let schema = self.api.schema(&parameter.schema);
        matches!(schema.format.as_deref(), Some("date" | "date-time"))
    }

    /// The text with the first of these names. In `{next: {href}}`, that is `next`.
    fn text(&self, words: &Words) -> Option<&Text> {
        words.iter().find_map(|wanted| {
            self.texts.iter().find(|text| {
                let name = text.way.iter().rfind(|name| !HREF.is(name));
                name.is_some_and(|name| is_same_name(name, wanted))
            })
        })
    }

    fn collect_texts(&mut self, body: &Body<'d>) {
        let api = self.api;
        let properties = api.all_properties(&body.schema);
        for child in properties
            .keys()
            .filter_map(|name| body.property(api, name))
        {
            match child.schema.form {
                Form::String | Form::Any => self.texts.push(Text {
                    way: child.way(),
                    is_url: matches!(child.schema.format.as_deref(), Some("uri" | "url")),
                }),
                Form::Object(_) if child.envelope.len() < 3 => self.collect_texts(&child),
                _ => {}
            }
        }
    }
}
