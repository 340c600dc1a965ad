//! Plan, apply and refresh, in the order that Terraform calls them.

use fastrand::Rng;
use tfsmith_runtime::Value;
use tfsmith_runtime::rest::reconcile::{self, Memory, Removals, Sending, Shape, Write};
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
        let (root, objects) = (Shape::root(self.fields), [config, &self.state]);
        Removals::find(root, &[], objects, &self.memory, &|_| self.update)
    }

    pub fn plan(&mut self, config: &Value) -> Value {
        let root = Shape::root(self.fields);
        if !self.state.is_null() {
            let stored = Memory::from_json(&self.memory.to_json());
            assert_eq!(stored, self.memory);
            (self.state, self.memory) =
                reconcile::refresh(root, &self.state, &self.server.answer(), &stored);
        }
        let removals = self.removals(config);
        let memory = removals.released(&self.memory);
        let mut planned = reconcile::plan(root, config, &self.state, &memory);
        removals.foretell(&mut planned);
        if !self.state.is_null() {
            let write = Write {
                prior: &self.state,
                memory: &memory,
                ..Write::create(config, &planned)
            };
            planned = reconcile::quieten(root, write, &Default::default());
        }
        validity::check_plan(self.fields, config, &self.state, &planned);
        planned
    }

    /// Says whether it passed without a warning.
    pub fn apply(&mut self, config: &Value) -> bool {
        let (root, planned) = (Shape::root(self.fields), self.plan(config));
        if planned == self.state {
            return true;
        }
        let how = if self.state.is_null() {
            Sending::Create
        } else {
            self.update
        };
        let (null, before) = (&Value::Null, self.server.answer());
        let write = Write {
            config,
            planned: &planned,
            prior: &self.state,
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
        validity::check_result(&planned, &state);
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
