//! What errors and logs show when a server quotes secrets.

use crate::support::mock::Reply;
use crate::support::{Run, assert_says};

#[test]
fn an_error_keeps_its_reason_and_loses_every_objects_secrets() {
    let (mut run, mock) = Run::lab();
    run.module.set("TF_LOG", "trace");
    run.module.set("TF_VAR_p", "a&b<s3cret>");
    mock.script(|_, _| {
        let body = r#"{"message": "size must be 1 or more, and a&amp;b&lt;s3cret&gt; is taken",
            "existing": {"name": "other", "password": "their-s3cret"}}"#;
        Some(Reply::new(409, body))
    });
    run.write(r#"provider "lab" { headers = { X-Version = "1" } }; variable "p" {}; resource "lab_widget" "w" {; name = "a"; password = var.p; }"#);
    let text = run.run("apply -auto-approve", 1);
    assert_says(&text, &["must be 1 or more, and (sensitive) is taken"]);
    assert_eq!(text.lines().find(|line| line.contains("s3cret")), None);
}
