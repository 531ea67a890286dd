//! Keeps a WebRTC connection to every other machine that `kineo server` lists.
//!
//! Of each two, the one with the lower id makes the offer, and makes another if the connection fails.
//! The server is needed only for that, so a game goes on without it, and calls it again.

use std::collections::{BTreeMap, BTreeSet};

use kineo_core::game::launch::Relay;

use super::{Channel, Event, Sockets, Transport};
use crate::clock::{Clock, Tick};
use crate::signalling::{self, MOST_PEERS, Reply, Request, Signal};
use crate::{PeerId, plain_text};

/// The seconds after which a server, a handshake or a peer that says nothing has failed.
const TIMEOUT: f32 = 10.0;

/// The seconds between two tries.
const PAUSE: f32 = 1.0;

/// Where a room is.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Address {
    pub server: String,
    pub relay: Relay,
    pub game: String,
    pub room: String,
}

/// What the platform's Sockets have heard. A connection is known by a number that the Mesh gives it.
pub enum Heard {
    Server(String),
    /// With the cause.
    ServerClosed(String),
    /// To be passed to the other end, through the server.
    Signal(u32, String),
    Opened(u32),
    Closed(u32),
    Packet(u32, Channel, Vec<u8>),
}

struct Connection {
    number: u32,
    attempt: u32,
    is_open: bool,
    /// When it was begun, or last had a packet.
    heard: Tick,
}

/// See the module.
pub struct Mesh {
    me: PeerId,
    address: Address,
    sockets: Sockets,
    clock: Clock,
    /// When the server was called or last heard; or else when it was lost.
    server: Result<Tick, Tick>,
    has_joined: bool,
    listed: Vec<PeerId>,
    connections: BTreeMap<PeerId, Connection>,
    /// When each peer's last connection was begun.
    tried: BTreeMap<PeerId, Tick>,
    refused: BTreeSet<PeerId>,
    numbers: u32,
    events: Vec<Event>,
}

impl Mesh {
    /// `me` must be random. `hz` is how often it is polled.
    pub fn new(me: PeerId, address: Address, hz: u32) -> Mesh {
        let mut mesh = Mesh {
            me,
            sockets: Sockets::new(&address.relay),
            address,
            clock: Clock { now: 0, hz },
            server: Err(0),
            has_joined: false,
            listed: Vec::new(),
            connections: BTreeMap::new(),
            tried: BTreeMap::new(),
            refused: BTreeSet::new(),
            numbers: 0,
            events: Vec::new(),
        };
        mesh.call_server();
        mesh
    }

    fn tell(&mut self, request: &Request) {
        self.sockets.tell(serde_json::to_string(request).expect("a request is plain data"));
    }

    fn call_server(&mut self) {
        self.sockets.call(&self.address.server);
        self.server = Ok(self.clock.now);
        let Address { game, room, .. } = self.address.clone();
        self.tell(&Request::Join { version: signalling::VERSION, game, room, peer: self.me });
    }

    fn lose_server(&mut self, cause: &str) {
        if self.server.is_ok() && !self.has_joined {
            self.events.push(Event::Failed(format!("the server {} {cause}", self.address.server)));
        }
        self.server = Err(self.clock.now);
    }

    fn begin(&mut self, peer: PeerId, attempt: Option<u32>) {
        self.close(peer);
        self.numbers += 1;
        let (number, heard) = (self.numbers, self.clock.now);
        self.sockets.connect(number, attempt.is_none());
        let attempt = attempt.unwrap_or(number);
        self.connections.insert(peer, Connection { number, attempt, is_open: false, heard });
        self.tried.insert(peer, heard);
    }

    fn close(&mut self, peer: PeerId) {
        if let Some(connection) = self.connections.remove(&peer) {
            self.sockets.close(connection.number);
            self.events.extend(connection.is_open.then_some(Event::Closed(peer)));
        }
    }

    fn may_try(&self, peer: PeerId, pause: f32) -> bool {
        self.listed.contains(&peer)
            && !self.refused.contains(&peer)
            && self.tried.get(&peer).is_none_or(|when| self.clock.has_passed(*when, pause))
    }

    fn take_reply(&mut self, reply: Reply) {
        self.server = Ok(self.clock.now);
        match reply {
            Reply::Room(mut listed) => {
                listed.truncate(MOST_PEERS);
                self.tried.retain(|peer, _| listed.contains(peer));
                self.refused.retain(|peer| listed.contains(peer));
                self.events.push(Event::Listed(listed.clone()));
                (self.listed, self.has_joined) = (listed, true);
            }
            Reply::Signal(Signal { peer, attempt, data }) => {
                let is_new = self.connections.get(&peer).is_none_or(|it| it.attempt != attempt);
                if is_new && peer < self.me && self.may_try(peer, PAUSE / 4.0) {
                    self.begin(peer, Some(attempt));
                }
                if let Some(connection) =
                    self.connections.get(&peer).filter(|it| it.attempt == attempt)
                {
                    self.sockets.signal(connection.number, data);
                }
            }
            Reply::KeepAlive => {}
            Reply::Refused(reason) => {
                self.lose_server(&format!("refuses: {}", plain_text(&reason, 200)))
            }
        }
    }

    fn take(&mut self, heard: Heard) {
        let number = match heard {
            Heard::Server(text) => {
                return match serde_json::from_str(&text) {
                    Ok(reply) => self.take_reply(reply),
                    Err(_) => self.lose_server("is not a kineo server"),
                };
            }
            Heard::ServerClosed(cause) => {
                return self.lose_server(&format!("cannot be reached: {cause}"));
            }
            Heard::Signal(it, _)
            | Heard::Opened(it)
            | Heard::Closed(it)
            | Heard::Packet(it, ..) => it,
        };
        let Some((&peer, connection)) =
            self.connections.iter_mut().find(|it| it.1.number == number)
        else {
            return;
        };
        match heard {
            Heard::Signal(_, data) => {
                let attempt = connection.attempt;
                self.tell(&Request::Signal(Signal { peer, attempt, data }));
            }
            Heard::Closed(_) => self.close(peer),
            // A packet can overtake the news that its connection has opened.
            _ => {
                connection.heard = self.clock.now;
                if !std::mem::replace(&mut connection.is_open, true) {
                    self.events.push(Event::Opened(peer));
                }
                if let Heard::Packet(_, channel, bytes) = heard {
                    self.events.push(Event::Packet(peer, channel, bytes));
                }
            }
        }
    }

    fn keep_up(&mut self) {
        let clock = self.clock;
        match self.server {
            Ok(heard) if clock.has_passed(heard, TIMEOUT) => self.lose_server("does not answer"),
            Ok(_) if clock.every(TIMEOUT / 3.0) => self.tell(&Request::KeepAlive),
            Err(lost) if self.has_joined && clock.has_passed(lost, 2.0 * PAUSE) => {
                self.call_server()
            }
            _ => {}
        }
        // The server is the first to know of a process that has ended.
        let patience = |peer| if self.listed.contains(peer) { TIMEOUT } else { 0.5 };
        let dead =
            self.connections.iter().filter(|(peer, it)| clock.has_passed(it.heard, patience(peer)));
        Vec::from_iter(dead.map(|it| *it.0)).into_iter().for_each(|peer| self.close(peer));
        for peer in self.listed.clone() {
            let is_missing = self.me < peer && !self.connections.contains_key(&peer);
            if is_missing && self.server.is_ok() && self.may_try(peer, PAUSE) {
                self.begin(peer, None);
            }
        }
    }
}

impl Transport for Mesh {
    fn id(&self) -> PeerId {
        self.me
    }

    fn poll(&mut self) -> Vec<Event> {
        self.clock.now += 1;
        self.sockets.poll().into_iter().for_each(|heard| self.take(heard));
        self.keep_up();
        std::mem::take(&mut self.events)
    }

    fn send(&mut self, peer: PeerId, channel: Channel, packet: &[u8]) {
        if let Some(connection) = self.connections.get(&peer).filter(|it| it.is_open) {
            self.sockets.send(connection.number, channel, packet);
        }
    }

    fn refuse(&mut self, peer: PeerId) {
        self.refused.insert(peer);
        self.close(peer);
    }
}
