//! Each of these does what its namesake in bench/internal/edo does.

use crate::Job;
use std::future::Future;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::{mpsc, Mutex};
use tokio::{net::TcpListener, runtime::Runtime, task, time};

/// Spawns so many tasks, joins them, and adds up their values.
pub async fn each<F>(tasks: usize, mut make: impl FnMut(usize) -> F) -> usize
where
    F: Future<Output = usize> + Send + 'static,
{
    let handles: Vec<_> = (0..tasks).map(|i| tokio::spawn(make(i))).collect();
    let mut sum = 0;
    for handle in handles {
        sum += handle.await.unwrap();
    }
    sum
}

pub async fn spawn(j: Job) -> usize {
    let mut done = 0;
    for _ in 0..j.times {
        done += each(j.tasks, |i| async move { (i + 1).min(1) }).await;
    }
    done
}

pub async fn yield_now(j: Job) -> usize {
    each(j.tasks, move |_| async move {
        let mut done = 0;
        for _ in 0..j.times {
            task::yield_now().await;
            done += 1;
        }
        done
    })
    .await
}

pub async fn pingpong(j: Job) -> usize {
    each(j.tasks, move |_| async move {
        let (ping, mut pinged) = mpsc::channel::<usize>(1);
        let (pong, mut ponged) = mpsc::channel(1);
        tokio::spawn(async move {
            while let Some(n) = pinged.recv().await {
                pong.send(n + 1).await.unwrap();
            }
        });
        let mut n = 0;
        for _ in 0..j.times {
            ping.send(n).await.unwrap();
            n = ponged.recv().await.unwrap();
        }
        n
    })
    .await
}

pub async fn fanin(j: Job) -> usize {
    let (tx, mut rx) = mpsc::channel::<usize>(128);
    for _ in 0..j.tasks {
        let tx = tx.clone();
        tokio::spawn(async move {
            for _ in 0..j.times {
                tx.send(1).await.unwrap();
            }
        });
    }
    let mut sum = 0;
    for _ in 0..j.tasks * j.times {
        sum += rx.recv().await.unwrap();
    }
    sum
}

pub async fn mutex(j: Job) -> usize {
    let count = Arc::new(Mutex::new(0));
    each(j.tasks, |_| {
        let count = count.clone();
        async move {
            for _ in 0..j.times {
                let mut guard = count.lock().await;
                task::yield_now().await;
                *guard += 1;
            }
            0
        }
    })
    .await;
    let guard = count.lock().await;
    *guard
}

pub async fn timeout(j: Job) -> usize {
    each(j.tasks, move |_| async move {
        let mut done = 0;
        for _ in 0..j.times {
            done += time::timeout(Duration::from_secs(10), task::yield_now()).await.is_ok() as usize;
        }
        done
    })
    .await
}

pub async fn compute(j: Job) -> usize {
    each(j.tasks, move |i| async move {
        let mut done = 0;
        for _ in 0..j.times {
            done += crunch(i + done);
            task::yield_now().await;
        }
        done
    })
    .await
}

fn crunch(seed: usize) -> usize {
    let mut x = seed as u64 + 1;
    for _ in 0..10_000 {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
    }
    x.min(1) as usize
}

pub async fn sleepers(j: Job) -> usize {
    static STARTED: AtomicUsize = AtomicUsize::new(0);
    for _ in 0..j.tasks {
        tokio::spawn(async {
            STARTED.fetch_add(1, Relaxed);
            time::sleep(Duration::from_secs(3600)).await;
        });
    }
    while STARTED.load(Relaxed) < j.tasks {
        time::sleep(Duration::from_millis(1)).await;
    }
    STARTED.load(Relaxed)
}

pub async fn late(j: Job) -> Vec<Duration> {
    let sleeper = |i: usize| async move {
        let mut delays = Vec::with_capacity(j.times);
        for turn in 0..j.times {
            let nap = Duration::from_micros((1000 + (i * 7919 + turn * 104729) % 10000) as u64);
            let began = Instant::now();
            time::sleep(nap).await;
            delays.push(began.elapsed() - nap);
        }
        delays
    };
    let handles: Vec<_> = (0..j.tasks).map(|i| tokio::spawn(sleeper(i))).collect();
    let mut delays = Vec::new();
    for handle in handles {
        delays.extend(handle.await.unwrap());
    }
    delays
}

pub async fn greedy() {
    let (tx, mut rx) = mpsc::channel(1);
    loop {
        for _ in 0..200_000 / 2 {
            tx.send(1).await.unwrap();
            rx.recv().await.unwrap();
        }
        task::yield_now().await;
    }
}

pub fn quiet(rt: &Runtime, j: Job) -> Vec<Duration> {
    let (wake, mut woken) = mpsc::unbounded_channel::<Instant>();
    let (tell, heard) = std::sync::mpsc::channel();
    rt.spawn(async move {
        while let Some(at) = woken.recv().await {
            tell.send(at.elapsed()).unwrap();
        }
    });
    let once = |_| {
        std::thread::sleep(Duration::from_millis(1));
        wake.send(Instant::now()).unwrap();
        heard.recv().unwrap()
    };
    (0..j.times).map(once).collect()
}

pub async fn echo() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("{}", listener.local_addr().unwrap());
    loop {
        let (mut conn, _) = listener.accept().await.unwrap();
        conn.set_nodelay(true).unwrap();
        tokio::spawn(async move {
            let mut buf = vec![0; 4096];
            while let Ok(n @ 1..) = conn.read(&mut buf).await {
                if conn.write_all(&buf[..n]).await.is_err() {
                    return;
                }
            }
        });
    }
}
