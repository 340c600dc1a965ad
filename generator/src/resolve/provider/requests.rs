//! How each operation travels, whichever things call it: its server, what it accepts, and how its
//! parameters are spelled.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};

use crate::base::names;
use crate::base::problem::suggest;
use crate::facts::config::{ProviderConfig, StyleConfig, matches};
use crate::infer::family::Op;
use crate::infer::parameters::fill::in_path;
use crate::infer::requests::{self, Asking, JSON};
use crate::openapi::normalise::Method;
use crate::openapi::normalise::{Api, Content, is_whole};
use crate::resolve::resolver::inputs::{Fault, NONE};
use crate::resolve::resolver::stated::Stated;
use crate::spec::{self, Encoding, Job, PartKind, Place, Provider, Spec, Style};

struct Travel<'d> {
    operation: Op<'d>,
    server: Option<String>,
    accept: Option<String>,
    styles: IndexMap<String, StyleConfig>,
}

/// Completes the calls of `spec`, and returns the operations that they are of.
pub fn apply<'d>(
    stated: &Stated<'_, 'd, ProviderConfig>,
    provider: &mut Provider,
    spec: &mut Spec,
) -> Vec<Op<'d>> {
    let inputs = stated.resolver.inputs;
    let (servers, usual) = (inputs.api.servers(), requests::usual_media(inputs.api));
    let mut called: IndexSet<_> = spec.operations_mut().map(|call| call.to_string()).collect();
    each_job(spec, |job| _ = called.insert(format!("GET {}", job.path)));
    let travels: IndexMap<_, _> = (called.iter())
        .filter_map(|text| {
            Some((
                &**text,
                decide(stated, inputs.operation(text)?, &servers, usual),
            ))
        })
        .collect();
    check(stated, &travels);
    for call in spec.operations_mut() {
        if let Some(travel) = travels.get(&*call.to_string()) {
            travel.apply(inputs.api, call);
        }
    }
    each_job(spec, |job| {
        let travel = travels.get(&*format!("GET {}", job.path));
        job.server = travel.and_then(|travel| travel.server.clone());
        let id = travel.and_then(|travel| in_path(travel.operation).next_back());
        job.id_pattern = id.and_then(|id| id.pattern.clone());
    });

    let own = travels.values().filter_map(|travel| travel.server.clone());
    let known: Vec<_> = servers.iter().chain(&provider.default_endpoint).collect();
    provider.other_servers = other_servers(own.collect(), &known);
    if servers != ["/"] && servers != provider.default_endpoint.as_slice() {
        provider.servers = servers;
    }
    travels.values().map(|travel| travel.operation).collect()
}

fn each_job(spec: &mut Spec, mut visit: impl FnMut(&mut Job)) {
    let of_resources = spec.resources.iter_mut().map(|resource| &mut resource.job);
    let of_actions = spec.actions.iter_mut().map(|action| &mut action.job);
    of_resources
        .chain(of_actions)
        .flatten()
        .for_each(&mut visit);
    let of_writes = spec.operations_mut().filter_map(|call| call.job.as_mut());
    of_writes.for_each(visit);
}

fn decide<'d>(
    stated: &Stated<'_, 'd, ProviderConfig>,
    operation: Op<'d>,
    servers: &[String],
    usual: &str,
) -> Travel<'d> {
    let (inference, text) = (&stated.resolver.inputs.inference, operation.to_string());
    let default = servers.first().map(String::as_str);
    let server = stated
        .about(&format!("servers.{text}"), |config| {
            fitting(&config.servers, &text)
        })
        .citing(Some(operation.node))
        .or(requests::server(inference, operation, default));
    let asking = Asking {
        api: inference.api,
        operation,
        usual,
    };
    let accept = stated
        .about(&format!("accept.{text}"), |config| {
            fitting(&config.accept, &text)
        })
        .citing(Some(operation.node))
        .or(requests::accept(inference, &asking));
    let styles = stated
        .about(&format!("styles.{text}"), |config| {
            let mut styles = fitting(&config.styles, &text)?;
            styles.retain(|name, _| {
                operation
                    .parameters
                    .iter()
                    .any(|parameter| parameter.name == name)
            });
            Some(styles).filter(|styles| !styles.is_empty())
        })
        .or(None);
    Travel {
        operation,
        server: server
            .map(|decided| decided.value)
            .filter(|text| text != NONE),
        accept: accept
            .map(|decided| decided.value)
            .filter(|text| text != JSON),
        styles: styles.map(|decided| decided.value).unwrap_or_default(),
    }
}

/// The value of the first pattern that fits an operation.
fn fitting<T: Clone>(by_pattern: &IndexMap<String, T>, operation: &str) -> Option<T> {
    let found = by_pattern
        .iter()
        .find(|(pattern, _)| matches(pattern, operation));
    found.map(|(_, value)| value.clone())
}

/// Refuses the lines that would have no effect, or that could not be sent.
fn check(stated: &Stated<ProviderConfig>, travels: &IndexMap<&str, Travel>) {
    let (resolver, config) = (stated.resolver, &stated.resolver.inputs.config.provider);
    let patterns: [(_, Vec<_>); 3] = [
        ("servers", config.servers.keys().collect()),
        ("accept", config.accept.keys().collect()),
        ("styles", config.styles.keys().collect()),
    ];
    for (key, patterns) in patterns {
        let first = |text: &str| patterns.iter().find(|pattern| matches(pattern, text));
        let used: BTreeSet<_> = travels.keys().filter_map(|text| first(text)).collect();
        for pattern in patterns.iter().filter(|pattern| !used.contains(pattern)) {
            let message = format!(
                "`{pattern}` matches none of the provider's operations, or an earlier entry matches them first"
            );
            let otherwise = "write the operation as `METHOD /path`, in which `*` matches any text";
            let remedy = suggest(pattern, travels.keys(), otherwise);
            resolver.reject(&[key, pattern], Fault::new(message, remedy));
        }
    }
    for (pattern, server) in &config.servers {
        let is_place = is_whole(server) || server.starts_with('/') && !server.starts_with("//");
        if server != NONE && (!is_place || server.contains(['?', '#', '{', ' '])) {
            let remedy = "write a whole URL, a base path that starts with `/`, or `none`";
            let fault = Fault::new(format!("`{server}` is not a valid server"), remedy);
            resolver.reject(&["servers", pattern], fault);
        }
    }
    for (pattern, styles) in &config.styles {
        let fitted = travels.iter().filter(|(text, _)| matches(pattern, text));
        let all: Vec<_> = fitted
            .flat_map(|(_, travel)| &travel.operation.parameters)
            .collect();
        for (name, style) in styles.iter().filter(|_| !all.is_empty()) {
            let mut named = all
                .iter()
                .filter(|parameter| parameter.name == name)
                .peekable();
            let fault = if named.peek().is_none() {
                let remedy = suggest(
                    name,
                    all.iter().map(|parameter| parameter.name),
                    "spell the parameter as the document does",
                );
                Fault::new(format!("`{pattern}` has no parameter `{name}`"), remedy)
            } else if !named.all(|parameter| suits(style.style, parameter.place)) {
                let remedy = "`label` and `matrix` are for a path, and `deep_object` for a query";
                Fault::new(format!("`{name}` cannot have this style"), remedy)
            } else {
                continue;
            };
            resolver.reject(&["styles", pattern, name], fault);
        }
    }
}

fn suits(style: Option<Style>, place: Place) -> bool {
    match style {
        Some(Style::Label | Style::Matrix) => place == Place::Path,
        Some(Style::DeepObject) => place == Place::Query,
        Some(Style::Plain | Style::Json) | None => true,
    }
}

impl<'d> Travel<'d> {
    /// A read sends the body that the document gives it, even if no argument has a value.
    fn add_body_of_read(&self, call: &mut spec::Operation) {
        let has_properties = call.parameters.iter().any(|sent| sent.place == Place::Body);
        let body = self
            .operation
            .request
            .as_ref()
            .filter(|_| self.operation.method != Method::Get);
        let Some(body) =
            body.filter(|_| call.encoding.is_none() && (has_properties || call.paging.is_some()))
        else {
            return;
        };
        call.encoding = body.encoding;
        let is_in_query = |name: &str| {
            self.operation
                .parameters
                .iter()
                .any(|parameter| parameter.name == name)
        };
        call.pages_in_body = call
            .paging
            .as_ref()
            .is_some_and(|paging| !paging.parameter().is_some_and(is_in_query));
    }

    fn apply(&self, api: &Api<'d>, call: &mut spec::Operation) {
        call.server.clone_from(&self.server);
        call.accept.clone_from(&self.accept);
        for sent in &mut call.parameters {
            let mut all = self.operation.parameters.iter();
            if let Some(style) = self.styles.get(&sent.name) {
                sent.style = Some(style.style.unwrap_or(Style::Plain));
                sent.separator.clone_from(&style.separator);
                (sent.explode, sent.allow_reserved) = (style.explode, style.allow_reserved);
            } else if let Some(own) =
                all.find(|parameter| parameter.name == sent.name && parameter.place == sent.place)
            {
                *sent = api.sent(own, sent.source.clone());
            }
        }
        self.add_body_of_read(call);
        // So far it has the parts that its attributes make files of. The document describes the rest.
        let is_multipart = call.encoding == Some(Encoding::Multipart);
        let content = self.operation.request.as_ref();
        // An encoding that is configured in place of the document's decides how lists are spelled.
        let is_form =
            |content: &Content| content.form.is_some() && call.encoding == content.encoding;
        let content =
            content.filter(|content| is_multipart || is_form(content) || !call.parts.is_empty());
        for part in content.into_iter().flat_map(|content| api.parts(content)) {
            match call.parts.iter_mut().find(|file| file.name == part.name) {
                Some(file) => file.media = part.media,
                None if is_multipart || part.kind != PartKind::File => call.parts.push(part),
                None => {}
            }
        }
    }
}

/// Those on none of the `known` origins, each with a setting that is named for its host.
fn other_servers(own: BTreeSet<String>, known: &[&String]) -> BTreeMap<String, String> {
    let origin = |link: &str| Some(url::Url::parse(link).ok()?.origin());
    let mut taken = names::Taken::default();
    own.into_iter()
        .filter(|text| is_whole(text) && known.iter().all(|other| origin(other) != origin(text)))
        .map(|text| {
            let label = text.split(['/', '.', ':']).nth(3).unwrap_or_default();
            let role = taken.claim(&names::attribute(&format!("{label}_endpoint")));
            (text, role)
        })
        .collect()
}
