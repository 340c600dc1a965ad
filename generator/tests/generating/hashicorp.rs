//! Files from HashiCorp's generators. The snapshot `hashicorp` covers their configuration.

use crate::support::{Project, assert_says};

#[test]
fn their_specification_gives_a_crate_whose_operations_are_left_to_hooks() {
    let project = Project::pets("");
    let exported = project.json("spec --format hashicorp");
    let other = Project::new();
    other.write("spec.json", exported.to_string());
    other.ok("gen spec.json --out out");
    assert_says(&other.read("out/src/hooks/pet.rs"), &["type Model = Pet"]);
    assert_eq!(
        other.json("spec spec.json --format hashicorp")["resources"],
        exported["resources"]
    );
}
