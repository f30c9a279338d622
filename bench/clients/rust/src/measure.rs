//! The part that every contestant shares. docs/benchmark.md describes the arguments and the output.

use std::time::Instant;

use rustix::time::{ClockId, clock_gettime};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub struct Job {
    pub modern: bool,
    warm_up_calls: u32,
    calls: u32,
    pub text: String,
    /// A URL, or a command that takes `args`.
    pub target: String,
    pub args: Vec<String>,
}

/// Runs a contestant as a task on one thread, which is the cheapest way for every tokio program.
pub fn run<F: Future<Output = Outcome> + Send + 'static>(contestant: fn(Job) -> F) -> Outcome {
    let mut args = std::env::args().skip(1);
    let mut next = || args.next().ok_or("an argument is missing");
    let job = Job {
        modern: next()? == "modern",
        warm_up_calls: next()?.parse()?,
        calls: next()?.parse()?,
        text: next()?,
        target: next()?,
        args: args.collect(),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(runtime.spawn(contestant(job)))?
}

impl Job {
    pub fn is_http(&self) -> bool {
        self.target.starts_with("http:")
    }

    /// `echo` says whether the right text came back.
    pub async fn measure<F: Future<Output = Outcome<bool>>>(&self, echo: impl Fn() -> F) -> Outcome {
        repeat(self.warm_up_calls, &echo).await?;
        let (start_cpu, start) = (cpu_seconds(), Instant::now());
        repeat(self.calls, &echo).await?;
        let (cpu, wall) = (cpu_seconds() - start_cpu, start.elapsed().as_secs_f64());
        println!(r#"{{"cpuSeconds":{cpu},"wallSeconds":{wall}}}"#);
        Ok(())
    }
}

async fn repeat<F: Future<Output = Outcome<bool>>>(calls: u32, echo: impl Fn() -> F) -> Outcome {
    for _ in 0..calls {
        if !echo().await? {
            return Err("wrong result".into());
        }
    }
    Ok(())
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}
