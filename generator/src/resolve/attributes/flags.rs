//! The yes-or-no facts about an attribute: for each, its key, its rules and its flag.

use super::hidden;
use super::naming::Sibling;
use super::owner::OwnerKind;
use crate::facts::config::AttributeConfig as Config;
use crate::infer::attributes::case::{Case, Table};
use crate::infer::attributes::{meaning, presence, reading, replacement, secrets, text, writing};
use crate::infer::fields::field::Use;
use crate::resolve::resolver::decision::{Decided, as_published};
use crate::resolve::resolver::inputs::Fault;
use crate::spec::{Attribute, Flag, Mode, Type};

struct Fact {
    key: &'static str,
    /// What a section says of it, by this key or by another that implies it.
    stated: fn(&Config, &Case) -> Option<bool>,
    rules: Table,
    /// The flag, and the answer for which it is set.
    flag: (Flag, bool),
    scope: Scope,
}

/// The attributes that a fact is about.
#[derive(Clone, Copy)]
enum Scope {
    All,
    /// Those of anything that sends a body.
    Sent,
    /// Those of a resource.
    Managed,
}

const FACTS: &[Fact] = &[
    Fact {
        key: "sensitive",
        stated: |config, _| config.sensitive,
        rules: secrets::SENSITIVE,
        flag: (Flag::Sensitive, true),
        scope: Scope::All,
    },
    Fact {
        key: "deprecated",
        stated: |config, _| config.deprecated,
        rules: writing::DEPRECATED,
        flag: (Flag::Deprecated, true),
        scope: Scope::All,
    },
    Fact {
        key: "forces_replacement",
        stated: |config, _| {
            let is_updated = config.in_update == Some(true);
            config.forces_replacement.or(is_updated.then_some(false))
        },
        rules: replacement::FORCES_REPLACEMENT,
        flag: (Flag::ForcesReplacement, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "in_create",
        stated: |config, _| config.in_create,
        rules: writing::IN_CREATE,
        flag: (Flag::NotInCreate, false),
        scope: Scope::Sent,
    },
    Fact {
        key: "in_update",
        stated: |config, case| {
            // Whatever no longer forces replacement has to be sent by the update instead.
            let must = config.forces_replacement == Some(false) && !case.field.has(Use::Addresses);
            config.in_update.or(must.then_some(true))
        },
        rules: writing::IN_UPDATE,
        flag: (Flag::NotInUpdate, false),
        scope: Scope::Managed,
    },
    Fact {
        key: "always_send",
        stated: |config, _| config.always_send,
        rules: writing::ALWAYS_SEND,
        flag: (Flag::AlwaysSent, true),
        scope: Scope::Sent,
    },
    Fact {
        key: "send_if_set",
        stated: |config, _| config.send_if_set,
        rules: presence::SEND_IF_SET,
        flag: (Flag::SentIfSet, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "takes_text",
        stated: |config, _| config.takes_text,
        rules: text::TAKES_TEXT,
        flag: (Flag::TakesText, true),
        scope: Scope::All,
    },
    Fact {
        key: "nullable",
        stated: |config, _| config.nullable,
        rules: writing::NULLABLE,
        flag: (Flag::Nullable, true),
        scope: Scope::Sent,
    },
    Fact {
        key: "emptiable",
        stated: |config, _| config.emptiable,
        rules: writing::EMPTIABLE,
        flag: (Flag::Emptiable, true),
        scope: Scope::Sent,
    },
    Fact {
        key: "null_removes_keys",
        stated: |config, _| config.null_removes_keys,
        rules: writing::NULL_REMOVES_KEYS,
        flag: (Flag::NullRemovesKeys, true),
        scope: Scope::Sent,
    },
    Fact {
        key: "readable",
        stated: |config, _| {
            let is_described = config.response_name.is_some() || config.r#type.is_some();
            config.readable.or(is_described.then_some(true))
        },
        rules: reading::READABLE,
        flag: (Flag::Opaque, false),
        scope: Scope::All,
    },
    Fact {
        key: "returned",
        stated: |config, case| {
            let readable = config
                .readable
                .filter(|on| *on || !case.denies(reading::READABLE));
            let is_placed = config.response_name.is_some();
            config.returned.or(readable).or(is_placed.then_some(true))
        },
        rules: reading::RETURNED,
        flag: (Flag::Unread, false),
        scope: Scope::Managed,
    },
    Fact {
        key: "last_segment",
        stated: |config, _| config.last_segment,
        rules: reading::LAST_SEGMENT,
        flag: (Flag::LastSegment, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "stable",
        stated: |config, _| config.stable,
        rules: reading::STABLE,
        flag: (Flag::Stable, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "kept_if_omitted",
        stated: |config, _| config.kept_if_omitted,
        rules: presence::KEPT_IF_OMITTED,
        flag: (Flag::KeptIfOmitted, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "unordered",
        stated: |config, _| config.unordered,
        rules: meaning::UNORDERED,
        flag: (Flag::Unordered, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "unique",
        stated: |config, _| config.unique,
        rules: meaning::UNIQUE,
        flag: (Flag::Unique, true),
        scope: Scope::Managed,
    },
    Fact {
        key: "send_if_changed",
        stated: |config, _| config.send_if_changed,
        rules: writing::SEND_IF_CHANGED,
        flag: (Flag::SentIfChanged, true),
        scope: Scope::Managed,
    },
];

/// Sets the attribute's flags, once its type and mode are decided. Returns what was decided about
/// its being a secret.
pub fn decide(
    Sibling {
        stated, published, ..
    }: &Sibling,
    case: &Case,
    kind: OwnerKind,
    attribute: &mut Attribute,
) -> Option<Decided<bool>> {
    let mut secret = None;
    for fact in FACTS {
        let applies = match fact.scope {
            Scope::All => true,
            Scope::Sent => kind.sends_body(),
            Scope::Managed => kind.is_resource(),
        };
        if !applies {
            continue;
        }
        let (flag, is_set_by) = fact.flag;
        let is_moot = flag == Flag::TakesText && !attribute.r#type.innermost().is_free_form();
        let mut proposal = if is_moot {
            None
        } else {
            case.propose(fact.rules)
        };
        // Where no rule speaks, the published flag stays by itself, unless `--adopt` gives it up.
        let is_adopting = stated.resolver.inputs.facts.adopted.is_some();
        let is_shown = flag == Flag::Sensitive && proposal.map_or(is_adopting, |rule| !rule.value);
        if is_shown && kind.is_resource() && hidden::was_hidden(stated.resolver, case.field) {
            proposal = Some(as_published(true));
        }
        let kept = (published.as_ref()).and_then(|old| old.flag(flag, case.field, attribute));
        let breaks = |answer: Option<&bool>| {
            Some(answer == Some(&is_set_by)) != kept
                && published
                    .as_ref()
                    .is_some_and(|old| old.keeps_flag(flag, case))
        };
        // A string that is stated to be dynamic can still be a string.
        let stays_text = flag == Flag::TakesText
            && attribute.r#type == Type::Dynamic
            && proposal.is_none()
            && matches!(case.field.r#type, Type::String | Type::DateTime);
        let decided = stated
            .about(fact.key, |config| (fact.stated)(config, case))
            .check(|answer| check((flag, *answer), case, kind, attribute))
            .published_if(kept.map(|is_set| is_set == is_set_by), breaks)
            .implied(stays_text.then(|| Decided::absent(true)))
            .or(proposal);
        if decided
            .as_ref()
            .is_some_and(|decided| decided.value == fact.flag.1)
        {
            attribute.flags.insert(fact.flag.0);
        }
        // An attribute about which nothing is decided is neither stable nor volatile.
        if fact.flag.0 == Flag::Stable && decided.as_ref().is_some_and(|stable| !stable.value) {
            attribute.flags.insert(Flag::Volatile);
        }
        if fact.flag.0 == Flag::Sensitive {
            secret = decided;
        }
    }
    secret
}

/// Refuses an answer that could not be acted on.
fn check(
    answer: (Flag, bool),
    case: &Case,
    kind: OwnerKind,
    attribute: &Attribute,
) -> Result<(), Fault> {
    match answer {
        (Flag::Unique, true) => Fault::unless(
            matches!(attribute.r#type, Type::List(_)),
            "`unique` applies only to lists",
            "`tfsmith explain NAME` shows each attribute's type",
        ),
        (Flag::Unordered, true) => Fault::unless(
            matches!(
                attribute.r#type,
                Type::List(_) | Type::Set(_) | Type::Json | Type::Dynamic
            ),
            "`unordered` applies only to lists",
            "`tfsmith explain NAME` shows each attribute's type",
        ),
        (Flag::LastSegment, true) => Fault::unless(
            attribute.r#type.can_be_key(),
            "`last_segment` applies only to strings and integers",
            "`tfsmith explain NAME` shows each attribute's type",
        ),
        (Flag::TakesText, true) => Fault::unless(
            attribute.r#type.innermost().is_free_form(),
            "`takes_text` applies only to dynamic attributes and strings of JSON",
            "`tfsmith explain NAME` shows each attribute's type",
        ),
        (Flag::ForcesReplacement, false) => Fault::unless(
            kind != OwnerKind::Resource { can_update: false }
                || !case.affirms(replacement::FORCES_REPLACEMENT),
            "nothing could change this attribute in place, since the resource has no update",
            "give the resource an `update`, `extra_calls` or an `update` hook",
        ),
        (Flag::ForcesReplacement | Flag::Nullable | Flag::Emptiable, true) => Fault::unless(
            attribute.mode != Mode::Computed || case.field.is_input(),
            "this key would have no effect on an attribute that users cannot set",
            "remove this line, or add `mode: optional`",
        ),
        _ => Ok(()),
    }
}
