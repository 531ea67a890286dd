//! What a run leaves behind: its saves, its recording, the files that the flags ask for, and a
//! verdict.

use std::path::Path;

use kineo_platform::console;

use crate::dev_protocol::DEV_VARIABLE;
use crate::error::{Error, ErrorKind};
use crate::host::Host;
use crate::platform::output;
use crate::platform::output::Kind;
use crate::run::flags::Flags;
use crate::run::{crash, dump};

/// The file of `--record`, if that is the replay being played. It is replaced only by a run that
/// has played all of it.
pub fn recorded_in_place(flags: &Flags) -> Option<&Path> {
    let (record, replay) = flags.record.as_deref().zip(flags.replay.as_deref())?;
    // Under `kineo dev` the run can be rewound, and go another way.
    (output::is_same(record, replay) && std::env::var_os(DEV_VARIABLE).is_none()).then_some(record)
}

/// Fails if an output cannot be written, or would replace a file that the run has read so far.
pub fn check_outputs(host: &Host, flags: &Flags) -> Result<(), Error> {
    let outputs = [
        (&flags.record, Kind::Replay),
        (&flags.dump_model, Kind::Dump),
        (&flags.mix, Kind::Mix),
        (&flags.screenshot, Kind::Picture),
    ];
    let outputs = Vec::from_iter(outputs.iter().filter_map(|it| Some((it.0.as_deref()?, it.1))));
    let mut read = host.simulation.library.source().files_read();
    read.extend([&flags.input, &flags.replay].into_iter().flatten().cloned());
    // The viewer has no assets of its own: its folder is wherever the file that it shows is.
    let assets = host.simulation.library.source().folder();
    let assets = assets.filter(|_| !host.config.assets().is_empty());
    for (at, &(path, kind)) in outputs.iter().enumerate() {
        if kind != Kind::Replay || recorded_in_place(flags).is_none() {
            output::check_unread(path, &read)?;
            assets.map_or(Ok(()), |assets| output::check_no_asset(path, assets))?;
        }
        if outputs[..at].iter().any(|(other, _)| output::is_same(path, other)) {
            return Err(output::fault(path, "two flags name it; give each a file of its own"));
        }
        output::check(path, kind)?;
    }
    // It is an asset, which the run may well have read, and replaces only an earlier bake.
    #[cfg(all(feature = "3d", not(target_family = "wasm")))]
    flags.bake.iter().try_for_each(|path| output::check(path, Kind::Light))?;
    Ok(())
}

/// Does all that is left once the last step has been `played`, or has failed.
pub fn conclude(host: &mut Host, flags: &Flags, played: Result<(), Error>) -> Result<(), Error> {
    host.effects.saves.finish(&mut host.diagnostics.warnings);
    host.effects.rooms.close();
    let ended = played.and_then(|()| {
        crash::catch(|| write_results(host, flags).and_then(|()| check_replay(host)))
    });
    let ended = ended.and_then(|()| check_sync_test(host, flags));
    host.diagnostics.print_warnings();
    let panic = ended.as_ref().err().filter(|error| error.kind() == ErrorKind::Panic);
    let panic = panic.map(Error::to_string);
    if host.timeline.tape.is_none() || ended.is_err() && panic.is_none() && host.reach().1 == 0 {
        return ended;
    }
    let recorded = match recorded_in_place(flags) {
        Some(path) => record_again(host, path, panic.as_deref()),
        None => host.timeline.finish(&host.simulation, panic.as_deref()),
    };
    let Some(panic) = panic else { return both(ended, recorded) };
    let replay = match flags.replay.as_ref().or(flags.record.as_ref().filter(|_| recorded.is_ok()))
    {
        Some(path) => crash::whereabouts(path),
        None => crash::leave_replay(host.entry.name, |path| {
            host.timeline.save(path, &host.simulation, Some(&panic))
        }),
    };
    let told = format!("at step {} the game {panic}\n{replay}", host.reach().1);
    both(Err(Error::new(ErrorKind::Panic, told)), recorded)
}

/// Fails with the words of each that has.
fn both(first: Result<(), Error>, second: Result<(), Error>) -> Result<(), Error> {
    match (first, second) {
        (Err(first), Err(second)) => Err(Error::new(first.kind(), format!("{first}\n{second}"))),
        (first, second) => first.and(second),
    }
}

fn record_again(host: &mut Host, path: &Path, panic: Option<&str>) -> Result<(), Error> {
    let played = host.reach().1;
    if host.playback.as_ref().is_some_and(|playback| playback.replay.ends_at(played)) {
        return host.timeline.save(path, &host.simulation, panic);
    }
    let cause = format!(
        "it is the replay being played, and has more than the {played} steps of this run. It is \
         left as it was; record to another name"
    );
    Err(output::fault(path, cause))
}

fn check_sync_test(host: &Host, flags: &Flags) -> Result<(), Error> {
    match flags.sync_test && host.diagnostics.warnings.all().iter().any(|it| it.code() == "desync")
    {
        true => Err(Error::new(ErrorKind::Mismatch, "the Match has failed the sync test")),
        false => Ok(()),
    }
}

fn check_replay(host: &mut Host) -> Result<(), Error> {
    let Some(playback) = host.playback.take() else { return Ok(()) };
    let (verdict, name) = (playback.verdict(host), playback.replay.name.clone());
    let outcome = match playback.has_checked() {
        true => "the Model is as it was recorded",
        false => "it has no hashes to check the Model by",
    };
    host.playback = Some(playback);
    verdict?;
    host.diagnostics.print_warnings();
    console::message(&format!("{name}: played {} steps; {outcome}", host.steps()));
    Ok(())
}

fn write_results(host: &mut Host, flags: &Flags) -> Result<(), Error> {
    // The run may have loaded more since they were checked.
    let read = host.simulation.library.source().files_read();
    let mut outputs = [&flags.dump_model, &flags.mix, &flags.screenshot].into_iter().flatten();
    outputs.try_for_each(|path| output::check_unread(path, &read))?;
    if let Some(path) = &flags.dump_model {
        let json = dump::to_json(host.simulation.program.as_serde()).map_err(|error| {
            output::fault(path, format_args!("the Model cannot be serialised: {error}"))
        })?;
        output::write(path, Kind::Dump, json.as_bytes())?;
    }
    if let Some((path, mix)) = flags.mix.as_ref().zip(host.presenter.sound.take_mix()) {
        mix.save(path)?;
    }
    #[cfg(not(target_family = "wasm"))]
    if let Some(path) = &flags.screenshot {
        let size = flags.size.unwrap_or_else(|| host.present().settings(None).size);
        host.present().screenshot(1.0, size)?.save(path)?;
    }
    #[cfg(all(feature = "3d", not(target_family = "wasm")))]
    if let Some(path) = &flags.bake {
        let simulation = &host.simulation;
        bake(&simulation.scene().nodes, &simulation.library, flags.bake_spacing, path)?;
    }
    if flags.stats {
        let timings = host.diagnostics.timings.report(host.presenter.last_frame);
        console::result(&(timings + &host.effects.rooms.report()));
    }
    Ok(())
}

/// Bakes the light of some Nodes to a file, and says what that holds.
#[cfg(all(feature = "3d", not(target_family = "wasm")))]
pub fn bake(
    nodes: &[kineo_core::Node],
    library: &kineo_assets::Library,
    spacing: Option<f32>,
    path: &Path,
) -> Result<(), Error> {
    output::check(path, Kind::Light)?;
    let light =
        kineo_bake::bake(nodes, library, spacing).map_err(|cause| output::fault(path, cause))?;
    output::write(path, Kind::Light, &light.encode().map_err(|cause| output::fault(path, cause))?)?;
    console::message(&format!("{}: {}", path.display(), kineo_bake::summary(&light)));
    Ok(())
}
