//! Each of these does what its namesake in bench/internal/edo/patterns.go does.

use crate::{workloads::each, Job};
use std::time::Duration;
use tokio::sync::{broadcast, mpsc, watch};
use tokio::{task, time};

pub async fn requests(j: Job, limit: Duration, answered: bool) -> usize {
    each(j.tasks, move |_| async move {
        let (mut done, mut cleaned) = (0, 0);
        for _ in 0..j.times {
            done += (time::timeout(limit, request(answered, &mut cleaned)).await.is_ok() == answered) as usize;
        }
        done.min(cleaned)
    })
    .await
}

async fn request(answered: bool, cleaned: &mut usize) {
    let _cleanup = Cleanup(cleaned);
    if answered {
        task::yield_now().await
    } else {
        std::future::pending().await
    }
}

struct Cleanup<'a>(&'a mut usize);

impl Drop for Cleanup<'_> {
    fn drop(&mut self) {
        *self.0 += 1;
    }
}

pub async fn select_loop(j: Job) -> usize {
    let ((_left, mut lefts), (_right, mut rights)) = (ones(j.times), ones(j.times));
    let (stop, mut stopping) = watch::channel(());
    let mut sum = 0;
    loop {
        tokio::select! {
            biased; // in order, as Choose does
            n = lefts.recv() => sum += n.unwrap(),
            n = rights.recv() => sum += n.unwrap(),
            _ = stopping.changed() => return sum,
        }
        if sum == 2 * j.times {
            stop.send(()).unwrap();
        }
    }
}

/// The sender that it returns keeps the channel open.
fn ones(times: usize) -> (mpsc::Sender<usize>, mpsc::Receiver<usize>) {
    let (tx, rx) = mpsc::channel(128);
    let kept = tx.clone();
    tokio::spawn(async move {
        for _ in 0..times {
            tx.send(1).await.unwrap();
        }
    });
    (kept, rx)
}

pub async fn broadcast(j: Job) -> usize {
    const BATCH: usize = 64;
    let (news, _) = broadcast::channel(BATCH);
    let (caught_up, mut heard) = mpsc::channel(j.tasks);
    let mut subscriptions: Vec<_> = (0..j.tasks).map(|_| news.subscribe()).collect();
    tokio::spawn(async move {
        for n in 0..j.times {
            news.send(n).unwrap();
            if (n + 1) % BATCH == 0 {
                for _ in 0..j.tasks {
                    heard.recv().await.unwrap();
                }
            }
        }
    });
    each(j.tasks, move |_| {
        let (mut subscription, caught_up) = (subscriptions.pop().unwrap(), caught_up.clone());
        async move {
            let mut done = 0;
            for n in 0..j.times {
                done += (subscription.recv().await.unwrap() == n) as usize;
                if (n + 1) % BATCH == 0 {
                    caught_up.send(()).await.unwrap();
                }
            }
            done
        }
    })
    .await
}
