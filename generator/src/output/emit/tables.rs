//! The files of the generated module: one table for the provider, and one for each thing in it.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::fields::{Tables, rules};
use super::operations::{name_lists, operation};
use super::rust::{self, ident, names, number, option, slice, when};
use crate::base::names::{Taken, rust_module};
use crate::base::problem::Problem;
use crate::spec::{
    Action, Attribute, Change, Creation, DataSource, Ephemeral, Extra, Gone, Job, List, Operation,
    Provider, Resource, Scheme, Setting, Spec, Status, UpdateStyle, Upgrade,
};

type Text = Result<String, Problem>;

fn prelude() -> TokenStream {
    quote!(
        use tfsmith_runtime::rest::table::*;
    )
}

pub fn provider(spec: &Spec) -> Text {
    let Provider {
        name,
        address,
        description,
        default_endpoint,
        ..
    } = &spec.provider;
    let resources: Vec<_> = spec
        .resources
        .iter()
        .map(|r| (ident(&rust_module(&r.name)), r.hooks))
        .collect();
    let sources: Vec<_> = spec
        .data_sources
        .iter()
        .map(|s| (ident(&rust_module(&s.name)), s.hooks))
        .collect();
    let modules = |all: &[(proc_macro2::Ident, bool)], only_hooked: bool| -> Vec<_> {
        all.iter()
            .filter(|(_, hooks)| *hooks || !only_hooked)
            .map(|(module, _)| module.clone())
            .collect()
    };
    let (hooked_resources, hooked_sources) = (modules(&resources, true), modules(&sources, true));
    let (resources, sources) = (modules(&resources, false), modules(&sources, false));
    let leases: Vec<_> = spec
        .ephemeral_resources
        .iter()
        .map(|lease| ident(&rust_module(&lease.name)))
        .collect();
    let actions: Vec<_> = spec
        .actions
        .iter()
        .map(|action| ident(&rust_module(&action.name)))
        .collect();
    let provider_hooks = when(
        spec.provider.hooks,
        || quote!(.with_hooks(crate::hooks::provider::hooks())),
    );

    let mut tables = Tables::new(
        quote!(shapes::),
        ["provider", "settings"].into_iter().collect(),
    );
    let settings = spec
        .provider
        .settings
        .iter()
        .map(|Setting { role, attribute }| {
            let field = tables.field("", attribute);
            quote!(Setting::new(#role, #field))
        });
    let settings = slice(settings.collect::<Vec<_>>());
    let schemes = slice(spec.provider.schemes.iter().map(|(name, scheme)| {
        let scheme = scheme_of(scheme);
        quote!((#name, #scheme))
    }));
    let (default_endpoint, security) = (
        option(default_endpoint.as_ref()),
        name_lists(&spec.provider.security),
    );
    let items = [
        quote!(
            use tfsmith_runtime::rest::RestProvider;
            use tfsmith_runtime::rest::table::*;
        ),
        when(
            !resources.is_empty(),
            || quote!(pub mod resources { #(pub mod #resources;)* }),
        ),
        when(
            !sources.is_empty(),
            || quote!(pub mod data_sources { #(pub mod #sources;)* }),
        ),
        when(
            !leases.is_empty(),
            || quote!(mod ephemeral_resources { #(pub mod #leases;)* }),
        ),
        when(
            !actions.is_empty(),
            || quote!(mod actions { #(pub mod #actions;)* }),
        ),
        when(!spec.shapes.is_empty(), || {
            quote!(
                mod shapes;
            )
        }),
        quote! {
            pub fn provider() -> RestProvider {
                RestProvider::new(&PROVIDER, env!("CARGO_PKG_VERSION"))
                    #provider_hooks
                    #(.with_resource_hooks(&resources::#hooked_resources::TABLE, crate::hooks::#hooked_resources::hooks()))*
                    #(.with_data_source_hooks(&data_sources::#hooked_sources::TABLE, crate::hooks::data_sources::#hooked_sources::hooks()))*
            }
        },
        quote! {
            static PROVIDER: ProviderTable = ProviderTable {
                name: #name,
                address: #address,
                description: #description,
                default_endpoint: #default_endpoint,
                settings: SETTINGS,
                schemes: #schemes,
                security: #security,
                resources: &[#(&resources::#resources::TABLE),*],
                data_sources: &[#(&data_sources::#sources::TABLE),*],
                ephemeral_resources: &[#(&ephemeral_resources::#leases::TABLE),*],
                actions: &[#(&actions::#actions::TABLE),*],
            };
        },
        quote!(const SETTINGS: &[Setting] = #settings;),
    ];
    rust::file(items.into_iter().chain(tables.items))
}

fn scheme_of(scheme: &Scheme) -> TokenStream {
    match scheme {
        Scheme::Key {
            setting,
            place,
            name,
            prefix,
        } => {
            let place = rust::variant(place);
            quote!(Scheme::Key { setting: #setting, place: Place::#place, name: #name, prefix: #prefix })
        }
        Scheme::Basic => quote!(Scheme::Basic),
        Scheme::Oauth2 { token_url } => {
            let token_url = option(token_url.as_ref());
            quote!(Scheme::OAuth2 { token_url: #token_url })
        }
    }
}

pub fn shapes(spec: &Spec) -> Text {
    let mut tables = Tables::new(quote!(), spec.shapes.keys().collect());
    for (name, attributes) in &spec.shapes {
        tables.table(quote!(pub), name, name, attributes);
    }
    rust::file([prelude()].into_iter().chain(tables.items))
}

/// The members of a table that do not have their default.
#[derive(Default)]
struct Members {
    tokens: TokenStream,
    /// The constants that `create` and the like refer to.
    operations: Vec<TokenStream>,
    has_defaults: bool,
}

impl Members {
    fn add(&mut self, name: &str, value: Option<impl ToTokens>) {
        let name = ident(name);
        self.has_defaults |= value.is_none();
        self.tokens
            .extend(value.map(|value| quote!(#name: #value,)));
    }

    fn add_operation(&mut self, name: &str, call: &Option<Operation>) {
        let constant = ident(&name.to_uppercase());
        self.add(name, call.as_ref().map(|_| quote!(Some(#constant))));
        self.operations.extend(
            call.as_ref()
                .map(operation)
                .map(|call| quote!(const #constant: Operation = #call;)),
        );
    }

    fn add_main(&mut self, name: &str, call: &Operation) {
        let (constant, call) = (ident(&name.to_uppercase()), operation(call));
        self.add(name, Some(&constant));
        self.operations
            .push(quote!(const #constant: Operation = #call;));
    }

    fn common(name: &str, description: &str, deprecated: bool) -> Self {
        let mut members = Self::default();
        members.add("name", Some(name));
        members.add(
            "description",
            Some(description).filter(|text| !text.is_empty()),
        );
        members.add("deprecated", deprecated.then_some(true));
        members.add("fields", Some(quote!(FIELDS)));
        members
    }

    fn into_file(
        self,
        table: &str,
        hooks: bool,
        attributes: &[Attribute],
        list: Option<&List>,
    ) -> Text {
        let taken: Taken = [
            "table",
            "fields",
            "create",
            "read",
            "update",
            "delete",
            "list",
            "list_arguments",
            "open",
            "renew",
            "close",
            "invoke",
        ]
        .into_iter()
        .collect();
        let mut tables = Tables::new(quote!(shapes::), taken);
        tables.table(quote!(), "fields", "", attributes);
        if let Some(list) = list {
            tables.table(quote!(), "list_arguments", "list", &list.arguments);
        }
        let (table, members) = (ident(table), self.tokens);
        let rest = when(self.has_defaults, || quote!(..#table::DEFAULT));
        let head = [
            prelude(),
            when(tables.uses_shapes, || {
                quote!(
                    use crate::generated::shapes;
                )
            }),
            when(hooks, || {
                quote!(
                    pub mod view;
                )
            }),
            quote!(pub static TABLE: #table = #table { #members #rest };),
        ];
        rust::file(head.into_iter().chain(self.operations).chain(tables.items))
    }
}

pub fn resource(resource: &Resource) -> Text {
    let some = |value: TokenStream| quote!(Some(#value));
    let mut members = Members::common(&resource.name, &resource.description, resource.deprecated);
    members.add(
        "version",
        (resource.version > 0).then(|| number(resource.version)),
    );
    let steps: Vec<_> = resource.upgrades.iter().map(upgrade).collect();
    members.add("upgrades", (!steps.is_empty()).then(|| slice(steps)));
    members.add("moved_from", filled(&resource.moved_from).map(names));
    members.add("rules", filled(&resource.rules).map(rules));
    members.add("key", filled(&resource.key).map(names));
    members.add("import_id", filled(&resource.import_id).map(name_lists));
    for (name, call) in [
        ("create", &resource.create),
        ("read", &resource.read),
        ("update", &resource.update),
        ("delete", &resource.delete),
    ] {
        members.add_operation(name, call);
    }
    members.add("list", resource.list.as_ref().map(|_| quote!(Some(LIST))));
    members.operations.extend(resource.list.as_ref().map(list));
    members.add(
        "extras",
        filled(&resource.extras).map(|extras| slice(extras.iter().map(extra))),
    );
    let (creation, style) = (
        rust::variant(resource.creation),
        rust::variant(resource.update_style),
    );
    members.add(
        "creation",
        (resource.creation != Creation::New).then(|| quote!(Creation::#creation)),
    );
    members.add(
        "update_style",
        (resource.update_style != UpdateStyle::Full).then(|| quote!(UpdateStyle::#style)),
    );
    members.add(
        "gone",
        filled(&resource.gone).map(|signs| slice(signs.iter().map(gone))),
    );
    members.add("job", resource.job.as_ref().map(job).map(some));
    members.add("wait", resource.wait.as_ref().map(status).map(some));
    members.add("wait_until_gone", resource.wait_until_gone.then_some(true));
    members.add(
        "lock",
        resource.lock.as_ref().map(|name| quote!(Some(#name))),
    );
    members.into_file(
        "ResourceTable",
        resource.hooks,
        &resource.attributes,
        resource.list.as_ref(),
    )
}

pub fn data_source(source: &DataSource) -> Text {
    let mut members = Members::common(&source.name, &source.description, source.deprecated);
    members.add_operation("read", &source.read);
    members.into_file("DataSourceTable", source.hooks, &source.attributes, None)
}

pub fn ephemeral(lease: &Ephemeral) -> Text {
    let mut members = Members::common(&lease.name, &lease.description, lease.deprecated);
    members.add("rules", filled(&lease.rules).map(rules));
    members.add_main("open", &lease.open);
    members.add_operation("renew", &lease.renew);
    members.add_operation("close", &lease.close);
    members.add("credential", filled(&lease.credential).map(names));
    members.add("lifetime", filled(&lease.lifetime).map(names));
    members.into_file("EphemeralTable", false, &lease.attributes, None)
}

pub fn action(action: &Action) -> Text {
    let mut members = Members::common(&action.name, &action.description, action.deprecated);
    members.add("rules", filled(&action.rules).map(rules));
    members.add_main("invoke", &action.invoke);
    members.add(
        "job",
        action.job.as_ref().map(job).map(|job| quote!(Some(#job))),
    );
    members.into_file("ActionTable", false, &action.attributes, None)
}

fn filled<T>(list: &[T]) -> Option<&[T]> {
    Some(list).filter(|list| !list.is_empty())
}

fn list(List { read, carries, .. }: &List) -> TokenStream {
    let carries = slice(
        carries
            .iter()
            .map(|(argument, path)| quote!((#argument, &[#(#path),*]))),
    );
    let read = operation(read);
    quote!(const LIST: List = List { arguments: LIST_ARGUMENTS, read: #read, carries: #carries };)
}

fn upgrade(Upgrade { from, changes }: &Upgrade) -> TokenStream {
    let changes = changes.iter().filter_map(|change| {
        let (name, path) = match change {
            Change::Hook(_) => return None,
            Change::Rename(path, pairs) => {
                let pairs = slice(pairs.iter().map(|(old, new)| quote!((#old, #new))));
                return Some(quote!(Change::Rename(&[#(#path),*], #pairs)));
            }
            Change::Remove(path) => ("Remove", path),
            Change::ToText(path) => ("ToText", path),
            Change::ToJson(path) => ("ToJson", path),
            Change::Wrap(path) => ("Wrap", path),
            Change::Unwrap(path) => ("Unwrap", path),
        };
        let name = ident(name);
        Some(quote!(Change::#name(&[#(#path),*])))
    });
    let (from, changes) = (number(*from), slice(changes));
    quote!(Upgrade { from: #from, changes: #changes })
}

fn extra(
    Extra {
        attributes,
        write,
        read,
    }: &Extra,
) -> TokenStream {
    let [write, read] = [write, read].map(|call| option(call.as_ref().map(operation)));
    quote!(Extra { attributes: &[#(#attributes),*], write: #write, read: #read })
}

fn gone(sign: &Gone) -> TokenStream {
    match sign {
        Gone::Status(code) => {
            let code = number(*code);
            quote!(Gone::Status(#code))
        }
        Gone::Empty => quote!(Gone::Empty),
        Gone::Field { at, is } => quote!(Gone::Field(&[#(#at),*], #is)),
        Gone::Message(text) => quote!(Gone::Message(#text)),
    }
}

fn job(
    Job {
        path,
        id,
        always,
        status: progress,
    }: &Job,
) -> TokenStream {
    let progress = option(progress.as_ref().map(status));
    quote!(Job { path: #path, id: &[#(#id),*], always: #always, status: #progress })
}

fn status(Status { at, done, failed }: &Status) -> TokenStream {
    quote!(Status { at: &[#(#at),*], done: &[#(#done),*], failed: &[#(#failed),*] })
}
