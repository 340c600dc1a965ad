//! What the probe may send without a sample. Whatever is not listed here, it leaves to the server.

use std::collections::HashSet;

use serde_json::Value as Json;
use tfsmith_runtime::rest::judgement::is_blank;

use crate::base::names::{singular, snake};
use crate::base::words::{Words, last_word};
use crate::infer::prose::sentences;
use crate::infer::vocabulary::{
    ALTERS, AMOUNT, CHANGES, DURATION, DURATION_FORMAT, ID, IDENTIFIER, MONEY, SETTINGS, SIZE,
    UNIT, ends_in_id,
};
use crate::openapi::normalise::{Api, Route};
use crate::spec::{Attribute, Equivalence, Flag, Mode, Operation, Type, Validator};
use crate::tools::probe::engine::switches::is_harmful_by_default;
use crate::tools::probe::marker::is_made_up;
use crate::tools::probe::words::{
    ABOVE, COST_OR_ACCESS, DESCRIPTIVE, DESTRUCTIVE, FEATURE, GATE, GREAT_CHOICE, HARMLESS_SUBJECT,
    INHERITS, LACKING, LEAST_CHOICE, PRICE_OR_GRANT, QUANTITY, RELATION, SPENDING, tells,
};

pub fn is_argument(attribute: &Attribute) -> bool {
    let others = [Flag::WriteOnly, Flag::Local];
    attribute.mode != Mode::Computed && !others.iter().any(|flag| attribute.has(*flag))
}

/// The rules for the attribute's value, or for each element if it is a collection.
pub fn scalar_rules(attribute: &Attribute) -> &[Validator] {
    if attribute.r#type.element().is_none() {
        return &attribute.validators;
    }
    let each = attribute.validators.iter().find_map(|rule| match rule {
        Validator::Each(rules) => Some(&rules[..]),
        _ => None,
    });
    each.unwrap_or_default()
}

pub fn choices(attribute: &Attribute) -> Option<&[String]> {
    scalar_rules(attribute).iter().find_map(|rule| match rule {
        Validator::OneOf(choices) => Some(&choices[..]),
        _ => None,
    })
}

/// Whether its name or description says that its value removes or displaces something.
pub fn is_destructive(attribute: &Attribute) -> bool {
    DESTRUCTIVE.occurs_in(&attribute.name) || tells(&attribute.description, &DESTRUCTIVE)
}

/// Whether it is said to decide cost or access.
pub fn is_weighty(attribute: &Attribute) -> bool {
    COST_OR_ACCESS.occurs_in(&attribute.name) || tells(&attribute.description, &PRICE_OR_GRANT)
}

/// Whether it is a number that says how much or how long, and so picks nothing, as a priority does.
pub fn is_amount(attribute: &Attribute) -> bool {
    let amounts = [AMOUNT, SIZE, DURATION, UNIT, MONEY];
    is_number(attribute) && amounts.iter().any(|words| words.occurs_in(&attribute.name))
}

pub fn is_number(attribute: &Attribute) -> bool {
    matches!(
        attribute.r#type.innermost(),
        Type::Integer | Type::Number | Type::Float32 | Type::Float64
    )
}

/// Whether its value is one of a few, so that the probe's may pick what somebody else uses.
pub fn is_slot(attribute: &Attribute) -> bool {
    match choices(attribute) {
        Some(choices) => choices.len() > 1,
        None => is_number(attribute) && !is_amount(attribute),
    }
}

/// The choices that cost and grant least, best first. Where the attribute is about cost, access or
/// removal, a choice must be known to be small.
pub fn modest_choices(attribute: &Attribute) -> Vec<&String> {
    let all = choices(attribute).unwrap_or_default();
    let is_modest = |choice: &&String| match is_weighty(attribute) || is_destructive(attribute) {
        _ if all.len() == 1 => true,
        _ if choice.is_empty() || GREAT_CHOICE.occurs_in(choice) => false,
        true => LEAST_CHOICE.occurs_in(choice),
        false => true,
    };
    let mut modest: Vec<_> = all.iter().filter(is_modest).collect();
    modest.sort_by_key(|choice| {
        let mut least = LEAST_CHOICE.0.iter();
        let rank = least.position(|word| Words(std::slice::from_ref(word)).occurs_in(choice));
        rank.unwrap_or(usize::MAX)
    });
    modest
}

/// Whether leaving it out would reach beyond the object, as a switch that is on or a network that
/// holds every address does.
pub fn has_harmful_default(attribute: &Attribute) -> bool {
    let default = attribute.server_default.as_deref();
    match attribute.r#type {
        Type::Bool => {
            let default = default.and_then(|text| text.parse().ok());
            is_harmful_by_default(&attribute.name, &attribute.description, default)
        }
        _ => default.is_some_and(|text| text.contains("0.0.0.0/0") || text.contains("\"::/0")),
    }
}

/// Whether it switches on a feature whose other arguments may count only then.
pub fn is_gate(attribute: &Attribute) -> bool {
    attribute.r#type == Type::Bool && (GATE.is(first_word(attribute)) || GATE.ends(&attribute.name))
}

pub fn is_duration(attribute: &Attribute) -> bool {
    attribute.equivalence == Some(Equivalence::Duration)
        || (attribute.format.as_ref()).is_some_and(|format| DURATION_FORMAT.is(format))
}

/// Whether a value that was made up for it could be the id of somebody's object. An integer could,
/// unless something shows that it is an amount. `nouns` are what the API has collections of.
pub fn may_be_an_id(attribute: &Attribute, nouns: &HashSet<String>) -> bool {
    let (name, of) = (singular(&attribute.name), attribute.r#type.innermost());
    if !of.can_be_key() || choices(attribute).is_some() {
        return false;
    }
    let first_sentence = attribute.description.split('.').next().unwrap_or_default();
    let described = snake(first_sentence);
    let is_called_id = (described.split('_').take(4)).any(|word| {
        let word = singular(word);
        ID.is(&word) || IDENTIFIER.is(&word)
    });
    if ends_in_id(&name) || is_called_id || attribute.format.as_deref() == Some("uuid") {
        return true;
    }
    if *of == Type::String {
        return false;
    }
    let word = last_word(&name);
    // The largest value of an integer type is no sign of an amount.
    let is_capped = |rule: &Validator| matches!(rule, Validator::AtMost(most) | Validator::Below(most) if most.len() < 8);
    let is_quantity = *of != Type::Integer
        || attribute.server_default.is_some()
        || scalar_rules(attribute).iter().any(is_capped)
        || [QUANTITY, DURATION, UNIT]
            .iter()
            .any(|words| words.occurs_in(&name));
    !is_quantity || RELATION.is(word) || nouns.contains(word) || attribute.reference.is_some()
}

/// Whether the probe may give an argument of its own object a made-up value. `initial` is what the
/// new object had.
pub fn may_vary(attribute: &Attribute, initial: &Json) -> bool {
    let name = singular(&attribute.name);
    if attribute.has(Flag::Deprecated) || COST_OR_ACCESS.ends(&name) {
        return false;
    }
    let is_harmless_subject = HARMLESS_SUBJECT.ends(&name);
    match attribute.r#type.innermost() {
        _ if choices(attribute).is_some() => is_harmless_subject,
        Type::Bool => FEATURE.is(first_word(attribute)) && *initial == true,
        _ if needs_sampled_amount(attribute) => false,
        _ if is_number(attribute) => DURATION.occurs_in(&name),
        Type::DateTime => is_harmless_subject,
        // Made-up text names nothing that exists. But text that the server fills in by itself is
        // likely to be a choice, whatever the document says.
        Type::String => {
            is_harmless_subject
                || is_descriptive(attribute)
                || is_duration(attribute)
                || is_blank(initial)
                || is_made_up(initial)
                || attribute.has(Flag::Sensitive)
        }
        _ => false,
    }
}

/// Whether it is a number or a duration that removes something. The least of those does most harm.
pub fn needs_sampled_amount(attribute: &Attribute) -> bool {
    (is_number(attribute) || is_duration(attribute)) && is_destructive(attribute)
}

pub fn is_descriptive(attribute: &Attribute) -> bool {
    DESCRIPTIVE.ends(&singular(&attribute.name))
        && *attribute.r#type.innermost() == Type::String
        && choices(attribute).is_none()
}

/// Whether a call below the object only changes `attribute`, as `POST .../rename` or
/// `PUT .../topics` does. `POST .../renew` and `POST .../replicate` do more.
pub fn only_changes(api: &Api, call: &Operation, attribute: &Attribute) -> bool {
    let route = Route::new(&call.path);
    let is_plain = |word: &str| {
        let mut subject = attribute.name.split('_');
        [ALTERS, CHANGES, SETTINGS]
            .iter()
            .any(|words| words.occurs_in(word))
            || subject.any(|part| singular(part) == singular(word))
    };
    let replaces_what_is_read = call.method != "POST" && api.get_at(&route.key()).is_some();
    route.own_parameter().is_some()
        || replaces_what_is_read
        || snake(route.last_literal()).split('_').all(is_plain)
}

/// Whether a value that two new objects were given is a default of the API. Any other may come from
/// the account, as a contact's name or a tax number does, and so must not be recorded.
pub fn is_general_default(attribute: &Attribute, value: &Json, nouns: &HashSet<String>) -> bool {
    let tells_of_inheriting = |sentence: &str| {
        tells(sentence, &INHERITS) || tells(sentence, &LACKING) && tells(sentence, &ABOVE)
    };
    match value {
        _ if sentences(&attribute.description).any(tells_of_inheriting) => false,
        Json::Number(number) if number.as_u64() == Some(0) => true,
        Json::Number(_)
            if [MONEY, SPENDING]
                .iter()
                .any(|words| words.occurs_in(&attribute.name)) =>
        {
            false
        }
        _ if attribute.has(Flag::Sensitive) || may_be_an_id(attribute, nouns) => false,
        Json::Bool(_) => true,
        Json::Array(items) => {
            let is_general = |item| is_general_default(attribute, item, nouns);
            !items.is_empty() && choices(attribute).is_some() && items.iter().all(is_general)
        }
        Json::String(text) => match choices(attribute) {
            Some(choices) => choices.contains(text),
            None if is_duration(attribute) => text.contains(|c: char| c.is_ascii_digit()),
            // A description that quotes it lists the choices that the schema does not.
            None => {
                !text.is_empty()
                    && ['"', '`', '\''].iter().any(|mark| {
                        attribute
                            .description
                            .contains(&format!("{mark}{text}{mark}"))
                    })
            }
        },
        Json::Number(number) => {
            let digits = number.as_str().replace(['-', '.'], "");
            let is_round = digits.trim_matches('0').len() <= 3;
            is_round || number.as_u64().is_some_and(u64::is_power_of_two)
        }
        _ => false,
    }
}

fn first_word(attribute: &Attribute) -> &str {
    attribute.name.split('_').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn choice(name: &str, choices: &[&str]) -> Attribute {
        let choices = choices.iter().map(ToString::to_string).collect();
        Attribute {
            validators: vec![Validator::OneOf(choices)],
            ..Attribute::new(name, Type::String, Mode::Optional)
        }
    }

    #[test]
    fn an_argument_that_no_list_knows_is_not_varied() {
        for (name, of, initial) in [
            ("promoted", Type::Bool, json!(false)),
            ("allow_anyone", Type::Bool, json!(false)),
            ("shards", Type::Integer, json!(1)),
            ("hardware", Type::String, json!("nano")),
        ] {
            let attribute = Attribute::new(name, of, Mode::Optional);
            assert!(!may_vary(&attribute, &initial), "{name}");
        }
        assert!(!may_vary(&choice("band", &["a", "b"]), &json!("a")));
        assert!(may_vary(&choice("colour", &["red", "blue"]), &json!("red")));
    }

    #[test]
    fn a_required_choice_about_cost_is_made_only_if_it_is_known_to_be_small() {
        let tier = choice("tier", &["enterprise", "team", "basic", "free"]);
        assert_eq!(modest_choices(&tier), ["free", "basic"]);
        assert!(modest_choices(&choice("plan", &["oak", "pine"])).is_empty());
        assert_eq!(modest_choices(&choice("who", &["everyone", "me"])), ["me"]);
    }
}
