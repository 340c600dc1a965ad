//! Matches ECMAScript patterns in bounded time.
//!
//! `regress` knows the dialect, but it backtracks and cannot be stopped: `(a*)*b` takes it years on
//! a line of text. So it is only asked whether a pattern is valid, and whether one character is in
//! one class. The rest follows every way through the pattern at once, as a set of positions.

mod parse;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use regress::{Flags, Regex};

use parse::{Direction, Node};

/// Each step takes one position through one node. This many take well under a second.
const MOST_STEPS: usize = 1_000_000;

/// Whether `pattern` finds a match in `text`.
///
/// `None` if that cannot be told: the pattern is not valid, the answer hangs on a backreference, or
/// finding it would take too many steps.
pub fn finds(pattern: &str, text: &str) -> Option<bool> {
    // Unicode mode understands `\p{L}` but refuses needless escapes, which documents are full of.
    let flags = [true, false].map(|unicode| Flags {
        unicode,
        no_opt: true,
        ..Flags::default()
    });
    let flags = flags
        .into_iter()
        .find(|flags| Regex::with_flags(pattern, *flags).is_ok())?;
    let parsed = parse::parse(pattern, flags)?;
    let mut search = Search {
        text: text.chars().collect(),
        classes: &parsed.classes,
        members: HashMap::new(),
        steps_left: MOST_STEPS,
    };
    let everywhere = (0..=search.text.len()).collect();
    let found = !search.ends(&parsed.root, everywhere)?.is_empty();
    (!found || parsed.is_exact).then_some(found)
}

/// Places between the characters of the text, in order and each once.
type Positions = Vec<usize>;

struct Search<'a> {
    text: Vec<char>,
    classes: &'a [Regex],
    /// Whether a class, by its index, holds a character.
    members: HashMap<(usize, char), bool>,
    steps_left: usize,
}

impl Search<'_> {
    /// Where a match of `node` can end if it begins at one of `starts`. `None` once out of steps.
    fn ends(&mut self, node: &Node, mut starts: Positions) -> Option<Positions> {
        self.steps_left = self.steps_left.checked_sub(starts.len() + 1)?;
        if starts.is_empty() {
            return Some(starts);
        }
        match node {
            Node::Start => starts.retain(|at| *at == 0),
            Node::End => starts.retain(|at| *at == self.text.len()),
            Node::Boundary { wanted } => starts.retain(|at| self.is_boundary(*at) == *wanted),
            Node::Character { class, direction } => {
                let moved = starts.into_iter();
                return Some(
                    moved
                        .filter_map(|at| self.pass(*class, *direction, at))
                        .collect(),
                );
            }
            Node::Sequence(parts) => {
                return parts
                    .iter()
                    .try_fold(starts, |at, part| self.ends(part, at));
            }
            Node::Choice(options) => {
                let mut ends = BTreeSet::new();
                for option in options {
                    ends.extend(self.ends(option, starts.clone())?);
                }
                return Some(ends.into_iter().collect());
            }
            Node::Repeat { body, least, most } => return self.repeat(body, *least, *most, starts),
            Node::Look { body, wanted } => {
                let mut kept = Vec::new();
                for at in starts {
                    if self.ends(body, vec![at])?.is_empty() != *wanted {
                        kept.push(at);
                    }
                }
                return Some(kept);
            }
        }
        Some(starts)
    }

    fn repeat(
        &mut self,
        body: &Node,
        least: usize,
        most: usize,
        mut latest: Positions,
    ) -> Option<Positions> {
        for _ in 0..least {
            let next = self.ends(body, latest.clone())?;
            if next == latest {
                break;
            }
            latest = next;
        }
        // A position is only followed from the first time it is reached, when most rounds are left.
        let mut reached: BTreeSet<_> = latest.iter().copied().collect();
        for _ in least..most {
            latest = self.ends(body, latest)?;
            latest.retain(|at| reached.insert(*at));
            if latest.is_empty() {
                break;
            }
        }
        Some(reached.into_iter().collect())
    }

    /// The position on the other side of the next character, if that is in the class.
    fn pass(&mut self, class: usize, direction: Direction, at: usize) -> Option<usize> {
        let (index, end) = match direction {
            Direction::Forward => (at, at + 1),
            Direction::Backward => (at.checked_sub(1)?, at - 1),
        };
        let character = *self.text.get(index)?;
        let is_member = self.members.entry((class, character)).or_insert_with(|| {
            let text = character.to_string();
            self.classes[class].find(&text).is_some()
        });
        is_member.then_some(end)
    }

    fn is_boundary(&self, at: usize) -> bool {
        let is_word = |c: &char| c.is_ascii_alphanumeric() || *c == '_';
        self.text[..at].last().is_some_and(is_word) != self.text.get(at).is_some_and(is_word)
    }
}
