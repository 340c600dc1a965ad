//! A provider written by hand, which lives in state alone and uses the runtime's API widely.

use std::collections::BTreeMap;
use std::time::Duration;

use tfsmith_runtime::*;

fn main() -> std::process::ExitCode {
    serve(Ledger::default())
}

#[derive(Default)]
struct Ledger {
    book: Configured<String>,
}

#[async_trait]
impl Provider for Ledger {
    fn name(&self) -> &str {
        "ledger"
    }

    fn source_address(&self) -> String {
        "example.com/tests/ledger".into()
    }

    fn schema(&self) -> Schema {
        Schema::new([Attribute::string("book").describe("Its name.")]).describe("Keeps entries.")
    }

    fn register(&self, registry: &mut Registry) {
        registry.resource("entry", Entry(self.book.clone()));
        registry.list_resource("entry", Entries);
        registry.data_source("total", Total);
        registry.ephemeral_resource("seal", Seal);
        registry.action("close", Close);
        registry.function("join", Join);
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        if config.get("book").as_str() == Some("") {
            context.warn(Diagnostic::new("The book has no name").at("book"));
        }
        Ok(())
    }

    async fn configure(&self, _: &Context, config: &Value) -> Result<()> {
        let book = config.get("book").to_text().unwrap_or("main".into());
        self.book.set(book);
        Ok(())
    }
}

struct Entry(Configured<String>);

impl Entry {
    const ID: Attr<Self, String> = Attr::new(&["id"]);
    const AMOUNT: Attr<Self, Number> = Attr::new(&["amount"]);
    const SETTLED: Attr<Self, bool> = Attr::new(&["settled"]);
    const NOTES: Attr<Self, BTreeMap<String, Maybe<String>>> = Attr::new(&["notes"]);
}

fn shrinking_replaces(plan: &mut AttributePlan) {
    plan.replace = !plan.config.is_unknown() && plan.planned.as_number() < plan.prior.as_number();
}

fn not_zero(value: &Value) -> Result<(), String> {
    match value.as_number().is_some_and(Number::is_zero) {
        true => Err("must not be zero".into()),
        false => Ok(()),
    }
}

#[async_trait]
impl Resource for Entry {
    fn schema(&self) -> Schema {
        let text = || [Attribute::string("text").required()];
        Schema::new([
            Attribute::string("id").computed().stable(),
            Attribute::string("account")
                .required()
                .forces_replacement()
                .validate(Validator::OneOf(&["cash", "bank"]))
                .validate(Validator::Pattern("^[a-z]+$"))
                .validate(Validator::MinLength(1))
                .validate(Validator::MaxLength(9)),
            Attribute::number("amount")
                .plan_with(shrinking_replaces)
                .validate(Validator::Above("-100"))
                .validate(Validator::Below("100"))
                .validate(Validator::Custom(not_zero)),
            Attribute::number("page")
                .optional_computed()
                .stable()
                .validate(Validator::Integer)
                .validate(Validator::AtLeast("1"))
                .validate(Validator::AtMost("99")),
            Attribute::bool("settled").default(false),
            Attribute::string("pin").sensitive().write_only(),
            Attribute::string("memo")
                .deprecated("Use notes.")
                .validate(Validator::Json),
            Attribute::string("term").validate(Validator::Duration),
            Attribute::new("tags", Type::set(Type::String))
                .validate(Validator::Each(&[Validator::MinLength(1)])),
            Attribute::new("notes", Type::map(Type::String)),
            Attribute::new("anything", Type::Dynamic),
            Attribute::new("pair", Type::Tuple(vec![Type::Bool, Type::Number])),
            Attribute::new(
                "owner",
                Type::Object([("name".into(), Type::String)].into()),
            ),
            Attribute::nested("cover", Nesting::Single, text()),
            Attribute::nested("receipts", Nesting::Map, text()),
            Attribute::nested("stamps", Nesting::Set, text()),
            Attribute::block("line", Nesting::List, text()),
        ])
        .validate(Validator::ExactlyOneOf(&["amount", "anything"]))
        .validate(Validator::AtLeastOneOf(&["amount", "tags"]))
        .validate(Validator::AtMostOneOf(&["memo", "notes"]))
        .validate(Validator::AllOrNoneOf(&["term", "owner"]))
        .identity(&["id"])
        .version(1)
    }

    fn validate(&self, context: &Context, config: &Value) -> Result<()> {
        for (index, line) in config.get("line").items().iter().enumerate() {
            if line.at(&["text"]).as_str() == Some("") {
                let path = Path::ROOT.attribute("line").index(index);
                context.error(Error::new("A line is empty").detail("Fill it.").at(path));
            }
        }
        if let Some(key) = config.get("notes").entries().keys().find(|k| k.is_empty()) {
            let path = Path::from("notes").key(key);
            assert!(matches!(path.steps(), [Step::Attribute(_), Step::Key(_)]));
            return Err(Error::new(format!("{path} has no name")));
        }
        Ok(())
    }

    async fn plan(&self, _: &Context, plan: &mut Plan) -> Result<()> {
        let was_settled = plan.prior.get("settled").as_bool() == Some(true);
        if was_settled && !plan.planned.has_unknown() && plan.planned != plan.prior {
            plan.replace.push(Self::SETTLED.into());
        }
        Ok(())
    }

    async fn create(&self, context: &Context, planned: Value) -> Result<Value> {
        if let Some(pin) = context.config().get("pin").as_str() {
            context.conceal(pin);
        }
        let mut entry = View::<Self>::new(planned);
        let amount = entry.get(Self::AMOUNT).known().map(|sum| sum.to_f64());
        let id = format!("{}-{}", self.0.get()?, amount.unwrap_or_default());
        entry.set(Self::ID, id);
        if let Maybe::Unknown = entry.get(Self::NOTES) {
            entry.set(Self::NOTES, Maybe::Null);
        }
        let state = entry.into_value().without_unknowns();
        context.save(state.clone());
        context.set_private(br#"{"receipt":1}"#.to_vec());
        Ok(state)
    }

    async fn read(&self, context: &Context, state: Value) -> Result<Option<Value>> {
        // An entry that lost its private data is planned again, which a test sees.
        Ok((context.private() == br#"{"receipt":1}"#).then_some(state))
    }

    async fn update(&self, _: &Context, prior: Value, mut planned: Value) -> Result<Value> {
        planned.set_at(Self::ID.names(), prior.get(Self::ID.name()).clone());
        Ok(planned)
    }

    async fn delete(&self, _: &Context, _: Value) -> Result<()> {
        Ok(())
    }

    async fn import(&self, _: &Context, id: &str) -> Result<Value> {
        let page: Number = id
            .parse()
            .map_err(|error: ParseNumberError| Error::from(error))?;
        Ok(Value::object([("id", id.into()), ("page", page.into())]))
    }

    async fn import_identified(&self, _: &Context, state: Value) -> Result<Value> {
        Ok(state)
    }

    fn move_from(&self, _: &Context, _type: &str, _version: i64, state: Json) -> Result<Json> {
        Ok(state)
    }

    fn upgrade(&self, _version: i64, state: Json) -> Result<Json> {
        Ok(serde_json::from_value(state)?)
    }
}

struct Entries;

#[async_trait]
impl ListResource for Entries {
    fn schema(&self) -> Schema {
        Schema::default()
    }

    fn validate(&self, _: &Context, _: &Value) -> Result<()> {
        Ok(())
    }

    async fn list(&self, _: &Context, _: Value, results: &mut Results<'_>) -> Result<()> {
        if results.room() > 0 && !results.wants_whole_objects() {
            results.add("first", Value::object([("id", "main-1".into())]))?;
        }
        Ok(())
    }
}

struct Total;

#[async_trait]
impl DataSource for Total {
    fn schema(&self) -> Schema {
        Schema::new([
            Attribute::new("amounts", Type::list(Type::Number)).required(),
            Attribute::number("total").computed(),
        ])
    }

    fn validate(&self, _: &Context, _: &Value) -> Result<()> {
        Ok(())
    }

    async fn read(&self, _: &Context, mut config: Value) -> Result<Value> {
        let amounts = config.get("amounts").items().iter();
        let numbers = amounts.filter_map(Value::as_number);
        let whole = numbers.filter(|number| number.is_finite() && number.is_integer());
        let total: i64 = whole.filter_map(Number::to_i64).sum();
        config.set("total", Number::from_f64(total as f64));
        Ok(config)
    }
}

struct Seal;

#[async_trait]
impl EphemeralResource for Seal {
    fn schema(&self) -> Schema {
        Schema::new([Attribute::string("wax").computed()]).deprecated("Seals are going.")
    }

    fn validate(&self, _: &Context, _: &Value) -> Result<()> {
        Ok(())
    }

    async fn open(&self, context: &Context, mut config: Value) -> Result<Value> {
        context.renew_after(Duration::from_secs(60));
        config.set("wax", "red");
        Ok(config)
    }

    async fn renew(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    async fn close(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

struct Close;

#[async_trait]
impl Action for Close {
    fn schema(&self) -> Schema {
        Schema::new([Attribute::bool("wait")])
    }

    fn validate(&self, _: &Context, _: &Value) -> Result<()> {
        Ok(())
    }

    async fn invoke(&self, context: &Context, config: Value) -> Result<()> {
        context.progress("Closing the book");
        if !config.get("wait").is_null() {
            context.stopped().await;
        }
        Ok(())
    }
}

struct Join;

impl Function for Join {
    fn signature(&self) -> Signature {
        let separator = Parameter::new("separator", Type::String).describe("It goes between.");
        Signature::new([separator], Type::String)
            .variadic(Parameter::new("parts", Type::Dynamic).nullable())
            .describe("Joins values.")
    }

    fn call(&self, arguments: &[Value]) -> Result<Value> {
        let parts: Vec<_> = arguments[1..].iter().map(spell).collect();
        Ok(parts.join(&spell(&arguments[0])).into())
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::Null | Value::Unknown => String::new(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::List(items) => items.iter().map(spell).collect(),
        Value::Object(entries) => entries.values().map(spell).collect(),
        Value::Dynamic(inner) => spell(&inner.1),
        _ => "?".into(),
    }
}
