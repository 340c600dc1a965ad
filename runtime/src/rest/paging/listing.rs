//! What one reading of a list found, and how far that can be relied on.

use serde_json::Value as Json;

use crate::provider::Error;
use crate::rest::Response;
use crate::rest::client::LARGEST_RESPONSE;
use crate::rest::table::Operation;

pub const MOST_ROWS: usize = 1_000_000;
pub const MOST_PAGES: usize = 10_000;
/// Of pages in a row that bring nothing new. A filtered list may have some that are empty.
pub const MOST_IDLE_PAGES: usize = 200;

pub const PAGING_REMEDY: &str = "If the list's pages are reached in some other way, the provider's author can say how with `paging` in tfsmith.yaml.";

/// The rows of a list. They are kept as text, as parsed JSON takes many times the room.
#[derive(Default)]
pub struct Rows {
    text: String,
    /// Where each row starts in `text`.
    starts: Vec<usize>,
}

impl Rows {
    pub fn push(&mut self, row: &str) {
        self.starts.push(self.text.len());
        self.text.push_str(row);
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Whether they are too many to hold as values all at once.
    pub fn is_long(&self) -> bool {
        self.text.len() > 16 << 10
    }

    fn text_of(&self, position: usize) -> &str {
        let end = self.starts.get(position + 1).copied();
        &self.text[self.starts[position]..end.unwrap_or(self.text.len())]
    }

    pub fn get(&self, position: usize) -> Json {
        // Each row was parsed once before it was kept.
        serde_json::from_str(self.text_of(position)).unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = Json> + '_ {
        (0..self.count()).map(|position| self.get(position))
    }
}

/// One reading of a list.
pub struct Listing {
    pub rows: Rows,
    /// The first page's response. If that is no success there are no rows.
    pub first: Response,
    /// The first page was `null` or a 204, in place of a list.
    pub is_blank: bool,
    /// Why the pages cannot speak for what is not in them, if one came from some other place.
    pub detour: Option<String>,
    /// Why there are more rows, which no request reaches.
    pub cut_short: Option<Error>,
    /// The reading did not stop early because it had enough rows.
    pub is_to_the_end: bool,
    /// Nothing suggests that another reading would find more.
    pub is_firm: bool,
    /// The number of rows that the server says it has, if it gave fewer.
    pub(super) promised: Option<usize>,
    /// A hash of each row's id, in ascending order. Empty if the rows have none.
    pub(super) ids: Vec<u64>,
}

impl Listing {
    /// A reading that took one response, and found these rows in it.
    pub fn whole(first: Response, rows: Rows) -> Self {
        Self {
            rows,
            first,
            is_blank: false,
            detour: None,
            cut_short: None,
            is_to_the_end: true,
            is_firm: true,
            promised: None,
            ids: Vec::new(),
        }
    }

    /// Adds the reading of the same list under another value of a filter.
    pub(super) fn append(&mut self, other: Self) {
        for position in 0..other.rows.count() {
            self.rows.push(other.rows.text_of(position));
        }
        self.ids.extend(other.ids);
        self.ids.sort_unstable();
        self.is_blank |= other.is_blank;
        self.is_to_the_end &= other.is_to_the_end;
        self.is_firm &= other.is_firm;
        self.detour = self.detour.take().or(other.detour);
        self.cut_short = self.cut_short.take().or(other.cut_short);
        self.promised = self.promised.or(other.promised);
    }
}

pub fn too_long(operation: &Operation) -> Error {
    Error::new(format!("{operation} returned too long a list")).detail(format!(
        "The limits are {MOST_ROWS} items, {} MiB, {MOST_PAGES} pages, and {MOST_IDLE_PAGES} pages in a row with nothing new. Narrow the list with a filter. If its pages never end, the provider's author can correct `paging` in tfsmith.yaml.",
        LARGEST_RESPONSE >> 20
    ))
}
