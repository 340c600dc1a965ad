//! The results, for people and for CI.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Case, Step, Verdict};
use crate::spec::Spec;

const STEPS: [Step; 5] = [
    Step::Create,
    Step::Plan,
    Step::Update,
    Step::Import,
    Step::Destroy,
];

fn name(step: Step) -> String {
    format!("{step:?}").to_lowercase()
}

pub fn table(spec: &Spec, cases: &[Case]) -> String {
    let width = cases
        .iter()
        .map(|case| case.type_name.len())
        .max()
        .unwrap_or(0);
    let row = |first: &str, cells: [String; 5]| {
        format!(
            "{first:width$}  {}",
            cells.map(|cell| format!("{cell:8}")).concat()
        )
        .trim_end()
        .to_owned()
            + "\n"
    };
    let (mut details, mut rows) = (String::new(), row("", STEPS.map(name)));
    for case in cases {
        let cell = |step| match case.verdict {
            Verdict::Failed(at, _) if at == step => "FAILED",
            Verdict::Failed(at, _) if at < step => "-",
            Verdict::Skipped(_) | Verdict::Open => "-",
            _ if step == Step::Update && case.update.is_empty() => "n/a",
            _ => "ok",
        };
        rows += &row(&case.type_name, STEPS.map(|step| cell(step).to_owned()));
        match &case.verdict {
            Verdict::Failed(step, cause) => {
                _ = writeln!(
                    details,
                    "\n{} failed at {}:\n  {}",
                    case.type_name,
                    name(*step),
                    cause.replace("\n\n", "\n").replace('\n', "\n  ")
                )
            }
            Verdict::Skipped(reason) => {
                _ = writeln!(details, "\n{} was skipped: {reason}", case.type_name)
            }
            _ => {}
        }
    }
    let count = |is_counted: fn(&Verdict) -> bool| {
        cases
            .iter()
            .filter(|case| is_counted(&case.verdict))
            .count()
    };
    let (passed, failed) = (
        count(|verdict| *verdict == Verdict::Passed),
        count(|verdict| matches!(verdict, Verdict::Failed(..))),
    );
    format!(
        "{details}{}\n{rows}\n{passed} passed, {failed} failed, {} not run.\n",
        suggestions(spec, cases),
        cases.len() - passed - failed
    )
}

fn suggestions(spec: &Spec, cases: &[Case]) -> String {
    let mut text = String::new();
    for case in cases.iter().filter(|case| !case.findings.is_empty()) {
        _ = writeln!(text, "  {}:\n    attributes:", case.resource.name);
        let mut lines = BTreeMap::new();
        for finding in &case.findings {
            // Configuration goes by the API's names, which no rename changes.
            let steps = spec.attributes_along(&case.resource.attributes, &finding.path);
            let path = steps.map(|a| {
                Some(a.wire_name())
                    .filter(|wire| wire.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
                    .unwrap_or(&a.name)
            });
            lines
                .entry(path.collect::<Vec<_>>().join("."))
                .or_insert(finding);
        }
        lines.into_iter().for_each(|(path, finding)| {
            _ = writeln!(
                text,
                "      {path}: {{ {} }}  # {}",
                finding.setting, finding.reason
            )
        });
    }
    if text.is_empty() {
        text
    } else {
        format!(
            "\nThe API departs from its document. To record that, add to tfsmith.yaml:\n\nresources:\n{text}"
        )
    }
}

pub fn junit(spec: &Spec, cases: &[Case]) -> String {
    let escaped = |text: &str| {
        crate::base::problem::printable(text)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;")
    };
    let (provider, mut body) = (&spec.provider.name, String::new());
    for case in cases {
        let outcome = match &case.verdict {
            Verdict::Passed => String::new(),
            Verdict::Failed(step, cause) => format!(
                "<failure message=\"{} failed\">{}</failure>",
                name(*step),
                escaped(cause)
            ),
            Verdict::Skipped(reason) => format!("<skipped message=\"{}\"/>", escaped(reason)),
            Verdict::Open => "<skipped message=\"the run ended early\"/>".into(),
        };
        _ = writeln!(
            body,
            "  <testcase classname=\"{provider}\" name=\"{}\">{outcome}</testcase>",
            case.type_name
        );
    }
    let [failures, skipped] = ["<failure ", "<skipped "].map(|tag| body.matches(tag).count());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"{provider}\" tests=\"{}\" failures=\"{failures}\" skipped=\"{skipped}\">\n{body}</testsuite>\n",
        cases.len()
    )
}
