//! Carries packets between the machines of a room.
//!
//! The `mesh` does it over WebRTC, with the sockets of `native` or `web`. `simulated` does it within
//! one process, for tests.

mod mesh;
#[cfg(not(target_family = "wasm"))]
mod native;
mod simulated;
#[cfg(target_family = "wasm")]
mod web;

pub use self::mesh::{Address, Mesh};
#[cfg(not(target_family = "wasm"))]
use self::native::Sockets;
pub use self::simulated::{Conditions, Hub};
#[cfg(target_family = "wasm")]
use self::web::Sockets;
use crate::PeerId;

/// One of the two ways to a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// Packets may be lost, and come in any order.
    Datagrams,
    /// All packets come, and in order.
    Reliable,
}

/// What a Transport has heard.
#[derive(Clone, Debug)]
pub enum Event {
    /// All who are in the room now, with this machine, in the order in which they came.
    Listed(Vec<PeerId>),
    /// Packets can be sent to a peer.
    Opened(PeerId),
    /// They no longer can. It may be opened again.
    Closed(PeerId),
    /// From a peer that is open.
    Packet(PeerId, Channel, Vec<u8>),
    /// The room cannot be joined, for this reason.
    Failed(String),
}

/// One machine's way into one room. Dropping it leaves the room.
pub trait Transport: Send {
    /// This machine.
    fn id(&self) -> PeerId;
    /// Call it once at each tick.
    fn poll(&mut self) -> Vec<Event>;
    /// It does nothing if the peer is not open.
    fn send(&mut self, peer: PeerId, channel: Channel, packet: &[u8]);
    /// Closes a peer for good, after what has been sent to it.
    fn refuse(&mut self, peer: PeerId);
}
