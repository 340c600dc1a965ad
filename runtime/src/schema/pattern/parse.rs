//! The structure of a pattern that `regress` has found valid.

use regress::{Flags, Regex};

/// Matching recurses as deep as groups nest.
const DEEPEST: usize = 64;

pub struct Parsed {
    pub root: Node,
    /// Each matches one character.
    pub classes: Vec<Regex>,
    /// If not, the nodes match all that the pattern does and more.
    pub is_exact: bool,
}

pub enum Node {
    Start,
    End,
    Boundary {
        wanted: bool,
    },
    Character {
        class: usize,
        direction: Direction,
    },
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        body: Box<Node>,
        least: usize,
        most: usize,
    },
    Look {
        body: Box<Node>,
        wanted: bool,
    },
}

/// A lookbehind is matched from its end.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Forward,
    Backward,
}

/// What the groups around a node mean for it.
#[derive(Clone, Copy)]
struct Scope {
    flags: Flags,
    direction: Direction,
    is_negated: bool,
    depth: usize,
}

pub fn parse(pattern: &str, flags: Flags) -> Option<Parsed> {
    let mut parser = Parser {
        rest: pattern,
        classes: Vec::new(),
        is_exact: true,
    };
    let root = parser.choice(Scope {
        flags,
        direction: Direction::Forward,
        is_negated: false,
        depth: 0,
    })?;
    parser.rest.is_empty().then_some(Parsed {
        root,
        classes: parser.classes,
        is_exact: parser.is_exact,
    })
}

struct Parser<'a> {
    rest: &'a str,
    classes: Vec<Regex>,
    is_exact: bool,
}

impl<'a> Parser<'a> {
    fn choice(&mut self, scope: Scope) -> Option<Node> {
        let mut options = vec![self.sequence(scope)?];
        while self.eat("|") {
            options.push(self.sequence(scope)?);
        }
        match options.len() {
            1 => options.pop(),
            _ => Some(Node::Choice(options)),
        }
    }

    fn sequence(&mut self, scope: Scope) -> Option<Node> {
        let mut parts = Vec::new();
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let atom = self.atom(scope)?;
            parts.push(match self.counts() {
                Some((least, most)) => {
                    // Laziness changes which match is found, and not whether one is.
                    self.eat("?");
                    let body = Box::new(atom);
                    Node::Repeat { body, least, most }
                }
                None => atom,
            });
        }
        if scope.direction == Direction::Backward {
            parts.reverse();
        }
        Some(Node::Sequence(parts))
    }

    fn counts(&mut self) -> Option<(usize, usize)> {
        for (sign, least, most) in [("*", 0, usize::MAX), ("+", 1, usize::MAX), ("?", 0, 1)] {
            if self.eat(sign) {
                return Some((least, most));
            }
        }
        // Any other brace stands for itself.
        let inside = self.rest.strip_prefix('{')?;
        let end = inside.find(|c: char| !c.is_ascii_digit() && c != ',')?;
        let (counts, rest) = (&inside[..end], inside[end..].strip_prefix('}')?);
        let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
        if least.is_empty() || most.contains(',') {
            return None;
        }
        self.rest = rest;
        let count = |digits: &str| digits.parse().unwrap_or(usize::MAX);
        Some((count(least), count(most)))
    }

    fn atom(&mut self, scope: Scope) -> Option<Node> {
        if self.eat("(") {
            return self.group(scope);
        }
        for (sign, node) in [
            ("^", Node::Start),
            ("$", Node::End),
            (r"\b", Node::Boundary { wanted: true }),
            (r"\B", Node::Boundary { wanted: false }),
        ] {
            if self.eat(sign) {
                return Some(node);
            }
        }
        let length = match self.rest.as_bytes() {
            [b'\\', b'1'..=b'9', ..] | [b'\\', b'0', b'0'..=b'9', ..] => {
                let digits = self.rest[1..].bytes().take_while(u8::is_ascii_digit);
                self.take(1 + digits.count());
                return self.backreference(scope);
            }
            [b'\\', b'k', b'<', ..] => {
                self.take(self.rest.find('>')? + 1);
                return self.backreference(scope);
            }
            [b'\\', ..] => escape_length(self.rest, scope.flags)?,
            [b'[', ..] => class_length(self.rest)?,
            _ => self.rest.chars().next()?.len_utf8(),
        };
        let source = self.take(length);
        self.character(source, scope)
    }

    fn character(&mut self, source: &str, scope: Scope) -> Option<Node> {
        let class = Regex::with_flags(source, scope.flags).ok()?;
        self.classes.push(class);
        Some(Node::Character {
            class: self.classes.len() - 1,
            direction: scope.direction,
        })
    }

    /// Captures are not kept, so this stands for whatever lets the most texts through.
    fn backreference(&mut self, scope: Scope) -> Option<Node> {
        self.is_exact = false;
        if scope.is_negated {
            return Some(Node::Choice(Vec::new()));
        }
        Some(Node::Repeat {
            body: Box::new(self.character(r"[\s\S]", scope)?),
            least: 0,
            most: usize::MAX,
        })
    }

    /// The rest of a group, after its parenthesis.
    fn group(&mut self, mut scope: Scope) -> Option<Node> {
        scope.depth = Some(scope.depth + 1).filter(|depth| *depth <= DEEPEST)?;
        let look = [
            ("?=", Direction::Forward, true),
            ("?!", Direction::Forward, false),
            ("?<=", Direction::Backward, true),
            ("?<!", Direction::Backward, false),
        ]
        .into_iter()
        .find(|(sign, ..)| self.eat(sign));
        if let Some((_, direction, wanted)) = look {
            scope.direction = direction;
            scope.is_negated ^= !wanted;
        } else if self.eat("?<") {
            self.take(self.rest.find('>')? + 1);
        } else if self.eat("?") {
            let mut is_on = true;
            for modifier in self.take(self.rest.find(':')? + 1).chars() {
                match modifier {
                    '-' | ':' => is_on = false,
                    'i' => scope.flags.icase = is_on,
                    's' => scope.flags.dot_all = is_on,
                    _ => return None,
                }
            }
        }
        let body = self.choice(scope)?;
        self.eat(")").then(|| match look {
            Some((.., wanted)) => Node::Look {
                body: Box::new(body),
                wanted,
            },
            None => body,
        })
    }

    fn eat(&mut self, sign: &str) -> bool {
        let rest = self.rest.strip_prefix(sign);
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

/// `None` for an escape that is only valid by the dialect's legacy rules, on which engines differ.
fn escape_length(text: &str, flags: Flags) -> Option<usize> {
    let code = |from: usize, digits: usize| {
        let hex = text.get(from..from + digits)?;
        let is_hex = hex.bytes().all(|byte| byte.is_ascii_hexdigit());
        u32::from_str_radix(hex, 16).ok().filter(|_| is_hex)
    };
    match text[1..].chars().next()? {
        'p' | 'P' | 'u' if text[2..].starts_with('{') => {
            text.find('}').filter(|_| flags.unicode).map(|end| end + 1)
        }
        'u' => match code(2, 4)? {
            0xd800..0xdc00 if text[6..].starts_with(r"\u") => {
                code(8, 4).filter(|low| (0xdc00..0xe000).contains(low))?;
                Some(12)
            }
            _ => Some(6),
        },
        'x' => code(2, 2).map(|_| 4),
        'c' => text[2..]
            .starts_with(|c: char| c.is_ascii_alphabetic())
            .then_some(3),
        other => Some(1 + other.len_utf8()),
    }
}

fn class_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    let end = text.find(|c| {
        let closes = !escaped && c == ']';
        escaped = !escaped && c == '\\';
        closes
    });
    Some(end? + 1)
}
