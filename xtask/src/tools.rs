//! Finds or installs the pinned Terraform and OpenTofu.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha2::{Digest, Sha256};

#[derive(Clone, Copy)]
pub struct Cli {
    pub program: &'static str,
    version: &'static str,
    conda_package: &'static str,
    /// The folder of a release at its makers', with `{}` for the version.
    releases: &'static str,
}

pub const TERRAFORM: Cli = Cli {
    program: "terraform",
    version: "1.15.5",
    conda_package: "terraform",
    releases: "https://releases.hashicorp.com/terraform/{}",
};

pub const OPENTOFU: Cli = Cli {
    program: "tofu",
    version: "1.11.5",
    conda_package: "opentofu",
    releases: "https://github.com/opentofu/opentofu/releases/download/v{}",
};

impl Cli {
    /// The executable: from PATH if its minor version fits, or else installed under `.tools/`.
    pub fn get(self) -> Result<PathBuf> {
        let folder = crate::root()
            .join(".tools")
            .join(format!("{}-{}", self.program, self.version));
        fs::create_dir_all(crate::root().join(".tools"))?;
        // Tests ask from many threads and processes at once.
        let lock = File::create(
            crate::root()
                .join(".tools")
                .join(format!("{}.lock", self.program)),
        )?;
        lock.lock()?;
        let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .collect::<Vec<_>>();
        let installed = [folder.join("bin"), folder.join("Library").join("bin")];
        let find = || {
            on_path
                .iter()
                .chain(&installed)
                .map(|place| place.join(self.file_name()))
                .find(|path| self.fits(path))
        };
        if let Some(path) = find() {
            return Ok(path);
        }
        eprintln!(
            "Installing {} {} in {}",
            self.program,
            self.version,
            folder.display()
        );
        let mut failures = String::new();
        for way in ["micromamba", "conda", "download"] {
            _ = fs::remove_dir_all(&folder);
            let result = match way {
                "download" => {
                    self.download(&self.releases.replace("{}", self.version), &installed[0])
                }
                installer => crate::conda::create(
                    installer,
                    &folder,
                    &[&format!("{}={}", self.conda_package, self.version)],
                ),
            };
            match result.and_then(|()| find().context("what it installed does not run")) {
                Ok(path) => return Ok(path),
                Err(error) => failures.push_str(&format!("\n  {way}: {error:#}")),
            }
        }
        bail!(
            "cannot get {0} {1}:{failures}\nPut {0} {1} on PATH, or install micromamba or curl, and run this again.",
            self.program,
            self.version
        )
    }

    fn file_name(self) -> String {
        format!("{}{}", self.program, std::env::consts::EXE_SUFFIX)
    }

    fn fits(self, path: &Path) -> bool {
        let mut command = Command::new(path);
        command
            .arg("version")
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_CLI_CONFIG_FILE", crate::root().join(".tools/none.tfrc"));
        let minor = self
            .version
            .rsplit_once('.')
            .map_or(self.version, |(minor, _)| minor);
        command.output().is_ok_and(|output| {
            String::from_utf8_lossy(&output.stdout).contains(&format!(" v{minor}."))
        })
    }

    /// Unpacks this platform's archive from `release`, if it has the checksum published beside it.
    fn download(self, release: &str, into: &Path) -> Result<()> {
        let fetch = |name: &str| {
            let output = Command::new("curl")
                .args([
                    "--fail",
                    "--silent",
                    "--show-error",
                    "--location",
                    &format!("{release}/{name}"),
                ])
                .output()
                .context("cannot run curl")?;
            ensure!(
                output.status.success(),
                "{}",
                String::from_utf8_lossy(&output.stderr).trim()
            );
            Ok(output.stdout)
        };
        let name = self.archive_name();
        let sums = String::from_utf8(fetch(&format!(
            "{}_{}_SHA256SUMS",
            self.program, self.version
        ))?)?;
        let expected = sums
            .lines()
            .find_map(|line| line.strip_suffix(&name))
            .ok_or_else(|| anyhow!("the release has no {name}"))?;
        let archive = fetch(&name)?;
        ensure!(
            format!("{:x}", Sha256::digest(&archive)) == expected.trim(),
            "{name} does not have its published checksum"
        );

        fs::create_dir_all(into)?;
        let mut file = File::create(into.join(self.file_name()))?;
        std::io::copy(
            &mut zip::ZipArchive::new(std::io::Cursor::new(archive))?.by_name(&self.file_name())?,
            &mut file,
        )?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(())
    }

    fn archive_name(self) -> String {
        let system = std::env::consts::OS.replace("macos", "darwin");
        let processor = std::env::consts::ARCH
            .replace("x86_64", "amd64")
            .replace("aarch64", "arm64");
        format!("{}_{}_{system}_{processor}.zip", self.program, self.version)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_download_is_unpacked_only_with_its_published_checksum() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (archive, bin) = (
            folder.path().join(TERRAFORM.archive_name()),
            folder.path().join("bin"),
        );
        let mut zip = zip::ZipWriter::new(File::create(&archive)?);
        zip.start_file(
            TERRAFORM.file_name(),
            zip::write::SimpleFileOptions::default(),
        )?;
        zip.write_all(b"program")?;
        zip.finish()?;
        let download_with = |sum: String| {
            fs::write(
                folder.path().join("terraform_1.15.5_SHA256SUMS"),
                format!("{sum}  {}\n", TERRAFORM.archive_name()),
            )?;
            TERRAFORM.download(&format!("file://{}", folder.path().display()), &bin)
        };

        assert!(
            download_with("0".repeat(64))
                .unwrap_err()
                .to_string()
                .contains("checksum")
        );
        assert!(!bin.exists());
        download_with(format!("{:x}", Sha256::digest(fs::read(&archive)?)))?;
        assert_eq!(fs::read(bin.join(TERRAFORM.file_name()))?, b"program");
        Ok(())
    }
}
