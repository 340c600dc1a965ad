//! The texts that were parsed, kept so that a place in one can be shown.
//!
//! Trees carry no positions, and a place is raised as `FILE#POINTER`. Its line is looked for only
//! when it is printed. By then a URL or standard input could not be read again.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::outline::Outline;

/// How many characters to show on either side of a place. A minified document is all one line.
const MARGIN: usize = 60;

static SOURCES: Mutex<BTreeMap<String, Arc<Source>>> = Mutex::new(BTreeMap::new());

struct Source {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
    outline: OnceLock<Outline>,
}

/// Keeps the JSON or YAML of the file that places call `name`.
pub fn remember(name: &str, text: &str) {
    let source = Source {
        name: name.to_owned(),
        text: text.to_owned(),
        line_starts: OnceLock::new(),
        outline: OnceLock::new(),
    };
    let mut sources = SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
    sources.insert(name.to_owned(), Arc::new(source));
}

impl Source {
    fn named(name: &str) -> Option<Arc<Self>> {
        let sources = SOURCES.lock().unwrap_or_else(PoisonError::into_inner);
        sources.get(name).cloned()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = self.text.match_indices('\n').map(|(end, _)| end + 1);
            [0].into_iter().chain(later).collect()
        })
    }
}

/// Some bytes of a source. It displays as `FILE:LINE:COLUMN`.
pub struct Spot {
    source: Arc<Source>,
    span: Range<usize>,
}

impl Spot {
    /// `place` is `FILE#POINTER` or `FILE:LINE:COLUMN`.
    pub fn find(place: &str) -> Option<Self> {
        Self::at_pointer(place).or_else(|| Self::at_column(place))
    }

    fn at_pointer(place: &str) -> Option<Self> {
        // Either part may hold a `#` of its own.
        let (source, pointer) = place
            .match_indices('#')
            .find_map(|(index, _)| Some((Source::named(&place[..index])?, &place[index + 1..])))?;
        let text = &source.text;
        let outline = source.outline.get_or_init(|| Outline::of(text));
        let mut span = outline.span(text, pointer);
        let encloses =
            |quote| text[..span.start].ends_with(quote) && text[span.end..].starts_with(quote);
        if encloses('"') || encloses('\'') {
            span = span.start - 1..span.end + 1;
        }
        Some(Self { source, span })
    }

    fn at_column(place: &str) -> Option<Self> {
        let (rest, column) = place.rsplit_once(':')?;
        let (name, line) = rest.rsplit_once(':')?;
        let source = Source::named(name)?;
        let line = line.parse::<usize>().ok()?.checked_sub(1)?;
        let line_start = *source.line_starts().get(line)?;
        let line = source.text[line_start..].lines().next()?;
        let start = line_start + first(line, column.parse::<usize>().ok()?.saturating_sub(1)).len();
        Some(Self {
            source,
            span: start..start,
        })
    }

    /// The number of its line, and the part of that line before it.
    fn line(&self) -> (usize, &str) {
        let starts = self.source.line_starts();
        let number = starts.partition_point(|start| *start <= self.span.start);
        (
            number,
            &self.source.text[starts[number - 1]..self.span.start],
        )
    }

    /// Its line, with marks under it.
    pub fn excerpt(&self) -> String {
        let (number, before) = self.line();
        let before = match before.char_indices().nth_back(MARGIN) {
            Some((start, _)) => format!("...{}", &before[start..]),
            None => before.to_owned(),
        };
        let rest = self.source.text[self.span.start..].lines().next();
        let (rest, shown) = rest.map_or(("", ""), |rest| (rest, first(rest, MARGIN)));
        let more = if shown.len() < rest.len() { "..." } else { "" };
        let marked = before.len()..before.len() + self.span.len().min(shown.len());
        let snippet = Snippet::source(format!("{before}{shown}{more}"))
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(marked));
        Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, before) = self.line();
        let column = before.chars().count() + 1;
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}

fn first(text: &str, characters: usize) -> &str {
    let end = text.char_indices().nth(characters);
    end.map_or(text, |(end, _)| &text[..end])
}
