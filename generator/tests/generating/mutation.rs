//! Damaged documents give a crate or an error, and never a panic.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use tfsmith::config::ConfigFile;
use tfsmith::load::{Location, Text};
use tfsmith::pipeline::Input;

fn pointers(node: &Json, here: String, found: &mut Vec<String>) {
    for (key, child) in node.as_object().into_iter().flatten() {
        pointers(
            child,
            format!("{here}/{}", key.replace('~', "~0").replace('/', "~1")),
            found,
        );
    }
    for (index, child) in node.as_array().into_iter().flatten().enumerate() {
        pointers(child, format!("{here}/{index}"), found);
    }
    found.push(here);
}

fn mutate(rng: &mut Rng, tree: &mut Json) {
    let mut all = Vec::new();
    pointers(tree, String::new(), &mut all);
    let [place, other] = [(); 2].map(|()| rng.choice(&all).unwrap());
    let reference = json!({ "$ref": format!("#{other}") });
    let text = rng
        .choice([
            "",
            "{",
            "/{}/{a}{b}",
            "../x",
            "self",
            "é\u{0}\"*/",
            "${x}",
            "0",
            "array",
            "/a/{id}",
        ])
        .unwrap();
    let copy = tree.pointer(other).unwrap().clone();
    let node = tree.pointer_mut(place).unwrap();
    match (rng.u8(..8), node) {
        (0 | 1, Json::Object(entries)) if !entries.is_empty() => {
            let key = entries
                .keys()
                .nth(rng.usize(..entries.len()))
                .unwrap()
                .clone();
            let value = entries.shift_remove(&key).unwrap();
            entries.extend(rng.bool().then(|| (text.to_owned(), value)));
        }
        (2, node) => *node = copy,
        (3, node) => *node = reference,
        (4, node) => {
            *node = json!({ *rng.choice(&["allOf", "oneOf", "anyOf"]).unwrap(): [reference, node.take()] })
        }
        (5, node) => *node = text.into(),
        (_, node) => {
            *node = rng
                .choice([
                    json!(null),
                    json!(-1),
                    json!(1e308),
                    json!(true),
                    json!([]),
                    json!({}),
                ])
                .unwrap()
        }
    }
}

/// `SEEDS=100000 cargo test --test generating mutat` searches further.
#[test]
fn no_mutation_panics_or_gives_a_specification_that_cannot_be_emitted() {
    let text = |content| Text {
        location: Location::File("nowhere/document".into()),
        content,
    };
    let documents = [
        "shapes/openapi.yaml",
        "swagger/openapi.yaml",
        "patterns/openapi.yaml",
        "names/openapi.yaml",
        "lab/openapi.yaml",
        "split/provider/provider_code_spec.json",
    ]
    .map(|name| {
        let content =
            std::fs::read_to_string(xtask::root().join("tests/snapshots").join(name)).unwrap();
        text(content).parse(&mut Vec::new()).unwrap()
    });
    let build = |text: &Text, history| {
        let input = Input {
            name: Some("mutant".into()),
            history,
            ..Input::default()
        };
        input.build_from(
            &ConfigFile::default(),
            text,
            text.parse(&mut Vec::new())?,
            None,
            Vec::new(),
        )
    };
    let (seeds, mut built) = (
        std::env::var("SEEDS").map_or(240, |text| text.parse().unwrap()),
        0,
    );
    for seed in 0..seeds {
        let (mut rng, mut tree) = (
            Rng::with_seed(seed),
            documents[seed as usize % documents.len()].clone(),
        );
        (0..rng.u8(1..8)).for_each(|_| mutate(&mut rng, &mut tree));
        let run = std::panic::AssertUnwindSafe(|| {
            let document = text(tree.to_string());
            let first = build(&document, None).ok()?;
            let second = build(&document, Some(first.next_lock())).unwrap();
            let spec = first.spec;
            assert_eq!(second.spec, spec, "the lock changes the provider");
            tfsmith::emit::emit(&spec, &Default::default()).unwrap();
            assert_eq!(
                build(&text(tfsmith::spec::to_text(&spec)), None)
                    .unwrap()
                    .spec,
                spec
            );
            Some(())
        });
        built += std::panic::catch_unwind(run)
            .unwrap_or_else(|_| panic!("seed {seed} failed"))
            .iter()
            .count() as u64;
    }
    assert!(
        built > seeds / 2,
        "only {built} mutants got as far as emitting"
    );
}
