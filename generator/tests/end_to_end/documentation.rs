//! The generated examples, in the real CLI.

use std::fs;
use std::path::Path;

use xtask::tools::TERRAFORM;

use crate::support::Run;

#[test]
fn every_example_is_formatted_and_valid() {
    for name in ["lab", "names", "patterns", "shapes", "split", "swagger"] {
        let run = Run::snapshot(TERRAFORM, name);
        run.file("versions.tf", "");
        let count = gather(
            &xtask::root()
                .join("tests/snapshots")
                .join(name)
                .join("provider/examples"),
            &run.module.folder,
        );
        assert!(count > 1);
        run.run("fmt -check -diff", 0);
        run.run("validate -query", 0);
    }
}

fn gather(folder: &Path, module: &Path) -> usize {
    let copy = |entry: fs::DirEntry| match entry.path() {
        path if path.is_dir() => gather(&path, module),
        path => fs::copy(
            path,
            module.join(format!(
                "{}.{}",
                folder.file_name().unwrap().display(),
                entry.file_name().display()
            )),
        )
        .map(|_| 1)
        .unwrap(),
    };
    fs::read_dir(folder).unwrap().flatten().map(copy).sum()
}
