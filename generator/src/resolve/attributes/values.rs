//! One attribute's type, its names in bodies, and what values it takes.

use super::inherited::InheritedFact;
use super::naming::Sibling;
use super::owner::OwnerKind;
use super::{places, types};
use crate::facts::config::{AttributeConfig, TypeName};
use crate::infer::attributes::case::Case;
use crate::infer::attributes::{meaning, text, writing};
use crate::infer::fields::field::{self, Field, Use};
use crate::infer::fields::json_api;
use crate::openapi::normalise::summary;
use crate::resolve::resolver::decision::{Decided, as_published};
use crate::resolve::resolver::inputs::Fault;
use crate::resolve::resolver::notes::{Resolver, Untyped};
use crate::resolve::resolver::paths::{dotted, locate, spelled};
use crate::resolve::resolver::stated::{Question, Stated, Voice};
use crate::spec::{Attribute, Flag, Mode, Type};

pub struct Values<'a, 'd> {
    pub resolver: &'a Resolver<'a, 'd>,
    pub kind: OwnerKind,
    /// The fields at the top of the thing.
    pub root: &'a [Field<'d>],
    /// The facts about a resource's attributes that hold for its data sources too.
    pub inherited_facts: Vec<InheritedFact>,
    /// A list, set or map is above the attribute at hand. The CLIs would convert its elements'
    /// dynamic values to one type.
    pub is_in_collection: bool,
}

impl<'d> Values<'_, 'd> {
    fn may_be_dynamic(&self, field: &Field) -> bool {
        // A setting may come from the environment, and a key from an import id. Both are text.
        let is_filter = field.r#type == Type::Json
            && (!self.kind.is_resource()
                || matches!(field.kind, field::FieldKind::Parameter(_))
                    && !field.has(Use::FillsRequired));
        let is_key = field.is_key() || field.has(Use::Addresses) && !is_filter;
        !self.is_in_collection && self.kind != OwnerKind::Provider && !is_key
    }

    /// The type that the rules give the field, in the place where it is.
    fn proposed_type(&self, field: &Field<'d>) -> Type {
        let inference = &self.resolver.inputs.inference;
        let is_mixed = text::is_number_or_text(inference.api, field);
        let is_single = field.r#type.element().is_none();
        let mut of = field.r#type.clone();
        if is_single && self.may_be_dynamic(field) && (is_mixed || of == Type::Json) {
            return Type::Dynamic;
        }
        // As a plain string, a number would be sent in quotes, which only suits a decimal.
        let is_nested = self.is_in_collection || !is_single;
        if is_mixed && is_nested && field.is_input() && !text::is_amount(inference, field) {
            *of.innermost_mut() = Type::Json;
        }
        of
    }

    /// What is stated about the field's type, as far as it can hold where the field is.
    fn stated_type<'q>(
        &self,
        Sibling { field, stated, .. }: &'q Sibling<'_, 'd>,
    ) -> Question<'q, 'd, AttributeConfig, TypeName> {
        let may_be_dynamic = self.may_be_dynamic(field);
        stated.about_by_voice("type", move |says, voice| {
            Some(match (says.r#type?, voice) {
                // The probe sees that a value is free-form, and not whether a collection is above it.
                (TypeName::Json, Voice::Observed(_)) if may_be_dynamic => TypeName::Dynamic,
                // A list of a resource's objects has them in a collection.
                (TypeName::Dynamic, Voice::Inherited(_)) if !may_be_dynamic => TypeName::Json,
                (name, _) => name,
            })
        })
    }

    /// The field with the type that it was published with, if another would otherwise win.
    pub fn with_published_type(&self, sibling: &Sibling<'_, 'd>) -> Option<Field<'d>> {
        let (field, stated, old) = (sibling.field, &sibling.stated, sibling.published.as_ref()?);
        let inferred = match self.stated_type(sibling).claim() {
            Some((_, true)) => return None,
            Some((name, false)) => types::retyped(&field.r#type, *name),
            None => self.proposed_type(field),
        };
        let kept = old.kept_type(self.resolver.inputs.api, field, &inferred);
        let kept = kept.filter(|kept| *kept != Type::Dynamic || self.may_be_dynamic(field))?;
        stated.remark("type", as_published(kept.in_terraform()));
        stated.hold_back("type", Some(inferred.in_terraform()));
        let is_object = kept.innermost().is_object();
        Some(Field {
            validators: (old
                .attribute
                .validators
                .iter()
                .filter(|_| !is_object)
                .cloned())
            .collect(),
            r#type: kept,
            format: None,
            example: None,
            ..field.clone()
        })
    }

    pub fn decide_type(&mut self, sibling: &Sibling<'_, 'd>) -> Type {
        let Sibling { field, stated, .. } = sibling;
        let (typed_by, proposed) = (field.typed_by, self.proposed_type(field));
        let proposal = typed_by.zip(types::spelled(&proposed));
        let proposal = proposal.map(|(rule, name)| rule.with(name));
        let question = self.stated_type(sibling).check(|name| {
            Fault::unless(
                *name != TypeName::Dynamic || self.may_be_dynamic(field),
                "a key, a provider setting or an attribute inside a list, a set or a map cannot be dynamic",
                "use `json`, or give `type: dynamic` to the outermost collection",
            )
        });
        let decided = question.or(proposal);
        if let Some(decided) = decided.as_ref().filter(|decided| decided.overrides) {
            let is_added = matches!(field.kind, field::FieldKind::Added);
            self.pass_on(stated, decided, |says, name| {
                (says.r#type, says.mode) = (Some(name), is_added.then_some(Mode::Computed));
            });
            return types::retyped(&field.r#type, decided.value);
        }
        if let Some(rule) = typed_by {
            if decided.is_none() && self.resolver.inputs.is_explaining {
                stated.remark("type", rule.with(proposed.in_terraform()));
            }
            let lead = field.levels().last().and_then(|sides| sides.lead());
            let is_dynamic = proposed == Type::Dynamic;
            let lead = lead.filter(|_| proposed.innermost().is_free_form());
            let untyped = lead.and_then(|lead| {
                Some(Untyped {
                    node: lead.node?,
                    wire: field.wire.clone(),
                    cause: lead.fault.clone().unwrap_or(rule.ground.says.to_owned()),
                    is_fault: lead.fault.is_some(),
                    is_dynamic,
                })
            });
            self.resolver.notes.borrow_mut().untyped.extend(untyped);
        }
        proposed
    }

    /// What requests and responses call it.
    pub fn decide_names_in_bodies(&mut self, sibling: &Sibling<'_, 'd>, attribute: &mut Attribute) {
        let Sibling { field, stated, .. } = sibling;
        let sent_as = match self.kind.sends_body() {
            true => stated.only("request_name", |config| &config.request_name),
            false => None,
        };
        let proposal = field
            .read_as
            .as_ref()
            .map(|proposal| proposal.with(spelled(&proposal.value)));
        let question = stated.about("response_name", |config| config.response_name.clone());
        attribute.read_as = match question.or(proposal) {
            Some(way) if way.overrides => {
                self.pass_on(stated, &way, |says, way| says.response_name = Some(way));
                dotted(&way.value)
            }
            Some(_) => field
                .read_as
                .clone()
                .map(|proposal| proposal.value)
                .unwrap_or_default(),
            None => Vec::from_iter(sent_as.as_ref().map(|_| field.wire.clone())),
        };
        if !field.within.is_empty() {
            attribute.read_as = json_api::way_in_response(field, &attribute.read_as);
            attribute.within.clone_from(&field.within);
            attribute.links_to.clone_from(&field.links_to);
        }
        attribute.issued_at = places::issued_at(stated, field, self.kind);
        let wire = sent_as.as_ref().unwrap_or(&field.wire);
        attribute.wire = (*wire != attribute.name && !field.is_variant()).then(|| wire.clone());

        let proposal = field.reference.map(|proposal| proposal.map(str::to_owned));
        let reference = stated
            .about("reference", |config| config.reference.clone())
            .or(proposal);
        attribute.reference = reference
            .map(|decided| decided.value)
            .filter(|text| !text.is_empty());
    }

    /// Its description, default, constraints and equivalence.
    pub fn decide_values(
        &mut self,
        sibling: &Sibling<'_, 'd>,
        field: &Field<'d>,
        attribute: &mut Attribute,
    ) {
        let stated = &sibling.stated;
        let description = stated
            .about("description", |config| config.description.clone())
            .or(None);
        if let Some(description) = &description {
            self.pass_on(stated, description, |says, text| {
                says.description = Some(text)
            });
        }
        attribute.description = summary(
            description
                .as_ref()
                .map_or(field.description, |decided| &decided.value),
        );

        let is_settable = attribute.mode != Mode::Computed;
        if (is_settable || field.is_input()) && self.kind.sends_body() {
            let proposal = writing::server_default(&self.resolver.inputs.inference, field);
            // `server_default: null` could not be told from no line at all.
            let is_null = proposal.is_some_and(|proposal| proposal.value.is_null());
            let question = stated.about("server_default", |config| config.server_default.as_ref());
            let default = question.or(proposal.filter(|_| !is_null));
            let default = default.map(|decided| decided.value.to_string());
            attribute.server_default = default.or(is_null.then(|| "null".into()));
        }
        let is_checked = (is_settable || field.is_input())
            && stated.only("validate", |config| &config.validate) != Some(false);
        if is_checked && is_settable && types::keeps_constraints(&field.r#type, &attribute.r#type) {
            attribute.validators.clone_from(&field.validators);
            for rule in sibling
                .published
                .iter()
                .flat_map(|old| old.refusing(&field.validators))
            {
                stated.hold_back("validate", Some(&rule));
                attribute.validators.retain(|other| *other != rule);
            }
        }
        if self.kind.is_resource() {
            let is_text = matches!(
                attribute.r#type.innermost(),
                Type::String | Type::DateTime | Type::Json | Type::Dynamic
            );
            let equivalence = stated
                .about("equivalence", |config| config.equivalence)
                .check(|_| {
                    Fault::unless(
                        is_text,
                        "`equivalence` applies only to strings, and to collections of them",
                        "`tfsmith explain NAME` shows each attribute's type",
                    )
                });
            let inference = &self.resolver.inputs.inference;
            let proposal = text::equivalence(inference, field)
                .or_else(|| meaning::equivalence(inference, field));
            // Where a number and a string are told apart, `"1.10"` is `1.1` only in an amount.
            let is_exact =
                attribute.r#type.innermost().is_free_form() && !text::is_amount(inference, field);
            let equivalence = equivalence.or(proposal.filter(|_| is_text && !is_exact));
            attribute.equivalence = equivalence.map(|decided| decided.value);
            attribute.mirrors = self.decide_mirror(sibling);
        }
    }

    /// The inferred name of the field beside it that holds the same value.
    fn decide_mirror(&self, Sibling { field, stated, .. }: &Sibling<'_, 'd>) -> Option<String> {
        let path = stated.path();
        let parent = field::at(self.root, &path[..path.len().saturating_sub(1)]);
        let siblings = parent.map_or(self.root, |field| &field.children);
        let find = |name: &String| locate(siblings, std::slice::from_ref(name));
        let question = stated.about("mirrors", |config| config.mirrors.clone());
        let question = question.check(|name| match find(name) {
            Err(remedy) if !name.is_empty() => Err(Fault::new(
                format!("this attribute has no sibling named `{name}`"),
                remedy,
            )),
            _ => Ok(()),
        });
        let case = Case::new(&self.resolver.inputs.inference, field);
        find(&question.or(meaning::mirrors(&case, siblings))?.value)
            .ok()?
            .pop()
    }

    /// Hands a stated fact about a resource's attribute on to whatever else reads its objects.
    pub fn pass_on<T: Clone>(
        &mut self,
        stated: &Stated<AttributeConfig>,
        decided: &Decided<T>,
        say: impl FnOnce(&mut AttributeConfig, T),
    ) {
        if self.kind.is_resource() && decided.origin.is_fact() && decided.overrides {
            let mut fact = self.inherited_fact(stated, decided);
            say(&mut fact.says, decided.value.clone());
            self.inherited_facts.push(fact);
        }
    }

    /// A secret is one wherever responses hold it, whoever found that out.
    pub fn pass_on_secret(
        &mut self,
        Sibling { field, stated, .. }: &Sibling<'_, 'd>,
        secret: &Decided<bool>,
        attribute: &Attribute,
    ) {
        // Data sources take the key as an argument, which a line that repeats a guess must not change.
        let is_stated = secret.origin.is_fact() && (secret.overrides || !field.is_key());
        // What the read does not return may be anything where another response has its name.
        let is_shown = is_stated || secret.value && !attribute.has(Flag::Unread);
        if !self.kind.is_resource() || !is_shown {
            return;
        }
        let mut fact = self.inherited_fact(stated, secret);
        fact.says.sensitive = Some(secret.value);
        if !attribute.read_as.is_empty() {
            let mut shown = fact.clone();
            shown.path.pop();
            shown.path.extend(attribute.read_as.iter().cloned());
            self.inherited_facts.push(shown);
        }
        self.inherited_facts.push(fact);
    }

    fn inherited_fact<T>(
        &self,
        stated: &Stated<AttributeConfig>,
        decided: &Decided<T>,
    ) -> InheritedFact {
        let names = stated.path();
        let way = (1..=names.len()).filter_map(|depth| field::at(self.root, &names[..depth]));
        InheritedFact {
            addresses: way.clone().any(|field| field.has(Use::Addresses)),
            path: way.map(|field| field.wire.clone()).collect(),
            says: AttributeConfig::default(),
            origin: decided.origin.clone(),
        }
    }
}
