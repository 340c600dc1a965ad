//! tfsmith created this file and will not change it. Hooks have their tests in their own files.

#[test]
fn the_schema_is_the_committed_one() {
    let provider = env!("CARGO_BIN_EXE_terraform-provider-transport");
    tfsmith_runtime::testing::assert_schema(provider, "tests/schema");
}
