//! Draws out the nested objects that several attributes have in common.
//!
//! A schema used in fifty places is then one table, and a new property of it one line of diff.

use foldhash::HashMap;

use crate::base::names::{self, Taken};
use crate::spec::{Attribute, Spec, Type};

/// A smaller object reads better where it is used.
const FEWEST_ATTRIBUTES: usize = 4;

pub fn draw_out_shapes(spec: &mut Spec, outputs: Vec<Vec<Attribute>>) {
    let mut table = Table {
        outputs,
        ..Table::default()
    };
    let mut shapes = std::mem::take(&mut spec.shapes);
    let mut owners: Vec<_> = spec.attribute_lists().collect();
    // First every object becomes a numbered shape, so that equal ones are found by a shallow look.
    for (name, attributes) in &mut owners {
        table.number(name, attributes);
    }
    let mut objects: Vec<_> = table.numbers.into_iter().collect();
    objects.sort_by_key(|(_, number)| *number);
    let mut taken = Taken::default();
    let mut settled = Vec::new();
    for ((mut attributes, _), (uses, name)) in objects.into_iter().zip(table.uses) {
        restore(&mut attributes, &settled);
        settled.push(
            if uses > 1
                && (attributes.len() >= FEWEST_ATTRIBUTES
                    || attributes.iter().any(|a| a.r#type.innermost().is_object()))
            {
                let name = taken.claim(&name);
                shapes.insert(name.clone(), attributes);
                Type::Shape(name)
            } else {
                Type::Object(attributes)
            },
        );
    }
    owners
        .into_iter()
        .for_each(|(_, attributes)| restore(attributes, &settled));
    spec.shapes = shapes;
}

#[derive(Default)]
struct Table {
    numbers: HashMap<Vec<Attribute>, usize>,
    /// For each number, how many distinct places use it, and a name from the first.
    uses: Vec<(usize, String)>,
    /// The objects that are shared already, and the number here of each that has been met.
    outputs: Vec<Vec<Attribute>>,
    output_numbers: HashMap<usize, usize>,
}

impl Table {
    fn number(&mut self, owner: &str, attributes: &mut [Attribute]) {
        self.number_within(owner, attributes);
        self.count(attributes);
    }

    fn number_within(&mut self, owner: &str, attributes: &mut [Attribute]) {
        for attribute in attributes {
            let output = output_of(attribute);
            let known = output.and_then(|output| self.output_numbers.get(&output));
            let number = match (known, output, attribute.children_mut()) {
                (Some(number), ..) => *number,
                (_, Some(output), _) => {
                    let children = std::mem::take(&mut self.outputs[output]);
                    let number = self.number_object(owner, &attribute.name, children);
                    *self.output_numbers.entry(output).or_insert(number)
                }
                (.., Some(children)) => {
                    let children = std::mem::take(children);
                    self.number_object(owner, &attribute.name, children)
                }
                _ => continue,
            };
            *attribute.r#type.innermost_mut() = Type::Shape(number.to_string());
        }
    }

    fn number_object(&mut self, owner: &str, name: &str, mut children: Vec<Attribute>) -> usize {
        self.number_within(owner, &mut children);
        self.numbers.get(&children).copied().unwrap_or_else(|| {
            self.count(&children);
            self.uses
                .push((0, names::snake(&format!("{owner}_{name}"))));
            self.numbers.insert(children, self.uses.len() - 1);
            self.uses.len() - 1
        })
    }

    fn count(&mut self, attributes: &[Attribute]) {
        attributes
            .iter()
            .filter_map(number_of)
            .for_each(|number| self.uses[number].0 += 1);
    }
}

fn output_of(attribute: &Attribute) -> Option<usize> {
    match attribute.r#type.innermost() {
        Type::Shape(name) => name.strip_prefix('#')?.parse().ok(),
        _ => None,
    }
}

fn number_of(attribute: &Attribute) -> Option<usize> {
    match attribute.r#type.innermost() {
        Type::Shape(number) => number.parse().ok(),
        _ => None,
    }
}

fn restore(attributes: &mut [Attribute], settled: &[Type]) {
    for attribute in attributes {
        if let Some(number) = number_of(attribute) {
            *attribute.r#type.innermost_mut() = settled[number].clone();
        }
    }
}
