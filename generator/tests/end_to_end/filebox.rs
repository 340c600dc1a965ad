use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::support::life::Life;

#[test]
fn files_are_uploaded_by_password_over_a_self_signed_certificate() {
    let mut life = Life::start("filebox");
    let path = |life: &Life, name: &str| {
        let id = &life.run.attributes(&format!("filebox_document.{name}"))["id"];
        format!("/api/documents/{id}")
    };
    let held = |life: &Life, name: &str| life.server.get(&path(life, name)).unwrap();
    let digest = |text: &str| format!("{:x}", Sha256::digest(text));

    life.edit("", "").settle();
    let (rules, pixel) = (held(&life, "rules"), held(&life, "pixel"));
    assert_eq!(rules["sha256"], digest("Wash your cup.\n"));
    assert_eq!(rules["labels"], json!({ "room": "kitchen" }));
    assert_eq!(
        [&pixel["filename"], &pixel["size"]],
        [&json!("pixel.gif"), &json!(35)]
    );

    life.edit("your cup", "two cups").settle();
    let changed = held(&life, "rules");
    assert_eq!(changed["id"], rules["id"]);
    assert_eq!(changed["sha256"], digest("Wash two cups.\n"));

    // No read shows a file, so an import sends it again, and replaces nothing.
    life.run.run("state rm filebox_document.rules", 0);
    life.run
        .run(&format!("import filebox_document.rules {}", rules["id"]), 0);
    assert_eq!(
        life.run.changes()["filebox_document.rules"],
        json!(["update"])
    );
    life.run.settle();

    let gone = path(&life, "rules");
    life.run.destroy();
    assert_eq!(life.server.get(&gone).unwrap(), Json::Null);
}
