//! Whether a user's hook file does the part of a state upgrade that tfsmith cannot derive.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

type Words = BTreeSet<String>;

/// Whether `upgrade`, or something in the file that it uses, names the attribute. What it hands
/// to another module of the crate cannot be followed, and is trusted.
pub fn upgrades(source: &str, attribute: &str) -> bool {
    let mut items = BTreeMap::new();
    collect(source.parse().unwrap_or_default(), &mut items);
    let (mut reached, mut next) = (Words::new(), vec!["upgrade".to_owned()]);
    while let Some(name) = next.pop() {
        let words = items.remove(&name).unwrap_or_default();
        next.extend(words.iter().cloned());
        reached.extend(words);
    }
    let is_elsewhere = |word: &String| word == "crate" || word == "super";
    reached
        .iter()
        .any(|word| word.eq_ignore_ascii_case(attribute) || is_elsewhere(word))
}

/// The words in each function, constant and import, at any depth, by the name that it defines.
fn collect(tokens: TokenStream, items: &mut BTreeMap<String, Words>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        let statement = || {
            let ends =
                |token: &&TokenTree| matches!(token, TokenTree::Punct(end) if end.as_char() == ';');
            words_of(rest.iter().take_while(|token| !ends(token)).cloned())
        };
        match (token, rest.first()) {
            (TokenTree::Group(group), _) => collect(group.stream(), items),
            (TokenTree::Ident(keyword), Some(TokenTree::Ident(name))) => {
                let mut define = |name: String, words| items.entry(name).or_default().extend(words);
                match &*keyword.to_string() {
                    "fn" => {
                        let body = rest.iter().find(|token| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace));
                        define(name.to_string(), words_of(body.cloned()));
                    }
                    "const" | "static" => define(name.to_string(), statement()),
                    "use" if name == "crate" || name == "super" => {
                        let names = statement();
                        // A generated view converts nothing.
                        if !names.contains("generated") {
                            for imported in names {
                                define(imported, Words::from([name.to_string()]));
                            }
                        }
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

fn words_of(tokens: impl IntoIterator<Item = TokenTree>) -> Words {
    let text = TokenStream::from_iter(tokens).to_string();
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(str::to_owned)
        .collect()
}
