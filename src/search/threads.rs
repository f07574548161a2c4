//! Spreads work over threads. Where no thread can be had, the caller's does all of it in turn.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is passed on when its thread is joined, so a poisoned lock need not raise another.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `own` on this thread, while `help` works on each item on a thread of its own.
/// `own` must not wait for the helpers, which may only begin once it is done.
#[cfg(feature = "system")]
pub(crate) fn alongside<A, T: Send, R: Send>(
    own: impl FnOnce() -> A,
    items: impl IntoIterator<Item = T>,
    help: impl Fn(T) -> R + Sync,
) -> (A, Vec<R>) {
    let items: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
    if items.is_empty() {
        return (own(), Vec::new());
    }
    let help = |item: &Mutex<Option<T>>| locked(item).take().map(&help);
    std::thread::scope(|scope| {
        let spawn = |item| std::thread::Builder::new().spawn_scoped(scope, move || help(item)).ok();
        let helpers: Vec<_> = items.iter().map(spawn).collect();
        let own = own();
        let helped = helpers.into_iter().zip(&items).filter_map(|(helper, item)| match helper {
            Some(helper) => helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            None => help(item),
        });
        (own, helped.collect())
    })
}

#[cfg(not(feature = "system"))]
pub(crate) fn alongside<A, T, R>(
    own: impl FnOnce() -> A,
    items: impl IntoIterator<Item = T>,
    help: impl Fn(T) -> R,
) -> (A, Vec<R>) {
    (own(), items.into_iter().map(help).collect())
}

/// Works on all the items at once, the first on this thread.
pub(crate) fn each<T: Send, R: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut items = items.into_iter();
    let first = items.next();
    let (first, others) = alongside(|| first.map(&work), items, &work);
    first.into_iter().chain(others).collect()
}

/// Does the jobs `0..count` on so many threads, and gives `take` each result as soon as it has had
/// those before. Once `take` breaks, no more jobs are begun and it is given nothing more.
pub(crate) fn in_order<R: Send, B: Send>(
    count: usize,
    threads: usize,
    job: impl Fn(usize) -> R + Sync,
    take: impl FnMut(R) -> ControlFlow<B> + Send,
) -> ControlFlow<B> {
    let next = AtomicUsize::new(0);
    let queue = Mutex::new((BTreeMap::new(), 0, take));
    let work = |_| {
        while let Ok(index) = next.fetch_update(Relaxed, Relaxed, |index| (index < count).then(|| index + 1)) {
            let result = job(index);
            let (waiting, due, take) = &mut *locked(&queue);
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(due) {
                if let ControlFlow::Break(reason) = take(result) {
                    next.store(count, Relaxed);
                    return Some(reason);
                }
                *due += 1;
            }
        }
        None
    };
    let reason = each(0..threads.clamp(1, count.max(1)), work).into_iter().flatten().next();
    reason.map_or(ControlFlow::Continue(()), ControlFlow::Break)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_come_in_order_and_end_at_a_break() {
        for threads in [1, 4] {
            let mut taken = Vec::new();
            let take = |square| {
                taken.push(square);
                if square < 2500 { ControlFlow::Continue(()) } else { ControlFlow::Break(square) }
            };
            assert_eq!(in_order(usize::MAX, threads, |index| index * index, take), ControlFlow::Break(2500));
            assert_eq!(taken, each(0..=50, |index| index * index));
        }
    }
}
