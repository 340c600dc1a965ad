//! Text that matches a pattern.

use regex_syntax::hir::{Class, Hir, HirKind};

/// Nested counts multiply, so a short pattern can ask for any amount of text.
const LONGEST: usize = 10_000;

/// `repeats` is how often to repeat what may repeat. The caller checks the result, as the dialect
/// read here is not quite ECMAScript's.
pub fn matching(pattern: &str, repeats: usize, edition: usize) -> Option<String> {
    let mut text = String::new();
    write(
        &regex_syntax::parse(&without_lookarounds(pattern)).ok()?,
        repeats,
        edition,
        &mut text,
    );
    Some(text)
}

fn without_lookarounds(pattern: &str) -> String {
    let (mut kept, mut depth, mut escaped) = (String::new(), 0, false);
    for (index, c) in pattern.char_indices() {
        let opens = !escaped
            && c == '('
            && (depth > 0
                || ["(?=", "(?!", "(?<=", "(?<!"]
                    .iter()
                    .any(|start| pattern[index..].starts_with(start)));
        depth += i32::from(opens);
        kept.extend((depth == 0).then_some(c));
        depth -= i32::from(!escaped && c == ')' && depth > 0);
        escaped = !escaped && c == '\\';
    }
    kept
}

fn write(node: &Hir, repeats: usize, edition: usize, text: &mut String) {
    match node.kind() {
        _ if text.len() > LONGEST => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| {
                class
                    .iter()
                    .take_while(|range| range.start() <= *c)
                    .any(|range| range.end() >= *c)
            };
            let plain: Vec<_> = ('a'..='z')
                .chain('1'..='9')
                .chain('A'..='Z')
                .chain('!'..='~')
                .filter(has)
                .collect();
            text.extend(
                plain
                    .get(edition % plain.len().max(1))
                    .copied()
                    .or(class.iter().next().map(|range| range.start())),
            );
        }
        HirKind::Repetition(repetition) => {
            let count = repeats
                .min(repetition.max.map_or(LONGEST, |most| most as usize))
                .max(repetition.min as usize);
            for _ in 0..count.min(LONGEST) {
                let before = text.len();
                write(&repetition.sub, repeats, edition, text);
                if text.len() == before {
                    break;
                }
            }
        }
        HirKind::Capture(group) => write(&group.sub, repeats, edition, text),
        HirKind::Concat(parts) => parts
            .iter()
            .for_each(|part| write(part, repeats, edition, text)),
        HirKind::Alternation(choices) => choices
            .iter()
            .filter(|choice| choice.properties().maximum_len() != Some(0))
            .take(1)
            .for_each(|choice| write(choice, repeats, edition, text)),
        _ => {}
    }
}
