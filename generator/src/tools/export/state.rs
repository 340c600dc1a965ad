//! The objects that Terraform's state files hold already.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value as Json;

use crate::base::problem::Problem;
use crate::spec::{Equivalence, Resource, Spec};

#[derive(Deserialize)]
struct File {
    version: u32,
    resources: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    module: Option<String>,
    mode: String,
    r#type: String,
    name: String,
    instances: Vec<Instance>,
}

#[derive(Deserialize)]
struct Instance {
    #[serde(default)]
    attributes: Json,
}

/// Both sets are by a resource's position.
#[derive(Default)]
pub struct Managed {
    objects: HashSet<(usize, String)>,
    /// The labels that root modules use.
    pub labels: HashSet<(usize, String)>,
}

impl Managed {
    pub fn read(spec: &Spec, paths: &[PathBuf]) -> Result<Self, Problem> {
        let mut managed = Self::default();
        for path in paths {
            let bytes =
                std::fs::read(path).map_err(|error| Problem::io(path, "be read", &error))?;
            // The parser's own message could quote a secret.
            let file = serde_json::from_slice::<File>(&bytes).ok();
            let file = file.filter(|file| file.version == 4).ok_or_else(|| {
                let remedy = "give a file that holds what `terraform state pull` prints";
                Problem::new(path.display(), "is not a state file of version 4", remedy)
            })?;
            for entry in file
                .resources
                .iter()
                .filter(|entry| entry.mode == "managed")
            {
                managed.add(spec, entry).map_err(|attribute| {
                    let fault = format!("{}.{} has no `{attribute}`", entry.r#type, entry.name);
                    let remedy =
                        "run `terraform apply -refresh-only` with this version of the provider";
                    Problem::new(path.display(), fault, remedy)
                })?;
            }
        }
        Ok(managed)
    }

    /// Fails with the name of an identifying attribute that an instance lacks.
    fn add(&mut self, spec: &Spec, entry: &Entry) -> Result<(), String> {
        let is_its_type = |resource: &Resource| spec.type_name(resource) == entry.r#type;
        let Some(position) = spec.resources.iter().position(is_its_type) else {
            return Ok(());
        };
        let resource = &spec.resources[position];
        for Instance { attributes } in &entry.instances {
            if let Some(names) = resource.missing_from_import_id(attributes) {
                return Err(names.join("."));
            }
            (self.objects).insert((position, identity(spec, resource, attributes)));
        }
        if entry.module.is_none() {
            self.labels.insert((position, entry.name.clone()));
        }
        Ok(())
    }

    pub fn has(&self, spec: &Spec, resource: usize, attributes: &Json) -> bool {
        let identity = identity(spec, &spec.resources[resource], attributes);
        self.objects.contains(&(resource, identity))
    }
}

/// State keeps the user's spelling of a key, where the server may have changed its case.
fn identity(spec: &Spec, resource: &Resource, attributes: &Json) -> String {
    let key = spec.attribute_at(&resource.attributes, &resource.key);
    let id = resource.import_id_of(attributes);
    match key.and_then(|key| key.equivalence) {
        Some(Equivalence::Case | Equivalence::Spelling) => id.to_lowercase(),
        _ => id,
    }
}
