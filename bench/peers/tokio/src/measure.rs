//! The measurements of bench/internal/job. Each returns a result as JSON.

use std::thread::sleep;
use std::time::{Duration, Instant};

pub fn timed(work: impl FnOnce() -> usize) -> String {
    let (before, began) = (cpu_micros(), Instant::now());
    let done = work();
    let (ns, cpu) = (began.elapsed().as_nanos() as f64, (cpu_micros() - before) as f64 * 1e3);
    format!(r#"{{"done":{done},"ns":{},"cpu":{}}}"#, ns / done as f64, cpu / done as f64)
}

pub fn weighed(start: impl FnOnce() -> usize) -> String {
    let before = resident();
    let done = start();
    sleep(Duration::from_millis(200));
    format!(r#"{{"done":{done},"bytes":{}}}"#, (resident() - before) / done as f64)
}

fn resident() -> f64 {
    let statm = std::fs::read_to_string("/proc/self/statm").unwrap();
    let pages: f64 = statm.split(' ').nth(1).unwrap().parse().unwrap();
    pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as f64
}

pub fn idled(start: impl FnOnce() -> usize) -> String {
    let done = start();
    sleep(Duration::from_millis(200));
    let before = cpu_micros();
    sleep(Duration::from_secs(1));
    format!(r#"{{"done":{done},"cpu":{}}}"#, cpu_micros() - before)
}

fn cpu_micros() -> i64 {
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    assert_eq!(unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut usage) }, 0);
    [usage.ru_utime, usage.ru_stime].iter().map(|t| t.tv_sec * 1_000_000 + t.tv_usec).sum()
}

pub fn percentiles(mut delays: Vec<Duration>) -> String {
    delays.sort();
    let at = |percent: usize| delays[delays.len() * percent / 100].as_nanos() as f64 / 1e3;
    format!(r#"{{"done":{},"p50":{},"p99":{}}}"#, delays.len(), at(50), at(99))
}
