use std::path::Path;
use std::process::Command;

use tfsmith_runtime::Provider;

/// The crate in `folder`, which is built, must hold the tables that tfsmith would serve for it.
pub fn assert_same_tables(folder: &Path) {
    let spec = tfsmith::spec::load(&folder.join(tfsmith::spec::FILE_NAME)).unwrap();
    let served = tfsmith::serve::provider(&spec, "").tables();
    let program = format!("debug/terraform-provider-{}", spec.provider.name);
    let mut built = Command::new(xtask::providers_target().join(program));
    let compiled = String::from_utf8(built.arg("--tables").output().unwrap().stdout).unwrap();
    assert!(compiled.contains("Field {"), "{folder:?} printed no tables");
    assert!(
        served == compiled,
        "{}",
        similar::TextDiff::from_lines(&served, &compiled)
            .unified_diff()
            .header("served", &folder.to_string_lossy())
    );
}
