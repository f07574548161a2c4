//! A progress bar for long searches.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use crate::search::Progress;

const TICK: Duration = Duration::from_millis(150);

/// Does the work, and shows its progress if it takes a while and standard error is a terminal.
pub(in crate::front::cli) fn watching<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {bar:20} {elapsed:>3}  {wide_msg}");
    let bar = ProgressBar::new(1).with_style(style.expect("the template is sound"));
    if bar.is_hidden() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                show(progress, &bar);
            }
            bar.finish_and_clear();
        });
        let result = work();
        drop(working);
        result
    })
}

fn show(progress: &Progress, bar: &ProgressBar) {
    let Progress { nodes, listed, followed, parts, parts_done } = progress;
    let [nodes, listed, followed, parts, parts_done] =
        [nodes, listed, followed, parts, parts_done].map(|n| n.load(Relaxed));
    let (done, whole, detail) = match (listed, parts_done) {
        (1.., 0) => (followed, listed, format!(", {} positions listed", HumanCount(listed))),
        (_, 1..) => (parts_done, parts, ", the winner is known".to_owned()),
        _ => (0, 1, String::new()),
    };
    bar.update(|state| {
        state.set_len(whole);
        state.set_pos(done);
    });
    bar.set_message(format!("{} moves tried{detail}", HumanCount(nodes)));
    bar.tick();
}
