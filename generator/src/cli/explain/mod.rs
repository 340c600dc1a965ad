mod attributes;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::print;
use crate::base::problem::{Problem, Result, printable, suggest};
use crate::output::report::Skipped;
use crate::pipeline::{Build, Input};
use crate::spec::{
    Action, Attribute, Creation, DataSource, Ephemeral, Operation, Paging, Resource, Source,
    UpdateStyle,
};
use attributes::describe;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  tfsmith explain\n  tfsmith explain order --spec openapi.json")]
pub struct Explain {
    /// A resource or data source, to see its attributes too
    name: Option<String>,
    /// The OpenAPI document [default: `spec` in tfsmith.yaml]
    #[arg(long)]
    spec: Option<PathBuf>,
    /// [default: ./tfsmith.yaml, if it exists]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// An OpenAPI Overlay to apply first; may be repeated
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// Follow $ref to other hosts
    #[arg(long)]
    allow_remote_refs: bool,
}

impl Explain {
    pub fn run(mut self) -> Result<ExitCode> {
        // No name has a dot or a slash, so that must be a document.
        if self.spec.is_none() {
            self.spec = self
                .name
                .take_if(|name| name.contains(['.', '/']) && !name.starts_with("data."))
                .map(PathBuf::from);
        }
        let input = Input {
            spec: self.spec,
            config: self.config,
            overlay: self.overlay,
            allow_remote_refs: self.allow_remote_refs,
            ..Input::default()
        };
        let build = input.build(None)?;
        let mut page = Page {
            build: &build,
            text: String::new(),
        };
        match &self.name {
            Some(name) => page.one(name)?,
            None => page.all(),
        }
        print(&printable(&page.text))
    }
}

struct Page<'a> {
    build: &'a Build,
    text: String,
}

impl Page<'_> {
    fn all(&mut self) {
        let Build { spec, skipped, .. } = self.build;
        spec.resources
            .iter()
            .for_each(|resource| self.resource(resource));
        let width = spec
            .data_sources
            .iter()
            .map(|source| source.name.len())
            .max()
            .unwrap_or(0)
            .min(40);
        for (index, DataSource { name, read, .. }) in spec.data_sources.iter().enumerate() {
            let (title, read) = (
                if index == 0 { "data sources\n" } else { "" },
                read.as_ref().map(ToString::to_string).unwrap_or_default(),
            );
            _ = writeln!(self.text, "{title}  {name:width$}  {read}");
        }
        spec.ephemeral_resources
            .iter()
            .for_each(|lease| self.ephemeral(lease));
        for (index, Action { name, invoke, .. }) in spec.actions.iter().enumerate() {
            let title = if index == 0 { "\nactions\n" } else { "" };
            _ = writeln!(self.text, "{title}  {name:width$}  {invoke}");
        }
        for (index, Skipped { operation, reason }) in skipped.iter().enumerate() {
            let title = if index == 0 { "\nleft out\n" } else { "" };
            _ = writeln!(
                self.text,
                "{title}  {operation}\n      {reason}\n      to use it: {}",
                line_to_use(operation, reason)
            );
        }
        self.text
            .push_str("\n`tfsmith explain NAME` adds one resource's attributes.\n");
    }

    fn one(&mut self, name: &str) -> Result<()> {
        let spec = &self.build.spec;
        let is_named = |own: &str| {
            [own, &format!("{}_{own}", spec.provider.name)]
                .contains(&name.trim_start_matches("data."))
        };
        for resource in spec
            .resources
            .iter()
            .filter(|resource| is_named(&resource.name) && !name.starts_with("data."))
        {
            self.resource(resource);
            self.attributes("resources", &resource.name, &resource.attributes);
        }
        for source in spec
            .data_sources
            .iter()
            .filter(|source| is_named(&source.name))
        {
            _ = writeln!(
                self.text,
                "data source {0}    (lines go under data_sources.{0} in tfsmith.yaml)",
                source.name
            );
            self.operation("read", &source.read, "it is a GET that returns JSON");
            self.bodies(None, source.read.as_ref());
            self.text.push('\n');
            // A resource of the same name has just listed much the same.
            if name.starts_with("data.")
                || spec
                    .resources
                    .iter()
                    .all(|resource| resource.name != source.name)
            {
                self.attributes("data_sources", &source.name, &source.attributes);
            }
        }
        for lease in spec
            .ephemeral_resources
            .iter()
            .filter(|lease| is_named(&lease.name))
        {
            self.ephemeral(lease);
            self.attributes("ephemeral_resources", &lease.name, &lease.attributes);
        }
        for Action {
            name,
            invoke,
            attributes,
            ..
        } in spec.actions.iter().filter(|action| is_named(&action.name))
        {
            _ = writeln!(
                self.text,
                "action {name}    (lines go under actions.{name} in tfsmith.yaml)"
            );
            self.line(&format!("invoke: {invoke}"), "a POST below an item's path");
            self.attributes("actions", name, attributes);
        }
        if self.text.is_empty() {
            let known = spec
                .resources
                .iter()
                .map(|r| &r.name)
                .chain(spec.data_sources.iter().map(|s| &s.name));
            return Err(Problem::new(
                "the command line",
                format!("nothing is named `{name}`"),
                suggest(name, known, "`tfsmith explain` lists the names"),
            )
            .into());
        }
        Ok(())
    }

    /// A line of `tfsmith.yaml` that states a decision, and the reason for that decision.
    fn line(&mut self, line: &str, reason: &str) {
        _ = writeln!(self.text, "  {line:<50}  # {reason}");
    }

    fn operation(&mut self, key: &str, operation: &Option<Operation>, reason: &str) {
        self.line(
            &format!(
                "{key}: {}",
                operation
                    .as_ref()
                    .map_or("none".into(), ToString::to_string)
            ),
            reason,
        );
    }

    fn resource(&mut self, resource: &Resource) {
        let reasons = self.build.reasons.get(&resource.name);
        let reason = |key, otherwise| {
            reasons
                .and_then(|reasons| reasons.get(key))
                .map_or(otherwise, String::as_str)
        };
        _ = writeln!(
            self.text,
            "resource {0}    (lines go under resources.{0} in tfsmith.yaml)",
            resource.name
        );
        self.operation(
            "create",
            &resource.create,
            reason("create", "left to a hook"),
        );
        self.operation("read", &resource.read, reason("read", "left to a hook"));
        self.operation(
            "update",
            &resource.update,
            reason(
                "update",
                "none was found, so every change replaces the object",
            ),
        );
        self.operation(
            "delete",
            &resource.delete,
            reason("delete", "none applies, so destroying it only forgets it"),
        );
        self.operation(
            "list",
            &resource.list.as_ref().map(|list| list.read.clone()),
            "`terraform query` needs a GET whose items show their keys",
        );
        if !resource.key.is_empty() {
            self.line(
                &format!("key: {}", resource.key.join(".")),
                reason("key", "as the specification says"),
            );
        }
        let operations = [
            &resource.create,
            &resource.read,
            &resource.update,
            &resource.delete,
        ]
        .into_iter()
        .flatten();
        let bound = operations
            .flat_map(|operation| &operation.parameters)
            .filter_map(|parameter| match &parameter.source {
                Source::Attribute(names) if *names != resource.key => {
                    Some(format!("{}: {}", parameter.name, names.join(".")))
                }
                _ => None,
            });
        let bound: indexmap::IndexSet<_> = bound.collect();
        if !bound.is_empty() {
            self.line(
                &format!("parameters: {{ {} }}", Vec::from_iter(bound).join(", ")),
                "the attribute that fills each parameter",
            );
        }
        match resource.creation {
            Creation::Upsert => self.line(
                "creation: upsert",
                "the create would overwrite, so it reads first",
            ),
            Creation::Adopt => self.line("creation: adopt", "there is one, and it already exists"),
            Creation::New => {}
        }
        match resource.update_style {
            _ if resource.update.is_none() => {}
            UpdateStyle::Full => self.line(
                "update_style: full",
                "the update replaces, so the server's own values are sent back",
            ),
            UpdateStyle::Configured => self.line(
                "update_style: configured",
                "the update merges, so only what is configured is sent",
            ),
            UpdateStyle::Changed => self.line("update_style: changed", "the update lists changes"),
        }
        self.bodies(resource.create.as_ref(), resource.read.as_ref());
        let parts: Vec<_> = resource
            .import_id
            .iter()
            .map(|names| names.join(".").to_uppercase())
            .collect();
        _ = writeln!(
            self.text,
            "  # import id: {}\n",
            if parts.is_empty() {
                "any text".into()
            } else {
                parts.join("/")
            }
        );
    }

    fn ephemeral(&mut self, lease: &Ephemeral) {
        _ = writeln!(
            self.text,
            "\nephemeral resource {0}    (lines go under ephemeral_resources.{0} in tfsmith.yaml)",
            lease.name
        );
        self.line(
            &format!("open: {}", lease.open),
            "a POST that issues a credential",
        );
        self.operation(
            "renew",
            &lease.renew,
            "a call beside it that is named for renewing",
        );
        self.operation(
            "close",
            &lease.close,
            "a call beside it that deletes, revokes or signs out",
        );
        for (key, names, reason) in [
            (
                "credential",
                &lease.credential,
                "those calls are made with it",
            ),
            (
                "lifetime",
                &lease.lifetime,
                "it is renewed when half of this has passed",
            ),
        ] {
            if !names.is_empty() {
                self.line(&format!("{key}: {}", names.join(".")), reason);
            }
        }
    }

    fn bodies(&mut self, write: Option<&Operation>, read: Option<&Operation>) {
        let envelopes = [
            (
                "request_envelope",
                write.map(|write| &write.request_envelope),
            ),
            (
                "response_envelope",
                read.map(|read| &read.response_envelope),
            ),
        ];
        for (key, names) in envelopes
            .into_iter()
            .filter_map(|(key, names)| Some((key, names.filter(|names| !names.is_empty())?)))
        {
            self.line(
                &format!("{key}: {:?}", names.join(".")),
                "the payload is there, and the rest is about the call",
            );
        }
        let paging = match read.and_then(|read| read.paging.as_ref()) {
            None => return,
            Some(Paging::LinkHeader) => {
                return self.line(
                    "paging: {}",
                    "nothing names a page, so only Link headers are followed",
                );
            }
            Some(Paging::NextUrl(at)) => format!("next_url: {}", at.join(".")),
            Some(Paging::Cursor { parameter, next }) => {
                format!("cursor: {parameter}, next_cursor: {}", next.join("."))
            }
            Some(Paging::After { parameter, .. }) => format!("cursor: {parameter}"),
            Some(Paging::Page { parameter }) => format!("page: {parameter}"),
            Some(Paging::Offset { parameter }) => format!("offset: {parameter}"),
        };
        self.line(
            &format!("paging: {{ {paging} }}"),
            "from the names in the document",
        );
    }

    fn attributes(&mut self, section: &str, name: &str, attributes: &[Attribute]) {
        _ = writeln!(
            self.text,
            "attributes of {name}    (lines go under {section}.{name}.attributes)"
        );
        describe(&self.build.spec, "", attributes, &mut self.text);
        self.text.push('\n');
    }
}

fn line_to_use(operation: &str, reason: &str) -> String {
    let quoted = serde_json::Value::from(operation);
    match operation.split(' ').next().unwrap_or_default() {
        _ if reason.contains("`include`") => "change `include` or `exclude`".into(),
        _ if reason.contains("send only JSON") => {
            "resources: { NAME: { create: none, read: \"GET ...\" } }, with a `create` hook".into()
        }
        "GET" => format!("data_sources: {{ NAME: {{ read: {quoted} }} }}"),
        "POST" => format!(
            "actions: {{ NAME: {{ invoke: {quoted} }} }}, or resources: {{ NAME: {{ create: {quoted}, read: \"GET ...\" }} }}"
        ),
        "PUT" | "PATCH" => format!("resources: {{ NAME: {{ update: {quoted} }} }}"),
        "DELETE" => format!("resources: {{ NAME: {{ delete: {quoted} }} }}"),
        _ => "call it from a hook".into(),
    }
}
