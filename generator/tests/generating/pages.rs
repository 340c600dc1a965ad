//! What the generated pages say.

use crate::support::{PETS, Project, assert_says};

fn page(post: &str, top: &str, path: &str) -> String {
    let project = Project::pets("");
    let document = PETS.replace("    post:\n", &format!("    post:\n      {post}\n"));
    project.write("openapi.yaml", format!("{document}{top}"));
    project.ok("gen");
    project.read(&format!("out/docs/{path}"))
}

#[test]
fn a_page_is_grouped_by_its_tag_and_described_by_whatever_has_words() {
    let tags = "tags: [{ name: a, x-displayName: 'All \"Pets\"', description: Of the tag. }]";
    for (post, category, description) in [
        (
            "tags: [pet-store]\n      description: Adds one.",
            "Pet Store",
            "Adds one.",
        ),
        (
            "tags: [IP Pets]\n      description: '> Old'\n      summary: Add",
            "IP Pets",
            "Add",
        ),
        ("tags: [a]", "All \\\"Pets\\\"", "Of the tag."),
    ] {
        let head = format!("subcategory: \"{category}\"\ndescription: \"{description}\"");
        assert_says(&page(post, tags, "resources/pet.md"), &[&head]);
    }
}

#[test]
fn a_page_describes_the_object_and_not_the_call() {
    for (post, description) in [
        (
            "description: To create a new uptime pet, send a POST request to `/pets`. Pets eat.<br>The response has its id.",
            "Manages an uptime pet. Pets eat.",
        ),
        (
            "description: To apply a collar to a pet send a PUT request.",
            "Applies a collar to a pet.",
        ),
        (
            "summary: Create or update a pet\n      description: Pull requests feed it.",
            "Manages a pet. Pull requests feed it.",
        ),
        (
            "description: Set of pets. To feed one, ask.",
            "Set of pets. To feed one, ask.",
        ),
    ] {
        assert_says(
            &page(post, "", "resources/pet.md"),
            &[&format!("description: \"{description}\"")],
        );
    }
    let index = page("", "servers: [{ url: 'https://pets.test/v1' }]", "index.md");
    assert_says(&index, &["The default endpoint is `https://pets.test/v1`."]);
}

#[test]
fn the_index_explains_each_way_to_sign_in() {
    let schemes = "  securitySchemes:
    key: { type: apiKey, in: header, name: X-Key }
    user: { type: http, scheme: basic }
security: [{ key: [] }, { user: [] }]";
    assert_says(
        &page("", schemes, "index.md"),
        &[
            "## Authentication",
            "| A key, sent in the header `X-Key: ...` | `api_key` | `PETS_API_KEY` |",
            "| HTTP Basic | `username`, `password` | `PETS_USERNAME`, `PETS_PASSWORD` |",
        ],
    );
}

#[test]
fn a_page_that_the_registry_would_cut_off_is_warned_of() {
    let project = Project::pets("");
    let long = "word ".repeat(40);
    let properties =
        (0..2600).map(|n| format!("        p{n}: {{ type: string, description: {long}}}\n"));
    project.write(
        "openapi.yaml",
        PETS.to_owned() + &properties.collect::<String>(),
    );
    let (_, warnings) = project.run("gen", 0);
    assert_says(&warnings, &["docs/resources/pet.md", "the first 500 KB"]);
}
