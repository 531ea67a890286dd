//! A WebSocket, and matchbox's WebRTC connections, on smol's threads.
//!
//! Each connection is a matchbox socket of its own, with a room of one. matchbox cannot close one peer
//! of several, and panics on a garbled offer; so either ends only that connection.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use async_tungstenite::smol::connect_async_with_config;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use async_tungstenite::tungstenite::{Error, Message};
use futures::channel::mpsc::UnboundedSender;
use futures::{FutureExt, StreamExt, stream};
use kineo_core::game::launch::Relay;
use matchbox_socket::async_trait::async_trait;
use matchbox_socket::{
    Packet, PeerEvent, PeerId, PeerRequest, PeerState, RtcIceServerConfig, SignalingError,
    Signaller, SignallerBuilder, WebRtcSocketBuilder,
};
use smol::channel::{Receiver, Sender, bounded};
use smol::future::or;
use smol::{Task, Timer};

use super::Channel;
use super::mesh::Heard;
use crate::signalling::LONGEST_MESSAGE;

/// What is kept of one socket while the game does not step: so many packets, and so many bytes.
const MOST_WAITING: (usize, usize) = (1 << 14, 20 << 20);

/// How long a closed connection goes on sending its last words.
const LINGER: Duration = Duration::from_secs(2);

/// What one socket has heard, and the bytes of that.
#[derive(Clone, Default)]
struct Inbox(Arc<Mutex<(Vec<Heard>, usize)>>);

impl Inbox {
    /// Gives whether there is room for more.
    fn push(&self, heard: Heard, size: usize) -> bool {
        let (waiting, bytes) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.push(heard);
        *bytes += size;
        waiting.len() < MOST_WAITING.0 && *bytes < MOST_WAITING.1
    }

    fn take(&self) -> Vec<Heard> {
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).0
    }
}

/// Dropping a Task ends it.
struct Server {
    requests: Sender<String>,
    inbox: Inbox,
    _task: Task<()>,
}

struct Connection {
    signals: Sender<PeerEvent>,
    /// By Channel.
    packets: [UnboundedSender<(PeerId, Packet)>; 2],
    inbox: Inbox,
    _task: Task<()>,
}

pub struct Sockets {
    relay: RtcIceServerConfig,
    server: Option<Server>,
    connections: BTreeMap<u32, Connection>,
}

/// The one peer of each matchbox socket.
fn other() -> PeerId {
    PeerId(Default::default())
}

impl Sockets {
    pub fn new(Relay { urls, username, password }: &Relay) -> Sockets {
        let (username, credential) = (Some(username.clone()), Some(password.clone()));
        // This replaces matchbox's default, which is a public server.
        let relay = RtcIceServerConfig { urls: urls.clone(), username, credential };
        Sockets { relay, server: None, connections: BTreeMap::new() }
    }

    pub fn call(&mut self, url: &str) {
        let ((requests, to_send), inbox) = (bounded(1024), Inbox::default());
        let (url, heard) = (url.to_owned(), inbox.clone());
        let _task = smol::spawn(async move {
            let ended = converse(&url, to_send, &heard).await;
            heard.push(
                Heard::ServerClosed(
                    ended.map_or_else(|it| it.to_string(), |()| "it hung up".into()),
                ),
                0,
            );
        });
        self.server = Some(Server { requests, inbox, _task });
    }

    pub fn tell(&mut self, text: String) {
        self.server.as_ref().map(|it| it.requests.try_send(text));
    }

    pub fn connect(&mut self, number: u32, offers: bool) {
        let ((signals, incoming), inbox) = (bounded(256), Inbox::default());
        offers.then(|| signals.try_send(PeerEvent::NewPeer(other())));
        let (mut socket, driver) = WebRtcSocketBuilder::new("")
            .ice_server(self.relay.clone())
            .signaller_builder(Arc::new(Bridge { number, incoming, inbox: inbox.clone() }))
            .signaling_keep_alive_interval(None)
            .add_unreliable_channel()
            .add_reliable_channel()
            .build();
        let [(datagrams_out, datagrams), (reliable_out, reliable)] =
            [0, 1].map(|at| socket.take_channel(at).expect("it has two channels").split());
        let packet = move |channel, bytes: Packet| {
            (Heard::Packet(number, channel, bytes.to_vec()), bytes.len())
        };
        let packets = stream::select(
            datagrams.map(move |it| packet(Channel::Datagrams, it.1)),
            reliable.map(move |it| packet(Channel::Reliable, it.1)),
        );
        let states = socket.map(move |(_, state)| match state {
            PeerState::Connected => (Heard::Opened(number), 0),
            PeerState::Disconnected => (Heard::Closed(number), 0),
        });
        let heard = inbox.clone();
        let _task = smol::spawn(async move {
            let listen = stream::select(packets, states)
                .all(|(it, size)| std::future::ready(heard.push(it, size)));
            or(AssertUnwindSafe(driver).catch_unwind().map(drop), listen.map(drop)).await;
            heard.push(Heard::Closed(number), 0);
        });
        self.connections.insert(
            number,
            Connection { signals, packets: [datagrams_out, reliable_out], inbox, _task },
        );
    }

    pub fn signal(&mut self, number: u32, data: String) {
        if let (Some(connection), Ok(data)) =
            (self.connections.get(&number), serde_json::from_str(&data))
        {
            _ = connection.signals.try_send(PeerEvent::Signal { sender: other(), data });
        }
    }

    pub fn send(&mut self, number: u32, channel: Channel, packet: &[u8]) {
        if let Some(connection) = self.connections.get(&number) {
            _ = connection.packets[channel as usize]
                .unbounded_send((other(), packet.to_vec().into()));
        }
    }

    pub fn close(&mut self, number: u32) {
        let connection = self.connections.remove(&number);
        smol::spawn(async move { drop((Timer::after(LINGER).await, connection)) }).detach();
    }

    pub fn poll(&mut self) -> Vec<Heard> {
        let inboxes = self.server.iter().map(|it| &it.inbox);
        inboxes.chain(self.connections.values().map(|it| &it.inbox)).flat_map(Inbox::take).collect()
    }
}

impl Drop for Sockets {
    fn drop(&mut self) {
        Vec::from_iter(self.connections.keys().copied()).into_iter().for_each(|it| self.close(it));
    }
}

async fn converse(url: &str, requests: Receiver<String>, inbox: &Inbox) -> Result<(), Error> {
    let most = Some(2 * LONGEST_MESSAGE);
    let limits = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
    let (mut sender, mut replies) = connect_async_with_config(url, Some(limits)).await?.0.split();
    let talk = async {
        while let Ok(text) = requests.recv().await {
            sender.send(Message::text(text)).await?;
        }
        Ok(())
    };
    let listen = async {
        while let Some(reply) = replies.next().await {
            if let Message::Text(text) = reply?
                && !inbox.push(Heard::Server(text.as_str().into()), text.len())
            {
                break;
            }
        }
        Ok(())
    };
    or(listen, talk).await
}

/// Stands in for matchbox's own connection to a server.
#[derive(Clone)]
struct Bridge {
    number: u32,
    incoming: Receiver<PeerEvent>,
    inbox: Inbox,
}

impl std::fmt::Debug for Bridge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bridge({})", self.number)
    }
}

#[async_trait]
impl SignallerBuilder for Bridge {
    async fn new_signaller(
        &self,
        _: Option<u16>,
        _: String,
    ) -> Result<Box<dyn Signaller>, SignalingError> {
        Ok(Box::new(self.clone()))
    }
}

#[async_trait]
impl Signaller for Bridge {
    async fn send(&mut self, request: PeerRequest) -> Result<(), SignalingError> {
        if let PeerRequest::Signal { data, .. } = request {
            let text = serde_json::to_string(&data).expect("a signal is plain data");
            self.inbox.push(Heard::Signal(self.number, text), 0);
        }
        Ok(())
    }

    async fn next_message(&mut self) -> Result<PeerEvent, SignalingError> {
        match self.incoming.recv().await {
            Ok(event) => Ok(event),
            Err(_) => std::future::pending().await,
        }
    }
}
