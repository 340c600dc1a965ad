//! A path template as segments.

use crate::spec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Segment {
    Literal(String),
    /// A segment that holds a parameter; the last one if it holds several.
    Parameter(String),
}

/// A path without the differences that do not change what it addresses: a trailing slash, a format
/// suffix, a query.
#[derive(Clone, Debug)]
pub struct Route(pub Vec<Segment>);

impl Route {
    pub fn new(path: &str) -> Self {
        let path = spelled_out(path, |_| None);
        let path = path
            .split(['?', '#'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        let path = [".json", ".{format}"]
            .iter()
            .find_map(|suffix| path.strip_suffix(suffix))
            .unwrap_or(path);
        // `{id}:cancel` is an action on the item, as `{id}/cancel` would be.
        let path = path.replace("}:", "}/");
        let segments = path.split('/').filter(|segment| !segment.is_empty());
        Self(segments.flat_map(Segment::all_in).collect())
    }

    /// The route of a call, some of whose parameters may stand for several segments.
    pub fn of_call(call: &spec::Operation) -> Self {
        Self::new(&spelled_out_call(call))
    }

    /// The same for routes that differ only in the names of their parameters.
    pub fn key(&self) -> String {
        self.key_of(self.0.len())
    }

    /// The key of the first `length` segments.
    pub fn key_of(&self, length: usize) -> String {
        let segments = self
            .0
            .iter()
            .take(length)
            .map(|segment| segment.literal().unwrap_or("{}"));
        segments.collect::<Vec<_>>().join("/")
    }

    pub fn parent_key(&self) -> String {
        self.key_of(self.0.len().saturating_sub(1))
    }

    /// The key of the route without all the parameters that it ends in.
    pub fn collection_key(&self) -> String {
        self.key_of(self.0.len() - self.last_parameters().len())
    }

    /// The parameters after the last word.
    pub fn last_parameters(&self) -> Vec<&str> {
        let mut names: Vec<_> = self
            .0
            .iter()
            .rev()
            .map_while(|segment| match segment {
                Segment::Parameter(name) => Some(&**name),
                Segment::Literal(_) => None,
            })
            .collect();
        names.reverse();
        names
    }

    /// The segments that this route adds to `other`, if it starts as that one.
    pub fn below(&self, other: &Self) -> Option<&[Segment]> {
        let (start, tail) = self.0.split_at_checked(other.0.len())?;
        let mut pairs = start.iter().zip(&other.0);
        pairs
            .all(|(a, b)| a.literal() == b.literal())
            .then_some(tail)
    }

    /// The parameter that this route ends in.
    pub fn own_parameter(&self) -> Option<&str> {
        match self.0.last()? {
            Segment::Parameter(name) => Some(name),
            Segment::Literal(_) => None,
        }
    }

    pub fn last_literal(&self) -> &str {
        self.0
            .iter()
            .rev()
            .find_map(Segment::literal)
            .unwrap_or_default()
    }

    pub fn parameter_count(&self) -> usize {
        self.0
            .iter()
            .filter(|segment| segment.literal().is_none())
            .count()
    }

    pub fn position(&self, parameter: &str) -> Option<usize> {
        self.0
            .iter()
            .position(|segment| matches!(segment, Segment::Parameter(name) if name == parameter))
    }
}

impl Segment {
    /// OData has a key in parentheses after its collection: `Products('{id}')`, `Items(a={a},b={b})`.
    fn all_in(text: &str) -> Vec<Self> {
        let mut names = parameters(text)
            .into_iter()
            .map(|name| Self::Parameter(name.to_owned()));
        match text.strip_suffix(')').and_then(|text| text.split_once('(')) {
            _ if !text.contains('{') => vec![Self::Literal(text.to_owned())],
            Some((collection, _)) if !collection.is_empty() && !collection.contains('{') => {
                [Self::Literal(collection.to_owned())]
                    .into_iter()
                    .chain(names)
                    .collect()
            }
            _ => vec![
                names
                    .next_back()
                    .unwrap_or_else(|| Self::Literal(text.to_owned())),
            ],
        }
    }

    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(text) => Some(text),
            Self::Parameter(_) => None,
        }
    }
}

/// The names between braces, in order.
pub fn parameters(path: &str) -> Vec<&str> {
    slots(path).map(|(name, _)| name).collect()
}

/// Each parameter's name, with any pattern that the path gives it, as `{name=shelves/*}` and
/// `{+name}` do.
pub(super) fn slots(path: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let insides = path
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    insides.map(
        |inside| match (inside.split_once('='), inside.strip_prefix('+')) {
            (Some((name, pattern)), _) => (name, Some(pattern).filter(|pattern| *pattern != "*")),
            (None, Some(name)) => (name, Some("**")),
            (None, None) => (inside, None),
        },
    )
}

/// `/v1/{name}` as `/v1/shelves/{}/books/{name}`, if `name` has the pattern `shelves/*/books/*`.
pub fn spelled_out<'a>(path: &'a str, pattern_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut spelled = String::new();
    let mut rest = path;
    for (name, written) in slots(path) {
        let Some((before, after)) = rest.split_once('{').zip(rest.split_once('}')) else {
            break;
        };
        let pattern = pattern_of(name)
            .or(written)
            .unwrap_or("*")
            .replace("**", "*");
        let (start, end) = pattern.rsplit_once('*').unwrap_or(("", ""));
        spelled.push_str(&format!(
            "{}{}{{{name}}}{end}",
            before.0,
            start.replace('*', "{}")
        ));
        rest = after.1;
    }
    spelled + rest
}

pub fn spelled_out_call(call: &spec::Operation) -> String {
    spelled_out(&call.path, |name| {
        let mut parameters = call.parameters.iter();
        parameters
            .find(|parameter| parameter.name == name)?
            .pattern
            .as_deref()
    })
}
