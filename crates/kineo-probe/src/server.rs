//! An X server with no monitor.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// A process that ends with its owner, even if that fails.
pub struct Process(pub Child);

impl Process {
    /// Sends it a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        Command::new("kill").args(["-s", name, &self.0.id().to_string()]).status().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Xvfb, on the first free display. It has no window manager.
pub struct Server {
    process: Process,
    /// What `DISPLAY` is set to for it.
    pub display: String,
}

impl Server {
    /// Waits until it takes clients.
    pub fn start(flags: &[&OsStr]) -> Result<Server, String> {
        let started = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -screen 0 1024x768x24".split(' '))
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let fault = |error| format!("Xvfb did not start: {error}; scripts/test installs it");
        let mut process = Process(started.map_err(fault)?);
        let told =
            process.0.stdout.as_mut().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let number = told.ok_or("Xvfb ended at its start")?;
        Ok(Server { process, display: format!(":{number}") })
    }

    /// Has a program open its window here.
    pub fn show(&self, program: &mut Command) {
        program.env("DISPLAY", &self.display);
        program.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    }

    /// Asks it to end. Unlike one that is killed, it then removes its socket.
    pub fn end(&mut self) {
        let child = &mut self.process.0;
        if child.try_wait().is_ok_and(|status| status.is_none())
            && Command::new("kill").arg(child.id().to_string()).status().is_ok()
        {
            let _ = child.wait();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.end();
    }
}
