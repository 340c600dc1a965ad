//! Seeded property tests. A failure names its seed.

mod codecs;
#[cfg(feature = "rest")]
mod dynamic;
#[cfg(feature = "rest")]
mod keeping;
#[cfg(feature = "rest")]
mod object;
#[cfg(feature = "rest")]
mod random;
#[cfg(feature = "rest")]
mod server;
#[cfg(feature = "rest")]
mod settling;
#[cfg(feature = "rest")]
mod validity;

/// `SEEDS=100000 cargo test -p tfsmith-runtime` searches further, and `SEED=7` runs that one alone.
fn each_seed(usual: u64, test: impl Fn(&mut fastrand::Rng)) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse().unwrap());
    let all = 0..setting("SEEDS").unwrap_or(usual);
    let seeds = setting("SEED").map_or(all, |seed| seed..seed + 1);
    let failed = seeds.filter(|&seed| {
        let run = std::panic::AssertUnwindSafe(|| test(&mut fastrand::Rng::with_seed(seed)));
        std::panic::catch_unwind(run).is_err()
    });
    assert_eq!(
        failed.take(10).collect::<Vec<_>>(),
        [0; 0],
        "these seeds failed"
    );
}
