//! How a singular data source finds its object by name, through a list.

use super::{inheritance, paging};
use crate::base::words::is_same_name;
use crate::facts::config::DataSourceConfig;
use crate::infer::body::Body;
use crate::infer::family::Op;
use crate::infer::fields::field::{self, Field, FieldKind, Use};
use crate::infer::lists;
use crate::infer::parameters::fill::{self, Fill};
use crate::infer::parameters::lookups::{self, Asked};
use crate::infer::vocabulary::{ID, IDENTIFIER, OWN_NAME};
use crate::infer::{envelopes, labels};
use crate::openapi::normalise::{Parameter, Segment};
use crate::resolve::attributes::inherited::ResourceFacts;
use crate::resolve::attributes::outcome::Outcome;
use crate::resolve::published;
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::stated::Stated;
use crate::resolve::things::parameters::requests::Binding;
use crate::resolve::things::resource::labels::inferred_name;
use crate::spec::{Lookup, Paging, Place, Source};

/// A data source whose read is bound, and whose attributes are not decided yet.
pub struct Single<'a, 'd> {
    pub stated: &'a Stated<'a, 'd, DataSourceConfig>,
    pub read: Op<'d>,
    pub binding: &'a Binding<'d>,
    pub resource_facts: Option<&'a ResourceFacts>,
}

/// A lookup, in inferred names.
pub struct Search<'d> {
    list: Op<'d>,
    rows: Body<'d>,
    paging: Paging,
    binding: Binding<'d>,
    by: String,
    key: String,
    shown_as: String,
}

impl<'d> Single<'_, 'd> {
    /// Decides, and marks the two fields of which users then give one.
    pub fn decide(&self, fields: &mut [Field<'d>]) -> Option<Search<'d>> {
        let (stated, inputs) = (self.stated, self.stated.resolver.inputs);
        let mut names = labels::found_by(self.read, fields);
        // Where the key is a name already, another is sought only if it is the plain one.
        let is_key_a_name = names.iter().any(|name| Some(&**name) == self.key());
        names.retain(|name| !is_key_a_name || OWN_NAME.is(name));
        let name_in = |list| {
            let serves = |name: &&String| {
                self.search(fields, list, name, &|_| Paging::LinkHeader)
                    .is_ok()
            };
            names.iter().find(serves).filter(|_| !inputs.is_hashicorp())
        };
        let proposal = labels::lookup(&inputs.inference, self.read, |list| name_in(list).is_some());
        let name = proposal
            .and_then(|list| name_in(list.value))
            .or(names.first())
            .cloned();
        let (kept_list, kept_by) = self.published(fields).unzip();
        let by = stated.about("find_by", |config| config.find_by.clone());
        let by = by.published(kept_by);
        let by = by.or(proposal
            .as_ref()
            .zip(name.clone())
            .map(|(list, name)| list.with(name)));
        if by.as_ref().is_some_and(|by| by.value == NONE) {
            return None;
        }
        let list = stated.about("list", |config| config.list.clone());
        let list = list.check(|text| inputs.check_operation(text));
        let list = list.published_if(kept_list, |other| other.is_none());
        let list = list.or(proposal.map(|proposal| proposal.map(ToString::to_string)));
        let (line, list) = match list {
            Some(list) if list.value == NONE => return None,
            Some(list) => (
                if list.overrides { "list" } else { "find_by" },
                inputs.operation(&list.value),
            ),
            None => (
                "find_by",
                by.as_ref().map(|_| lists::above(inputs.api, self.read))?,
            ),
        };
        let wanted = by.map(|by| by.value).or(name).unwrap_or("name".into());
        let paging =
            |list| paging::decide(stated, |config| &config.paging, list, self.resource_facts);
        let found = list
            .ok_or_else(|| {
                Fault::new(
                    "tfsmith knows no list in which to search for the object",
                    "give the list's GET as `list`",
                )
            })
            .and_then(|list| self.search(fields, list, &inferred_name(fields, &wanted)?, &paging));
        let search = found
            .map_err(|fault| stated.resolver.reject(&[line], fault))
            .ok()?;
        for name in [&search.by, &search.key] {
            field::mark(fields, std::slice::from_ref(name), Use::Finds);
        }
        Some(search)
    }

    /// The published list and the field that was sought in it, if they still serve.
    fn published(&self, fields: &[Field<'d>]) -> Option<(String, String)> {
        let resolver = self.stated.resolver;
        let baseline = resolver.intact_baseline()?;
        let list = (resolver.inputs).operation(&baseline.entry.call("list")?.to_string())?;
        let path = [baseline.entry.find_by.clone()?];
        let by = published::fields::locate(baseline, fields, &path)?
            .1?
            .pop()?;
        let search = self.search(fields, list, &by, &|_| Paging::LinkHeader);
        search.inspect_err(|_| baseline.leave()).ok()?;
        Some((list.to_string(), by))
    }

    fn search(
        &self,
        fields: &[Field<'d>],
        list: Op<'d>,
        by: &str,
        paging: &dyn Fn(Op<'d>) -> Paging,
    ) -> Result<Search<'d>, Fault> {
        let inputs = self.stated.resolver.inputs;
        let fault = |message: String| {
            Fault::new(
                message,
                "name another list or attribute, or remove this line",
            )
        };
        let proposed = published::calls::rows(self.stated.resolver, "list", list);
        let proposed = proposed.ok_or_else(|| fault(format!("{list} does not return a list")))?;
        let inherited = inheritance::inherited(inputs, list, &proposed, self.resource_facts);
        let rows = inherited
            .map(|decided| decided.value)
            .filter(Body::is_array)
            .unwrap_or(proposed);
        let item = rows.element(inputs.api).unwrap_or_default();
        let is_listed = |field: &&Field| {
            let is_own = !matches!(field.kind, FieldKind::Parameter(from) if !from.is_shown);
            is_own
                && item
                    .property(inputs.api, field.response_wire())
                    .is_some_and(|body| body.schema.is_scalar())
        };
        let named = |name: &str| fields.iter().find(|field| field.name == name);

        let key = self.key().and_then(named).filter(|key| key.name != by);
        let key = key.ok_or_else(|| {
            fault(format!(
                "{} has no key that `{by}` could replace",
                self.read
            ))
        })?;
        let is_id = ID.ends(&key.name) || IDENTIFIER.ends(&key.name);
        let ids = fields.iter().filter(|field| is_id && ID.is(&field.name));
        let shown = [key].into_iter().chain(ids).find(is_listed);
        let shown =
            shown.ok_or_else(|| fault(format!("the items of {list} lack `{}`", key.name)))?;
        let sought = named(by)
            .filter(is_listed)
            .filter(|field| !field.has(Use::FillsRequired));
        let sought = sought.ok_or_else(|| {
            fault(format!(
                "`{by}` is not a computed attribute that the items of {list} contain"
            ))
        })?;

        let paging = paging(list);
        let mut binding = self.binding.emptied();
        for parameter in &list.parameters {
            let is_supplied =
                fill::is_supplied(inputs.api, parameter) || binding.has_constant(parameter);
            let source = self.source(list, parameter, &paging, sought).or_else(|| {
                let resolver = self.stated.resolver;
                match published::calls::fill(resolver, fields, (list, parameter), None)? {
                    Fill::From(source) => Some(source),
                    other => other.field().map(Source::Attribute),
                }
            });
            match source {
                _ if is_supplied && parameter.place != Place::Path => {}
                Some(source) => binding.set(list, parameter, source),
                None if parameter.required => {
                    return Err(fault(format!(
                        "{list} requires `{}`, and the provider has no value for it",
                        parameter.name
                    )));
                }
                None => {}
            }
        }
        Ok(Search {
            list,
            rows,
            paging,
            binding,
            by: by.to_owned(),
            key: key.name.clone(),
            shown_as: shown.name.clone(),
        })
    }

    /// The field that fills the read's own parameter.
    fn key(&self) -> Option<&str> {
        let own = self.read.route.own_parameter()?;
        let mut parameters = self.read.parameters.iter();
        let parameter = parameters.find(|other| other.name == own && other.place == Place::Path)?;
        Some(self.binding.field(self.read, parameter)?.first()?)
    }

    /// What fills a parameter of the list: the name, what the read's like it has, or a constant.
    fn source(
        &self,
        list: Op<'d>,
        parameter: &'d Parameter<'d>,
        paging: &Paging,
        by: &Field,
    ) -> Option<Source> {
        let (inputs, read) = (self.stated.resolver.inputs, self.read);
        let is_filter = [by.wire.clone(), format!("filter_{}", by.wire)]
            .iter()
            .any(|name| is_same_name(name, parameter.name));
        if is_filter && parameter.place == Place::Query {
            return Some(Source::Attribute(vec![by.name.clone()]));
        }
        let asked = Asked {
            inference: &inputs.inference,
            fields: &[],
            read: list,
            parameter,
            paging: Some(paging),
            whole: Some(""),
        };
        match lookups::fill(&asked)?.value {
            Fill::From(source) => return Some(source),
            Fill::Argument(_) => {}
            _ => return None,
        }
        let place = list.route.position(parameter.name);
        let place = place.filter(|at| list.route.key_of(at + 1) == read.route.key_of(at + 1));
        let name = match place.and_then(|at| read.route.0.get(at)) {
            Some(Segment::Parameter(name)) if parameter.place == Place::Path => name,
            _ => parameter.name,
        };
        let mut parameters = read.parameters.iter();
        let like = parameters.find(|other| other.name == name && other.place == parameter.place)?;
        self.binding.get(read, like).cloned()
    }
}

impl<'d> Search<'d> {
    /// None if one of its fields became no attribute.
    pub fn finish(
        self,
        stated: &Stated<'_, 'd, DataSourceConfig>,
        outcome: &Outcome,
        resource_facts: Option<&ResourceFacts>,
    ) -> Option<Lookup> {
        let mut list = self.binding.call(self.list, outcome);
        list.always_listed =
            envelopes::is_required(stated.resolver.inputs.api, self.list, &self.rows.envelope);
        (list.response_envelope, list.paging) = (self.rows.way(), Some(self.paging));
        Some(Lookup {
            list,
            by: outcome.name(&self.by)?,
            key: outcome.name(&self.key)?,
            shown_as: outcome.name(&self.shown_as)?,
            gone: resource_facts
                .map(|facts| facts.gone.clone())
                .unwrap_or_default(),
        })
    }
}
