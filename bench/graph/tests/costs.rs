//! Keeps the benchmark running. Its times are not looked at.

use std::process::Command;

#[test]
fn it_times_each_container_the_clone_and_the_load() {
    let run = Command::new(env!("CARGO_BIN_EXE_kineo-graph-costs")).arg("1000").output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    let table = String::from_utf8(run.stdout).unwrap();
    for row in ["Array", "Bag", "HashTable", "Layered", "List", "clone", "from_json"] {
        assert!(table.contains(row), "{table}");
    }
}
