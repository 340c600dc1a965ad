//! Seeded property tests. A failure names its seed.

mod codecs;
#[cfg(feature = "rest")]
mod random;
#[cfg(feature = "rest")]
mod server;
#[cfg(feature = "rest")]
mod settling;
#[cfg(feature = "rest")]
mod validity;

/// `SEEDS=100000 cargo test -p tfsmith-runtime` searches further.
fn each_seed(usual: u64, test: impl Fn(&mut fastrand::Rng)) {
    let count = std::env::var("SEEDS").map_or(usual, |text| text.parse().unwrap());
    let failed = (0..count).filter(|&seed| {
        let run = std::panic::AssertUnwindSafe(|| test(&mut fastrand::Rng::with_seed(seed)));
        std::panic::catch_unwind(run).is_err()
    });
    assert_eq!(
        failed.take(10).collect::<Vec<_>>(),
        [0; 0],
        "these seeds failed"
    );
}
