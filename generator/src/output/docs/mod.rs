//! Pages and examples in the layout that the registries read. It uses `spec`, `sample` and the
//! templates, and never sees OpenAPI.

mod controls;
mod examples;
mod markdown;
mod page;
mod prose;
mod sign_in;

use std::collections::BTreeMap;
use std::path::Path;

use heck::ToTitleCase;
use serde_json::json;

pub use examples::provider_example;
pub use page::{Page, all as pages_of, example_path};

use crate::base::problem::{Problem, Result};
use crate::base::text::markdown::fence;
use crate::output::emit::templates;
use crate::output::parallel;
use crate::spec::{Section, Spec};

/// A page with this in it came from the built provider, and `gen` leaves it alone.
pub const FROM_PROVIDER: &str = "<!-- Written by `tfsmith docs`. -->";
pub const FROM_SPEC: &str = "<!-- Written by `tfsmith gen`. -->";

/// The public registries cut off a page after this many bytes.
const LARGEST_PAGE: usize = 500_000;

/// A warning for a file of a crate, if it is a page that the registries would cut off.
pub fn oversized(path: &Path, size: usize) -> Option<Problem> {
    let is_page = path.extension().is_some_and(|ending| ending == "md");
    (is_page && size > LARGEST_PAGE).then(|| {
        Problem::new(
            path.display(),
            format!(
                "is {} KB, and Terraform's public registry shows only the first 500 KB of a page",
                size / 1000
            ),
            "if you publish there, leave out large attributes with `ignore: true` in tfsmith.yaml",
        )
    })
}

/// Text by path inside the crate.
pub type Texts = BTreeMap<String, String>;

/// The examples and pages of a specification. `edited` has the examples to show in place of ours.
pub fn generate(spec: &Spec, edited: &Texts) -> Result<Texts> {
    let mut files = examples::all(spec)?;
    let provider = &spec.provider.name;
    let pages = parallel::map(&page::all(spec), |page| {
        let path = page.example_path(provider);
        let example = edited.get(&path).or(files.get(&path));
        let text = render(provider, page, example.map(String::as_str), FROM_SPEC)?;
        Ok((page.path(), text))
    });
    files.append(&mut pages.into_iter().collect::<Result<_>>()?);
    Ok(files)
}

pub fn render(provider: &str, page: &Page, example: Option<&str>, mark: &str) -> Result<String> {
    let (type_name, title) = (page.type_name(provider), page.kind.noun().to_title_case());

    let description = if page.description.is_empty() {
        format!("The {} {type_name}.", page.kind.noun())
    } else {
        page.description.clone()
    };
    let facts = json!({
        "mark": mark,
        "is_provider": page.kind == Section::Provider,
        "provider": provider,
        "type_name": type_name,
        "title": title,
        "summary": json!(description.lines().next()).to_string(),
        "description": prose::prose(&description).markdown,
        "category": json!(prose::label(&page.category)).to_string(),
        "sign_in": page.sign_in,
        "controls": page.controls,
        "deprecated": page.deprecated,
        "example": example.map(str::trim_end),
        "fence": fence(example.unwrap_or_default()),
        "signature": page.signature,
        "schema": markdown::schema(page),
        "import_id": page.import_id,
        "identity": crate::output::sample::hcl::assignments(page.identity.iter().map(|name| (name.clone(), format!("\"{}\"", name.to_uppercase()))).collect(), 2),
    });
    Ok(templates::render("page.md", &facts)?)
}
