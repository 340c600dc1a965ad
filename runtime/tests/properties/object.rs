//! Plan, apply and refresh, in the order that Terraform calls them.

use fastrand::Rng;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::reconcile::{self, Memory, Removals, Sending, Shape, Write, dynamic};
use tfsmith_runtime::rest::table::{Field, Kind};

use crate::server::Server;
use crate::{random, validity};

pub struct Object {
    pub fields: &'static [Field],
    pub server: Server,
    pub state: Value,
    update: Sending,
    memory: Memory,
}

impl Object {
    pub fn new(fields: &'static [Field], update: Sending) -> Self {
        let server = Server {
            kind: Kind::Object(fields),
            held: Value::Null,
        };
        Self {
            fields,
            server,
            update,
            state: Value::Null,
            memory: Memory::default(),
        }
    }

    pub fn created(rng: &mut Rng) -> (Self, Value) {
        use Sending::*;
        let update = rng.choice([Replace, Merge, Patch, Steps]).unwrap();
        let mut object = Self::new(random::fields(rng, 2), update);
        let config = random::config(rng, object.server.kind);
        assert!(
            object.apply(&config),
            "a create of {config:?} was taken for ignored"
        );
        (object, config)
    }

    pub fn removals(&self, config: &Value) -> Removals {
        let (root, objects) = (
            Shape::root(self.fields),
            [config, &self.untyped(&self.state)],
        );
        Removals::find(root, &[], objects, &self.memory, &|_| self.update)
    }

    /// Refreshes, and plans.
    pub fn plan(&mut self, config: &Value) -> Value {
        if !self.state.is_null() {
            let (root, stored) = (
                Shape::root(self.fields),
                Memory::from_json(&self.memory.to_json()),
            );
            assert_eq!(stored, self.memory);
            let state;
            (state, self.memory) = reconcile::refresh(
                root,
                &self.untyped(&self.state),
                &self.server.answer(),
                &stored,
            );
            self.state = self.typed(state, &self.state);
        }
        self.planned(config, false)
    }

    /// The plan that an apply makes again.
    pub fn final_plan(&self, config: &Value) -> Value {
        self.planned(config, true)
    }

    fn planned(&self, typed: &Value, may_be_final: bool) -> Value {
        let root = Shape::root(self.fields);
        let (config, prior) = (&self.untyped(typed), &self.untyped(&self.state));
        let removals = self.removals(config);
        let memory = removals.released(&self.memory);
        let mut planned = reconcile::plan(root, config, prior, &memory);
        removals.foretell(&mut planned);
        if !prior.is_null() {
            let write = Write {
                prior,
                memory: &memory,
                ..Write::create(config, &planned)
            };
            planned = reconcile::quieten(root, write, &Default::default());
        }
        let planned = dynamic::typed_plan(self.fields, planned, [typed, &self.state], may_be_final);
        let planned = validity::as_received(self.fields, planned);
        validity::check_plan(self.fields, typed, &self.state, &planned);
        planned
    }

    fn untyped(&self, object: &Value) -> Value {
        dynamic::untyped(self.fields, object.clone())
    }

    fn typed(&self, object: Value, source: &Value) -> Value {
        validity::as_received(self.fields, dynamic::typed(self.fields, object, source))
    }

    /// Says whether it passed without a warning.
    pub fn apply(&mut self, config: &Value) -> bool {
        let (root, first) = (Shape::root(self.fields), self.plan(config));
        if first == self.state {
            return true;
        }
        let typed = self.final_plan(config);
        assert_eq!(typed, first);
        let (config, planned) = (&self.untyped(config), self.untyped(&typed));
        let how = if self.state.is_null() {
            Sending::Create
        } else {
            self.update
        };
        let (null, before) = (&Value::Null, self.server.answer());
        let write = Write {
            config,
            planned: &planned,
            prior: &self.untyped(&self.state),
            memory: &self.removals(config).released(&self.memory),
            before: &before,
            written: null,
            answer: null,
            nulls: null,
        };
        let open = match self.state.is_null() {
            true => planned.clone(),
            false => reconcile::reopen(root, write),
        };
        let write = Write {
            planned: &open,
            ..write
        };
        let sent = reconcile::outgoing(root, write, how, &|_| true);
        self.server.write(&sent, how);
        let (state, memory, ignored) = reconcile::after_write(
            root,
            Write {
                answer: &self.server.answer(),
                ..write
            },
        );
        let (state, _) = reconcile::keep_promises(root, &planned, &state);
        let state = self.typed(state, &typed);
        validity::check_result(&typed, &state);
        (self.state, self.memory) = (state, memory);
        ignored.is_empty()
    }

    /// A refresh may bring in the server's spelling of what is no longer configured.
    pub fn assert_plans_nothing(&mut self, config: &Value) {
        let planned = self.plan(config);
        let answer = self.server.answer();
        assert_eq!(planned, self.state, "for {config:?}\nand {answer:?}");
    }

    /// Not even a refresh changes state.
    pub fn assert_settled(&mut self, config: &Value) {
        let applied = self.state.clone();
        assert_eq!(
            self.plan(config),
            applied,
            "for {config:?}\nand {:?}",
            self.server.answer()
        );
    }
}
