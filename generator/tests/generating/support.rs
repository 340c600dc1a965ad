use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;

/// One resource, `pet`, in few lines.
pub const PETS: &str = r#"openapi: 3.0.3
info: { title: Pets, version: "1" }
paths:
  /pets:
    post:
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
      responses: { "201": { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } } }
  /pets/{id}:
    get:
      responses: { "200": { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } } }
    put:
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
    delete: {}
components:
  schemas:
    Pet:
      required: [name]
      properties:
        id: { type: string, readOnly: true }
        name: { type: string, description: Größe }
        age: { type: integer, maximum: 99999999999999999999999 }
"#;

/// A temporary folder to run `tfsmith` in.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With `openapi.yaml`, and a `tfsmith.yaml` that ends in `more`.
    pub fn pets(more: &str) -> Self {
        let project = Self::new();
        project.write("openapi.yaml", PETS);
        project.configure(more);
        project
    }

    pub fn configure(&self, more: &str) {
        self.write(
            "tfsmith.yaml",
            format!("name: pets\nspec: openapi.yaml\nout: out\n{more}"),
        );
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "{name} lacks {old}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsmith"));
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Standard output and standard error of a run that must end with `status`.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, error] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "tfsmith {line}\n{out}{error}"
        );
        (out, error)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Json {
        self.ok(line).parse().unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, expected: &[&str]) {
        assert_says(&self.run(line, 1).1, expected);
    }
}

#[track_caller]
pub fn assert_says(text: &str, expected: &[&str]) {
    for part in expected {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The text of every file below `folder`, by relative path.
pub fn files(folder: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_file() {
            // The manual has a picture.
            let bytes = fs::read(entry.path()).unwrap();
            found.insert(name, String::from_utf8_lossy(&bytes).into_owned());
        } else if name != "target" && name != ".terraform" {
            found.extend(
                files(&entry.path())
                    .into_iter()
                    .map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        }
    }
    found
}
