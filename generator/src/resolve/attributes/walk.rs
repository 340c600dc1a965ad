//! Goes through a thing's fields, and makes an attribute of each that is not left out.

use super::naming::{self, Sibling};
use super::outcome::{Fate, Outcome};
use super::owner::Owner;
use super::statements::Statements;
use super::values::Values;
use super::{flags, places};
use crate::facts::config::AttributeConfig;
use crate::infer::attributes::case::Case;
use crate::infer::attributes::{mode, writing};
use crate::infer::fields::build::Object;
use crate::infer::fields::field::{self, Field, Use};
use crate::resolve::published::attributes::{self as published, PublishedAttribute};
use crate::resolve::published::fields as published_fields;
use crate::resolve::resolver::decision::Decided;
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::Resolver;
use crate::resolve::resolver::outputs::OutputKey;
use crate::resolve::resolver::paths::{locate, spelled};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{Attribute, Constant, Flag, Mode, Names, Type};

pub fn resolve<'d>(resolver: &Resolver<'_, 'd>, owner: &Owner, object: &mut Object<'d>) -> Outcome {
    published_fields::restore(resolver, &[], &mut object.fields, false);
    let statements = Statements::place(resolver, owner, &mut object.fields);
    let mut walk = Walk {
        resolver,
        owner,
        statements: &statements,
        root: &object.fields,
        values: Values {
            resolver,
            kind: owner.kind,
            root: &object.fields,
            inherited_facts: Vec::new(),
            is_in_collection: false,
        },
        outcome: Outcome::default(),
    };
    let (attributes, withheld) = walk.siblings(&[], &object.fields, Some(&[]), None);
    let rules = walk.outcome.rules_in(&[], object.rules.clone());
    Outcome {
        attributes,
        rules,
        withheld,
        inherited_facts: walk.values.inherited_facts,
        ..walk.outcome
    }
}

struct Walk<'a, 'd> {
    resolver: &'a Resolver<'a, 'd>,
    owner: &'a Owner<'a>,
    statements: &'a Statements<'a>,
    root: &'a [Field<'d>],
    values: Values<'a, 'd>,
    outcome: Outcome,
}

fn owned(path: &[&str]) -> Names {
    path.iter().copied().map(str::to_owned).collect()
}

impl<'d> Walk<'_, 'd> {
    /// The attributes, and the properties that an update must not send back. `imposed` is the mode
    /// that follows from one stated for an object around them. `around` has the published
    /// attributes from the top to that object, if it is published.
    fn siblings(
        &mut self,
        parent: &[&str],
        fields: &[Field<'d>],
        around: Option<&[&'d Attribute]>,
        imposed: Option<&Decided<Mode>>,
    ) -> (Vec<Attribute>, Names) {
        let paths: Vec<_> = fields
            .iter()
            .map(|field| [parent, &[&*field.name]].concat())
            .collect();
        let baseline = self.resolver.baseline.as_ref().zip(around);
        let old = baseline.map_or(&[][..], |(baseline, around)| baseline.attributes_in(around));
        let pairs = published_fields::pair(old, fields);
        let (mut kept, mut withheld) = (Vec::with_capacity(fields.len()), Vec::new());
        for ((field, path), (old, _)) in fields.iter().zip(&paths).zip(pairs) {
            let layers = self.statements.layers(self.resolver, path, field);
            let stated = Stated {
                attribute: Some((path, field)),
                ..Stated::new(self.resolver, layers)
            };
            let is_required_by_new_rule =
                baseline
                    .filter(|_| old.is_none())
                    .is_some_and(|(baseline, around)| {
                        mode::of(&self.resolver.inputs.inference, field) == Mode::Required
                            && !published::is_newly_required(baseline, around, field, fields)
                    });
            let sibling = Sibling {
                field,
                stated,
                published: (baseline.zip(old)).map(|((baseline, around), old)| {
                    PublishedAttribute::new(baseline, around, old)
                }),
                is_required_by_new_rule,
            };
            if self.leaves_out(&sibling, path) {
                withheld.extend(
                    self.must_withhold(field)
                        .then(|| field.response_wire().to_owned()),
                );
                sibling.stated.refuse_unused_keys();
            } else {
                kept.push(sibling);
            }
        }
        let reserved = match parent {
            [] => self.owner.kind.reserved(),
            _ => &[],
        };
        let names = naming::decide(&kept, reserved);
        let each = |(sibling, name): (&Sibling<'_, 'd>, _)| self.attribute(sibling, name, imposed);
        let mut attributes: Vec<_> = kept.iter().zip(names).map(each).collect();
        // Only now is it known what each field is called.
        for attribute in &mut attributes {
            let mirror = attribute.mirrors.take();
            attribute.mirrors = mirror.and_then(|name| self.outcome.name_in(&owned(parent), &name));
        }
        (attributes, withheld)
    }

    fn leaves_out(&mut self, sibling: &Sibling<'_, 'd>, path: &[&str]) -> bool {
        let Sibling { field, stated, .. } = sibling;
        if stated.layers.is_empty() && field.constant.is_none() && !sibling.is_required_by_new_rule
        {
            return false;
        }
        let (names, is_hashicorp) = (owned(path), self.resolver.inputs.is_hashicorp());
        let around = (1..names.len()).filter_map(|depth| field::at(self.root, &names[..depth]));
        let around: Vec<_> = around.collect();
        let constant = stated
            .about("constant", |config| config.constant.clone())
            .check(|_| {
                Fault::unless(
                    around
                        .iter()
                        .all(|field| field.r#type.is_object() && !field.is_variant()),
                    "a constant cannot be inside a list, a map or a variant",
                    "set it in a `before_request` hook",
                )
            });
        let way = [&around[..], &[*field]].concat();
        let baseline = self
            .resolver
            .baseline
            .as_ref()
            .filter(|_| sibling.is_required_by_new_rule);
        let kept = baseline.and_then(|baseline| published::constant(baseline, &way));
        let proposal = field.constant.clone().filter(|proposal| {
            let is_published = sibling.published.is_some();
            if is_published && constant.claim().is_none() {
                stated.hold_back("constant", Some(&proposal.value));
            }
            !is_published
        });
        if let Some(constant) = constant.published(kept).or(proposal) {
            self.send_constant(way, constant.value.to_string());
            self.outcome
                .fates
                .insert(names, Fate::Constant(constant.value));
            // A constant is left out of the schema in any case.
            stated.about("ignore", |config| config.ignore.then_some(true));
            return true;
        }
        let addresses = self
            .owner
            .addressing
            .iter()
            .any(|path| path.starts_with(&names));
        let is_asked = |config: &AttributeConfig| config.ignore && !(addresses && is_hashicorp);
        let ignore = stated
            .about("ignore", |config| is_asked(config).then_some(true))
            .check(|_| {
                Fault::unless(
                    !addresses,
                    format!(
                        "`{}` identifies the object in requests, so it cannot be ignored",
                        spelled(path)
                    ),
                    "give it a `constant` instead",
                )
            });
        let is_ignored = ignore.or(None).is_some();
        self.outcome
            .fates
            .extend(is_ignored.then_some((names, Fate::Ignored)));
        is_ignored
    }

    /// `way` has the nested fields that lead to the constant, outermost first.
    fn send_constant(&mut self, way: Vec<&Field<'d>>, value: String) {
        let inference = &self.resolver.inputs.inference;
        let is_in = |table| {
            way.iter()
                .all(|field| !Case::new(inference, field).denies(table))
        };
        let constant = Constant {
            at: way.iter().map(|field| field.wire.clone()).collect(),
            value,
        };
        self.outcome
            .in_create
            .extend(is_in(writing::IN_CREATE).then(|| constant.clone()));
        self.outcome
            .in_update
            .extend(is_in(writing::IN_UPDATE).then_some(constant));
    }

    /// An update sends back what is no attribute, so it must know which of that it may not write.
    fn must_withhold(&self, field: &Field<'d>) -> bool {
        let case = Case::new(&self.resolver.inputs.inference, field);
        self.owner.kind.is_resource()
            && (case.mode == Mode::Computed || case.denies(writing::IN_UPDATE))
    }

    fn attribute(
        &mut self,
        sibling: &Sibling<'_, 'd>,
        name: Option<Decided<String>>,
        imposed: Option<&Decided<Mode>>,
    ) -> Attribute {
        let Sibling { field, stated, .. } = sibling;
        let (inference, kind) = (&self.resolver.inputs.inference, self.owner.kind);
        let old = sibling.published.as_ref();
        // The other rules must see the type that it keeps.
        let retyped = self.values.with_published_type(sibling);
        let (field, of) = match &retyped {
            Some(retyped) => (retyped, retyped.r#type.clone()),
            None => (*field, self.values.decide_type(sibling)),
        };
        // An object that is stated to be free-form has no children to keep its secrets hidden.
        let opaque = (of.is_free_form() && field.r#type.innermost().is_object()).then(|| Field {
            r#type: of.clone(),
            validators: Vec::new(),
            ..field.clone()
        });
        let field = opaque.as_ref().unwrap_or(field);
        let mut attribute = Attribute::new(&field.name, of, Mode::Optional);
        if let Some(name) = name.filter(|name| name.value != field.name) {
            self.values
                .pass_on(stated, &name, |says, value| says.name = Some(value));
            let fate = Fate::Renamed(name.value.clone());
            self.outcome.fates.insert(stated.path(), fate);
            attribute.name = name.value;
        }
        let fallback = places::fallback(
            stated,
            field,
            kind,
            old.and_then(|old| old.kept_fallback(field)),
        );
        let proposed = mode::propose(inference, field);
        let case = Case {
            inference,
            field,
            mode: proposed.map_or(Mode::Optional, |proposal| proposal.value),
            thing: self.resolver.name,
        };
        let question = stated.about("mode", |config| config.mode);
        let implied = imposed.cloned().or(places::mode(&fallback, field));
        let kept = old.map(PublishedAttribute::mode);
        let kept = kept.or(sibling.is_required_by_new_rule.then_some(Mode::Optional));
        let breaks = |mode: Option<&Mode>| match (old, mode) {
            (Some(old), Some(mode)) => old.keeps_mode(field, *mode),
            _ => mode == Some(&Mode::Required),
        };
        let mode = question
            .published_if(kept.filter(|_| implied.is_none()), breaks)
            .implied(implied)
            .or_absent(proposed, Mode::Optional);
        attribute.mode = mode.value;
        let fallback =
            fallback.filter(|decided| mode.value == Mode::Optional && !decided.value.is_empty());
        attribute.fallback = fallback.map(|decided| decided.value);
        attribute.set(Flag::Variant, field.is_variant());
        attribute.set(Flag::Parameter, field.has(Use::Addresses));
        attribute.tag = field.tag().cloned();
        (attribute.example, attribute.format) = (field.example.clone(), field.format.clone());
        self.values.decide_names_in_bodies(sibling, &mut attribute);
        let secret = flags::decide(sibling, &case, kind, &mut attribute);
        if let Some(old) = old.filter(|_| attribute.has(Flag::ForcesReplacement))
            && old.is_unsafe_in_place(&case)
        {
            let path: Vec<_> = old.path.iter().map(|step| &*step.name).collect();
            self.resolver
                .notes
                .borrow_mut()
                .unsafe_updates
                .push(path.join("."));
        }
        if let Some(secret) = secret {
            self.values.pass_on_secret(sibling, &secret, &attribute);
        }
        self.values.decide_values(sibling, field, &mut attribute);

        if attribute.r#type.innermost().is_object() {
            let crosses = (mode.value == Mode::Computed) != (case.mode == Mode::Computed);
            let inside = match mode.value {
                Mode::Computed => Mode::Computed,
                _ => Mode::Optional,
            };
            let inside = crosses.then(|| mode.map(|_| inside));
            self.decide_children(sibling, inside.as_ref().or(imposed), &mut attribute);
        }
        if let Some(declared) = &field.declared {
            attribute.set(Flag::Rest, true);
            attribute.withheld.extend(declared.iter().cloned());
        }
        stated.refuse_unused_keys();
        attribute
    }

    /// The type of a field's object, and the properties in it that an update must not send back.
    fn object(
        &mut self,
        sibling: &Sibling<'_, 'd>,
        mode: Mode,
        imposed: Option<&Decided<Mode>>,
    ) -> (Type, Names) {
        let (resolver, kind, field) = (self.resolver, self.owner.kind, sibling.field);
        let path = sibling.stated.attribute.map_or(&[][..], |(path, _)| path);
        let published = sibling.published.as_ref();
        let published = published.filter(|old| old.attribute.r#type.innermost().is_object());
        let old = published.map(|old| old.baseline.attributes_in(&old.path));
        let is_shared =
            mode == Mode::Computed && imposed.is_none() && !self.statements.reach_into(path);
        let key = is_shared.then(|| OutputKey {
            addresses: [
                field.children.address(),
                old.map_or(0, |old| old.as_ptr() as usize),
            ],
            resource: kind.is_resource().then(|| resolver.name.to_owned()),
            sends_body: kind.sends_body(),
            is_in_collection: self.values.is_in_collection,
        });
        let outputs = &resolver.inputs.outputs;
        if let Some(known) = key
            .as_ref()
            .and_then(|key| outputs.borrow().as_ref()?.get(key))
        {
            return known;
        }
        let before = self.traces();
        let around = published.map(|old| &old.path[..]);
        let (children, withheld) = self.siblings(path, &field.children, around, imposed);
        match key
            .filter(|_| self.traces() == before)
            .zip(outputs.borrow_mut().as_mut())
        {
            Some((key, outputs)) => (
                outputs.insert(key, &field.children, children, &withheld),
                withheld,
            ),
            None => (Type::Object(children), withheld),
        }
    }

    /// Counts what was noted under attributes' paths, which another use of an object would lack.
    fn traces(&self) -> usize {
        let (notes, outcome) = (self.resolver.notes.borrow(), &self.outcome);
        outcome.fates.len()
            + self.values.inherited_facts.len()
            + notes.held_back.len()
            + notes.settled.len()
    }

    fn decide_children(
        &mut self,
        sibling: &Sibling<'_, 'd>,
        imposed: Option<&Decided<Mode>>,
        attribute: &mut Attribute,
    ) {
        let Sibling { field, stated, .. } = sibling;
        let path = stated.attribute.map_or(&[][..], |(path, _)| path);
        let was_in_collection = self.values.is_in_collection;
        self.values.is_in_collection |= attribute.r#type.element().is_some();
        (*attribute.r#type.innermost_mut(), attribute.withheld) =
            self.object(sibling, attribute.mode, imposed);
        self.values.is_in_collection = was_in_collection;
        let update = field
            .levels()
            .last()
            .and_then(|sides| sides.update.as_deref());
        attribute.undeclared = update.and_then(writing::undeclared);
        if !self.outcome.fates.is_empty() {
            let rules = std::mem::take(&mut attribute.validators);
            attribute.validators = self.outcome.rules_in(&owned(path), rules);
        }
        if !self.owner.kind.is_resource() || attribute.r#type.is_object() {
            return;
        }
        let child = |name: &String| {
            let found = locate(&field.children, std::slice::from_ref(name));
            found.map_err(|remedy| {
                Fault::new(
                    format!("the list's elements have no attribute `{name}`"),
                    remedy,
                )
            })
        };
        let keys = stated
            .about("keyed_by", |config| {
                Some(config.keyed_by.clone()).filter(|keys| !keys.is_empty())
            })
            .check(|keys| keys.iter().try_for_each(|name| child(name).map(drop)));
        let proposal = writing::keyed_by(&self.resolver.inputs.inference, field);
        let keys = keys.or(proposal.map(|proposal| proposal.map(|key| vec![key])));
        let keys = keys.into_iter().flat_map(|keys| keys.value);
        let keys = keys.filter_map(|name| child(&name).ok()).flatten();
        attribute.keyed_by = keys
            .filter_map(|name| self.outcome.name_in(&owned(path), &name))
            .collect();
    }
}
