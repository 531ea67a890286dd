//! A server and a network within one process, with faults that follow from a seed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kineo_core::Rng;

use super::{Channel, Event, Transport};
use crate::PeerId;
use crate::signalling::MOST_PEERS;

/// A connection that is cut for this many seconds closes.
const TIMEOUT: f64 = 10.0;

/// The least seconds before a reliable packet is sent again.
const RESEND: f64 = 0.05;

/// What happens to each packet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// The seconds that it takes.
    pub lag: f32,
    /// Up to so many more.
    pub jitter: f32,
    /// The chance that it is lost.
    pub loss: f32,
    /// The chance that later ones overtake it.
    pub reordering: f32,
}

/// One Transport.
struct Station {
    machine: usize,
    /// `None` once it has left.
    room: Option<(String, String)>,
    /// By when it arrives, and then by when it was sent.
    mail: BTreeMap<(u64, u64), Event>,
}

#[derive(Default)]
struct Connection {
    /// When the last reliable packet to the lower peer arrives, and that to the higher.
    arrivals: [f64; 2],
    cut_since: Option<f64>,
    /// Reliable packets that wait for the cut to heal, each with its sender.
    held: Vec<(PeerId, Vec<u8>)>,
}

struct State {
    now: f64,
    rng: Rng,
    conditions: Conditions,
    /// The peer `n` is at `n - 1`.
    stations: Vec<Station>,
    /// By the lower peer and the higher.
    connections: BTreeMap<(PeerId, PeerId), Connection>,
    refused: BTreeSet<(PeerId, PeerId)>,
    /// Pairs of machines, the lower first.
    cuts: BTreeSet<(usize, usize)>,
    killed: BTreeSet<usize>,
    posted: u64,
}

/// The network. Its clones are the same one.
#[derive(Clone)]
pub struct Hub(Arc<Mutex<State>>);

fn pair<T: Ord + Copy>(a: T, b: T) -> (T, T) {
    (a.min(b), a.max(b))
}

impl Default for Hub {
    fn default() -> Hub {
        Hub(Arc::new(Mutex::new(State {
            now: 0.0,
            rng: Rng::new(0),
            conditions: Conditions::default(),
            stations: Vec::new(),
            connections: BTreeMap::new(),
            refused: BTreeSet::new(),
            cuts: BTreeSet::new(),
            killed: BTreeSet::new(),
            posted: 0,
        })))
    }
}

impl Hub {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the conditions from here on.
    pub fn change(&self, change: impl FnOnce(&mut Conditions)) {
        change(&mut self.state().conditions);
    }

    /// Draws the faults from another seed.
    pub fn set_seed(&self, seed: u64) {
        self.state().rng = Rng::new(seed);
    }

    /// Lets nothing pass between two machines.
    pub fn cut(&self, a: usize, b: usize) {
        self.state().cuts.insert(pair(a, b));
    }

    /// Undoes every cut.
    pub fn heal(&self) {
        self.state().cuts.clear();
    }

    /// Has a machine vanish without a word.
    pub fn kill(&self, machine: usize) {
        let mut state = self.state();
        state.killed.insert(machine);
        for peer in
            state.peers().filter(|it| state.station(*it).machine == machine).collect::<Vec<_>>()
        {
            state.leave(peer);
        }
    }

    /// Lets time pass.
    pub fn advance(&self, seconds: f64) {
        let mut state = self.state();
        state.now += seconds;
        state.keep_up();
    }

    /// A machine's way into a room.
    pub fn join(&self, machine: usize, game: &str, room: &str) -> Box<dyn Transport> {
        let (mut state, room) = (self.state(), Some((game.to_owned(), room.to_owned())));
        let is_full = state.stations.iter().filter(|it| it.room == room).count() >= MOST_PEERS;
        state.stations.push(Station {
            machine,
            room: room.clone().filter(|_| !is_full),
            mail: BTreeMap::new(),
        });
        let (me, now) = (state.stations.len() as PeerId, state.now);
        match is_full {
            true => {
                state.post(me, now, Event::Failed("the server refuses: the room is full".into()))
            }
            false => state.list(room),
        }
        Box::new(Simulated { hub: self.clone(), me })
    }
}

impl State {
    fn peers(&self) -> std::ops::RangeInclusive<PeerId> {
        1..=self.stations.len() as PeerId
    }

    fn station(&self, peer: PeerId) -> &Station {
        &self.stations[peer as usize - 1]
    }

    fn post(&mut self, to: PeerId, time: f64, event: Event) {
        self.posted += 1;
        if let Some(station) = self.stations.get_mut(to as usize - 1) {
            station.mail.insert((micros(time), self.posted), event);
        }
    }

    fn list(&mut self, room: Option<(String, String)>) {
        let listed = Vec::from_iter(
            self.peers().filter(|it| room.is_some() && self.station(*it).room == room),
        );
        let time = self.now + f64::from(self.conditions.lag);
        listed.iter().for_each(|peer| self.post(*peer, time, Event::Listed(listed.clone())));
    }

    fn leave(&mut self, peer: PeerId) {
        let station = &mut self.stations[peer as usize - 1];
        station.mail.clear();
        let room = station.room.take();
        self.list(room);
    }

    fn is_cut(&self, (a, b): (PeerId, PeerId)) -> bool {
        let [a, b] = [a, b].map(|it| self.station(it).machine);
        self.cuts.contains(&pair(a, b)) || self.killed.contains(&a) || self.killed.contains(&b)
    }

    fn keep_up(&mut self) {
        let present = Vec::from_iter(self.peers().filter(|it| self.station(*it).room.is_some()));
        let pairs = present
            .iter()
            .flat_map(|a| present.iter().filter(move |b| a < *b).map(move |b| (*a, *b)));
        for ends in pairs {
            let is_due =
                self.station(ends.0).room == self.station(ends.1).room && !self.is_cut(ends);
            if is_due && !self.connections.contains_key(&ends) && !self.refused.contains(&ends) {
                let time = self.now + 2.0 * f64::from(self.conditions.lag);
                self.connections
                    .insert(ends, Connection { arrivals: [time; 2], ..Connection::default() });
                self.post(ends.0, time, Event::Opened(ends.1));
                self.post(ends.1, time, Event::Opened(ends.0));
            }
        }
        for ends in Vec::from_iter(self.connections.keys().copied()) {
            let (is_cut, now) = (self.is_cut(ends), self.now);
            let has_left = [ends.0, ends.1].iter().any(|it| self.station(*it).room.is_none());
            let Some(connection) = self.connections.get_mut(&ends) else { continue };
            connection.cut_since = connection.cut_since.or(Some(now)).filter(|_| is_cut);
            let held = if is_cut { Vec::new() } else { std::mem::take(&mut connection.held) };
            if connection.cut_since.map_or(has_left, |since| now - since > TIMEOUT)
                || self.refused.contains(&ends)
            {
                self.close(ends);
            }
            held.into_iter().for_each(|(from, it)| {
                self.send(from, ends.0 + ends.1 - from, Channel::Reliable, &it)
            });
        }
    }

    fn close(&mut self, ends: (PeerId, PeerId)) {
        let Some(Connection { arrivals, .. }) = self.connections.remove(&ends) else { return };
        let time = self.now + f64::from(self.conditions.lag);
        self.post(ends.0, time.max(arrivals[0]), Event::Closed(ends.1));
        self.post(ends.1, time.max(arrivals[1]), Event::Closed(ends.0));
    }

    fn send(&mut self, from: PeerId, to: PeerId, channel: Channel, packet: &[u8]) {
        let (ends, Conditions { lag, jitter, loss, reordering }) =
            (pair(from, to), self.conditions);
        let is_cut = self.connections.contains_key(&ends) && self.is_cut(ends);
        let Some(connection) = self.connections.get_mut(&ends) else { return };
        if is_cut || !connection.held.is_empty() {
            return connection
                .held
                .extend((channel == Channel::Reliable).then(|| (from, packet.to_vec())));
        }
        let mut time = self.now + f64::from(lag + jitter * self.rng.next_f32());
        if channel == Channel::Reliable {
            while self.rng.chance(loss.min(0.9)) {
                time += f64::from(2.0 * lag) + RESEND;
            }
            let last = &mut connection.arrivals[usize::from(to == ends.1)];
            *last = last.max(time);
            time = *last;
        } else if self.rng.chance(loss) {
            return;
        } else if self.rng.chance(reordering) {
            time += f64::from(self.rng.range(0.02..0.1));
        }
        if self.station(to).room.is_some() {
            self.post(to, time, Event::Packet(from, channel, packet.to_vec()));
        }
    }
}

fn micros(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

struct Simulated {
    hub: Hub,
    me: PeerId,
}

impl Transport for Simulated {
    fn id(&self) -> PeerId {
        self.me
    }

    fn poll(&mut self) -> Vec<Event> {
        let mut state = self.hub.state();
        let now = micros(state.now);
        let mail = &mut state.stations[self.me as usize - 1].mail;
        let later = mail.split_off(&(now + 1, 0));
        std::mem::replace(mail, later).into_values().collect()
    }

    fn send(&mut self, peer: PeerId, channel: Channel, packet: &[u8]) {
        self.hub.state().send(self.me, peer, channel, packet);
    }

    fn refuse(&mut self, peer: PeerId) {
        self.hub.state().refused.insert(pair(self.me, peer));
    }
}

impl Drop for Simulated {
    fn drop(&mut self) {
        self.hub.state().leave(self.me);
    }
}
