//! A provider's zip, and the two kinds of hash that lock files hold.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Write};
use std::path::Path;

use base64::Engine;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipArchive, ZipWriter};

pub struct Archive {
    pub bytes: Vec<u8>,
    /// Of its contents, so that it holds for the unpacked folder too.
    pub h1: String,
}

impl Archive {
    /// The same bytes on any machine, at any time. It has no entries for folders, which would
    /// count in the zip's `h1:` and not in the unpacked folder's.
    pub fn pack(name: &str, binary: &[u8], beside: &[(String, String)]) -> io::Result<Self> {
        let (mut zip, mut digests) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeMap::new());
        let others = (beside.iter()).map(|(name, text)| (&**name, text.as_bytes(), 0o644));
        for (name, bytes, mode) in [(name, binary, 0o755)].into_iter().chain(others) {
            let options = SimpleFileOptions::default()
                .last_modified_time(DateTime::default())
                .system(System::Unix)
                .unix_permissions(mode);
            zip.start_file(name, options)?;
            zip.write_all(bytes)?;
            digests.insert(name.to_owned(), sha256(bytes));
        }
        Ok(Self {
            bytes: zip.finish()?.into_inner(),
            h1: h1(&digests),
        })
    }

    pub fn read(path: &Path) -> io::Result<Self> {
        let (bytes, mut files) = (std::fs::read(path)?, BTreeMap::new());
        let mut zip = ZipArchive::new(Cursor::new(&bytes))?;
        for index in 0..zip.len() {
            let (mut file, mut digest) = (zip.by_index(index)?, Sha256::new());
            // The CLIs record the hash of the unpacked folder, in which a folder counts for nothing.
            if !file.is_dir() {
                io::copy(&mut file, &mut digest)?;
                files.insert(
                    String::from_utf8_lossy(file.name_raw()).into_owned(),
                    format!("{:x}", digest.finalize()),
                );
            }
        }
        Ok(Self {
            h1: h1(&files),
            bytes,
        })
    }

    pub fn zh(&self) -> String {
        format!("zh:{}", sha256(&self.bytes))
    }
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// From each file's path and its SHA-256.
fn h1(files: &BTreeMap<String, String>) -> String {
    let lines: String = files
        .iter()
        .map(|(path, digest)| format!("{digest}  {path}\n"))
        .collect();
    format!(
        "h1:{}",
        base64::engine::general_purpose::STANDARD.encode(Sha256::digest(lines))
    )
}

pub fn h1_of_folder(folder: &Path) -> io::Result<String> {
    fn collect(
        folder: &Path,
        prefix: &str,
        files: &mut BTreeMap<String, String>,
    ) -> io::Result<()> {
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            let name = format!("{prefix}{}", entry.file_name().display());
            match entry.file_type()?.is_dir() {
                true => collect(&entry.path(), &format!("{name}/"), files)?,
                false => _ = files.insert(name, sha256(&std::fs::read(entry.path())?)),
            }
        }
        Ok(())
    }
    let mut files = BTreeMap::new();
    collect(folder, "", &mut files).map(|()| h1(&files))
}
