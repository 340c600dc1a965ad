//! One resource under the facts learnt so far, and the engine that runs it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value as Json, json};
use tfsmith_runtime::Plan;
use tfsmith_runtime::rest::RestProvider;
use tfsmith_runtime::rest::reconcile::Shape;
use tfsmith_runtime::session::{Object, Report, Session};

use super::context::Context;
use super::exchange::Exchange;
use super::guard::{Edit, RequestGuard, Rules, Writes};
use super::json::{Arguments, at, longest_array};
use super::results::{Listing, Snapshot, Step};
use super::switches;
use crate::facts::observed::{Fact, Facts};
use crate::facts::samples;
use crate::infer::parameters::others::unfiltered;
use crate::output::tables::Tables;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::resolve::resolver::paths::spelled;
use crate::spec::{
    Attribute, DataSource, Flag, Mode, Names, Operation, Parameter, Place, Resource, Source, Spec,
    Type, plain_text,
};
use crate::tools::probe::failure::Attempt;

/// The name of the data source that goes through a resource's list, and of its one output.
const ITEMS: &str = "probed_items";

pub struct Driver<'d> {
    pub context: Context<'d>,
    /// The operation by which the resource's facts are filed.
    pub read: String,
    /// New facts take effect at the next [`Self::reload`].
    pub facts: Facts,
    pub guard: RequestGuard,
    engine: Rc<Engine>,
    /// Tables are never freed, so each set of facts gets only one engine.
    engines: Vec<Rc<Engine>>,
}

struct Engine {
    facts: Facts,
    /// A specification with this resource alone.
    spec: Spec,
    doubts: Vec<Doubt>,
    shape: Shape,
    session: Session,
}

impl Engine {
    fn start(
        context: Context,
        mut spec: Spec,
        doubts: Vec<Doubt>,
        facts: Facts,
        guard: &RequestGuard,
    ) -> Attempt<Self> {
        spec.resources.truncate(1);
        // The output for default tags shows nothing of the API.
        for resource in &mut spec.resources {
            for tags in std::mem::take(&mut resource.tags) {
                resource
                    .attributes
                    .retain(|other| other.name != tags.output);
            }
        }
        let resource = (spec.resources.first())
            .ok_or("with the observed facts, these operations do not form a resource")?;
        spec.data_sources = Vec::from_iter(lister(context, resource));
        let tables = Tables::of(&spec).provider;
        let mut provider = RestProvider::new(tables, crate::VERSION)
            .for_probe(context.limits().pace.clone())
            .with_hooks(guard.clone())
            .with_resource_hooks(tables.resources[0], guard.clone());
        for table in tables.data_sources {
            provider = provider.with_data_source_hooks(table, guard.clone());
        }
        let session = Session::new(provider).map_err(|error| error.to_string())?;
        let configured = session.configure(&json!({})).into_result();
        configured.map_err(|error| error.to_string())?;
        Ok(Self {
            facts,
            spec,
            doubts,
            shape: Shape::root(tables.resources[0].fields),
            session,
        })
    }

    fn resolve(context: Context, read: &str, facts: Facts, guard: &RequestGuard) -> Attempt<Self> {
        let all = BTreeMap::from([(read.to_owned(), facts.clone())]);
        let (spec, doubts) = context.resolve(&all, Some(read));
        Self::start(context, spec, doubts, facts, guard)
    }
}

impl<'d> Driver<'d> {
    pub fn open(context: Context<'d>, name: &str, read: &str, facts: Facts) -> Attempt<Self> {
        let guard = RequestGuard::new(context.shared.limits.clone(), name);
        let unprobed = context.shared.unprobed;
        let mut resources = unprobed.resources.iter();
        let engine = match resources.find(|resource| resource.name == name && !has_facts(resource))
        {
            Some(resource) => {
                let mut spec = Spec {
                    provider: unprobed.provider.clone(),
                    resources: vec![resource.clone()],
                    shapes: unprobed.shapes.clone(),
                    ..Spec::default()
                };
                samples::apply(context.file, &mut spec);
                Engine::start(context, spec, Vec::new(), facts.clone(), &guard)?
            }
            None => Engine::resolve(context, read, facts.clone(), &guard)?,
        };
        let engine = Rc::new(engine);
        Ok(Self {
            context,
            read: read.to_owned(),
            facts,
            guard,
            engines: vec![engine.clone()],
            engine,
        })
    }

    /// Makes the engine follow the facts. Those under which there is no resource are forgotten.
    pub fn reload(&mut self) -> Attempt<()> {
        let facts = std::mem::replace(&mut self.facts, self.engine.facts.clone());
        if !has_facts(self.resource()) {
            return Ok(());
        }
        self.engine = match self.engines.iter().find(|engine| engine.facts == facts) {
            Some(engine) => engine.clone(),
            None => {
                let engine = Engine::resolve(self.context, &self.read, facts, &self.guard)?;
                self.engines.push(Rc::new(engine));
                self.engines[self.engines.len() - 1].clone()
            }
        };
        self.facts.clone_from(&self.engine.facts);
        Ok(())
    }

    pub fn use_facts(&mut self, facts: Facts) -> Attempt<()> {
        self.facts = facts;
        self.reload()
    }

    pub fn learn(&mut self, key: &str, value: impl Serialize, seen: &str) {
        (self.facts).insert(key.to_owned(), Fact::new(json!(value), seen));
    }

    /// The same for a top-level attribute.
    pub fn learn_of(&mut self, name: &str, key: &str, value: impl Serialize, seen: &str) {
        self.learn(&self.key_of(name, key), value, seen);
    }

    /// The same for one entry of a key that holds a map.
    pub fn learn_entry(&mut self, key: &str, (entry, value): (&str, &str), seen: &str) {
        let known = self.facts.get(key);
        let mut map = known.map(|fact| fact.is.clone()).unwrap_or_default();
        map[entry] = value.into();
        self.learn(key, map, seen);
    }

    /// Adds an output that the document lacks.
    pub fn learn_output(&mut self, wire: &str, of: impl Serialize, seen: &str) {
        self.learn_of(wire, "type", of, seen);
        self.learn_of(wire, "mode", Mode::Computed, seen);
    }

    pub fn forget_of(&mut self, name: &str, key: &str) {
        self.facts.remove(&self.key_of(name, key));
    }

    /// The key of a fact about a top-level attribute, which goes by its name in the API.
    pub fn key_of(&self, name: &str, key: &str) -> String {
        let wire = self.attribute(name).map_or(name, Attribute::wire_name);
        format!("attributes.{}.{key}", spelled(&[wire]))
    }

    pub fn spec(&self) -> &Spec {
        &self.engine.spec
    }

    pub fn resource(&self) -> &Resource {
        &self.engine.spec.resources[0]
    }

    pub fn shape(&self) -> Shape {
        self.engine.shape
    }

    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.resource().attributes.iter()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes().find(|attribute| attribute.name == name)
    }

    /// The attribute that responses hold under this name.
    pub fn attribute_shown_as(&self, wire: &str) -> Option<&Attribute> {
        let mut attributes = self.attributes();
        attributes
            .find(|attribute| response_name(attribute) == wire || attribute.wire_name() == wire)
    }

    pub fn doubts(&self, kind: Risk) -> impl Iterator<Item = &Doubt> {
        (self.engine.doubts.iter()).filter(move |doubt| doubt.kind == kind)
    }

    /// Whether an object is found by searching a list.
    pub fn is_searched(&self) -> bool {
        (self.resource().read.as_ref()).is_some_and(|read| read.paging.is_some())
    }

    /// Whether an argument is a part of the object's import id.
    pub fn is_in_id(&self, name: &str) -> bool {
        let mut parts = self.resource().import_id.iter();
        parts.any(|path| path.first().is_some_and(|first| first == name))
    }

    /// Where an object holds its key, in the API's names.
    pub fn key_path(&self) -> Names {
        let resource = self.resource();
        let path = |attribute: &Attribute| match attribute.read_as.is_empty() {
            true => vec![attribute.wire_name().to_owned()],
            false => attribute.read_as.clone(),
        };
        let along = (self.spec()).attributes_along(&resource.attributes, &resource.key);
        along.flat_map(path).collect()
    }

    /// The key in an item of the list, which may hold nothing but keys.
    pub fn key_in<'a>(&self, item: &'a Json) -> &'a Json {
        match item.is_object() {
            true => at(item, &self.key_path()),
            false => item,
        }
    }

    /// The key as URLs take it, where responses show it at the end of the object's whole path.
    fn bare_key(&self, shown: &Json) -> Json {
        let resource = self.resource();
        let key = self
            .spec()
            .attribute_at(&resource.attributes, &resource.key);
        let path = shown
            .as_str()
            .filter(|_| key.is_some_and(|key| key.has(Flag::LastSegment)));
        path.map_or_else(|| shown.clone(), |path| path.rsplit('/').next().into())
    }

    /// The import id of an object with these values, by attribute name.
    pub fn id_of(&self, values: &Json) -> Option<String> {
        let part = |path: &Names| {
            let value = Some(at(values, path)).filter(|value| !value.is_null())?;
            Some(plain_text(value).replace('%', "%25").replace('/', "%2F"))
        };
        let parts: Option<Vec<_>> = self.resource().import_id.iter().map(part).collect();
        let id = Some(parts?.join("/")).filter(|id| !id.is_empty());
        Some(id.unwrap_or("this".into()))
    }

    /// The import id of the object that has this key under the parents in `place`.
    pub fn id_with_key(&self, place: &Arguments, key: &Json) -> Option<String> {
        let mut values = Json::from(place.clone());
        let path = self.resource().key.iter();
        *path.fold(&mut values, |json, name| &mut json[name]) = self.bare_key(key);
        self.id_of(&values)
    }

    pub fn create(&self, arguments: &Arguments, patience: Duration) -> Step {
        let (name, config) = (&self.resource().name, arguments.clone().into());
        let rules = self.rules(Writes::Create, patience);
        self.step(rules, |session| session.create(name, &config))
    }

    /// `edit` changes the body of the update itself, and not those of extra calls.
    pub fn update(
        &self,
        prior: &Object,
        arguments: &Arguments,
        patience: Duration,
        edit: Option<Edit>,
    ) -> Step {
        let (name, config) = (&self.resource().name, arguments.clone().into());
        let rules = Rules {
            edit: self.resource().update.clone().zip(edit),
            ..self.rules(Writes::All, patience)
        };
        self.step(rules, |session| session.update(name, prior, &config))
    }

    pub fn delete(&self, prior: &Object, patience: Duration) -> Step {
        let (name, rules) = (&self.resource().name, self.rules(Writes::All, patience));
        self.step(rules, |session| session.delete(name, prior))
    }

    pub fn refresh(&self, prior: &Object) -> Step {
        let name = &self.resource().name;
        self.step(Rules::default(), |session| session.read(name, prior))
    }

    pub fn import(&self, id: &str) -> Step {
        let name = &self.resource().name;
        self.step(Rules::default(), |session| session.import(name, id))
    }

    pub fn plan(&self, prior: &Object, arguments: &Arguments) -> Attempt<Plan> {
        let (name, config) = (&self.resource().name, arguments.clone().into());
        let plan = self.engine.session.plan(name, prior, &config).into_result();
        let plan = plan.map_err(|error| error.to_string())?;
        Ok(plan.ok_or("the provider produced no plan")?)
    }

    /// Imports the object and reads it.
    pub fn look(&self, id: &str) -> Snapshot {
        let imported = self.import(id);
        let key = at(&Json::from(&imported.object.state), &self.resource().key).clone();
        let step = match imported.error {
            Some(_) => imported,
            None => self.refresh(&imported.object),
        };
        let mut read = step.last_of(self.resource().read.as_ref()).cloned();
        let mut shown = Json::Null;
        if let Some((read, operation)) = read.as_mut().zip(self.resource().read.as_ref())
            && read.is_success()
        {
            if self.is_searched() {
                read.body = self.item_with_key(&step, operation, &key);
            }
            let inner = at(&read.body, &operation.response_envelope);
            let is_bare = self.is_searched() || inner.is_null();
            shown = if is_bare { &read.body } else { inner }.clone();
        }
        Snapshot {
            state: match step.error {
                Some(_) => Json::Null,
                None => Json::from(&step.object.state),
            },
            object: step.object,
            error: step.error,
            read,
            shown,
            facts: self.engine.facts.clone(),
        }
    }

    fn item_with_key(&self, search: &Step, read: &Operation, key: &Json) -> Json {
        let pages = search.exchanges.iter().filter(|page| page.is_of(read));
        let mut items = pages.flat_map(|page| items_of(page, read));
        let has_key = |item: &&Json| {
            plain_text(&self.bare_key(self.key_in(item)))
                .eq_ignore_ascii_case(&plain_text(&self.bare_key(key)))
        };
        items.find(has_key).cloned().unwrap_or_default()
    }

    /// Reads the list under the parents in `place`. None if the resource has no list.
    pub fn list(&self, place: &Arguments, rules: Rules) -> Option<Listing> {
        let list = self.resource().list.as_ref()?;
        let required = list.arguments.iter();
        let required = required.filter(|argument| argument.mode == Mode::Required);
        let same_name = required.map(|argument| (&argument.name, Some(&argument.name)));
        let carried = list.carries.iter().map(|(name, path)| (name, path.first()));
        let parents = same_name
            .chain(carried)
            .filter_map(|(argument, name)| Some((argument.clone(), place.get(name?)?.clone())));
        let read = || (self.engine.session).read_data_source(ITEMS, &parents.collect());
        let (report, mut pages) = self.guard.watch(rules, read);
        pages.retain(Exchange::is_success);
        let items = |page| items_of(page, &list.read).to_vec();
        Some(Listing {
            pages: pages.iter().map(items).collect(),
            first_body: pages
                .first()
                .map(|page| page.body.clone())
                .unwrap_or_default(),
            error: report.errors.first().map(ToString::to_string),
        })
    }

    fn rules(&self, writes: Writes, patience: Duration) -> Rules {
        Rules {
            writes,
            patience,
            awaits_status: self.resource().wait.is_some(),
            switches: switches::in_queries(self.context, self.resource()),
            ..Rules::default()
        }
    }

    fn step(&self, rules: Rules, call: impl FnOnce(&Session) -> Report<Object>) -> Step {
        let (report, exchanges) = self.guard.watch(rules, || call(&self.engine.session));
        Step {
            object: report.value,
            error: report.errors.first().map(ToString::to_string),
            exchanges,
        }
    }
}

/// Facts are filed by the read, and these resources share theirs with another.
pub fn has_facts(resource: &Resource) -> bool {
    resource.attachment.is_none() && !resource.is_held()
}

/// The property of a response in which an attribute's value lies.
pub fn response_name(attribute: &Attribute) -> &str {
    (attribute.read_as.first()).map_or(attribute.wire_name(), String::as_str)
}

/// The items on a page. The envelope may be what the document gets wrong.
fn items_of<'a>(page: &'a Exchange, list: &Operation) -> &'a [Json] {
    let documented = at(&page.body, &list.response_envelope).as_array();
    (documented.or_else(|| longest_array(&page.body))).map_or(&[], Vec::as_slice)
}

/// A data source that goes through every page of a resource's list, whatever its items are, with
/// each filter that hides rows by default switched off.
fn lister(context: Context, resource: &Resource) -> Option<DataSource> {
    let list = resource.list.as_ref()?;
    let mut read = Operation {
        returns_only: Some(ITEMS.into()),
        ..list.read.clone()
    };
    let is_property = |name: &str| resource.attributes.iter().any(|found| found.name == name);
    let is_scope = |name: &str| {
        list.read
            .parameters
            .iter()
            .any(|bound| match &bound.source {
                Source::Attribute(path) => {
                    bound.name == name && list.carries.contains_key(&path[0])
                }
                _ => false,
            })
    };
    let documented = context.operation(&list.read).into_iter();
    for filter in documented.flat_map(|list| &list.parameters) {
        let source = unfiltered(context.api, filter, is_property);
        if let Some(source) = source.filter(|_| !is_scope(filter.name)) {
            read.parameters.retain(|bound| bound.name != filter.name);
            read.parameters.push(Parameter {
                name: filter.name.into(),
                place: Place::Query,
                source,
                ..Parameter::default()
            });
        }
    }
    let items = Attribute::new(ITEMS, Type::List(Type::Json.into()), Mode::Computed);
    Some(DataSource {
        name: ITEMS.into(),
        attributes: [&list.arguments[..], &[items]].concat(),
        read: Some(read),
        ..DataSource::default()
    })
}
