//! Who is in which room.

use std::collections::HashMap;

use kineo_net::PeerId;
use kineo_net::signalling::{MOST_PEERS, Reply, Signal};
use smol::channel::Sender;

/// A game's name, and the room's.
pub type Key = (String, String);

/// Each room's peers, in the order in which they came, with what is yet to be sent to each.
#[derive(Default)]
pub struct Rooms(HashMap<Key, Vec<(PeerId, Sender<Reply>)>>);

/// A peer that does not read what it is sent is closed.
fn send(to: &Sender<Reply>, reply: Reply) {
    if to.try_send(reply).is_err() {
        to.close();
    }
}

impl Rooms {
    pub fn enter(
        &mut self,
        key: &Key,
        peer: PeerId,
        replies: Sender<Reply>,
        most_rooms: usize,
    ) -> Result<(), String> {
        match self.0.get(key) {
            None if self.0.len() >= most_rooms => {
                return Err("it has no room for another room".into());
            }
            Some(room) if room.len() >= MOST_PEERS => return Err("the room is full".into()),
            Some(room) if room.iter().any(|it| it.0 == peer) => {
                return Err("this peer is in the room already".into());
            }
            _ => self.0.entry(key.clone()).or_default().push((peer, replies)),
        }
        self.announce(key);
        Ok(())
    }

    pub fn leave(&mut self, key: &Key, peer: PeerId) {
        let Some(room) = self.0.get_mut(key) else { return };
        room.retain(|it| it.0 != peer);
        match room.is_empty() {
            true => drop(self.0.remove(key)),
            false => self.announce(key),
        }
    }

    fn announce(&self, key: &Key) {
        let room = &self.0[key];
        let listed = Reply::Room(room.iter().map(|it| it.0).collect());
        room.iter().for_each(|(_, replies)| send(replies, listed.clone()));
    }

    /// Passes a Signal on within the room, under its true sender's id. One that finds its receiver's
    /// queue half full is dropped, so that no peer can have another closed.
    pub fn pass(&self, key: &Key, from: PeerId, signal: Signal) {
        let receiver = self.0.get(key).into_iter().flatten().find(|it| it.0 == signal.peer);
        if let Some((_, replies)) = receiver.filter(|it| Some(it.1.len() * 2) < it.1.capacity()) {
            send(replies, Reply::Signal(Signal { peer: from, ..signal }));
        }
    }
}
