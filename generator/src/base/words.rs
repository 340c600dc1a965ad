//! Compares names with lists of terms, by whole words.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::base::memo::Memo;
use crate::base::names::{is_type_name, singular, snake_text};

/// Nearly all terms differ in their first letter, so this many are compared sooner than a name is hashed.
const LONGEST_UNINDEXED: usize = 16;

type Letters = HashSet<Vec<u8>>;

/// Terms of one meaning. A term is one word, or several joined by `_`.
pub struct Words(pub &'static [&'static str]);

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.0.iter().copied()
    }

    /// Whether the whole name is a term: `page_size` is `pageSize` and `page[size]` too.
    pub fn is(&self, name: &str) -> bool {
        if self.0.len() <= LONGEST_UNINDEXED {
            let first = letters(name).next();
            let could_be = |term: &&str| match term.as_bytes().first() {
                Some(letter @ b'a'..=b'z') => Some(*letter) == first,
                _ => true,
            };
            return self
                .iter()
                .filter(could_be)
                .any(|term| is_same_name(term, name));
        }
        self.has_any(&[letters(name).collect()])
    }

    /// Whether any of these are the letters of a term.
    fn has_any(&self, spellings: &[Vec<u8>]) -> bool {
        thread_local! {
            /// The letters of each list's terms, by the list's address and length.
            static INDEX: RefCell<HashMap<(usize, usize), Letters>> = RefCell::default();
        }
        INDEX.with_borrow_mut(|index| {
            let terms = index.entry((self.0.as_ptr() as usize, self.0.len()));
            let terms =
                terms.or_insert_with(|| self.iter().map(|term| letters(term).collect()).collect());
            spellings.iter().any(|spelling| terms.contains(spelling))
        })
    }

    /// Whether the name's last words are a term: `key` ends `apiKey`, and not `monkey`.
    pub fn ends(&self, name: &str) -> bool {
        let name = in_snake_case(name);
        self.is(&name) || endings(&name).any(|ending| self.is(ending))
    }

    /// Whether the name, or one of its words, is a term or its plural: `count` is in `totalCounts`,
    /// and not in `account`.
    pub fn occurs_in(&self, name: &str) -> bool {
        thread_local!(static KNOWN: Memo<Rc<[Vec<u8>]>> = Memo::new(possible_terms));
        self.has_any(&KNOWN.with(|known| known.get(name)))
    }
}

/// The letters of the whole name, of each of its words, and of each word's singular.
fn possible_terms(name: &str) -> Rc<[Vec<u8>]> {
    let mut terms: Vec<Vec<u8>> = vec![letters(name).collect()];
    for word in in_snake_case(name).split('_') {
        terms.push(letters(word).collect());
        let one = singular(word);
        if one != word {
            terms.push(letters(&one).collect());
        }
    }
    terms.into()
}

/// Whether two names have the same letters and digits, whatever their case and punctuation.
pub fn is_same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .map(|byte| byte.to_ascii_lowercase())
}

fn in_snake_case(name: &str) -> Cow<'_, str> {
    match is_type_name(name) {
        true => name.into(),
        false => snake_text(name).into(),
    }
}

/// The last word of a name in snake_case.
pub fn last_word(name: &str) -> &str {
    name.rsplit('_').next().unwrap_or(name)
}

/// For `dag_run_id`, `run_id` and then `id`.
pub fn endings(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('_').map(|(index, _)| &name[index + 1..])
}

/// `1 resource`, `2 resources`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_match_whole_words_in_any_spelling() {
        let words = Words(&["count", "page_size"]);
        assert!(words.is("pageSize") && words.is("page[size]") && !words.is("page_sizes"));
        assert!(words.ends("maxPageSize") && words.ends("Count") && !words.ends("account"));
        let long = Words(&["page_size"; LONGEST_UNINDEXED + 1]);
        assert!(long.is("page[size]") && !long.is("page"));
        assert!(words.occurs_in("counts_by_day") && !words.occurs_in("account_id"));
    }
}
