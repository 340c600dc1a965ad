use std::collections::{BTreeMap, BTreeSet};

use syn::UseTree;

use crate::support::sources;

/// Each may use only those before it.
const ORDER: [&str; 12] = [
    "base", "spec", "openapi", "facts", "history", "infer", "resolve", "output", "pipeline",
    "project", "tools", "cli",
];

type Path = Vec<String>;

fn flatten(tree: &UseTree, mut path: Path, found: &mut Vec<Path>) {
    match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            flatten(&step.tree, path, found);
        }
        UseTree::Group(group) => group
            .items
            .iter()
            .for_each(|item| flatten(item, path.clone(), found)),
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            found.push([path, vec![ident.to_string()]].concat());
        }
        UseTree::Glob(_) => found.push(path),
    }
}

/// For each module, the modules of this crate that its `use` lines and `crate::` paths lead to.
fn imports() -> BTreeMap<Path, BTreeSet<Path>> {
    let module = |name: &str| -> Path {
        let steps = name.trim_end_matches(".rs").split('/').skip(1);
        steps
            .filter(|step| *step != "mod")
            .map(str::to_owned)
            .collect()
    };
    let files: BTreeMap<_, _> = sources("src")
        .into_iter()
        .map(|(name, text)| (module(&name), text))
        .collect();
    let mut all = BTreeMap::new();
    for (own, text) in &files {
        let mut paths = Vec::new();
        for item in syn::parse_file(text).unwrap().items {
            if let syn::Item::Use(line) = item {
                flatten(&line.tree, Vec::new(), &mut paths);
            }
        }
        for (at, _) in text
            .match_indices("crate::")
            .filter(|(at, _)| !text[..*at].ends_with(['"', '$']))
        {
            let is_in_path = |c: &char| c.is_alphanumeric() || "_:".contains(*c);
            let path: String = text[at..].chars().take_while(is_in_path).collect();
            paths.push(path.split("::").map(str::to_owned).collect());
        }
        let targets = paths.into_iter().filter_map(|path| {
            let ups = path.iter().take_while(|step| *step == "super").count();
            let whole = match &*path[0] {
                "crate" => path[1..].to_vec(),
                "super" => [&own[..own.len() - ups], &path[ups..]].concat(),
                _ => return None,
            };
            (1..=whole.len())
                .rev()
                .map(|length| whole[..length].to_vec())
                .find(|own| files.contains_key(own))
        });
        all.insert(
            own.clone(),
            targets.filter(|target| target != own).collect(),
        );
    }
    all
}

#[test]
fn the_top_level_modules_import_one_way() {
    let rank = |path: &Path| ORDER.iter().position(|name| *name == path[0]);
    let mut wrong = Vec::new();
    for (own, targets) in imports()
        .iter()
        .filter(|(own, _)| !["lib", "main"].contains(&&*own[0]))
    {
        assert!(rank(own).is_some(), "{own:?} has no place in the order");
        let is_fact =
            |target: &Path| own[0] == "infer" && ["facts", "history"].contains(&&*target[0]);
        let upward = targets
            .iter()
            .filter(|target| rank(target) > rank(own) || is_fact(target));
        wrong.extend(upward.map(|target| format!("{} uses {}", own.join("::"), target.join("::"))));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_files_of_infer_and_resolve_form_no_circle() {
    let mut left = imports();
    left.retain(|own, _| ["infer", "resolve"].contains(&&*own[0]));
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 200);
    // What remains when files that use no other, or that no other uses, are taken away.
    loop {
        let before = left.clone();
        left.retain(|own, targets| {
            targets.iter().any(|target| before.contains_key(target))
                && before.values().any(|other| other.contains(own))
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert!(
        left.is_empty(),
        "{:#?}",
        Vec::from_iter(left.keys().map(|own| own.join("::")))
    );
}
