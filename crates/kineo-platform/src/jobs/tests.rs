//! Each kind of job, on threads and then again inline.

use std::hint::black_box;
use std::process::Command;
use std::sync::mpsc::channel;
use std::thread::{self, ThreadId};

use super::*;

/// Notes the thread that a test runs on, to check that inline jobs stay there.
#[derive(Clone, Copy)]
struct Caller(ThreadId);

impl Caller {
    fn new() -> Caller {
        Caller(thread::current().id())
    }

    fn check<T>(self, result: T) -> T {
        assert!(!is_inline() || thread::current().id() == self.0);
        result
    }
}

#[test]
fn forks_give_their_results_in_order() {
    let caller = Caller::new();
    assert_eq!(join(|| caller.check(1), || caller.check("b")), (1, "b"));
    let items = Vec::from_iter(0..500);
    assert!(map(&items, |it| caller.check(it * 2)).into_iter().eq((0..1000).step_by(2)));
    parallel::each(items.iter(), |_| caller.check(()));
}

#[test]
fn a_sort_keeps_the_order_of_equal_items() {
    let (caller, mut items) = (Caller::new(), Vec::from_iter(0..20_000));
    sort_by_key(&mut items, |it| caller.check(it % 2));
    assert!(items.into_iter().eq((0..20_000).step_by(2).chain((1..20_000).step_by(2))));
}

#[test]
fn a_background_job_leaves_the_caller_unless_it_is_inline() {
    let (background, (tell, told)) = (Background::new("test"), channel());
    background.queue(move || tell.send(thread::current().id()).unwrap());
    assert_eq!(told.recv().unwrap() == thread::current().id(), is_inline());
}

#[test]
fn a_job_gets_the_stack_that_it_asks_for_and_its_panic_is_caught() {
    fn descend(levels: u32) -> u32 {
        let frame = black_box([1_u8; 1 << 16]);
        if levels == 0 { 0 } else { descend(levels - 1) + u32::from(black_box(&frame)[0]) }
    }
    let caller = Caller::new();
    // At least 16 MiB, where a test's thread has 2.
    assert_eq!(with_stack(128 << 20, || caller.check(descend(256))).unwrap(), Some(256));
    assert_eq!(with_stack(1 << 20, || panic!("on purpose")).unwrap(), None::<()>);
}

#[test]
fn a_producer_gives_all_its_results_and_then_ends_even_by_a_panic() {
    for panics in [false, true] {
        let caller = Caller::new();
        let mut producer = Producer::start("test", 2, |output| async move {
            for result in 0..10 {
                output.send(caller.check(result)).await;
            }
            assert!(!panics, "on purpose");
        });
        assert!(std::iter::from_fn(|| producer.receive()).eq(0..10));
        assert!(producer.try_receive().is_err());
    }
}

#[test]
fn an_endless_producer_ends_when_it_is_dropped() {
    let (alive, ended) = channel::<()>();
    let mut producer = Producer::start("test", 2, |output| async move {
        while output.send(7).await.is_some() {}
        drop(alive);
    });
    assert_eq!(producer.receive(), Some(7));
    drop(producer);
    assert!(ended.recv().is_err());
}

#[test]
fn the_tests_of_jobs_pass_inline_too() {
    if env::var_os(VARIABLE).is_some_and(|value| value == "inline") {
        return assert!(is_inline());
    }
    let mut again = Command::new(env::current_exe().unwrap());
    let output = again.arg("jobs::").env(VARIABLE, "inline").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains("pass_inline_too ... ok"), "{said}");
}
