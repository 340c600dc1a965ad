//! A page's schema as Markdown.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;

use super::page::{Member, Page};
use super::prose::{code, hanging, prose, text};
use crate::spec::{Flag, Mode, Section, Validator};

const MOST_CHOICES: usize = 40;

fn listed(names: &[String], quoted: bool) -> String {
    let shown = names.iter().take(MOST_CHOICES).map(|name| {
        if quoted && name.is_empty() {
            code("\"\"")
        } else {
            code(name)
        }
    });
    shown.collect::<Vec<_>>().join(", ")
        + if names.len() > MOST_CHOICES {
            ", and others"
        } else {
            ""
        }
}

fn constraint(rule: &Validator) -> Option<String> {
    Some(match rule {
        Validator::OneOf(choices) => format!("One of {}.", listed(choices, true)),
        Validator::AtLeast(bound) => format!("At least {}.", text(bound)),
        Validator::AtMost(bound) => format!("At most {}.", text(bound)),
        Validator::Above(bound) => format!("Above {}.", text(bound)),
        Validator::Below(bound) => format!("Below {}.", text(bound)),
        Validator::MinLength(length) => format!("Length at least {length}."),
        Validator::MaxLength(length) => format!("Length at most {length}."),
        Validator::Pattern(pattern) => format!("Matches {}.", code(pattern)),
        Validator::ExactlyOneOf(names) => format!("Set exactly one of {}.", listed(names, false)),
        Validator::AtLeastOneOf(names) => format!("Set at least one of {}.", listed(names, false)),
        Validator::AtMostOneOf(names) if names.last()?.ends_with("_wo_version") => return None,
        Validator::AtMostOneOf(names) => format!("Set at most one of {}.", listed(names, false)),
        Validator::AllOrNoneOf(names) => format!("Set all or none of {}.", listed(names, false)),
        Validator::Each(rules) => format!(
            "For each element: {}",
            rules
                .iter()
                .filter_map(constraint)
                .collect::<Vec<_>>()
                .join(" ")
        ),
    })
}

pub fn schema(page: &Page) -> String {
    let mut writer = Writer::default();
    if page.kind == Section::Functions {
        writer.out.push_str("\n## Arguments\n\n");
        page.members
            .iter()
            .for_each(|member| writer.member("", member));
        return writer.out;
    }
    writer.out.push_str(if page.members.is_empty() {
        "\nIt takes no arguments.\n"
    } else {
        "\n## Schema\n"
    });
    page.rules
        .iter()
        .filter_map(constraint)
        .for_each(|rule| _ = writeln!(writer.out, "\n{rule}"));
    writer.groups("", &page.members);
    while let Some((path, members)) = writer.waiting.pop_front() {
        _ = writeln!(
            writer.out,
            "\n<a id=\"{}\"></a>\n### Nested Schema for {}",
            anchor(&path),
            code(&path)
        );
        writer.groups(&path, members);
    }
    writer.out
}

fn anchor(path: &str) -> String {
    format!(
        "nestedatt--{}",
        path.replace('.', "--")
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
    )
}

#[derive(Default)]
struct Writer<'a> {
    out: String,
    waiting: VecDeque<(String, &'a [Member])>,
    /// Where each shape that was met is described.
    anchors: HashMap<&'a str, String>,
}

impl<'a> Writer<'a> {
    fn groups(&mut self, parent: &str, members: &'a [Member]) {
        members
            .iter()
            .for_each(|member| self.note_shapes(parent, member));
        for (mode, title) in [
            (Mode::Required, "Required"),
            (Mode::Optional, "Optional"),
            (Mode::Computed, "Read-Only"),
        ] {
            let mut group: Vec<_> = members
                .iter()
                .filter(|member| member.mode == mode)
                .collect();
            group.sort_by_key(|member| &member.name);
            match parent {
                _ if group.is_empty() => continue,
                "" => _ = writeln!(self.out, "\n### {title}\n"),
                _ => _ = writeln!(self.out, "\n{title}:\n"),
            }
            group
                .into_iter()
                .for_each(|member| self.member(parent, member));
        }
    }

    /// A shape may be mentioned above the place that describes it, so all are found at the start.
    fn note_shapes(&mut self, parent: &str, member: &'a Member) {
        fn within<'a>(path: String, member: &'a Member, anchors: &mut HashMap<&'a str, String>) {
            anchors.extend(member.shape.as_deref().map(|shape| (shape, anchor(&path))));
            member
                .members
                .iter()
                .filter(|inner| !inner.members.is_empty())
                .for_each(|inner| within(format!("{path}.{}", inner.name), inner, anchors));
        }
        if parent.is_empty() && !member.members.is_empty() {
            within(member.name.clone(), member, &mut self.anchors);
        }
    }

    fn member(&mut self, parent: &str, member: &'a Member) {
        let out = &mut self.out;
        _ = write!(out, "- {} ({}", code(&member.name), member.r#type);
        let notes = [
            (Flag::Sensitive, "sensitive"),
            (Flag::WriteOnly, "write-only"),
            (Flag::ForcesReplacement, "forces replacement"),
            (Flag::Deprecated, "deprecated"),
        ];
        notes
            .iter()
            .filter(|(flag, _)| member.flags.contains(flag))
            .for_each(|(_, note)| _ = write!(out, ", {note}"));
        out.push(')');
        let description = prose(&member.description);
        if !description.markdown.is_empty() {
            out.push_str(if description.starts_with_paragraph {
                " "
            } else {
                "\n  "
            });
            out.push_str(&hanging(&description.markdown, 2));
        }
        let mut facts = String::new();
        let default = member
            .default
            .iter()
            .map(|json| format!("Defaults to {}.", code(json)));
        member
            .rules
            .iter()
            .filter_map(constraint)
            .chain(default)
            .for_each(|sentence| _ = write!(facts, " {sentence}"));
        let mut target = member
            .shape
            .as_deref()
            .and_then(|shape| self.anchors.get(shape))
            .cloned();
        if !member.members.is_empty() {
            let path = if parent.is_empty() {
                member.name.clone()
            } else {
                format!("{parent}.{}", member.name)
            };
            target = Some(anchor(&path));
            self.waiting.push_back((path, &member.members));
        }
        target
            .into_iter()
            .for_each(|target| _ = write!(facts, " (see [below for nested schema](#{target}))"));
        if !description.is_one_paragraph && !facts.is_empty() {
            out.push_str("\n\n ");
        }
        _ = writeln!(out, "{facts}");
    }
}
