//! The benchmark's workloads on Tokio. bench/internal/job says how it is called.

mod measure;
mod patterns;
mod workloads;

use measure::{idled, percentiles, timed, weighed};
use std::future::Future;
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

#[derive(Clone, Copy)]
pub struct Job {
    pub tasks: usize,
    pub times: usize,
}

/// Spawns the root: the future that block_on is given does not run on a worker.
fn run<T: Send + 'static>(rt: &Runtime, root: impl Future<Output = T> + Send + 'static) -> T {
    rt.block_on(rt.spawn(root)).unwrap()
}

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let number = |i: usize| args[i].parse::<usize>().unwrap();
    let j = Job { tasks: number(3), times: number(4) };
    let mut builder = Builder::new_multi_thread();
    // With its I/O driver, Tokio calls epoll_wait even when it has no socket. The other sides do not.
    if args[1] == "echo" {
        builder.enable_io();
    }
    let rt = &builder.worker_threads(number(2)).enable_time().build().unwrap();

    let result = match args[1].as_str() {
        "spawn" => timed(|| run(rt, workloads::spawn(j))),
        "yield" => timed(|| run(rt, workloads::yield_now(j))),
        "pingpong" => timed(|| run(rt, workloads::pingpong(j))),
        "fanin" => timed(|| run(rt, workloads::fanin(j))),
        "mutex" => timed(|| run(rt, workloads::mutex(j))),
        "timeout" => timed(|| run(rt, workloads::timeout(j))),
        "finished" => timed(|| run(rt, patterns::requests(j, Duration::from_secs(10), true))),
        "expired" => timed(|| run(rt, patterns::requests(j, Duration::from_millis(1), false))),
        "select" => timed(|| run(rt, patterns::select_loop(j))),
        "broadcast" => timed(|| run(rt, patterns::broadcast(j))),
        "compute" => timed(|| run(rt, workloads::compute(j))),
        "sleepers" => weighed(|| run(rt, workloads::sleepers(j))),
        "idle" => idled(|| run(rt, workloads::sleepers(j))),
        "crowded" => {
            run(rt, workloads::sleepers(j));
            timed(|| run(rt, workloads::timeout(Job { tasks: 1000, times: j.tasks * j.times / 1000 })))
        }
        "late" => percentiles(run(rt, workloads::late(j))),
        "greedy" => {
            rt.spawn(workloads::greedy());
            percentiles(workloads::quiet(rt, j))
        }
        "unbudgeted" => {
            rt.spawn(tokio::task::unconstrained(workloads::greedy()));
            percentiles(workloads::quiet(rt, j))
        }
        "echo" => run(rt, workloads::echo()),
        other => panic!("no workload {other}"),
    };
    println!("{result}");
    std::process::exit(0); // as the Go programs do, without dropping a million tasks
}
