//! The shape of the imports, in the generator and in the runtime.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proc_macro2::{TokenStream, TokenTree};
use syn::UseTree;

use crate::support::sources;

/// The generator's modules. Each may use only those before it.
const ORDER: [&str; 13] = [
    "base", "spec", "openapi", "facts", "history", "infer", "resolve", "output", "pipeline",
    "project", "tools", "cli", "bin",
];

type Path = Vec<String>;
/// For each file, by its module's path, the files that define what it uses.
type Imports = BTreeMap<Path, BTreeSet<Path>>;

#[derive(Default)]
struct File {
    /// The path of each name that a `use` line brings in.
    names: BTreeMap<String, Path>,
    /// The paths that its code needs. A `pub use` of a name only passes that name on.
    needs: Vec<Path>,
}

impl File {
    fn parse(text: &str) -> Self {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let mut file = Self::default();
        for item in syn::parse_file(code).unwrap().items {
            if let syn::Item::Use(line) = item {
                let is_private = matches!(line.vis, syn::Visibility::Inherited);
                file.add_use(&line.tree, Vec::new(), is_private);
            }
        }
        file.add_paths(code.parse().unwrap());
        file
    }

    fn add_use(&mut self, tree: &UseTree, mut path: Path, is_private: bool) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_private);
            }
            UseTree::Group(group) => {
                let items = group.items.iter();
                return items.for_each(|item| self.add_use(item, path.clone(), is_private));
            }
            UseTree::Glob(_) => return self.needs.push(path),
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(renamed) => (&renamed.ident, &renamed.rename),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        let name = match name == "self" {
            true => path.last().unwrap().clone(),
            false => name.to_string(),
        };
        if is_private {
            self.needs.push(path.clone());
        }
        self.names.insert(name, path);
    }

    /// Adds the paths and type names outside the `use` lines, inside macros too.
    fn add_paths(&mut self, tokens: TokenStream) {
        let mut paths: Vec<Path> = Vec::new();
        let (mut colons, mut is_in_use) = (0, false);
        for token in tokens {
            match &token {
                TokenTree::Punct(mark) if mark.as_char() == ';' => is_in_use = false,
                TokenTree::Ident(word) if word == "use" => is_in_use = true,
                _ if is_in_use => {}
                TokenTree::Group(group) => self.add_paths(group.stream()),
                TokenTree::Ident(word) => match paths.last_mut() {
                    Some(path) if colons == 2 => path.push(word.to_string()),
                    _ => paths.push(vec![word.to_string()]),
                },
                _ => {}
            }
            colons = match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons + 1,
                _ => 0,
            };
        }
        // A single word in lower case is a variable, even if a module has the same name.
        paths.retain(|path| path.len() > 1 || path[0].starts_with(char::is_uppercase));
        self.needs.extend(paths);
    }
}

/// The file that defines what `path` means in the module `from`, following re-exports.
fn home(files: &BTreeMap<Path, File>, from: &[String], path: &[String]) -> Path {
    let Some((first, rest)) = path.split_first() else {
        return from.to_vec();
    };
    let child = [from, &path[..1]].concat();
    match (&**first, files[from].names.get(first)) {
        ("crate", _) => home(files, &[], rest),
        ("self", _) => home(files, from, rest),
        ("super", _) => home(files, &from[..from.len().saturating_sub(1)], rest),
        _ if files.contains_key(&child) => home(files, &child, rest),
        (_, Some(used)) if used[0] != *first => home(files, from, &[used, rest].concat()),
        _ => from.to_vec(),
    }
}

/// A file may use what the modules around it define, so those are left out.
fn imports(folder: &str) -> Imports {
    let module = |name: &str| -> Path {
        let steps = name[folder.len() + 1..].trim_end_matches(".rs").split('/');
        let steps = steps.filter(|step| !["mod", "lib"].contains(step));
        steps.map(str::to_owned).collect()
    };
    let files: BTreeMap<_, _> = sources(folder)
        .iter()
        .filter(|(name, _)| !name.ends_with("tests.rs") && !name.ends_with("/main.rs"))
        .map(|(name, text)| (module(name), File::parse(text)))
        .collect();
    let targets = |module: &Path, file: &File| {
        let homes = file.needs.iter().map(|path| home(&files, module, path));
        homes.filter(|home| !module.starts_with(home)).collect()
    };
    files
        .iter()
        .map(|(module, file)| (module.clone(), targets(module, file)))
        .collect()
}

/// The shortest chain of imports that leads from `start` back to it.
fn circle<'a>(imports: &'a Imports, start: &'a Path) -> Option<Vec<&'a Path>> {
    let (mut chains, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(chain) = chains.pop_front() {
        for target in &imports[*chain.last().unwrap()] {
            if target == start {
                return Some(chain);
            }
            if seen.insert(target) {
                chains.push_back([&chain[..], &[target]].concat());
            }
        }
    }
    None
}

#[track_caller]
fn assert_no_circle(folder: &str) {
    let imports = imports(folder);
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > 300);
    let circles: Vec<_> = imports
        .keys()
        .filter_map(|start| circle(&imports, start))
        .map(|files| Vec::from_iter(files.iter().map(|file| file.join("::"))).join(" -> "))
        .collect();
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn the_top_level_modules_import_one_way() {
    let rank = |path: &Path| ORDER.iter().position(|name| *name == path[0]);
    let mut wrong = Vec::new();
    for (file, targets) in imports("src").iter().filter(|(file, _)| !file.is_empty()) {
        assert!(rank(file).is_some(), "{file:?} has no place in the order");
        let is_fact =
            |target: &Path| file[0] == "infer" && ["facts", "history"].contains(&&*target[0]);
        let upward = targets
            .iter()
            .filter(|target| rank(target) > rank(file) || is_fact(target));
        wrong
            .extend(upward.map(|target| format!("{} uses {}", file.join("::"), target.join("::"))));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_files_of_the_generator_form_no_circle() {
    assert_no_circle("src");
}

#[test]
fn the_files_of_the_runtime_form_no_circle() {
    assert_no_circle("../runtime/src");
}
