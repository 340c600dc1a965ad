//! What `gen` says when it is done. It fits one screen, however large the API is.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use super::count;
use crate::base::problem::printable;
use crate::history::{Difference, DifferenceKind};
use crate::resolve::resolver::decision::{Doubt, Waiting};
use crate::resolve::whole::Findings;
use crate::spec::{Section, Spec};

const MOST_NAMES: usize = 3;
const MOST_GAINS: usize = 7;
const MOST_DOUBTFUL: usize = 4;

pub fn contents(spec: &Spec, findings: &Findings) -> String {
    let mut text = String::new();
    for section in [
        Section::Resources,
        Section::DataSources,
        Section::Ephemeral,
        Section::Actions,
    ] {
        let names = spec
            .things_in(section)
            .map(|thing| format!("{}_{}", spec.provider.name, thing.name));
        let names: Vec<_> = names.collect();
        let number = count(names.len(), &section.noun());
        match names.is_empty() {
            false => _ = writeln!(text, "  {number}: {}", some_of(&names)),
            true if section == Section::Resources => _ = writeln!(text, "  {number}"),
            true => {}
        }
    }
    if !findings.skipped.is_empty() {
        _ = writeln!(
            text,
            "  {} left out",
            count(findings.skipped.len(), "operation")
        );
    }
    if !findings.untyped.is_empty() {
        let number = count(findings.untyped.len(), "field");
        _ = writeln!(
            text,
            "  {number} written as a string of JSON; `--report FILE` says which, and why"
        );
    }
    text
}

/// The changes since the lock was written that break nothing, or that were adopted. A few are
/// given in full, and many by kind.
pub fn gains(differences: &[Difference]) -> String {
    if differences.is_empty() {
        return String::new();
    }
    let mut sorted = Vec::from_iter(differences);
    sorted.sort_by_key(|difference| (Gain::of(difference), difference.section != "resource"));
    let mut text = format!("\n{} since the last run:\n", count(sorted.len(), "change"));
    if sorted.len() <= MOST_GAINS {
        for difference in sorted {
            _ = writeln!(text, "  {difference}");
        }
        return printable(&text);
    }
    for group in sorted.chunk_by(|a, b| Gain::of(a) == Gain::of(b)) {
        let names = group
            .iter()
            .map(|difference| match difference.attribute.is_empty() {
                true => difference.name.clone(),
                false => format!("{}.{}", difference.name, difference.attribute),
            });
        let names = Vec::from_iter(IndexSet::<_>::from_iter(names));
        _ = writeln!(
            text,
            "  {}: {}",
            Gain::of(group[0]).title(),
            some_of(&names)
        );
    }
    text += "  `tfsmith diff` of the old tfsmith.lock and the new lists them all\n";
    printable(&text)
}

/// What a change means to a provider's users, weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Breaking,
    InPlace,
    Awaited,
    Hidden,
    Added,
    Other,
}

impl Gain {
    fn of(difference: &Difference) -> Self {
        match difference.kind {
            DifferenceKind::MadeSensitive => Self::Hidden,
            _ if difference.breaking => Self::Breaking,
            DifferenceKind::UpdatedInPlace => Self::InPlace,
            DifferenceKind::Awaited => Self::Awaited,
            DifferenceKind::Added => Self::Added,
            _ => Self::Other,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::InPlace => "now updated in place",
            Self::Awaited => "now waited for",
            Self::Hidden => "now sensitive",
            Self::Added => "added",
            Self::Other => "otherwise changed",
        }
    }
}

pub fn waiting(waiting: &[Waiting]) -> String {
    let names: Vec<_> = waiting.iter().map(|waiting| waiting.name.clone()).collect();
    let what = match waiting {
        [] => return String::new(),
        [only] => format!("{} ({})", only.name, only.gain),
        _ => some_of(&names),
    };
    format!(
        "\nSome renames or type changes would break existing configurations, and are held back for `tfsmith gen --adopt [NAME]...`: {what}\n"
    )
}

/// Two lines for each of the resources with the worst doubts.
pub fn doubts(doubts: &[Doubt]) -> String {
    let mut by_resource = IndexMap::<_, Vec<_>>::new();
    for doubt in doubts {
        by_resource.entry(&doubt.resource).or_default().push(doubt);
    }
    if by_resource.is_empty() {
        return String::new();
    }
    // Among resources whose worst doubts are alike, the one with most of that kind comes first.
    by_resource.sort_by_cached_key(|_, list| {
        let alike = list.iter().filter(|other| other.kind == list[0].kind);
        (list[0].kind, std::cmp::Reverse(alike.count()))
    });
    let mut text = format!("\n{}, worst first:\n", count(doubts.len(), "doubt"));
    for (resource, list) in by_resource.iter().take(MOST_DOUBTFUL) {
        let others = match list[0].also.len() {
            0 => String::new(),
            number => format!(" and {}", count(number, "other")),
        };
        let more = match list.len() - 1 {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        _ = writeln!(
            text,
            "  {resource}{others}: {}{more}\n    {}",
            list[0].doubt, list[0].remedy
        );
    }
    let others: Vec<_> = by_resource
        .keys()
        .skip(MOST_DOUBTFUL)
        .map(|text| (*text).clone())
        .collect();
    if !others.is_empty() {
        _ = writeln!(text, "  Also {}", some_of(&others));
    }
    text += "  These lines go under `resources.NAME` in tfsmith.yaml. `tfsmith explain NAME` shows a resource's doubts.\n";
    printable(&text)
}

fn some_of(names: &[String]) -> String {
    match names.len().checked_sub(MOST_NAMES) {
        None | Some(0) => names.join(", "),
        Some(more) => format!("{} and {more} more", names[..MOST_NAMES].join(", ")),
    }
}
