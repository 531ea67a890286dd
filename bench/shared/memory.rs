//! This process's memory, where the system tells.

/// One of the sizes in `/proc/self/status`, such as `VmRSS`, in MiB.
pub fn status_mib(name: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(size.trim().strip_suffix(" kB")?.parse::<f64>().ok()? / 1024.0)
}
