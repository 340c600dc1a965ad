use regress::Regex;

use super::finds;
use crate::schema::Validator;
use crate::value::{Path, Value};

fn passes(pattern: &'static str, text: &str) -> bool {
    let mut passes = true;
    let value = Value::String(text.into());
    Validator::Pattern(pattern).check(&value, &Path::ROOT, &mut |_, _| passes = false);
    passes
}

#[test]
fn patterns_that_make_backtracking_explode_get_exact_answers() {
    let run = "a".repeat(200);
    for pattern in [
        "^(a*)*$",
        "^(a|aa)+$",
        r"^(\w+\s?)+$",
        "^(?=(a+)+$).{1,300}$",
    ] {
        assert_eq!(finds(pattern, &run), Some(true), "{pattern}");
        assert_eq!(finds(pattern, &format!("{run}!")), Some(false), "{pattern}");
    }
    assert_eq!(finds("^((a?){999999999}){999999999}$", "aa"), Some(true));
}

#[test]
fn a_value_passes_if_the_answer_cannot_be_had() {
    let (costly, long) = ("^((?=a*$).)*b$", "a".repeat(5_000));
    assert_eq!(finds(costly, &long), None);
    assert!(passes(costly, &long));
    assert!(!passes(costly, "aaa"));
    assert!(passes("(", "a"));
    assert_eq!(
        finds(&format!("{}a{}", "(".repeat(70), ")".repeat(70)), "b"),
        None
    );
}

#[test]
fn what_surrounds_a_backreference_is_still_checked() {
    let pattern = r"^(?!.*(.)\1\1)\d\d([:-])\d\d\2\d\d$";
    assert!(passes(pattern, "12:34:56"));
    assert!(!passes(pattern, "12.34.56"));
}

#[test]
fn answers_are_those_of_ecmascript() {
    let pieces: Vec<_> = r"a b é . ^ $ | | ( ( ) ) ) (?: (?= (?! (?<= (?<! (?<n> (?i: (?s: * + ? *? {2}
        {1,2} {2,} { } ] [ab] [^a] [\]-] [] \b \B \d \w \s \- \. \p{L} \u00e9 \x61 \n \1 \ud83e\udd89"
        .split_whitespace()
        .collect();
    let letters = ['a', 'a', 'b', 'A', 'é', '1', '-', ' ', '\n', '{', '🦉'];
    let (mut random, mut compared) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let chosen = (0..random.usize(1..8)).filter_map(|_| random.choice(&pieces));
        let pattern: String = chosen.copied().collect();
        let Ok(regex) = Regex::with_flags(&pattern, "u").or_else(|_| Regex::new(&pattern)) else {
            continue;
        };
        let chosen = (0..random.usize(0..5)).filter_map(|_| random.choice(letters));
        let text: String = chosen.collect();
        if let Some(found) = finds(&pattern, &text) {
            assert_eq!(found, regex.find(&text).is_some(), "{pattern} on {text:?}");
            compared += 1;
        }
    }
    assert!(compared > 3_000, "{compared}");
}
