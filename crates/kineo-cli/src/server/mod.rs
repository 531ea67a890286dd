//! `kineo server`: tells the players of a room of each other, and passes their handshakes on. No part
//! of a game goes through it. It stores and logs nothing.

mod rooms;

use std::cell::{Cell, RefCell};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use async_tungstenite::{WebSocketReceiver, accept_async_with_config};
use kineo_net::signalling::{self, LONGEST_MESSAGE, Reply, Request};
use smol::channel::{Sender, bounded};
use smol::future::FutureExt;
use smol::net::{TcpListener, TcpStream};
use smol::stream::StreamExt;
use smol::{LocalExecutor, Timer};

use self::rooms::{Key, Rooms};

/// A connection that says nothing for this long is closed.
const IDLE: Duration = Duration::from_secs(10);

/// The messages that a connection may send in a second, and at once.
const RATE: f32 = 50.0;
const BURST: f32 = 500.0;

/// The messages that may wait for one connection.
const QUEUE: usize = 256;

const LONGEST_GAME: usize = 256;

#[derive(clap::Args)]
pub struct Arguments {
    /// The address to listen on; 0.0.0.0:3536 lets other computers in
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:3536")]
    listen: SocketAddr,
    /// The most rooms at a time
    #[arg(long, value_name = "N", default_value_t = 500)]
    max_rooms: usize,
    /// The most connections at a time
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_peers: usize,
}

struct Server<'a> {
    limits: &'a Arguments,
    rooms: RefCell<Rooms>,
    connections: Cell<usize>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let server = Server { limits: arguments, rooms: RefCell::default(), connections: Cell::new(0) };
    let (executor, fault) =
        (LocalExecutor::new(), |error| format!("{}: {error}", arguments.listen));
    smol::block_on(executor.run(async {
        let listener = TcpListener::bind(arguments.listen).await.map_err(fault)?;
        kineo_platform::console::result(&format!(
            "ws://{}\n",
            listener.local_addr().map_err(fault)?
        ));
        loop {
            match listener.accept().await {
                Ok((stream, _)) if server.connections.get() < arguments.max_peers => {
                    server.connections.update(|it| it + 1);
                    executor.spawn(server.serve(stream)).detach();
                }
                Ok(_) => {}
                // It is out of files, until some connection ends.
                Err(_) => drop(Timer::after(Duration::from_millis(100)).await),
            }
        }
    }))
}

/// `None` if it takes too long.
async fn in_time<T>(work: impl Future<Output = Option<T>>) -> Option<T> {
    work.or(async { (Timer::after(IDLE).await, None).1 }).await
}

/// One connection's messages.
struct Requests {
    socket: WebSocketReceiver<TcpStream>,
    allowance: f32,
    counted: Instant,
}

impl Requests {
    /// Fails with what the peer is to be told.
    async fn next(&mut self) -> Result<Request, String> {
        loop {
            let message = in_time(self.socket.next()).await.ok_or("nothing was heard")?;
            let earned =
                std::mem::replace(&mut self.counted, Instant::now()).elapsed().as_secs_f32() * RATE;
            self.allowance = (self.allowance + earned).min(BURST) - 1.0;
            match message.map_err(|error| error.to_string())? {
                _ if self.allowance < 0.0 => return Err("too many messages".into()),
                Message::Ping(_) | Message::Pong(_) => {}
                other => {
                    return serde_json::from_slice(&other.into_data())
                        .or(Err("a garbled message".into()));
                }
            }
        }
    }
}

impl Server<'_> {
    async fn serve(&self, stream: TcpStream) {
        let most = Some(LONGEST_MESSAGE);
        let limits = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_message_size(most)
            .max_frame_size(most);
        _ = stream.set_nodelay(true);
        if let Some(socket) =
            in_time(async { accept_async_with_config(stream, Some(limits)).await.ok() }).await
        {
            let ((mut sender, socket), (replies, queue)) = (socket.split(), bounded(QUEUE));
            let listen = async {
                let mut requests = Requests { socket, allowance: BURST, counted: Instant::now() };
                let Err(reason) = self.host(&mut requests, &replies).await;
                _ = replies.try_send(Reply::Refused(reason));
                replies.close();
            };
            let talk = async {
                while let Ok(reply) = queue.recv().await {
                    let text = Message::text(
                        serde_json::to_string(&reply).expect("a reply is plain data"),
                    );
                    if in_time(async { sender.send(text).await.ok() }).await.is_none() {
                        break;
                    }
                }
                queue.close();
            };
            smol::future::zip(listen, talk).await;
        }
        self.connections.update(|it| it - 1);
    }

    /// Keeps a peer in its room, until there is a reason not to.
    async fn host(
        &self,
        requests: &mut Requests,
        replies: &Sender<Reply>,
    ) -> Result<std::convert::Infallible, String> {
        let Request::Join { version, game, room, peer } = requests.next().await? else {
            return Err("the first message must join a room".into());
        };
        if version != signalling::VERSION {
            return Err(format!(
                "it speaks version {}, and the game version {version}",
                signalling::VERSION
            ));
        }
        signalling::check_room(&room)?;
        let key: Key = (game.chars().take(LONGEST_GAME).collect(), room);
        self.rooms.borrow_mut().enter(&key, peer, replies.clone(), self.limits.max_rooms)?;
        let reason = loop {
            match requests.next().await {
                _ if replies.is_closed() => break "it does not read".into(),
                Ok(Request::Signal(signal)) => self.rooms.borrow().pass(&key, peer, signal),
                Ok(Request::KeepAlive) => drop(replies.try_send(Reply::KeepAlive)),
                Ok(Request::Join { .. }) => break "a connection joins one room".into(),
                Err(reason) => break reason,
            }
        };
        self.rooms.borrow_mut().leave(&key, peer);
        Err(reason)
    }
}
