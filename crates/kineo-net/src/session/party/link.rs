//! One ggrs session, between this machine and one other member.
//!
//! ggrs delivers the Turns, predicts those that are late, and says when to go back. Each pair has a
//! session of its own, because one session cannot gain a player, and may part its peers when it
//! loses one. ggrs trusts its packets and keeps real time, so it never sees the network: this file
//! checks what comes in, answers its handshake on the spot, and leaves out its timed messages.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ggrs::{GgrsRequest, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState};
use kineo_core::game::payload::Payload;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::session::wire::{self, Inputs, Turn};

/// More than the largest Turn has.
const LONGEST_TURN: usize = 416;

/// ggrs writes a frame's length in two bytes, and bincode that of its bytes in eight.
const LONGEST_FRAME: usize = LONGEST_TURN + 8;

const HERE: usize = 0;
const THERE: usize = 1;

/// A Turn as ggrs needs it, which is Copy. It is empty where ggrs has nothing to predict from.
#[derive(Clone, Copy, PartialEq)]
struct Frame(usize, [u8; LONGEST_TURN]);

impl Frame {
    fn new(bytes: &[u8]) -> Frame {
        let mut frame = Frame(bytes.len().min(LONGEST_TURN), [0; LONGEST_TURN]);
        frame.1[..frame.0].copy_from_slice(&bytes[..frame.0]);
        frame
    }

    fn turn(&self) -> Option<Turn> {
        postcard::from_bytes(&self.1[..self.0]).ok()
    }
}

impl Default for Frame {
    fn default() -> Frame {
        Frame::new(&[])
    }
}

impl Serialize for Frame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.1[..self.0])
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Frame, D::Error> {
        Payload::deserialize(deserializer).map(|bytes| Frame::new(&bytes))
    }
}

struct Pair;

impl ggrs::Config for Pair {
    type Input = Frame;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The game's `Online` keeps the snapshots.
    type State = ();
    type Address = ();
}

/// The layout of a `ggrs::Message` after its header, as far as it is used.
#[derive(Serialize, Deserialize)]
enum Body {
    SyncRequest(u32),
    SyncReply(u32),
    Input { statuses: Vec<(bool, i32)>, disconnects: bool, start: i32, ack: i32, bytes: Payload },
    InputAck(i32),
}

fn convert<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    bincode::deserialize(&bincode::serialize(value).ok()?).ok()
}

#[derive(Default)]
struct Mail {
    inbox: Vec<((), ggrs::Message)>,
    /// It is sent again and again, until ggrs has a newer one.
    latest: Inputs,
}

impl Mail {
    fn deliver(&mut self, body: Body) {
        const MAGIC: u16 = 1;
        self.inbox.extend(convert(&(MAGIC, body)).map(|message| ((), message)));
    }
}

#[derive(Clone, Default)]
struct Socket(Arc<Mutex<Mail>>);

impl Socket {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, _: &()) {
        let mut mail = self.mail();
        match convert::<(u16, Body)>(message).map(|it| it.1) {
            Some(Body::SyncRequest(nonce)) => mail.deliver(Body::SyncReply(nonce)),
            Some(Body::Input { start, bytes, .. }) => {
                (mail.latest.start, mail.latest.bytes) = (start as u32, bytes);
            }
            Some(Body::InputAck(frame)) => mail.latest.received = (frame + 1) as u32,
            _ => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<((), ggrs::Message)> {
        std::mem::take(&mut self.mail().inbox)
    }
}

pub struct Link {
    session: P2PSession<Pair>,
    socket: Socket,
    /// The step of ggrs's frame 0.
    pub start: u64,
    window: u64,
    /// The other's Turns from the step `read` on, as ggrs has last given them.
    column: VecDeque<Option<Turn>>,
    read: u64,
}

impl Link {
    pub fn new(start: u64, window: u64) -> Link {
        let (socket, never) = (Socket::default(), Duration::from_secs(u32::MAX.into()));
        let mut session = SessionBuilder::new()
            // The Party waits first, so ggrs never does.
            .with_max_prediction_window(window as usize + 2)
            .with_disconnect_timeout(never)
            .with_disconnect_notify_delay(never)
            .add_player(PlayerType::Local, HERE)
            .and_then(|it| it.add_player(PlayerType::Remote(()), THERE))
            .and_then(|it| it.start_p2p_session(socket.clone()))
            .expect("two players make a session");
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        Link { session, socket, start, window, column: VecDeque::new(), read: start }
    }

    /// The first step whose Turn has not arrived.
    pub fn received(&self) -> u64 {
        self.start + u64::from(self.socket.mail().latest.received)
    }

    pub fn outgoing(&self) -> Inputs {
        self.socket.mail().latest.clone()
    }

    /// `None` for what no honest peer sends, on which ggrs would panic.
    pub fn receive(&mut self, Inputs { received, start, bytes }: Inputs) -> Option<()> {
        let sent = u64::try_from(self.session.current_frame()).ok()?;
        let end = u64::from(start) + count_frames(&bytes)?;
        let follows_on = self.start + u64::from(start) <= self.received();
        (follows_on && u64::from(received) <= sent && end <= u64::from(received) + self.window)
            .then_some(())?;
        let (statuses, ack) = (vec![(false, -1); 2], received as i32 - 1);
        let body = Body::Input { statuses, disconnects: false, start: start as i32, ack, bytes };
        self.socket.mail().deliver(body);
        self.session.poll_remote_clients();
        Some(())
    }

    /// Sends this machine's next Turn. Gives the other's that are certain now, with their steps.
    pub fn advance(&mut self, turn: &Turn) -> Vec<(u64, Turn)> {
        let requests = (self.session.add_local_input(HERE, Frame::new(&wire::encode(turn))))
            .and_then(|()| self.session.advance_frame());
        for request in requests.expect("the session runs, and has this machine's Turn") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.column.truncate((self.start + frame as u64 - self.read) as usize);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.column.push_back(inputs[THERE].0.turn())
                }
            }
        }
        self.session.events().for_each(drop);
        let (first, count) =
            (self.read, self.column.len().min((self.received() - self.read) as usize));
        self.read += count as u64;
        (first..).zip(self.column.drain(..count).map(Option::unwrap_or_default)).collect()
    }

    pub fn prediction(&self, step: u64) -> Option<&Turn> {
        self.column.get(step.checked_sub(self.read)? as usize)?.as_ref()
    }
}

/// How many frames ggrs will find in its run-length code, if that is sound and not too long.
fn count_frames(mut code: &[u8]) -> Option<u64> {
    let mut bytes = Vec::new();
    while !code.is_empty() {
        let (header, rest) = postcard::take_from_bytes::<u16>(code).ok()?;
        code = rest;
        match usize::from(header) {
            literal if literal & 1 == 0 => bytes.extend(code.split_off(..literal >> 1)?),
            run => bytes.resize(bytes.len() + (run >> 2), if run & 2 == 0 { 0 } else { 255 }),
        }
        (bytes.len() <= 128 * (LONGEST_FRAME + 2)).then_some(())?;
    }
    let (mut rest, mut count) = (&bytes[..], 0);
    while !rest.is_empty() {
        let (length, frames) = rest.split_first_chunk()?;
        let length = usize::from(u16::from_le_bytes(*length));
        (rest, count) = (frames.get(length..).filter(|_| length <= LONGEST_FRAME)?, count + 1);
    }
    Some(count)
}
