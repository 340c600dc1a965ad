//! The files of the generated module: one table for the provider, and one for each thing in it.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::printer::{self, Printer};
use super::rust::{self, ident, when};
use crate::base::names::rust_module;
use crate::base::problem::Problem;
use crate::output::parallel;
use crate::output::tables::{Code, Tables, Thing};
use crate::spec::Spec;

type Text = Result<String, Problem>;

/// By path inside the crate.
pub fn files(spec: &Spec) -> Result<Vec<(String, String)>, Problem> {
    let tables = Tables::of(spec);
    let hooked = spec.hookables().filter(|hookable| hookable.has_hooks);
    let hooked: Vec<_> = hooked
        .map(|hookable| (hookable.section.key(), hookable.name))
        .collect();
    let root = provider(&tables, spec.provider.hooks, &hooked)?;
    let mut files = vec![("src/generated/mod.rs".to_owned(), root)];
    if !tables.shapes.is_empty() {
        files.push(("src/generated/shapes.rs".into(), shapes(&tables.shapes)?));
    }
    let things = parallel::map(
        &tables.things,
        |Thing {
             section,
             name,
             code,
         }| {
            let path = format!("src/generated/{section}/{}.rs", rust_module(name));
            Ok((path, thing(code, hooked.contains(&(section, name)))?))
        },
    );
    files.append(&mut things.into_iter().collect::<Result<_, Problem>>()?);
    Ok(files)
}

fn prelude() -> TokenStream {
    quote!(
        use tfsmith_runtime::rest::table::*;
    )
}

fn provider(tables: &Tables, has_hooks: bool, hooked: &[(&str, &str)]) -> Text {
    let hooked_in = |wanted: &str| -> Vec<Ident> {
        let own = hooked.iter().filter(|(section, _)| *section == wanted);
        own.map(|(_, name)| ident(&rust_module(name))).collect()
    };
    let (resources, sources) = (hooked_in("resources"), hooked_in("data_sources"));
    let (leases, actions) = (hooked_in("ephemeral_resources"), hooked_in("actions"));
    let own_hooks = when(
        has_hooks,
        || quote!(.with_hooks(crate::hooks::provider::hooks())),
    );
    let modules = tables
        .things
        .chunk_by(|a, b| a.section == b.section)
        .map(|things| {
            let section = things[0].section;
            let (section, modules) = (
                ident(section),
                things.iter().map(|thing| ident(&rust_module(&thing.name))),
            );
            quote!(pub mod #section { #(pub mod #modules;)* })
        });
    let imports = quote!(
        use tfsmith_runtime::rest::RestProvider;
        use tfsmith_runtime::rest::table::*;
    );
    let mut printer = Printer::new(quote!(shapes::), ["provider"].into_iter().collect());
    let table = printer.expression("", &tables.code);
    let items = [
        when(!tables.shapes.is_empty(), || quote! { mod shapes; }),
        quote! {
            pub fn provider() -> RestProvider {
                RestProvider::new(&PROVIDER, env!("CARGO_PKG_VERSION"))
                    #own_hooks
                    #(.with_resource_hooks(&resources::#resources::TABLE, crate::hooks::#resources::hooks()))*
                    #(.with_data_source_hooks(&data_sources::#sources::TABLE, crate::hooks::data_sources::#sources::hooks()))*
                    #(.with_ephemeral_hooks(&ephemeral_resources::#leases::TABLE, crate::hooks::ephemeral_resources::#leases::hooks()))*
                    #(.with_action_hooks(&actions::#actions::TABLE, crate::hooks::actions::#actions::hooks()))*
            }
        },
        quote!(static PROVIDER: ProviderTable = #table;),
    ];
    rust::file(
        [imports]
            .into_iter()
            .chain(modules)
            .chain(items)
            .chain(printer.constants()),
    )
}

fn shapes(shapes: &BTreeMap<String, Vec<Code>>) -> Text {
    let mut printer = Printer::new(quote!(), shapes.keys().collect());
    for (name, fields) in shapes {
        printer.add_fields(quote!(pub), name, name, fields);
    }
    rust::file([prelude()].into_iter().chain(printer.constants()))
}

fn thing(code: &Code, has_hooks: bool) -> Text {
    // A nested object keeps its constant's name when the resource gains one of these.
    let usual = [
        "table",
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
    ];
    let mut printer = Printer::new(quote!(shapes::), usual.into_iter().collect());
    let table = printer.expression("", code);
    let constants = printer.constants();
    let of = match code {
        Code::Struct { name, .. } => printer::path(name),
        _ => TokenStream::new(),
    };
    let head = [
        prelude(),
        when(
            printer.uses_shapes,
            || quote! { use crate::generated::shapes; },
        ),
        when(has_hooks, || quote! { pub mod view; }),
        quote!(pub static TABLE: #of = #table;),
    ];
    rust::file(head.into_iter().chain(constants))
}
