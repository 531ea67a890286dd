use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use kineo_core::Rng;
use kineo_core::SaveErrorKind::*;
use tempfile::TempDir;

use super::*;

/// Version 7 of `{"coins": 3}`, put together byte by byte from the format's description.
const FORMAT_1: &[u8] = include_bytes!("../../fixtures/format-1.save");
/// The same of `{"coins": 3, "pet": Some(None)}`.
const FORMAT_2: &[u8] = include_bytes!("../../fixtures/format-2.save");

/// Set for a test that runs itself again, as the process that saves to this folder.
const CHILD: &str = "KINEO_TEST_SAVES";

struct Run {
    store: Store,
    warnings: Warnings,
}

impl Run {
    fn at(folder: impl AsRef<Path>) -> Run {
        Run { store: Store::on_disk(Some(folder.as_ref().into())), warnings: Warnings::default() }
    }

    fn save(&mut self, name: &str, slot: Slot) -> Result<(), SaveErrorKind> {
        self.store.save(name.into(), &slot, &mut self.warnings);
        let input = self.store.deliver(Input::default(), &mut self.warnings);
        input.saved(name).unwrap().map_err(SaveError::kind)
    }

    /// The slot's number, and its previous copy's.
    fn numbers(&mut self, name: &str) -> (Result<u32, SaveErrorKind>, Option<u32>) {
        let slot = self.store.read(name, &mut self.warnings);
        (slot.read().map_err(|error| error.kind()), slot.previous().map(|it| it.read().unwrap()))
    }

    /// Ends the run, and gives its warnings' codes.
    fn end(mut self) -> Vec<String> {
        self.store.finish(&mut self.warnings);
        self.warnings.all().iter().map(|warning| warning.code().into()).collect()
    }
}

fn number(value: u32) -> Slot {
    Slot::new(1, &value)
}

fn file_of(value: u32) -> Vec<u8> {
    format::pack(parts(&number(value)).0.unwrap())
}

fn folder_with(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// All but the locks.
fn files(folder: impl AsRef<Path>) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string());
    let mut names: Vec<_> = names.flatten().filter(|name| !name.ends_with(".lock")).collect();
    names.sort();
    names
}

/// The arguments that run the calling test again.
fn this_test() -> [String; 4] {
    let (program, thread) = (env::current_exe().unwrap(), thread::current());
    [program.to_str().unwrap(), "--exact", thread.name().unwrap(), "--nocapture"].map(Into::into)
}

#[test]
fn the_first_format_is_still_read() {
    let value = BTreeMap::from([("coins".to_owned(), 3)]);
    let folder = folder_with(&[("a.save", FORMAT_1)]);
    let saves = Run::at(&folder).store.all(&mut Warnings::default());
    assert_eq!((saves.slot("a").version(), saves.slot("a").read()), (Some(7), Ok(value)));
}

#[test]
fn the_second_format_is_read_and_written() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Hero {
        coins: u8,
        pet: Option<Option<u8>>,
    }
    let value = Hero { coins: 3, pet: Some(None) };
    assert_eq!(format::pack(parts(&Slot::new(7, &value)).0.unwrap()), FORMAT_2);
    assert_eq!(save::slot(Ok(format::unpack(FORMAT_2).unwrap()), None).read(), Ok(value));
}

#[test]
fn a_save_that_a_new_release_cannot_read_outlasts_all_of_its_saves() {
    let old = Slot::new(1, "forty hours");
    let (file, damaged) = (format::pack(parts(&old).0.unwrap()), Slot::failed(Damaged));
    // Another type, another version, and either behind a damaged file.
    for (new, warns) in
        [(number(5), true), (Slot::new(2, "fresh"), false), (Slot::new(0, "old"), false)]
    {
        for is_damaged in [false, true] {
            let (folder, slot) = match is_damaged {
                false => (folder_with(&[("a.save", &file)]), old.clone()),
                true => (
                    folder_with(&[("a.save", b"?"), ("a.previous", &file)]),
                    damaged.clone().with_previous(old.clone()),
                ),
            };
            let mut in_memory = Saves::default().with_slot("a", slot);
            for round in 0..3 {
                let memory =
                    Run { store: Store::in_memory(in_memory), warnings: Warnings::default() };
                [_, in_memory] = [Run::at(&folder), memory].map(|mut run| {
                    (0..3).for_each(|_| run.save("a", new.clone()).unwrap());
                    let saves = run.store.all(&mut Warnings::default());
                    assert_eq!(Vec::from_iter(saves.slot("a").kept()), std::slice::from_ref(&old));
                    let told =
                        run.warnings.all().iter().any(|it| it.message().contains("Slot::kept"));
                    assert_eq!(told, warns && round == 0);
                    saves
                });
            }
            assert_eq!(fs::read(folder.path().join("a.1.kept")).unwrap(), file);
        }
    }
}

#[cfg(unix)]
#[test]
fn other_users_cannot_read_a_save() {
    use std::os::unix::fs::PermissionsExt;
    let folder = folder_with(&[]);
    Run::at(&folder).save("a", number(1)).unwrap();
    assert_eq!(folder.path().join("a.save").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn any_cut_or_flipped_bit_is_found() {
    for at in 0..FORMAT_1.len() {
        assert_eq!(format::unpack(&FORMAT_1[..at]).unwrap_err().0, Damaged);
        for bit in 0..8 {
            let mut file = FORMAT_1.to_vec();
            file[at] ^= 1 << bit;
            assert_eq!(format::unpack(&file).unwrap_err().0, Damaged);
        }
    }
}

#[test]
fn a_folder_behaves_as_memory_does_and_ends_with_two_files_a_slot() {
    let (folder, mut rng) = (folder_with(&[]), Rng::new(1));
    let path = folder.path().join("not/made/yet");
    let (mut disk, store) = (Run::at(&path), Store::in_memory(Saves::default()));
    let mut memory = Run { store, warnings: Warnings::default() };
    assert_eq!((disk.numbers("a"), files(&folder)), ((Err(Empty), None), vec![]));
    for value in 0..300 {
        let name = if rng.chance(0.5) { "a" } else { "a-1" };
        assert_eq!([&mut disk, &mut memory].map(|it| it.save(name, number(value))), [Ok(()); 2]);
        assert_eq!((disk.numbers(name).0, disk.numbers("a")), (Ok(value), memory.numbers("a")));
    }
    assert!(disk.end().is_empty());
    assert_eq!(files(&path), ["a-1.previous", "a-1.save", "a.previous", "a.save"]);
    let warnings = &mut Warnings::default();
    assert_eq!(Run::at(&path).store.all(warnings), memory.store.all(warnings));
}

#[test]
fn a_slot_that_cannot_be_read_is_reported_and_a_save_over_it_loses_nothing() {
    let mut later = b"kineosav\x03\0\0\0anything".to_vec();
    later.extend(crc32fast::hash(&later).to_le_bytes());
    for (bytes, kind) in [(&file_of(2)[..18], Damaged), (b"", Damaged), (&later, Unsupported)] {
        let folder = folder_with(&[
            ("a.save", bytes),
            ("a.previous", &file_of(1)),
            ("a.1.damaged", b"earlier"),
        ]);
        let mut run = Run::at(&folder);
        assert_eq!(run.numbers("a"), (Err(kind), Some(1)));
        assert!(run.warnings.all()[0].to_string().contains("a.save: it is "));
        assert_eq!(run.save("a", number(3)), Ok(()));
        assert_eq!(run.end(), ["save-unreadable", "save-set-aside"]);
        assert_eq!(Run::at(&folder).numbers("a"), (Ok(3), Some(1)));
        assert_eq!(fs::read(folder.path().join("a.1.damaged")).unwrap(), b"earlier");
        assert_eq!(fs::read(folder.path().join("a.2.damaged")).unwrap(), bytes);
    }
}

#[test]
fn a_save_that_was_never_settled_counts_and_a_torn_one_does_not() {
    let folder = folder_with(&[
        ("a.save", &file_of(1)),
        ("a.9.new", &file_of(2)),
        ("a.10.new", &file_of(3)),
        ("a.11.new", &file_of(4)[..17]),
    ]);
    let mut run = Run::at(&folder);
    assert_eq!(run.numbers("a"), (Ok(3), Some(2)));
    run.save("b", number(0)).unwrap();
    assert!(run.end().is_empty());
    assert_eq!(files(&folder), ["a.previous", "a.save", "b.save"]);
    assert_eq!(Run::at(&folder).numbers("a"), (Ok(3), Some(2)));
}

#[test]
fn a_slots_name_cannot_leave_the_folder() {
    let folder = folder_with(&[("a.save", &file_of(1))]);
    let mut run = Run::at(folder.path().join("saves"));
    let (absolute, long) = (folder.path().join("a"), "a".repeat(65));
    let names = ["../a", "..\\a", absolute.to_str().unwrap(), "", ".", "a.1", "A", "a\0", "com1"];
    for name in names.into_iter().chain(["nul", &long]) {
        assert_eq!((run.save(name, number(2)), run.numbers(name)), (Err(Name), (Err(Name), None)));
    }
    assert_eq!(files(&folder), ["a.save"]);
}

#[test]
fn a_save_with_nowhere_to_go_fails_and_says_so() {
    let folder = folder_with(&[("file", b"")]);
    let homeless = Run { store: Store::on_disk(None), warnings: Warnings::default() };
    for mut run in [Run::at(folder.path().join("file")), homeless] {
        assert_eq!(run.save("a", number(1)), Err(Io));
        assert_eq!(run.end(), ["save-failed"]);
    }
}

#[test]
fn two_copies_of_a_game_can_save_to_one_slot() {
    let folder = folder_with(&[]);
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let mut run = Run::at(&folder);
                for value in 0..100 {
                    assert!(run.save("a", number(value)).is_ok() && run.numbers("a").0.is_ok());
                }
                assert!(run.end().is_empty());
            });
        }
    });
    assert_eq!(Run::at(&folder).numbers("a").0, Ok(99));
}

/// A limit on the size of files stops a write part of the way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_fails_the_save_and_leaves_both_copies() {
    if let Some(folder) = env::var_os(CHILD) {
        let mut run = Run::at(folder);
        assert_eq!(run.save("a", Slot::new(1, &vec![7_u8; 1 << 20])), Err(Full));
        return println!("{}", run.warnings.all()[0]);
    }
    let [older, newer] = [1_u8, 2].map(|it| Slot::new(1, &vec![it]));
    let file = |slot| format::pack(parts(slot).0.unwrap());
    let folder = folder_with(&[("a.save", &file(&newer)), ("a.previous", &file(&older))]);
    let mut child = Command::new("sh");
    child.args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$@\"", "sh"]).args(this_test());
    let said = String::from_utf8(child.env(CHILD, folder.path()).output().unwrap().stdout).unwrap();
    assert!(said.contains("save-failed") && said.contains("make room"), "{said}");
    assert_eq!(files(&folder), ["a.previous", "a.save"]);
    let slot = Run::at(&folder).store.read("a", &mut Warnings::default());
    assert_eq!(slot, newer.with_previous(older));
}

#[test]
fn a_process_killed_at_any_moment_leaves_a_whole_save() {
    // Each save's number counts on from the last, and the rest of its value follows from that.
    let value = |count: u32| (count, count.to_string().repeat(20_000));
    let count_of = |slot: &Slot| slot.read::<(u32, String)>().expect("the slot is whole").0;
    if let Some(folder) = env::var_os(CHILD) {
        let mut run = Run::at(folder);
        let first = count_of(&run.store.read("a", &mut run.warnings)) + 1;
        for count in first..first + 1000 {
            run.save("a", Slot::new(1, &value(count))).unwrap();
            println!("\nsaved {count}");
        }
        return;
    }
    let (folder, mut rng) = (folder_with(&[]), Rng::new(1));
    Run::at(&folder).save("a", Slot::new(1, &value(0))).unwrap();
    for _ in 0..200 {
        let [program, arguments @ ..] = this_test();
        let mut child = Command::new(program);
        child.args(arguments).env(CHILD, folder.path()).stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut told = lines.filter_map(|line| line.strip_prefix("saved ")?.parse::<u32>().ok());
        let first = told.next().expect("the child saves");
        thread::sleep(Duration::from_micros(rng.next_u64() % 10_000));
        child.kill().unwrap();
        child.wait().unwrap();

        let (told, mut run) = (told.last().unwrap_or(first), Run::at(&folder));
        let slot = run.store.read("a", &mut run.warnings);
        let count = count_of(&slot);
        assert!(count == told || count == told + 1, "{count} after {told} was told");
        assert!(slot.read() == Ok(value(count)));
        assert!(slot.previous().unwrap().read() == Ok(value(count - 1)));
    }
    Run::at(&folder).save("a", Slot::new(1, &value(0))).unwrap();
    assert_eq!(files(&folder), ["a.previous", "a.save"]);
}
