use std::path::Path;
use std::process::Command;

/// Runs a script with `tfsmith` and `terraform` on PATH, and gives all that it printed.
#[track_caller]
pub fn shell(folder: &Path, script: &str, succeeds: bool) -> String {
    let programs = [
        env!("CARGO_BIN_EXE_tfsmith").into(),
        xtask::tools::TERRAFORM.get().unwrap(),
    ];
    let [tfsmith, terraform] = programs
        .each_ref()
        .map(|program| program.parent().unwrap().display());
    let mut bash = Command::new("bash");
    bash.args(["-euc", script]).current_dir(folder).env(
        "PATH",
        format!("{tfsmith}:{terraform}:{}", std::env::var("PATH").unwrap()),
    );
    bash.env("CARGO_TARGET_DIR", xtask::providers_target())
        .env("CHECKPOINT_DISABLE", "1")
        .env("TF_CLI_CONFIG_FILE", folder.join("none.tfrc"));
    xtask::forget_package(&mut bash);
    let output = bash.env("TF_CLI_ARGS", "-no-color").output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.success(), succeeds, "{text}");
    text
}
