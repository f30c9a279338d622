use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::sleep;

use crate::Client;
use crate::callbacks::{Callbacks, Job};
use crate::generated::messages;

type Seen = Arc<Mutex<Vec<String>>>;

fn queue(limit: usize) -> (Callbacks, Seen) {
    let seen = Seen::default();
    let warnings = seen.clone();
    let builder =
        Client::builder().max_queued_callbacks(limit).on_warning(move |text| warnings.lock().unwrap().push(text));
    (Callbacks::new(Arc::new(builder.settings)), seen)
}

fn note(seen: &Seen, text: &'static str) -> Job {
    let seen = seen.clone();
    Box::pin(async move { seen.lock().unwrap().push(text.to_owned()) })
}

#[tokio::test]
async fn a_full_queue_drops_the_newest_jobs_and_says_how_many() {
    let (callbacks, seen) = queue(2);
    for text in ["a", "b", "c", "d", "e"] {
        callbacks.push(note(&seen, text));
    }
    assert!(seen.lock().unwrap().is_empty());
    callbacks.close(sleep(Duration::from_secs(60))).await;
    assert_eq!(*seen.lock().unwrap(), ["a", "b", &messages::callbacks_dropped(3)]);
}

#[tokio::test]
async fn a_panic_is_a_warning_and_does_not_stop_the_next_job() {
    let (callbacks, seen) = queue(2);
    callbacks.push(Box::pin(async { panic!("first") }));
    callbacks.push(note(&seen, "second"));
    callbacks.close(sleep(Duration::from_secs(60))).await;
    assert_eq!(*seen.lock().unwrap(), [&messages::callback_failed("first"), "second"]);
}

#[tokio::test]
async fn closing_ends_a_job_that_never_returns() {
    let (callbacks, _) = queue(2);
    let (held, released) = tokio::sync::oneshot::channel::<()>();
    callbacks.push(Box::pin(async move {
        let _held = held;
        std::future::pending().await
    }));
    callbacks.close(sleep(Duration::from_millis(10))).await;
    assert!(tokio::time::timeout(Duration::from_secs(60), released).await.is_ok());
}
