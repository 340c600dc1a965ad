use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use semver::Version;

use super::programs::{Making, Program};
use super::{print, shell_word, show_warnings};
use crate::base::problem::{Problem, Result};
use crate::output::sample::hcl;
use crate::output::write;
use crate::project::{Choice, Project};
use crate::tools::release::publish::Release;
use crate::tools::release::sign::Signer;
use crate::tools::release::{Archive, Platform, Source, executable, lock_file, oci, publish};

const USUAL_OUT: &str = "dist";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tfsmith package --key releases@example.com\n  tfsmith package --target linux_amd64 --target darwin_arm64\n  tfsmith package --address example.com/acme/shop --version 1.2.0 --binary linux_amd64=build/provider"
)]
pub struct Package {
    #[command(flatten)]
    project: Choice,
    /// The package folder. Versions that are in it stay
    #[arg(long, value_name = "DIR", default_value = USUAL_OUT)]
    out: PathBuf,
    /// With no host, the mirror serves both CLIs' default registries [default: the crate's]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    address: Option<Source>,
    /// [default: the crate's]
    #[arg(long, value_name = "V", value_parser = |text: &str| Version::parse(text.trim_start_matches('v')))]
    version: Option<Version>,
    #[command(flatten)]
    making: Making,
    /// A binary that was built elsewhere; may be repeated. Other platforms are then packaged only if --target names them
    #[arg(long, value_name = "OS_ARCH=FILE", value_parser = binary)]
    binary: Vec<(Platform, PathBuf)>,
    /// The GPG key to sign with. Its passphrase may be in TFSMITH_GPG_PASSPHRASE
    #[arg(long, env = "TFSMITH_GPG_KEY")]
    key: Option<String>,
}

fn binary(text: &str) -> Result<(Platform, PathBuf), String> {
    let (platform, path) = text.split_once('=').ok_or("write it as OS_ARCH=FILE")?;
    Ok((platform.parse()?, path.into()))
}

impl Package {
    pub fn run(self) -> Result<ExitCode> {
        let builds = self.binary.is_empty() || !self.making.target.is_empty();
        let project = (builds
            || self.address.is_none()
            || self.version.is_none()
            || self.project.folder.is_some())
        .then(|| self.project.open())
        .transpose()?;
        let (
            Source {
                address,
                in_opentofu,
            },
            version,
        ) = self.identity(project.as_ref())?;
        let signer = self
            .key
            .as_deref()
            .filter(|key| !key.is_empty())
            .map(Signer::new)
            .transpose()?;
        let mut warnings = Vec::new();
        let mut programs = Vec::new();
        for (platform, path) in &self.binary {
            programs.push(Program::given(platform, path)?);
        }
        if let Some(project) = project.as_ref().filter(|_| builds) {
            programs.extend(self.making.programs(project, &version, &mut warnings)?);
        } else {
            self.making.refuse_flags()?;
        }

        let mut archives = BTreeMap::new();
        for Program {
            platform,
            bytes,
            origin,
            beside,
        } in programs
        {
            let name = format!(
                "terraform-provider-{}_v{version}{}",
                address.name,
                if platform.os == "windows" { ".exe" } else { "" }
            );
            let second = || format!("is a second binary for {platform}");
            let fault = executable::fault(&bytes, &platform)
                .or_else(|| archives.contains_key(&platform).then(second));
            if let Some(fault) = fault {
                let remedy = "give each platform the one binary that was built for it";
                return Err(Problem::new(origin, fault, remedy).into());
            }
            let archive = Archive::pack(&name, &bytes, &beside);
            let archive =
                archive.map_err(|error| Problem::io(origin.as_ref(), "be packed", &error))?;
            archives.insert(platform, archive);
        }
        let release = Release {
            address,
            in_opentofu,
            version,
            archives,
        };
        let was_signed =
            publish::manifest_hash(&self.out, &release.address, &release.version).is_some();
        // A folder that the user named or made may be one to commit, as for a static site.
        let is_scratch = self.out == Path::new(USUAL_OUT) && !self.out.exists();
        release.publish(&self.out, signer.as_ref())?;
        if is_scratch {
            write::file(&self.out.join(".gitignore"), "*\n")?;
        }

        match &signer {
            Some(_) if was_signed => warnings.push(Problem::new(
                "--key",
                "is not used, since this version is signed already",
                "to sign with another key, raise the version with --version or in the crate's Cargo.toml, or use a new --out",
            )),
            None => warnings.push(Problem::new(
                self.out.display(),
                "nothing is signed and no registry is written, because no signing key was given",
                "a mirror needs no signature; to publish to a registry, pass --key",
            )),
            Some(signer) if !signer.is_rsa_or_dsa => warnings.push(Problem::new(
                "--key",
                "is neither RSA nor DSA",
                "both CLIs accept it, but HashiCorp's public registry does not",
            )),
            Some(_) => {}
        }
        show_warnings(&warnings);
        print(&summary(&release, &self.out, signer.is_some()))
    }

    fn identity(&self, project: Option<&Project>) -> Result<(Source, Version), Problem> {
        let missing = |flag: &str| {
            Problem::new(
                flag,
                "is not given, and the crate has no valid one",
                format!("pass {flag}"),
            )
        };
        let source = self
            .address
            .clone()
            .or_else(|| project?.address.parse().ok())
            .ok_or_else(|| missing("--address"))?;
        let version = self
            .version
            .clone()
            .or_else(|| project?.version.as_ref()?.parse().ok())
            .ok_or_else(|| missing("--version"))?;
        match project.filter(|project| project.name != source.address.name) {
            Some(Project { name, .. }) => Err(Problem::new(
                "--address",
                format!(
                    "names `{}`, but the crate's provider is `{name}`",
                    source.address.name
                ),
                format!("end it in /{name}"),
            )),
            None => Ok((source, version)),
        }
    }
}

fn summary(release: &Release, out: &Path, is_signed: bool) -> String {
    let Release {
        address, version, ..
    } = release;
    let platforms: Vec<_> = release.archives.keys().map(ToString::to_string).collect();
    // What is printed here is used in other folders.
    let whole = std::path::absolute(out).unwrap_or(out.to_owned());
    let mirror = hcl::quoted(&whole.join("mirror").to_string_lossy());
    let addresses = release.addresses().map(|address| format!("\"{address}\""));
    let addresses = addresses.collect::<Vec<_>>().join(", ");
    let (layout, tag) = (out.join("oci").join(&address.name), oci::tag(version));
    let layout = shell_word(&format!("{}:{tag}", layout.display()));
    let lock = lock_file::FILE_NAME;
    let mut files = format!("  {lock}   with the checksums of every platform\n");
    let mut command = format!(
        "tfsmith lock --from {}",
        shell_word(&whole.to_string_lossy())
    );
    if is_signed {
        files = format!(
            "  registry/   serve it at https://{}/\n{files}",
            address.host
        );
    }
    if release.in_opentofu.is_some() {
        files += &format!(
            "  {}/{lock}   the same for OpenTofu\n",
            publish::OPENTOFU_FOLDER
        );
        command = format!("{command}\nOr, in one that OpenTofu runs:\n  {command} --opentofu");
    }
    let settings = match cfg!(windows) {
        true => r"%APPDATA%\terraform.rc or %APPDATA%\tofu.rc",
        false => "~/.terraformrc or ~/.tofurc",
    };
    format!(
        "Packaged {address} {version} for {} in {}:
  release/{version}/   the assets of a release
  mirror/     a filesystem mirror, or served over HTTPS a network mirror
  oci/        for OpenTofu: oras cp --from-oci-layout {layout} REGISTRY/REPOSITORY:{tag}
{files}
To install from the mirror, put this in {settings}:

  provider_installation {{
    filesystem_mirror {{
      path    = {mirror}
      include = [{addresses}]
    }}
    direct {{
      exclude = [{addresses}]
    }}
  }}

Then, in each root module that uses it:
  {command}
",
        platforms.join(", "),
        out.display()
    )
}
