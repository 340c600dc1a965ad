//! Words for envelopes and for paging.

use crate::base::words::Words;

// Envelopes

/// What wraps a payload.
pub const WRAPPER: Words = Words(&[
    "data",
    "result",
    "results",
    "item",
    "items",
    "response",
    "payload",
    "value",
    "records",
    "content",
    "resources",
    "embedded",
]);
/// What says something about the call, beside a payload.
pub const ASIDE: Words = Words(&[
    "meta",
    "metadata",
    "links",
    "success",
    "errors",
    "error",
    "messages",
    "message",
    "status",
    "code",
    "ok",
    "request_id",
    "update_mask",
    "pagination",
    "included",
    "warnings",
    "time",
    "usage",
    "json_api",
    "result_info",
    "timestamp",
]);
/// What says something about a page, beside its items.
pub const ABOUT_A_PAGE: Words = Words(&[
    "total",
    "total_count",
    "count",
    "page",
    "per_page",
    "page_size",
    "next",
    "prev",
    "previous",
    "cursor",
    "limit",
    "offset",
    "more",
    "link",
    "uri",
    "url",
    "start",
    "end",
    "size",
    "token",
    "paging",
    "pagination",
    "paginated",
    "next_page",
    "next_token",
    "next_link",
    "page_count",
    "page_token",
    "total_pages",
    "total_items",
    "has_more",
    "kind",
    "api_version",
    "object",
]);

// Paging

pub const PAGE_NUMBER: Words = Words(&[
    "page",
    "page_number",
    "page_num",
    "page_no",
    "page_index",
    "current_page",
]);
pub const OFFSET: Words = Words(&["offset", "page_offset", "skip", "start_index"]);
/// An offset, or else a filter.
pub const START: Words = Words(&["start", "start_at", "from", "first"]);
/// What closes the range that a start opens.
pub const END_OF_RANGE: Words = Words(&["to", "end", "until", "stop"]);
/// In a description, what makes a start a moment and no offset.
pub const MOMENT: Words = Words(&[
    "time",
    "timestamp",
    "date",
    "datetime",
    "epoch",
    "unix",
    "second",
    "millisecond",
    "period",
    "year",
]);
pub const CURSOR: Words = Words(&[
    "cursor",
    "page_cursor",
    "next_cursor",
    "start_cursor",
    "page_token",
    "next_token",
    "next_page_token",
    "continue",
    "continuation",
    "continuation_token",
    "marker",
    "skip_token",
    "start_key",
    "next",
]);
/// It takes a cursor if the response has one, and otherwise the last item's id.
pub const AFTER_ITEM: Words = Words(&["page_after", "starting_after", "after_id", "since_id"]);
/// The same, or else a filter.
pub const AFTER: Words = Words(&["after"]);
pub const BEFORE_ITEM: Words = Words(&["page_before", "ending_before"]);
pub const PAGE_SIZE: Words = Words(tfsmith_runtime::text::PAGE_SIZES);
pub const PAGE: Words = Words(&["page"]);
pub const NEXT_CURSOR: Words = Words(&[
    "next_cursor",
    "next_page_token",
    "next_token",
    "next_page_cursor",
    "next_marker",
    "continuation_token",
    "continuation",
    "continue",
    "end_cursor",
    "next_page",
    "next",
    "after",
    "cursor",
    "marker",
]);
pub const NEXT_URL: Words = Words(&[
    "next_url",
    "next_link",
    "odata_next_link",
    "next_page_url",
    "next_page_uri",
    "next_page_link",
    "next_href",
    "next",
]);
pub const NEXT: Words = Words(&["next"]);
pub const LINK: Words = Words(&["link"]);
/// Beside "link" in a description, what says that the server makes the cursor.
pub const HANDED_OUT: Words = Words(&["header", "opaque"]);
pub const HREF: Words = Words(&["href"]);
