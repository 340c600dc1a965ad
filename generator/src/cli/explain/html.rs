//! `explain --html`: the facts for the templates in `templates/review/`.
//!
//! The templates escape every value. The page's content security policy also allows no request, and
//! no script or style but its own two.

use std::collections::{BTreeMap, HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Parser, TagEnd};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::outline::{self, Entry, Nested};
use super::relations::{self, Relations};
use super::{left_out, lines};
use crate::base::problem::Result;
use crate::output::emit::templates;
use crate::pipeline::Build;
use crate::resolve::resolver::decision::{Decision, Doubt, Origin, Record, Section};
use crate::resolve::whole::Documented;
use crate::spec::{Flag, Mode, Names, import_form, plain_text};

pub fn page(build: &Build) -> Result<String> {
    let (spec, findings) = (&build.spec, &build.findings);
    let entries = outline::entries(build);
    let (resources, others) = entries.split_at(spec.resources.len());
    let operations = findings.operations.iter();
    let page = Page {
        build,
        entries: &entries,
        relations: relations::of(spec, resources),
        operations: operations.map(|each| (&*each.operation, each)).collect(),
    };
    let info = build
        .document
        .as_ref()
        .map_or(&Json::Null, |document| &document.tree["info"]);
    let about = [&info["title"], &info["version"]]
        .into_iter()
        .filter(|part| !part.is_null());
    let mut all = (0..entries.len()).map(|position| page.entry(position));
    let trees = relations::trees(resources, &page.relations)
        .into_iter()
        .map(|root| {
            let entry = resources.iter().find(|entry| entry.name == root.name);
            json!({ "root": root, "tag": entry.map_or("", |entry| page.tag_of(entry)) })
        });
    let facts = json!({
        "provider": spec.provider.name,
        "document": Vec::from_iter(about.map(plain_text)).join(", version "),
        "endpoint": spec.provider.default_endpoint,
        "version": env!("CARGO_PKG_VERSION"),
        "style": asset("style.css")?,
        "script": asset("script.js")?,
        "resources": Json::from_iter(all.by_ref().take(resources.len())),
        "others": Json::from_iter(all.take(others.len())),
        "doubts": Json::from_iter(findings.doubts.iter().map(|doubt| page.doubt(doubt, &doubt.resource))),
        "trees": Json::from_iter(trees),
        "coverage": page.coverage(),
        "left_out": page.left_out(),
    });
    Ok(templates::render("review/page.html", &facts)?)
}

/// A file to put in the page, with the digest by which the policy allows it.
fn asset(name: &str) -> Result<Json> {
    let path = format!("templates/review/{name}");
    let text = templates::source(&path).ok_or_else(|| templates::own_fault(&path, "is missing"))?;
    Ok(json!({ "digest": BASE64_STANDARD.encode(Sha256::digest(&text)), "text": text }))
}

struct Page<'a> {
    build: &'a Build,
    /// The resources come first.
    entries: &'a [Entry<'a>],
    /// For each resource.
    relations: Vec<Relations<'a>>,
    operations: HashMap<&'a str, &'a Documented>,
}

/// How many operations there are, by what uses them.
#[derive(Default, serde::Serialize)]
struct Coverage {
    all: usize,
    in_resources: usize,
    in_others: usize,
    left_out: usize,
}

impl Page<'_> {
    fn entry(&self, position: usize) -> Json {
        let entry = &self.entries[position];
        let mut records = self.build.findings.records.iter();
        let record =
            records.find(|record| record.section == entry.section && record.name == entry.name);
        let subject = outline::subject(entry.section, entry.name);
        let reasons = record.map(reasons).unwrap_or_default();
        let relations = self.relations.get(position);
        let referred = |path: &str| {
            let mut references = relations?.references.iter();
            references
                .find(|(own, _)| own == path)
                .map(|(_, target)| *target)
        };
        let (shown, outputs): (Vec<_>, Vec<_>) =
            (entry.attributes.iter()).partition(|nested| nested.is_argument || nested.is_secret());
        let attributes = shown
            .into_iter()
            .map(|nested| attribute(nested, &reasons, referred(&nested.path.join("."))));
        let observed = entry.observed.into_iter().flatten().map(|(key, fact)| {
            json!({ "key": key, "value": lines::value(&fact.is), "seen": fact.seen, "is_unconfirmed": fact.unconfirmed })
        });
        // A data source has few decisions of its own, and a provider has hundreds of data sources.
        let decisions = record.iter().flat_map(|record| &record.decisions);
        let decisions = decisions.filter(|decision| {
            entry.resource.is_some() && decision.attribute.is_empty() && decision.is_line
        });
        json!({
            "id": anchor(entry),
            "name": entry.name,
            "subject": subject,
            "kind": entry.section.noun(),
            "is_resource": entry.resource.is_some(),
            "tag": self.tag_of(entry),
            "description": without_markup(entry.description),
            "calls": entry.calls,
            "letters": entry.letters(),
            "arguments": entry.arguments(),
            "replacements": entry.replacements(),
            "secrets": entry.secrets(),
            "attributes": Json::from_iter(attributes),
            "outputs": Json::from_iter(outputs.iter().map(|nested| nested.path.join("."))),
            "parent": relations.and_then(|own| own.parent),
            "import_id": entry.resource.map(|resource| import_form(&resource.import_id)),
            "doubts": Json::from_iter(entry.doubts.iter().map(|doubt| self.doubt(doubt, &subject))),
            "observed": Json::from_iter(observed),
            "decisions": Json::from_iter(decisions.map(decision)),
        })
    }

    /// The lines of its remedy are for `subject`, which is one of those that share the doubt.
    fn doubt(&self, doubt: &Doubt, subject: &str) -> Json {
        let find = |subject: &str| {
            let mut entries = self.entries.iter();
            entries.find(|entry| outline::subject(entry.section, entry.name) == subject)
        };
        let subjects = doubt
            .subjects()
            .map(|name| json!({ "name": name, "id": find(name).map(anchor) }));
        let (entry, mut operations) = (find(subject), self.build.findings.operations.iter());
        let (heading, tag) = match entry {
            Some(entry) => (
                format!(
                    "{}:\n  {}:\n    ",
                    entry.section.key(),
                    lines::scalar(entry.name)
                ),
                self.tag_of(entry),
            ),
            None => {
                let on_path = operations.find(|each| left_out::path(&each.operation) == subject);
                (
                    "resources:\n  NAME: ".to_owned(),
                    on_path.map_or("", |each| &each.tag),
                )
            }
        };
        json!({
            "subjects": Json::from_iter(subjects),
            "kind": doubt.kind.title(),
            "tag": tag,
            "text": doubt.doubt,
            "remedy": choices(&doubt.remedy, &heading),
        })
    }

    fn tag_of(&self, entry: &Entry) -> &str {
        let first = entry.calls.first();
        let documented = first.and_then(|call| self.operations.get(&*call.operation));
        documented.map_or("", |documented| &documented.tag)
    }

    fn coverage(&self) -> Json {
        let findings = &self.build.findings;
        let resources = self
            .entries
            .iter()
            .filter(|entry| entry.section == Section::Resources);
        let calls = resources.flat_map(|entry| &entry.calls);
        let in_resources: HashSet<_> = calls.map(|call| &call.operation).collect();
        let unused: HashSet<_> = findings
            .skipped
            .iter()
            .map(|each| &each.operation)
            .collect();
        let (mut whole, mut by_tag) = (Coverage::default(), BTreeMap::<_, Coverage>::new());
        for Documented { operation, tag, .. } in &findings.operations {
            for coverage in [&mut whole, by_tag.entry(tag).or_default()] {
                coverage.all += 1;
                if in_resources.contains(operation) {
                    coverage.in_resources += 1;
                } else if unused.contains(operation) {
                    coverage.left_out += 1;
                } else {
                    coverage.in_others += 1;
                }
            }
        }
        json!({ "whole": whole, "tags": Vec::from_iter(by_tag) })
    }

    /// The operations that nothing uses, grouped by reason, with the commonest reason first.
    fn left_out(&self) -> Json {
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for skipped in &self.build.findings.skipped {
            let documented = self.operations.get(&*skipped.operation);
            by_reason.entry(&skipped.reason).or_default().push(json!({
                "operation": skipped.operation,
                "summary": documented.map_or("", |documented| &documented.summary),
                "tag": documented.map_or("", |documented| &documented.tag),
                "remedy": choices(&left_out::remedy(skipped), ""),
            }));
        }
        let mut groups = Vec::from_iter(by_reason);
        groups.sort_by_key(|(_, operations)| std::cmp::Reverse(operations.len()));
        json!(groups)
    }
}

fn anchor(entry: &Entry) -> String {
    format!("{}.{}", entry.section.key(), entry.name)
}

/// The origin of each decision about an attribute, by the attribute's path and the decision's key.
type Reasons<'a> = HashMap<(Names, &'a str), &'a Origin>;

/// Decisions name an attribute as it was inferred, and the page names it as users see it.
fn reasons(record: &Record) -> Reasons<'_> {
    let decisions = record.decisions.iter();
    let renames = decisions
        .clone()
        .filter(|decision| decision.key == ["name"]);
    let renames: HashMap<_, _> = renames
        .map(|decision| (&decision.attribute[..], plain_text(&decision.value)))
        .collect();
    let final_path = |path: &Names| {
        let step = |(index, step)| renames.get(&path[..=index]).unwrap_or(step).clone();
        path.iter().enumerate().map(step).collect()
    };
    let shown = decisions
        .filter(|decision| ["forces_replacement", "sensitive"].contains(&&*decision.key[0]));
    shown
        .map(|decision| {
            (
                (final_path(&decision.attribute), &*decision.key[0]),
                &decision.origin,
            )
        })
        .collect()
}

fn attribute(nested: &Nested, reasons: &Reasons, refers_to: Option<&str>) -> Json {
    let attribute = nested.attribute;
    let reason = |key, applies: bool| {
        let origin = reasons.get(&(nested.path.clone(), key));
        applies.then(|| {
            origin
                .map(|origin| lines::origin(origin, None))
                .unwrap_or_default()
        })
    };
    json!({
        "path": nested.path.join("."),
        "type": attribute.described_type(),
        "mode": match attribute.mode {
            _ if !nested.is_argument => "output",
            Mode::Required => "required",
            _ => "optional",
        },
        "replacement": reason("forces_replacement", nested.forces_replacement()),
        "is_doubted": attribute.replacement_doubt.is_some(),
        "secret": reason("sensitive", nested.is_secret()),
        "is_write_only": attribute.has(Flag::WriteOnly),
        "is_deprecated": attribute.has(Flag::Deprecated),
        "refers_to": refers_to,
    })
}

fn decision(decision: &Decision) -> Json {
    let keys = decision.key.iter().rev().map(|key| lines::scalar(key));
    let line =
        keys.enumerate().fold(
            lines::value(&decision.value),
            |inner, (depth, key)| match depth {
                0 => format!("{key}: {inner}"),
                _ => format!("{key}: {{ {inner} }}"),
            },
        );
    json!({
        "line": line,
        "origin": lines::origin(&decision.origin, None),
        "is_guess": matches!(decision.origin, Origin::Guessed(_)),
    })
}

/// The choices that a remedy offers. A semicolon after a line of YAML ends one.
fn choices(remedy: &str, heading: &str) -> Json {
    let marked = remedy.replace("`; ", "`\n");
    marked
        .lines()
        .map(|choice| steps(choice, heading))
        .collect()
}

/// One choice of a remedy, as pairs of words and the YAML that they lead up to. `heading` has the keys that the YAML
/// goes under, so that it can be pasted at the top level of `tfsmith.yaml`.
fn steps(choice: &str, heading: &str) -> Json {
    let (mut steps, mut words) = (Vec::new(), String::new());
    let tidy = |words: &str| words.trim_start_matches(',').trim().to_owned();
    for (index, part) in choice.split('`').enumerate() {
        if index % 2 == 0 {
            words += part;
        } else if serde_yaml::from_str::<serde_yaml::Mapping>(part)
            .is_ok_and(|keys| !keys.is_empty())
        {
            steps.push(json!([
                tidy(&std::mem::take(&mut words)),
                format!("{heading}{part}")
            ]));
        } else {
            words += &format!("`{part}`");
        }
    }
    steps.extend((!tidy(&words).is_empty()).then(|| json!([tidy(&words), null])));
    steps.into()
}

/// Markdown as one line of text, with its code between backticks. A link keeps only its label.
fn without_markup(markdown: &str) -> String {
    let part = |event| match event {
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => text.into_string(),
        Event::Code(code) => format!("`{code}`"),
        Event::End(TagEnd::Link | TagEnd::Emphasis | TagEnd::Strong) => String::new(),
        Event::End(_) | Event::SoftBreak | Event::HardBreak => " ".into(),
        _ => String::new(),
    };
    Parser::new(markdown).map(part).collect()
}
