use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use semver::Version;

use super::print;
use crate::base::problem::{Problem, Problems, Result, printable};
use crate::output::write::{self, Changes};
use crate::tools::release::lock_file::{Entry, LockFile};
use crate::tools::release::mirror::{self, Packages};
use crate::tools::release::{Address, Constraints, Platform, Source, publish, requirements};

#[derive(clap::Args)]
#[command(
    after_help = "This command needs no network, and works for any provider in the mirror.\n\nExamples:\n  tfsmith lock --from dist\n  tfsmith lock --from /srv/mirror stacks/*\n  tfsmith lock --from /srv/mirror --check    in CI"
)]
pub struct Lock {
    /// The folders of the root modules whose lock files to update
    #[arg(default_value = ".", value_name = "DIR")]
    modules: Vec<PathBuf>,
    /// A filesystem mirror, or the output of `tfsmith package`
    #[arg(long, value_name = "DIR", default_value = "dist", alias = "mirror")]
    from: PathBuf,
    /// A platform that must be locked; may be repeated [default: all that the mirror has]
    #[arg(long, value_name = "OS_ARCH")]
    platform: Vec<Platform>,
    /// Choose the newest version that is allowed, in place of the locked one
    #[arg(long, conflicts_with = "check")]
    upgrade: bool,
    /// Write nothing, and fail if a platform's checksum is missing
    #[arg(long)]
    check: bool,
    /// Assume OpenTofu's registry for a source address with no host [default: the registry in the lock file, or else Terraform's]
    #[arg(long)]
    opentofu: bool,
}

/// What one run has found so far.
#[derive(Default)]
struct Findings {
    text: String,
    problems: Vec<Problem>,
    /// Many modules use the same packages, which can be large.
    hashes: BTreeMap<PathBuf, Vec<String>>,
    /// The new texts, by the file itself, since modules may share one through links.
    files: BTreeMap<PathBuf, String>,
}

/// What a module asks of one provider.
#[derive(Default)]
struct Wanted {
    constraints: Vec<String>,
    locked: Option<Version>,
}

impl Lock {
    pub fn run(self) -> Result<ExitCode> {
        if !self.from.is_dir() {
            return Err(Problem::new(
                self.from.display(),
                "is not a folder",
                "name a mirror, or the output of `tfsmith package`, with --from",
            )
            .into());
        }
        let mut findings = Findings::default();
        for module in &self.modules {
            match self.complete(module, &mut findings) {
                Ok(file) => findings
                    .files
                    .extend(file.map(|file| (write::resolved(&file.path), file.text))),
                Err(problems) => findings.problems.extend(problems.all),
            }
        }
        let promises = self.check || !self.platform.is_empty();
        if promises && findings.hashes.is_empty() && findings.problems.is_empty() {
            findings.problems.push(Problem::new(
                self.from.display(),
                "has none of these modules' providers, so no checksum can be checked",
                "name their mirror, or the output of `tfsmith package`, with --from",
            ));
        }
        if findings.problems.is_empty() && !self.check {
            let mut changes = Changes::default();
            for (path, text) in findings.files {
                changes.add(path, text)?;
            }
            changes.apply()?;
        }
        if findings.problems.is_empty() || self.check {
            print(&printable(&findings.text))?;
        }
        Problems::check(findings.problems).map(|()| ExitCode::SUCCESS)
    }

    fn mirror(&self) -> PathBuf {
        Some(self.from.join("mirror"))
            .filter(|inner| inner.is_dir())
            .unwrap_or(self.from.clone())
    }

    /// The providers that the module requires or has locked.
    fn wanted(&self, module: &Path, locked: &[Entry]) -> Result<BTreeMap<Address, Wanted>> {
        let version_of = |address: &Address| {
            let entry = locked.iter().find(|entry| entry.address == *address);
            entry.map(|entry| entry.version.clone())
        };
        let mut wanted = BTreeMap::<_, Wanted>::new();
        for entry in locked {
            wanted.entry(entry.address.clone()).or_default().locked = Some(entry.version.clone());
        }
        for (source, constraints) in requirements::of(module)? {
            if source.ends_with("/terraform") {
                continue;
            }
            let Source {
                address,
                in_opentofu,
            } = source.parse().map_err(|fault| {
                Problem::new(
                    module.display(),
                    fault,
                    "correct it in `required_providers`",
                )
            })?;
            let standing = |address: &Address| {
                (
                    version_of(address).is_some(),
                    address.under(&self.mirror()).exists(),
                )
            };
            // OpenTofu takes over the version that Terraform locked.
            let inherited = version_of(&address);
            let address = in_opentofu
                .filter(|other| self.opentofu || standing(other) > standing(&address))
                .unwrap_or(address);
            let own = wanted.entry(address).or_default();
            own.locked = own.locked.take().or(inherited);
            own.constraints.extend(constraints);
        }
        Ok(wanted)
    }

    /// The module's lock file, if it has to change.
    fn complete(&self, module: &Path, findings: &mut Findings) -> Result<Option<LockFile>> {
        let mut file = LockFile::read(module)?;
        let pending = findings.files.get(&write::resolved(&file.path));
        if let Some(text) = pending.filter(|_| !self.check) {
            file.text.clone_from(text);
        }
        let (before, locked) = (file.text.clone(), file.entries()?);
        if locked.is_empty() && requirements::configuration_files(module).is_empty() {
            return Err(Problem::new(
                module.display(),
                "holds no Terraform configuration",
                "name the folders of root modules",
            )
            .into());
        }
        let wanted = self.wanted(module, &locked)?;
        _ = writeln!(findings.text, "{}", file.path.display());
        for (address, wanted) in wanted {
            let (versions, entry) = (
                mirror::versions(&self.mirror(), &address),
                locked.iter().find(|entry| entry.address == address),
            );
            if versions.is_empty() {
                _ = writeln!(
                    findings.text,
                    "  {address} is not in the mirror, and is left as it is"
                );
                continue;
            }
            let refuse = |message: String, remedy: &str| {
                Problem::new(file.path.display(), format!("{address} {message}"), remedy)
            };
            let constraints = Constraints::parse(&wanted.constraints).map_err(|part| {
                refuse(
                    format!("has an invalid version constraint, `{part}`"),
                    "correct it in `required_providers`",
                )
            })?;
            let (version, packages) = self
                .choose(&versions, &constraints, wanted.locked.as_ref())
                .map_err(|(message, remedy)| refuse(message, remedy))?;
            if let Some(platform) = self
                .platform
                .iter()
                .find(|platform| !packages.contains_key(platform))
            {
                return Err(refuse(
                    format!("{version} has no package for {platform} in the mirror"),
                    "add one, or leave out that --platform",
                )
                .into());
            }
            for path in packages.values() {
                if !findings.hashes.contains_key(path) {
                    findings.hashes.insert(path.clone(), mirror::hashes(path)?);
                }
            }
            let recorded = entry
                .filter(|entry| entry.version == *version)
                .map(|entry| entry.hashes.clone())
                .unwrap_or_default();
            if !recorded.is_empty()
                && !packages
                    .values()
                    .flat_map(|path| &findings.hashes[path])
                    .any(|hash| recorded.contains(hash))
            {
                let remedy = "the mirror's packages are not the ones that were locked; find out why, and if the mirror is right, delete this provider's block from the lock file and run again";
                return Err(refuse(
                    format!("{version} has checksums that match none of the mirror's packages"),
                    remedy,
                )
                .into());
            }

            _ = writeln!(findings.text, "  {address} {version}");
            let mut hashes: BTreeSet<_> = recorded.clone();
            for (platform, path) in packages.iter().filter(|(platform, _)| {
                self.platform.is_empty() || self.platform.contains(platform)
            }) {
                let own = &findings.hashes[path];
                let status = match (
                    recorded.contains(&own[0]),
                    own.iter().all(|hash| recorded.contains(hash)),
                ) {
                    (false, _) if self.check => "missing",
                    (false, _) => "added",
                    (true, false) if !self.check => "added zh:; h1: was already there",
                    (true, _) => "already there",
                };
                _ = writeln!(findings.text, "    {platform:14} {status}");
                findings.problems.extend((status == "missing").then(|| {
                    refuse(
                        format!("{version} lacks the checksum for {platform}"),
                        "run `tfsmith lock` and commit the result",
                    )
                }));
                hashes.extend(own.iter().cloned());
            }
            hashes.extend(publish::manifest_hash(&self.from, &address, version));
            if hashes != recorded {
                file.set(&address, version, &constraints, &hashes)?;
            }
        }
        Ok(Some(file).filter(|file| file.text != before))
    }

    fn choose<'a>(
        &self,
        versions: &'a BTreeMap<Version, Packages>,
        constraints: &Constraints,
        locked: Option<&Version>,
    ) -> Result<(&'a Version, &'a Packages), (String, &'static str)> {
        let offered: Vec<_> = versions.keys().map(ToString::to_string).collect();
        let offered = offered.join(", ");
        match locked.filter(|_| !self.upgrade) {
            Some(version) if !constraints.is_empty() && !constraints.allows(version) => Err((
                format!("is locked at {version}, which `{constraints}` does not allow"),
                "pass --upgrade",
            )),
            Some(version) => versions.get_key_value(version).ok_or((
                format!("is locked at {version}, and the mirror has {offered}"),
                "add that version to the mirror, or pass --upgrade",
            )),
            None => versions
                .iter()
                .rfind(|(version, _)| constraints.allows(version))
                .ok_or((
                    format!("has no version that `{constraints}` allows among {offered}"),
                    "add one to the mirror, or change the constraint",
                )),
        }
    }
}
