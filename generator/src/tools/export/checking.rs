//! Makes each object's block, and has the provider plan it against what an import would store.

use serde_json::{Value as Json, json};
use tfsmith_runtime::rest::reconcile::Shape;

use super::account::Account;
use super::block::{self, Block, Builder};
use super::provider::{Answer, Provider};
use super::references::Targets;
use crate::base::problem::Problem;
use crate::output::tables::Tables;
use crate::spec::plain_text;

/// How many values of one object the provider may refuse, one in each round.
const MOST_ROUNDS: usize = 50;

/// An object to write, with the places of the arguments that its block must do without.
pub struct Draft {
    pub object: usize,
    pub unusable: Vec<Vec<Json>>,
}

/// The messages are each for a resource's position.
#[derive(Default)]
pub struct Checked {
    pub blocks: Vec<Block>,
    pub notes: Vec<(usize, String)>,
    pub failures: Vec<(usize, String)>,
}

pub fn blocks(
    account: &Account,
    targets: &Targets,
    labels: &[String],
    mut drafts: Vec<Draft>,
    provider: &mut Provider,
) -> Result<Checked, Problem> {
    let tables = Tables::of(account.spec).provider.resources;
    let mut checked = Checked::default();
    while !drafts.is_empty() {
        let blocks = drafts.iter().map(|Draft { object, unusable }| {
            let builder = Builder {
                account,
                targets,
                object: *object,
                label: &labels[*object],
                unusable,
            };
            builder.build(Shape::root(
                tables[account.objects[*object].resource].fields,
            ))
        });
        let blocks: Vec<_> = blocks.collect();
        let answers = provider.ask_each("Planning", &blocks, |block| question(account, block))?;
        for ((mut draft, block), answer) in std::mem::take(&mut drafts)
            .into_iter()
            .zip(blocks)
            .zip(answers)
        {
            let resource = account.objects[draft.object].resource;
            let name = || account.describe(draft.object);
            match answer {
                Answer::Value(changed) => {
                    let changed = changed.as_array().into_iter().flatten().map(plain_text);
                    let changed: Vec<_> = changed.collect();
                    let written = block.members.iter().map(|(name, _)| name);
                    let mut culprits: Vec<_> =
                        written.filter(|it| changed.contains(it)).cloned().collect();
                    if culprits.is_empty() {
                        culprits = changed;
                    }
                    if !culprits.is_empty() {
                        let culprits = culprits.join("`, `");
                        let fault = format!(
                            "The plan for {} changes `{culprits}`. Review it before you apply.",
                            name()
                        );
                        checked.failures.push((resource, fault));
                    }
                    checked.blocks.push(block);
                }
                Answer::Error(failure) => {
                    let is_new =
                        !failure.path.is_empty() && !draft.unusable.contains(&failure.path);
                    if is_new && draft.unusable.len() < MOST_ROUNDS {
                        let note = format!(
                            "The provider refuses a value that the API shows, so it is not written: {}",
                            failure.message
                        );
                        checked.notes.push((resource, note));
                        draft.unusable.push(failure.path);
                        drafts.push(draft);
                    } else {
                        let fault = format!(
                            "Planning {}, which is left out: {}",
                            name(),
                            failure.message
                        );
                        checked.failures.push((resource, fault));
                    }
                }
            }
        }
    }
    Ok(checked)
}

fn question(account: &Account, block: &Block) -> Json {
    let object = &account.objects[block.object];
    json!({
        "ask": "plan",
        "resource": account.spec.resources[object.resource].name,
        "id": object.id,
        "arguments": block.arguments(),
        "ignored": Vec::from_iter(block.ignored.iter().map(|place| block::steps(place))),
    })
}
