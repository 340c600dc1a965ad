//! One resource under the facts learnt so far, and the engine that runs it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use tfsmith_runtime::rest::RestProvider;
use tfsmith_runtime::session::{Object, Report, Session};

use super::lab::Lab;
use super::tap::{Allowed, Edit, Exchange};
use crate::facts::observed::{Fact, Facts};
use crate::output::tables::Tables;
use crate::resolve::resolver::decision::{Doubt, Risk};
use crate::spec::{Attribute, DataSource, Mode, Operation, Resource, Spec, Type, plain_text};

/// A configuration, by attribute name.
pub type Arguments = Map<String, Json>;

const ITEMS: &str = "probed_items";

pub struct Subject<'a, 'd> {
    pub lab: &'a Lab<'d>,
    pub read: String,
    pub facts: Facts,
    /// A specification with this resource alone.
    pub spec: Spec,
    pub doubts: Vec<Doubt>,
    session: Session,
    /// The facts that `spec` was made with.
    loaded: Facts,
}

/// What one call of the engine came to.
pub struct Step {
    pub object: Object,
    /// The engine's error, with the server's words and no secret.
    pub error: Option<String>,
    pub exchanges: Vec<Exchange>,
}

/// An object as an import finds it.
pub struct Sight {
    pub object: Object,
    /// By attribute name; null if the engine finds no object.
    pub state: Json,
    /// The answer to its read, whatever that was; for a search, the item alone.
    pub exchange: Option<Exchange>,
    pub error: Option<String>,
}

impl<'a, 'd> Subject<'a, 'd> {
    pub fn open(lab: &'a Lab<'d>, read: &str, facts: Facts) -> Result<Self, String> {
        let (mut spec, doubts) = lab.resolve(
            &BTreeMap::from([(read.to_owned(), facts.clone())]),
            Some(read),
        );
        spec.resources.truncate(1);
        let resource = spec
            .resources
            .first()
            .ok_or("under these facts it is no resource")?;
        spec.data_sources = Vec::from_iter(lister(resource));
        let tables = Tables::of(&spec).provider;
        let mut provider = RestProvider::new(tables, crate::VERSION);
        for table in tables.resources {
            provider = provider.with_resource_hooks(table, lab.tap.clone());
        }
        for table in tables.data_sources {
            provider = provider.with_data_source_hooks(table, lab.tap.clone());
        }
        let session = Session::new(provider).map_err(|error| error.to_string())?;
        session
            .configure(&json!({}))
            .into_result()
            .map_err(|error| error.to_string())?;
        Ok(Self {
            lab,
            read: read.to_owned(),
            loaded: facts.clone(),
            facts,
            spec,
            doubts,
            session,
        })
    }

    pub fn resource(&self) -> &Resource {
        &self.spec.resources[0]
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.resource()
            .attributes
            .iter()
            .find(|own| own.name == name)
    }

    pub fn doubts(&self, kind: Risk) -> bool {
        self.doubts.iter().any(|doubt| doubt.kind == kind)
    }

    /// Whether it is in doubt that the read shows any argument at all.
    pub fn doubts_read(&self) -> bool {
        let mut general = self.doubts.iter().filter(|own| own.attribute.is_none());
        general.any(|doubt| doubt.kind == Risk::UnseenDrift)
    }

    /// Notes a fact, which takes effect at the next [`Self::reload`].
    pub fn learn(&mut self, key: &str, value: impl Serialize, seen: &str) {
        let fact = Fact {
            is: json!(value),
            seen: seen.to_owned(),
        };
        self.facts.insert(key.to_owned(), fact);
    }

    /// The same for a top-level attribute.
    pub fn learn_of(&mut self, name: &str, key: &str, value: impl Serialize, seen: &str) {
        self.learn(&self.key_of(name, key), value, seen);
    }

    /// The key of a fact about a top-level attribute, which goes by its name in the API.
    pub fn key_of(&self, name: &str, key: &str) -> String {
        let wire = self.attribute(name).map_or(name, Attribute::wire_name);
        format!("attributes.{}.{key}", wire.replace('.', "\\."))
    }

    pub fn has_new_facts(&self) -> bool {
        self.facts != self.loaded
    }

    /// Makes the engine follow the facts. Those under which there is no resource are forgotten.
    pub fn reload(&mut self) -> Result<(), String> {
        if self.has_new_facts() {
            let reopened = Self::open(self.lab, &self.read, self.facts.clone());
            self.facts.clone_from(&self.loaded);
            *self = reopened?;
        }
        Ok(())
    }

    pub fn create(&self, arguments: &Arguments, allowed: Allowed) -> Step {
        self.step(allowed, || {
            self.session
                .create(&self.resource().name, &arguments.clone().into())
        })
    }

    /// `edit` changes the body of the update itself, and not those of extra calls.
    pub fn update(&self, prior: &Object, arguments: &Arguments, edit: Option<Edit>) -> Step {
        self.lab.tap.state().edit = self.resource().update.clone().zip(edit);
        let name = &self.resource().name;
        self.step(Allowed::Writes, || {
            self.session.update(name, prior, &arguments.clone().into())
        })
    }

    /// The engine's wait for the object to vanish is cut short, since it may not know the sign yet.
    pub fn delete(&self, prior: &Object) -> Step {
        let calls = self
            .resource()
            .delete
            .clone()
            .zip(self.resource().read.clone());
        self.lab.tap.state().enough = Some(Box::new(move |earlier, next| {
            calls.as_ref().is_some_and(|(delete, read)| {
                next.is_of(read) && earlier.iter().any(|own| own.is_of(delete))
            })
        }));
        self.step(Allowed::Writes, || {
            self.session.delete(&self.resource().name, prior)
        })
    }

    pub fn refresh(&self, prior: &Object) -> Step {
        self.step(Allowed::Reads, || {
            self.session.read(&self.resource().name, prior)
        })
    }

    /// The attributes that a plan would change.
    pub fn planned_changes(&self, prior: &Object, arguments: &Arguments) -> Vec<String> {
        let plan = self
            .session
            .plan(&self.resource().name, prior, &arguments.clone().into())
            .value;
        let differs = |name: &&String| {
            plan.iter()
                .any(|own| own.planned.get(name) != own.prior.get(name))
        };
        arguments.keys().filter(differs).cloned().collect()
    }

    /// What an import id says, with no request.
    pub fn address(&self, id: &str) -> Step {
        self.step(Allowed::Reads, || {
            self.session.import(&self.resource().name, id)
        })
    }

    pub fn look(&self, id: &str) -> Sight {
        let address = self.address(id);
        let step = match address.error {
            Some(_) => address,
            None => self.refresh(&address.object),
        };
        let state = match step.error {
            Some(_) => Json::Null,
            None => Json::from(&step.object.state),
        };
        Sight {
            exchange: self.answer(&step, &state),
            state,
            object: step.object,
            error: step.error,
        }
    }

    /// The answer to the read. Of a search's, only the item that was found is about the object.
    fn answer(&self, step: &Step, state: &Json) -> Option<Exchange> {
        let read = self.resource().read.as_ref()?;
        let last = step.last_of(Some(read))?.clone();
        if read.paging.is_none() || !last.is_success() {
            return Some(last);
        }
        let (place, key) = (
            self.key_place(),
            plain_text(at(state, &self.resource().key)),
        );
        let pages = step.exchanges.iter().filter(|own| own.is_of(read));
        let mut items = pages
            .filter_map(|page| at(&page.answer, &read.response_envelope).as_array())
            .flatten();
        let item = items.find(|item| plain_text(at(item, &place)).eq_ignore_ascii_case(&key));
        Some(Exchange {
            answer: item.cloned().unwrap_or_default(),
            ..last
        })
    }

    /// Where an object holds its key, in the API's names.
    pub fn key_place(&self) -> Vec<String> {
        let resource = self.resource();
        let each = |own: &Attribute| match own.read_as.is_empty() {
            true => vec![own.wire_name().to_owned()],
            false => own.read_as.clone(),
        };
        self.spec
            .attributes_along(&resource.attributes, &resource.key)
            .flat_map(each)
            .collect()
    }

    /// Every item of its list under the parents in `place`, as the API has them.
    pub fn list(&self, place: &Arguments) -> Result<Vec<Json>, String> {
        let (pages, error) = self.pages(place);
        let items: Vec<_> = pages
            .iter()
            .flat_map(|page| self.items(page))
            .cloned()
            .collect();
        match error {
            Some(error) if items.is_empty() => Err(error),
            _ => Ok(items),
        }
    }

    /// The first three pages of its list, with 1 for each parameter in `sizes`.
    pub fn first_pages(&self, place: &Arguments, sizes: &[String]) -> Vec<Exchange> {
        self.lab.tap.state().sizes = sizes.to_vec();
        self.lab.tap.state().enough = Some(Box::new(|earlier, _| earlier.len() >= 3));
        let (pages, _) = self.pages(place);
        let mut state = self.lab.tap.state();
        (state.sizes, state.enough) = (Vec::new(), None);
        pages
    }

    /// The pages that were answered, and the engine's error.
    fn pages(&self, place: &Arguments) -> (Vec<Exchange>, Option<String>) {
        let Some(list) = &self.resource().list else {
            return (Vec::new(), Some("it has no list".into()));
        };
        let required = list
            .arguments
            .iter()
            .filter(|own| own.mode == Mode::Required);
        let same_name = required.map(|own| (&own.name, Some(&own.name)));
        let carried = list.carries.iter().map(|(name, path)| (name, path.first()));
        let parents = same_name
            .chain(carried)
            .filter_map(|(argument, name)| Some((argument.clone(), place.get(name?)?.clone())));
        let report = self.session.read_data_source(ITEMS, &parents.collect());
        let mut pages = std::mem::take(&mut self.lab.tap.state().exchanges);
        pages.retain(Exchange::is_success);
        (pages, report.errors.first().map(ToString::to_string))
    }

    /// The items on a page of its list. The envelope may be what the document gets wrong.
    pub fn items<'p>(&self, page: &'p Exchange) -> &'p [Json] {
        let list = self.resource().list.as_ref();
        let shown = list.and_then(|own| at(&page.answer, &own.read.response_envelope).as_array());
        shown
            .or_else(|| longest_array(&page.answer))
            .map_or(&[], Vec::as_slice)
    }

    /// The import id of an object with these values, by attribute name.
    pub fn id_of(&self, values: &Json) -> Option<String> {
        let part = |path: &Vec<String>| {
            let value = path.iter().fold(values, |json, name| &json[name]);
            (!value.is_null()).then(|| plain_text(value).replace('%', "%25").replace('/', "%2F"))
        };
        let parts: Option<Vec<_>> = self.resource().import_id.iter().map(part).collect();
        Some(
            Some(parts?.join("/"))
                .filter(|id| !id.is_empty())
                .unwrap_or("this".into()),
        )
    }

    fn step(&self, allowed: Allowed, call: impl FnOnce() -> Report<Object>) -> Step {
        self.lab.tap.state().allowed = allowed;
        let report = call();
        let mut state = self.lab.tap.state();
        (state.allowed, state.edit, state.enough) = (Allowed::Reads, None, None);
        Step {
            object: report.value,
            error: report.errors.first().map(ToString::to_string),
            exchanges: std::mem::take(&mut state.exchanges),
        }
    }
}

impl Step {
    pub fn last_of(&self, operation: Option<&Operation>) -> Option<&Exchange> {
        let operation = operation?;
        self.exchanges.iter().rfind(|own| own.is_of(operation))
    }

    fn last_write(&self) -> Option<&Exchange> {
        self.exchanges.iter().rfind(|own| own.method != "GET")
    }

    /// Whether a write reached the server, whatever it answered.
    pub fn has_written(&self) -> bool {
        self.last_write().is_some()
    }

    /// Whether the server took the last write. One that it never answered was not refused either.
    pub fn is_accepted(&self) -> bool {
        self.last_write()
            .is_some_and(|own| own.is_success() && !is_page(&own.answer))
    }

    /// The write that the server refused.
    pub fn refused(&self) -> Option<&Exchange> {
        self.last_write().filter(|own| own.is_refused())
    }
}

pub fn at<'a>(json: &'a Json, way: &[String]) -> &'a Json {
    way.iter().fold(json, |json, step| match json {
        Json::Array(items) if step == "0" => items.first().unwrap_or(&Json::Null),
        _ => &json[step],
    })
}

/// A login page comes with status 200 too.
fn is_page(answer: &Json) -> bool {
    (answer.as_str()).is_some_and(|text| text.trim_start().starts_with('<'))
}

fn longest_array(answer: &Json) -> Option<&Vec<Json>> {
    let inner = answer.as_object().into_iter().flatten();
    let arrays = inner.filter_map(|(_, value)| longest_array(value));
    answer
        .as_array()
        .or_else(|| arrays.max_by_key(|items| items.len()))
}

/// A data source that goes through every page of a resource's list, whatever its items are.
fn lister(resource: &Resource) -> Option<DataSource> {
    let list = resource.list.as_ref()?;
    let items = Attribute::new(ITEMS, Type::List(Type::Json.into()), Mode::Computed);
    Some(DataSource {
        name: ITEMS.into(),
        attributes: [&list.arguments[..], &[items]].concat(),
        read: Some(Operation {
            returns_only: Some(ITEMS.into()),
            ..list.read.clone()
        }),
        ..DataSource::default()
    })
}
