//! The results, for people and for CI.

use std::fmt::Write;

use super::{Case, Step, Verdict};
use crate::spec::Spec;

const STEPS: [Step; 7] = [
    Step::Create,
    Step::Plan,
    Step::Update,
    Step::Import,
    Step::Drift,
    Step::Destroy,
    Step::Vanish,
];

fn name(step: Step) -> String {
    match step {
        Step::Create => "create",
        Step::Plan => "plan",
        Step::Update => "update",
        Step::Import => "import",
        Step::Drift => "drift",
        Step::Destroy => "destroy",
        Step::Vanish => "vanish",
    }
    .into()
}

pub fn table(cases: &[Case], is_live: bool) -> String {
    let width = cases
        .iter()
        .map(|case| case.type_name.len())
        .max()
        .unwrap_or(0);
    let row = |first: &str, cells: [String; 7]| {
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
            _ if step == Step::Drift && case.cannot_drift => "n/a",
            _ if step == Step::Vanish && !case.can_vanish() => "n/a",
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
    let advice = match is_live && failed > 0 {
        true => "\nIf the API differs from its document, `tfsmith probe` can learn how.\n",
        false => "",
    };
    format!(
        "{details}{advice}\n{rows}\n{passed} passed, {failed} failed, {} not run.\n",
        cases.len() - passed - failed
    )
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
