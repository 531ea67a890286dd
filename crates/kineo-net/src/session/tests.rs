//! Sessions against a peer whose packets break the rules.

use std::sync::{Arc, Mutex};

use kineo_core::input::with_online;
use kineo_core::{Command, Input, QueryResults, Rng};
use serde::{Deserialize, Serialize};

use super::wire::{self, Datagram, Gone, Message, Turn};
use super::{Notice, Session};
use crate::exchange::{Packed, pack, unpack};
use crate::transport::{Channel, Event, Hub, Transport};
use crate::{Match, Online, PeerId, Players};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sums([u64; 8]);

impl Match for Sums {
    type Controls = u8;

    fn step(&mut self, players: &Players<u8>, _: &QueryResults, _: f32) -> Vec<Command> {
        players.iter().for_each(|it| self.0[it.index()] += u64::from(it.controls()));
        vec![]
    }
}

/// Gives the packets to send in place of one.
type Tamper = Box<dyn FnMut(PeerId, Channel, &[u8]) -> Vec<(Channel, Vec<u8>)> + Send>;

struct Tampered(Box<dyn Transport>, Arc<Mutex<Option<Tamper>>>);

impl Transport for Tampered {
    fn id(&self) -> PeerId {
        self.0.id()
    }

    fn poll(&mut self) -> Vec<Event> {
        self.0.poll()
    }

    fn send(&mut self, peer: PeerId, channel: Channel, packet: &[u8]) {
        match &mut *self.1.lock().unwrap() {
            Some(tamper) => {
                tamper(peer, channel, packet).iter().for_each(|it| self.0.send(peer, it.0, &it.1))
            }
            None => self.0.send(peer, channel, packet),
        }
    }

    fn refuse(&mut self, peer: PeerId) {
        self.0.refuse(peer);
    }
}

/// Three machines, of which one can be made to lie. Those that do not always give the Controls 1.
struct Rig {
    hub: Hub,
    machines: Vec<(Session, Online<Sums>, Vec<Notice>)>,
    liar: usize,
    tamper: Arc<Mutex<Option<Tamper>>>,
}

impl Rig {
    fn new(liar: usize) -> Rig {
        let mut rig =
            Rig { hub: Hub::default(), machines: Vec::new(), liar, tamper: Arc::default() };
        rig.hub.change(|it| it.lag = 0.03);
        for at in 0..3 {
            let tamper = if at == liar { rig.tamper.clone() } else { Arc::default() };
            let session = Session::new(
                Box::new(Tampered(rig.hub.join(at, "", ""), tamper)),
                &format!("p{at}"),
                60,
            );
            rig.machines.push((session, Online::default(), Vec::new()));
        }
        rig
    }

    fn lie(
        &mut self,
        tamper: impl FnMut(PeerId, Channel, &[u8]) -> Vec<(Channel, Vec<u8>)> + Send + 'static,
    ) {
        *self.tamper.lock().unwrap() = Some(Box::new(tamper));
    }

    fn run(&mut self, seconds: u32) {
        for tick in 0..seconds * 60 {
            self.hub.advance(1.0 / 60.0);
            for (at, (session, online, notices)) in self.machines.iter_mut().enumerate() {
                let (room, orders) = session.tick();
                let input =
                    with_online(Input::default(), [Some(pack(&room)), orders.as_ref().map(pack)]);
                let controls = if at == self.liar { tick as u8 / 8 } else { 1 };
                for command in online.step([controls], &input, &QueryResults::default(), 1.0 / 60.0)
                {
                    let Command::Report(report) = command else { unreachable!() };
                    session.take_report(unpack(&report).unwrap());
                }
                notices.extend(session.take_notices());
            }
        }
    }

    /// That the first two play with each other alone, at full speed, with nobody's Controls changed.
    fn check_others_play_on(&mut self, what: &str) {
        let confirmed = |rig: &Rig| {
            [0, 1]
                .map(|at| (rig.machines[at].1.confirmed_steps(), rig.machines[at].1.confirmed().0))
        };
        let before = confirmed(self);
        self.run(1);
        for (at, (now, before)) in confirmed(self).into_iter().zip(before).enumerate() {
            let names = Vec::from_iter(self.machines[at].1.players().iter().map(|it| it.name()));
            assert!(
                names == ["p0", "p1"] && now.0 >= before.0 + 59,
                "{what}: {names:?} {now:?} {before:?}"
            );
            assert_eq!(now.1[0], now.0, "{what}");
        }
    }
}

fn reliable(message: &Message) -> (Channel, Vec<u8>) {
    (Channel::Reliable, [&[0][..], &wire::encode(message)].concat())
}

fn with_play(change: fn(&mut wire::Play)) -> Tamper {
    Box::new(move |_, channel, packet| {
        let Some(mut datagram) =
            postcard::from_bytes::<Datagram>(packet).ok().filter(|_| channel == Channel::Datagrams)
        else {
            return vec![(channel, packet.to_vec())];
        };
        datagram.play.iter_mut().for_each(change);
        vec![(channel, wire::encode(&datagram))]
    })
}

#[test]
fn garbled_oversized_and_flooding_packets_are_refused_with_a_reason_and_the_others_play_on() {
    let lies: [(&str, Tamper); 9] = [
        ("garbled", Box::new(|_, channel, _| vec![(channel, vec![0xff; 9])])),
        ("garbled", Box::new(|_, _, _| vec![(Channel::Reliable, Vec::new())])),
        ("a packet of 60000 bytes", Box::new(|_, channel, _| vec![(channel, vec![0; 60_000])])),
        ("a message of over", Box::new(|_, _, _| vec![(Channel::Reliable, vec![1; 40_000]); 7])),
        ("too many packets", Box::new(|_, channel, packet| vec![(channel, packet.to_vec()); 200])),
        ("garbled", with_play(|it| it.inputs.start += 50)),
        ("garbled", with_play(|it| it.inputs.received = u32::MAX)),
        ("garbled", with_play(|it| it.inputs.received = 0)),
        // A run of 2⁶⁰ zeros.
        (
            "garbled",
            with_play(|it| {
                it.inputs.bytes = [[0xfd].as_slice(), &[0xff; 7], &[0x3f]].concat().into()
            }),
        ),
    ];
    for (reason, lie) in lies {
        let mut rig = Rig::new(2);
        rig.run(3);
        rig.lie(lie);
        rig.run(4);
        rig.check_others_play_on(reason);
        for (_, _, notices) in &rig.machines[..2] {
            let names_it =
                |words: &str| words.starts_with("\"p2\" is refused") && words.contains(reason);
            assert!(
                matches!(&notices[..], [Notice::Refused(words)] if names_it(words)),
                "{reason}: {notices:?}"
            );
        }
    }
}

#[test]
fn a_peer_that_is_heard_but_withholds_its_turns_or_its_checksums_is_refused() {
    for lie in [with_play(|it| it.inputs.bytes = Vec::new().into()), with_play(|it| it.check.0 = 0)]
    {
        let mut rig = Rig::new(2);
        rig.run(3);
        rig.lie(lie);
        rig.run(16);
        rig.check_others_play_on("withheld");
        assert!(format!("{:?}", rig.machines[0].2).contains("it holds the others up"));
    }
}

#[test]
fn a_peer_can_neither_give_controls_for_another_nor_have_an_earlier_one_dropped() {
    let mut rig = Rig::new(2);
    rig.run(3);
    let Some(Message::Gone(word)) = rig.machines[2].0.party.as_ref().unwrap().word(|_| false)
    else {
        unreachable!()
    };
    let forged = Turn { controls: Packed::new([vec![200]].into_iter()), admits: None };
    let turns = Vec::from_iter((150..350).map(|step| (step, forged.clone())));
    let lies = [
        reliable(&Message::Feed(turns.iter().map(|it| (vec![(0, it.1.clone())], 0)).collect())),
        reliable(&Message::Gone(Gone { members: vec![(0, turns)], ..word })),
    ];
    let mut unsent = Some(lies);
    rig.lie(move |peer, channel, packet| {
        let lies = unsent.take_if(|_| peer == 2).into_iter().flatten();
        lies.chain([(channel, packet.to_vec())]).collect()
    });
    rig.run(2);
    rig.lie(|_, _, _| Vec::new());
    rig.run(5);
    rig.check_others_play_on("forged");
}

#[test]
fn no_change_to_a_leaders_or_a_newcomers_packets_panics() {
    for seed in 0..std::env::var("SEEDS").map_or(40, |it| it.parse().unwrap()) {
        let (mut rig, mut rng) = (Rig::new(seed as usize % 2 * 2), Rng::new(seed));
        let chances = [rng.range(0.0..0.02), rng.range(0.0..0.3)];
        rig.lie(move |_, channel, packet| {
            let mut packet = packet.to_vec();
            if rng.chance(chances[channel as usize]) {
                let at = rng.below(packet.len());
                match rng.below(3) {
                    0 => packet[at] ^= 1 << rng.below(8),
                    1 => packet[at] = rng.next_u64() as u8,
                    _ => drop(packet.splice(at..=at, [[0xff; 9].as_slice(), &[1]].concat())),
                }
            }
            vec![(channel, packet)]
        });
        rig.run(6);
        assert!(rig.machines[rig.liar].1.steps() > 0 || rig.machines[0].1.steps() > 0);
    }
}
