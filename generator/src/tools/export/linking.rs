//! Turns the ids in blocks into references to other blocks.

use std::collections::HashMap;

use tfsmith_runtime::Step;

use super::account::{Account, text};
use super::block::Block;
use super::cycles::{self, Edge};
use super::references::Targets;
use crate::output::sample::Sample;
use crate::spec::{Mode, Names};

/// A plain value in a block.
struct Leaf {
    place: Vec<Step>,
    /// The attributes on the way to it.
    names: Names,
    text: String,
}

/// Gives a note, for a resource's position, on each id that stays to avoid a circle.
pub fn link(
    account: &Account,
    targets: &Targets,
    labels: &[String],
    blocks: &mut [Block],
) -> Vec<(usize, String)> {
    let spec = account.spec;
    let numbered = blocks.iter().enumerate();
    let positions: HashMap<_, _> = numbered.map(|(at, block)| (block.object, at)).collect();
    let address = |object: usize| {
        let resource = &spec.resources[account.objects[object].resource];
        format!("{}.{}", spec.type_name(resource), labels[object])
    };
    let (mut edges, mut references) = (Vec::new(), Vec::new());
    for block in blocks.iter() {
        let resource = &spec.resources[account.objects[block.object].resource];
        let found = leaves(block).into_iter().filter_map(|leaf| {
            let target = targets.find(block.object, &leaf.names, &leaf.text)?;
            let is_firm = (spec.attributes_along(&resource.attributes, &leaf.names))
                .all(|attribute| attribute.mode == Mode::Required);
            let edge = Edge {
                to: *positions.get(&target.object)?,
                is_firm,
                is_cut: false,
            };
            let expression = format!("{}.{}", address(target.object), target.attribute.join("."));
            Some((edge, (leaf, expression)))
        });
        let (own_edges, own_references): (Vec<_>, Vec<_>) = found.unzip();
        edges.push(own_edges);
        references.push(own_references);
    }
    cycles::cut(&mut edges);
    let mut notes = Vec::new();
    for ((block, edges), references) in blocks.iter_mut().zip(edges).zip(references) {
        for (edge, (leaf, expression)) in edges.iter().zip(references) {
            if edge.is_cut {
                let (own, name) = (address(block.object), leaf.names.join("."));
                let note = format!(
                    "{own} has a literal `{name}`, since a reference to {expression} would make a cycle."
                );
                notes.push((account.objects[block.object].resource, note));
            } else {
                block.replace(&leaf.place, expression);
            }
        }
    }
    notes
}

fn leaves(block: &Block) -> Vec<Leaf> {
    fn collect(sample: &Sample, place: &mut Vec<Step>, found: &mut Vec<Leaf>) {
        let mut within = |step, inner| {
            place.push(step);
            collect(inner, place, found);
            place.pop();
        };
        match sample {
            Sample::List(items) => {
                (items.iter().enumerate()).for_each(|(at, item)| within(Step::Index(at), item))
            }
            Sample::Object(members) => {
                (members.iter()).for_each(|(name, it)| within(Step::Attribute(name.clone()), it))
            }
            Sample::Plain(json) => found.extend(text(json).map(|text| {
                Leaf {
                    names: place
                        .iter()
                        .filter_map(Step::name)
                        .map(str::to_owned)
                        .collect(),
                    place: place.clone(),
                    text,
                }
            })),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for (name, sample) in &block.members {
        collect(sample, &mut vec![Step::Attribute(name.clone())], &mut found);
    }
    found
}
