//! A server process, in a process group of its own so that its whole tree can be ended.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::Result;
use crate::generated::constants::INHERITED_ENV;
use crate::generated::messages;

/// A server to run as a child process. No shell is involved.
#[derive(Clone, Default)]
#[must_use]
pub struct Command {
    program: OsString,
    args: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    inherit_env: bool,
    current_dir: Option<PathBuf>,
}

impl Command {
    /// Names the program, which is looked up in the `PATH` unless it is a path.
    pub fn new(program: impl Into<OsString>) -> Self {
        Self { program: program.into(), ..Self::default() }
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl Into<OsString>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Adds a variable to the few that a child gets by default (path, home, locale, proxy and CA).
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    /// Gives the child this process's whole environment, secrets included.
    pub fn inherit_env(self, inherit_env: bool) -> Self {
        Self { inherit_env, ..self }
    }

    /// Sets the folder that the child runs in.
    pub fn current_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { current_dir: Some(folder.into()), ..self }
    }
}

/// Dropping it kills the whole tree, so that none is left even when the runtime shuts down.
pub(crate) struct Child {
    handle: tokio::process::Child,
    pub group: Group,
}

impl Child {
    pub fn start(given: &Command) -> Result<(Self, ChildStdin, ChildStdout, ChildStderr)> {
        let mut command = tokio::process::Command::new(&given.program);
        if !given.inherit_env {
            command.env_clear().envs(INHERITED_ENV.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        }
        if let Some(folder) = &given.current_dir {
            command.current_dir(folder);
        }
        command.args(&given.args).envs(given.env.iter().cloned()).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        command.process_group(0);

        let mut handle = command.spawn().map_err(|error| messages::cannot_start(given.program.display(), error))?;
        let (Some(id), Some(stdin), Some(stdout), Some(stderr)) =
            (handle.id(), handle.stdin.take(), handle.stdout.take(), handle.stderr.take())
        else {
            unreachable!("a new child has an id and the pipes that it was given");
        };
        Ok((Self { handle, group: Group(id) }, stdin, stdout, stderr))
    }

    pub async fn exited(&mut self) {
        // An error means that someone else has collected the exit status.
        _ = self.handle.wait().await;
    }

    /// Gives it time to end by itself, and then asks it to. The last quarter of the limit is left for `kill`.
    pub async fn stop(&mut self, limit: Duration) {
        _ = timeout(limit / 2, self.exited()).await;
        self.group.signal(Signal::Terminate);
        _ = timeout(limit / 4, self.exited()).await;
    }

    pub fn kill(&mut self) {
        self.group.signal(Signal::Kill);
        _ = self.handle.start_kill();
    }

    /// How it ended, in words.
    pub fn status(&mut self) -> String {
        let Ok(Some(status)) = self.handle.try_wait() else { return messages::output_closed() };
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return messages::exit_signal(signal);
        }
        status.code().map_or_else(messages::output_closed, messages::exit_status)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(crate) enum Signal {
    Terminate,
    Kill,
}

#[derive(Clone, Copy)]
pub(crate) struct Group(u32);

impl Group {
    #[cfg(unix)]
    pub fn signal(self, signal: Signal) {
        use rustix::process;
        let signal = match signal {
            Signal::Terminate => process::Signal::TERM,
            Signal::Kill => process::Signal::KILL,
        };
        if let Some(leader) = self.0.try_into().ok().and_then(process::Pid::from_raw) {
            // It fails if the whole group has ended already.
            _ = process::kill_process_group(leader, signal);
        }
    }

    /// Without process groups, only the child itself is killed, through its handle.
    #[cfg(not(unix))]
    pub fn signal(self, _signal: Signal) {}
}
