//! What the programs that play whole games share.

use kineo_bench_shared::timing::memory;

/// This process's resident memory, where the system is Linux.
pub fn resident_mib() -> Option<f64> {
    memory::status_mib("VmRSS")
}
