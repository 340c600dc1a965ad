//! `--inspect`: lists, reads and plans objects for `tfsmith export`, and changes none.
//!
//! Each line of standard input is a JSON array of questions. One line of standard output, which
//! starts with [`MARK`], has the answer to each. Nothing here creates, updates or deletes, and the
//! engine's client refuses any write that a hook tries.

use std::collections::HashMap;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use serde_json::{Value as Json, json};

use super::host::{self, Host};
use super::session::{self, Object, Report, Session};
use super::{Diagnostic, DiagnosticKind, Error, Provider, Resource, Result, Results};
use crate::value::{NULL, Step, Value, msgpack};

/// Tells answers from whatever a hook prints.
pub const MARK: &str = "tfsmith-answers-1 ";
/// As many as Terraform runs at once.
const THREADS: usize = 10;

/// Answers questions until standard input ends.
pub(crate) fn serve(provider: Box<dyn Provider>) -> Result<()> {
    let mut host = Host::new(provider);
    host.is_read_only = true;
    let inspector = Inspector {
        session: Session::of(host)?,
        objects: Mutex::default(),
    };
    for line in std::io::stdin().lines() {
        let questions: Vec<Json> = serde_json::from_str(&line?)?;
        let answers = inspector.answer_all(&questions)?;
        writeln!(std::io::stdout(), "\n{MARK}{answers}")?;
    }
    Ok(())
}

struct Inspector {
    session: Session,
    /// What was imported, by resource and id, for the plan that follows.
    objects: Mutex<HashMap<[String; 2], Object>>,
}

impl Inspector {
    fn answer_all(&self, questions: &[Json]) -> Result<Json> {
        let answers = vec![OnceLock::new(); questions.len()];
        let next = AtomicUsize::new(0);
        let work = || {
            let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::SeqCst));
            for position in positions.take_while(|position| *position < questions.len()) {
                answers[position].get_or_init(|| match self.answer(&questions[position]) {
                    Ok(value) => json!({ "value": value }),
                    Err(error) => json!({ "error": described(&error) }),
                });
            }
        };
        std::thread::scope(|scope| {
            (0..THREADS.min(questions.len())).try_for_each(|_| {
                let thread = std::thread::Builder::new().stack_size(8 << 20);
                thread.spawn_scoped(scope, work).map(drop)
            })
        })?;
        Ok(answers.into_iter().map(OnceLock::into_inner).collect())
    }

    fn answer(&self, question: &Json) -> Result<Json> {
        let text = |key: &str| question[key].as_str().unwrap_or_default();
        let (name, id, arguments) = (text("resource"), text("id"), &question["arguments"]);
        match text("ask") {
            "configure" => {
                self.session.configure(&json!({})).into_result()?;
                let resources = self.session.host.registry.resources.keys();
                Ok(resources.cloned().collect())
            }
            "list" => self.list(name, arguments),
            "rows" => result(self.session.run(&[], async |context| {
                let resource = self.session.resource(name)?;
                let address = session::decode(resource, arguments)?;
                resource.code.row_keys(context, address).await
            })),
            "data" => self.data(name, arguments),
            "import" => self.import(name, id),
            "plan" => self.plan(name, id, arguments, &question["ignored"]),
            other => Err(Error::new(format!("There is no question `{other}`"))),
        }
    }

    fn objects(&self) -> MutexGuard<'_, HashMap<[String; 2], Object>> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The identifying attributes of each object.
    fn list(&self, name: &str, arguments: &Json) -> Result<Json> {
        result(self.session.run(&[], async |context| {
            let list = self.session.find(&self.session.host.registry.lists, name)?;
            let mut found = Vec::new();
            let mut results = Results {
                room: usize::MAX,
                whole: false,
                send: &mut |_, state| {
                    found.push(Json::from(&state));
                    Ok(())
                },
            };
            let config = session::decode(list, arguments)?;
            list.code.list(context, config, &mut results).await?;
            Ok(found.into())
        }))
    }

    fn data(&self, name: &str, arguments: &Json) -> Result<Json> {
        let session = &self.session;
        let state = session.read_data_source(name, arguments).into_result()?;
        // A long list is packed for the wire.
        let of = (session.find(&session.host.registry.data_sources, name)?).value_type();
        Ok(Json::from(&msgpack::decode(
            &msgpack::encode(&state, of)?,
            of,
        )?))
    }

    /// The state that an `import` block would give, or null if there is no such object.
    fn import(&self, name: &str, id: &str) -> Result<Json> {
        let addressed = self.session.import(name, id).into_result()?;
        let object = self.session.read(name, &addressed).into_result()?;
        let state = Json::from(&object.state);
        self.objects().insert([name.into(), id.into()], object);
        Ok(state)
    }

    /// The arguments that a plan after the import would change. `ignored` is the block's
    /// `ignore_changes`, as arrays of steps. The values there are not known yet.
    fn plan(&self, name: &str, id: &str, arguments: &Json, ignored: &Json) -> Result<Json> {
        let prior = self.objects().get(&[name.into(), id.into()]).cloned();
        let prior = prior.ok_or_else(|| Error::new("The object was not imported"))?;
        result(self.session.run(&prior.private, async |context| {
            let resource = self.session.resource(name)?;
            let mut config = session::decode(resource, arguments)?;
            let mut written = config.clone();
            for steps in ignored.as_array().into_iter().flatten() {
                let steps = steps.as_array().map_or(&[][..], Vec::as_slice);
                let held = steps.iter().fold(&prior.state, part);
                put(&mut config, steps, held.clone());
                put(&mut written, steps, Value::Unknown);
            }
            session::check(context, resource, written, Resource::validate)?;
            let proposed = session::propose(&resource.schema().attributes, &prior.state, &config);
            context.set_config(config);
            let plan = host::plan(context, resource, prior.state.clone(), proposed).await?;
            let planned = plan.planned.entries().iter();
            let changed = planned.filter(|(name, value)| *value != plan.prior.get(name));
            Ok(changed.map(|(name, _)| name.clone()).collect())
        }))
    }
}

fn result<T>(report: Report<(Option<Json>, T)>) -> Result<Json> {
    Ok(report.into_result()?.0.unwrap_or_default())
}

fn described(error: &Diagnostic) -> Json {
    let steps = error.path.steps().iter().map(|step| match step {
        Step::Attribute(name) | Step::Key(name) => json!(name),
        Step::Index(index) => json!(index),
    });
    json!({
        "message": error.to_string(),
        "path": steps.collect::<Json>(),
        "is_refusal": matches!(error.kind(), DiagnosticKind::Refused(_)),
    })
}

fn part<'v>(value: &'v Value, step: &Json) -> &'v Value {
    let value = value.content();
    match step.as_u64() {
        Some(index) => value.items().get(index as usize).unwrap_or(&NULL),
        None => value.get(step.as_str().unwrap_or_default()),
    }
}

fn put(value: &mut Value, steps: &[Json], new: Value) {
    let Some((step, rest)) = steps.split_first() else {
        return *value = new;
    };
    let inner = match value {
        Value::Dynamic(typed) => return put(&mut typed.1, steps, new),
        Value::List(items) => step.as_u64().and_then(|at| items.get_mut(at as usize)),
        Value::Object(entries) => step
            .as_str()
            .map(|at| entries.entry(at.into()).or_default()),
        _ => None,
    };
    if let Some(inner) = inner {
        put(inner, rest, new);
    }
}
