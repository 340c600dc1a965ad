//! The text of the root module.

use std::collections::BTreeMap;
use std::fmt::Write;

use tfsmith_runtime::Step;

use super::account::Account;
use super::block::Block;
use crate::base::names::Taken;
use crate::base::problem::Result;
use crate::output::docs;
use crate::output::sample::{Sample, hcl};

const INCOMPLETE: &str =
    "# This file may be incomplete: `tfsmith export` reported failures for this type.\n";
const IMPORTS: &str =
    "# Apply once to bring the objects into state. This file can then be deleted.\n";
const VARIABLES: &str = "\
# An import sends none of these values, since each is in its resource's `ignore_changes`.
# They are used only to create an object again.
";

/// Each file's content by its name, and the names of the variables.
pub fn all(
    account: &Account,
    labels: &[String],
    mut blocks: Vec<Block>,
) -> Result<(BTreeMap<String, String>, Vec<String>)> {
    let spec = account.spec;
    let mut files = BTreeMap::from([("provider.tf".to_owned(), docs::provider_example(spec)?)]);
    let mut add = |name: String, head: &str, text: String| {
        let file = files.entry(name).or_insert_with(|| head.to_owned());
        *file += if file.is_empty() { "" } else { "\n" };
        *file += &text;
    };
    blocks.sort_by_key(|block| {
        let resource = &spec.resources[account.objects[block.object].resource];
        (&resource.name, &labels[block.object])
    });
    let (mut taken, mut variables) = (Taken::default(), Vec::new());
    for mut block in blocks {
        let (object, label) = (&account.objects[block.object], &labels[block.object]);
        let type_name = spec.type_name(&spec.resources[object.resource]);
        for variable in std::mem::take(&mut block.variables) {
            let name = taken.claim(&variable.name);
            block.replace(&variable.place, format!("var.{name}"));
            let mut description = format!("{} of {type_name}.{label}", traversal(&variable.place));
            if let Some(outline) = &variable.outline {
                _ = write!(description, ", in the form {outline}");
            }
            let mut lines = vec![
                ("description".to_owned(), hcl::quoted(&description)),
                ("type".to_owned(), variable.r#type),
            ];
            lines.extend(
                variable
                    .is_secret
                    .then(|| ("sensitive".into(), "true".into())),
            );
            let text = format!("variable \"{name}\" {{\n{}}}\n", hcl::assignments(lines, 1));
            add("variables.tf".into(), VARIABLES, text);
            variables.push(name);
        }
        let is_whole = account.outcomes[object.resource].failures.is_empty();
        let head = if is_whole { "" } else { INCOMPLETE };
        add(
            format!("{type_name}.tf"),
            head,
            resource(&type_name, label, &block),
        );
        let id = hcl::quoted(&object.id);
        let text = format!("import {{\n  to = {type_name}.{label}\n  id = {id}\n}}\n");
        add("imports.tf".into(), IMPORTS, text);
    }
    Ok((files, variables))
}

fn resource(type_name: &str, label: &str, block: &Block) -> String {
    let mut text = format!("resource \"{type_name}\" \"{label}\" {{");
    if block.members.is_empty() {
        return text + "}\n";
    }
    _ = write!(text, "\n{}", hcl::body(&block.members, 1));
    if !block.ignored.is_empty() {
        let places = block
            .ignored
            .iter()
            .map(|place| Sample::Expression(traversal(place)));
        let places = hcl::expression(&Sample::List(places.collect()), 2);
        _ = write!(
            text,
            "\n  lifecycle {{\n    ignore_changes = {places}\n  }}\n"
        );
    }
    text + "}\n"
}

/// Such as `rules[0].headers["Authorization"]`.
fn traversal(place: &[Step]) -> String {
    let steps = place.iter().map(|step| match step {
        Step::Attribute(name) => format!(".{name}"),
        Step::Key(key) => format!("[{}]", hcl::quoted(key)),
        Step::Index(index) => format!("[{index}]"),
    });
    String::from_iter(steps).trim_start_matches('.').to_owned()
}
