//! Spreads work on many files over the machine's cores.

use std::thread;

/// As deep as the stages before this one may recurse.
const STACK: usize = 64 << 20;
/// Fewer items than this are not worth a thread.
const LEAST: usize = 16;

/// `work` on each item, in their order.
pub fn map<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let each = items.len().div_ceil(cores).max(LEAST);
    let all = |part: &[T]| part.iter().map(&work).collect::<Vec<_>>();
    thread::scope(|scope| {
        let start = |part| {
            let builder = thread::Builder::new().stack_size(STACK);
            (part, builder.spawn_scoped(scope, move || all(part)))
        };
        let started: Vec<_> = items.chunks(each).map(start).collect();
        let finished = started.into_iter().flat_map(|(part, thread)| match thread {
            Ok(thread) => (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => all(part),
        });
        finished.collect()
    })
}
