//! How `package` gets each platform's program: as a prebuilt engine, or by compiling the crate.

use std::path::{Path, PathBuf};

use semver::Version;

use crate::base::problem::{Problem, Problems, Result, printable};
use crate::project::Project;
use crate::tools::release::engines::{self, Engines};
use crate::tools::release::{Platform, build};
use crate::tools::serve;

#[derive(clap::Args)]
pub struct Making {
    /// A platform to package; may be repeated [default: linux and darwin on amd64 and arm64, and windows_amd64, where there is an engine or a toolchain]
    #[arg(long, value_name = "OS_ARCH")]
    pub target: Vec<Platform>,
    /// Compile the crate with cargo, even if a prebuilt engine could run it
    #[arg(long)]
    build: bool,
    /// Where the prebuilt engines and their SHA256SUMS are [default: this tfsmith's release]
    #[arg(long, value_name = "DIR_OR_URL", conflicts_with = "build")]
    engines: Option<PathBuf>,
}

/// What goes in one platform's zip.
pub struct Program {
    pub platform: Platform,
    pub bytes: Vec<u8>,
    /// Where it was read, for messages.
    pub origin: String,
    /// The files that an engine needs, by name.
    pub beside: Vec<(String, String)>,
}

impl Program {
    fn read(platform: &Platform, path: &Path) -> Result<Self, Problem> {
        Ok(Self {
            platform: platform.clone(),
            bytes: std::fs::read(path).map_err(|error| Problem::io(path, "be read", &error))?,
            origin: path.display().to_string(),
            beside: Vec::new(),
        })
    }

    /// A script may have taken it out of another package, and left the specification behind.
    pub fn given(platform: &Platform, path: &Path) -> Result<Self, Problem> {
        let program = Self::read(platform, path)?;
        match engines::is_engine(&program.bytes) {
            true => Err(Problem::new(
                path.display(),
                "is tfsmith's engine, which is not a provider without its specification",
                "to get a binary that runs by itself, pass --build to the `tfsmith package` that made it",
            )),
            false => Ok(program),
        }
    }
}

impl Making {
    /// For a run that only packs binaries that were built elsewhere.
    pub fn refuse_flags(&self) -> Result<(), Problem> {
        let flag = match (self.build, &self.engines) {
            (true, _) => "--build",
            (_, Some(_)) => "--engines",
            _ => return Ok(()),
        };
        let remedy = "remove it, or name the other platforms with --target";
        Err(Problem::new(
            flag,
            "has no effect with --binary alone",
            remedy,
        ))
    }

    /// A usual platform that cannot be had is a warning. One that was asked for is an error.
    pub fn programs(
        &self,
        project: &Project,
        version: &Version,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Program>> {
        let (mut programs, mut to_compile) = (Vec::new(), Vec::new());
        match (self.reason_to_compile(project)?, &project.spec) {
            (None, Some(spec)) => {
                let engines = Engines::new(self.engines.as_deref())?;
                let beside = Vec::from(serve::packaged(spec, version.to_string()));
                for platform in self.platforms() {
                    match engines.get(&platform)? {
                        Ok(engine) => {
                            let origin = engine.origin.to_string();
                            eprintln!(
                                "Packing {platform} with no compiler, from the engine {}",
                                printable(&origin)
                            );
                            warnings.extend(engine.is_own.then(|| not_static(&platform)).flatten());
                            programs.push(Program {
                                platform,
                                bytes: engine.bytes,
                                origin,
                                beside: beside.clone(),
                            });
                        }
                        Err(reason) => to_compile
                            .push((platform, format!("there is no prebuilt engine: {reason}"))),
                    }
                }
            }
            (reason, _) => {
                let reason = reason.unwrap_or_default();
                if self.engines.is_some() {
                    let message = format!("cannot be used for this provider, because {reason}");
                    return Err(Problem::new("--engines", message, "remove it").into());
                }
                let platforms = self.platforms().into_iter();
                to_compile.extend(platforms.map(|platform| (platform, reason.clone())));
            }
        }

        let (mut commands, mut missing) = (Vec::new(), Vec::new());
        if to_compile.is_empty() || build::has_rust() {
            for (platform, reason) in to_compile {
                match build::command(project, &platform) {
                    Ok(command) => commands.push((platform, reason, command)),
                    Err(problem) => missing.push(problem),
                }
            }
        } else {
            missing.push(no_rust(&to_compile));
        }
        if programs.is_empty() && commands.is_empty() || !self.target.is_empty() {
            Problems::check(std::mem::take(&mut missing))?;
        }
        warnings.append(&mut missing);
        let total = commands.len();
        for (index, (platform, reason, command)) in commands.into_iter().enumerate() {
            let reason = printable(&reason);
            eprintln!(
                "[{}/{total}] Compiling {platform}, because {reason}",
                index + 1
            );
            let binary = build::binary(project, &platform, command)?;
            programs.push(Program::read(&platform, &binary)?);
        }
        Ok(programs)
    }

    fn platforms(&self) -> Vec<Platform> {
        let mut platforms = match self.target.is_empty() {
            true => build::USUAL.iter().flat_map(|name| name.parse()).collect(),
            false => self.target.clone(),
        };
        platforms.sort();
        platforms.dedup();
        platforms
    }

    fn reason_to_compile(&self, project: &Project) -> Result<Option<String>> {
        if self.build {
            return Ok(Some("--build is given".into()));
        }
        let runtime = (project.spec.as_ref()).and_then(|spec| spec.provider.runtime.as_ref());
        let own_runtime = runtime.map(|_| "tfsmith.yaml names its own `runtime`".into());
        Ok(serve::obstacle(project)?.or(own_runtime))
    }
}

/// One problem for all the platforms that would have to be compiled, each with its reason.
fn no_rust(platforms: &[(Platform, String)]) -> Problem {
    let names = Vec::from_iter(platforms.iter().map(|(platform, _)| platform.to_string()));
    let reason = platforms.first().map_or("", |(_, reason)| reason);
    Problem::new(
        names.join(", "),
        format!("cannot be packaged: Rust is not installed, and {reason}"),
        "install Rust, or pass --binary OS_ARCH=FILE; a provider with no code of its own can also use --engines",
    )
}

/// `cargo install` links the system's C library, and a release of tfsmith does not.
fn not_static(platform: &Platform) -> Option<Problem> {
    cfg!(all(target_os = "linux", not(target_feature = "crt-static"))).then(|| {
        Problem::new(
            platform,
            "has this machine's engine, which needs the same C library or a newer one",
            "for a program that runs on any Linux, pass --build, or --engines with a folder of a release's engines",
        )
    })
}
