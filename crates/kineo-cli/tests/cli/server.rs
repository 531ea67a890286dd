//! `kineo server`, on loopback.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use async_tungstenite::tungstenite::{Message, WebSocket, client};
use kineo_net::signalling::{MOST_PEERS, Reply, Request, Signal, VERSION};

struct Server(Child, String);

impl Server {
    fn start(flags: &[&str]) -> Server {
        let mut command = crate::kineo(Path::new("."), &["server", "--listen", "127.0.0.1:0"]);
        let mut child = command.args(flags).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Server(child, url)
    }

    fn call(&self) -> Option<Client> {
        let stream = TcpStream::connect(self.1.strip_prefix("ws://").unwrap()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        client(&self.1, stream).ok().map(|it| Client(it.0))
    }

    fn join(&self, game: &str, room: &str, peer: u32) -> (Client, Reply) {
        let mut client = self.call().unwrap();
        client.send(&Request::Join {
            version: VERSION,
            game: game.into(),
            room: room.into(),
            peer,
        });
        let reply = client.read();
        (client, reply)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

struct Client(WebSocket<TcpStream>);

impl Client {
    fn send(&mut self, request: &Request) {
        _ = self.0.send(Message::text(serde_json::to_string(request).unwrap()));
    }

    fn read(&mut self) -> Reply {
        serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap()
    }
}

fn signal(peer: u32, data: &str) -> Signal {
    Signal { peer, attempt: 1, data: data.into() }
}

#[test]
fn it_introduces_only_those_of_one_room_and_game_and_names_the_true_sender() {
    let server = Server::start(&[]);
    let (mut first, _) = server.join("a", "x", 7);
    for (game, room) in [("a", "y"), ("b", "x")] {
        let (mut stranger, listed) = server.join(game, room, 1);
        assert_eq!(listed, Reply::Room(vec![1]));
        stranger.send(&Request::Signal(signal(7, "stray")));
        stranger.send(&Request::KeepAlive);
        assert_eq!(stranger.read(), Reply::KeepAlive);
    }
    let (mut second, listed) = server.join("a", "x", 3);
    assert_eq!([listed, first.read()], [Reply::Room(vec![7, 3]), Reply::Room(vec![7, 3])]);
    second.send(&Request::Signal(signal(7, "offer")));
    assert_eq!(first.read(), Reply::Signal(signal(3, "offer")));
    drop(first);
    assert_eq!(second.read(), Reply::Room(vec![3]));
}

#[test]
fn past_each_limit_it_refuses_with_the_reason_and_serves_the_others() {
    let server = Server::start(&["--max-rooms", "2"]);
    let refused = |reply: Reply, words: &str| {
        assert!(matches!(&reply, Reply::Refused(it) if it.contains(words)), "{reply:?}")
    };
    let _full = Vec::from_iter((0..MOST_PEERS as u32).map(|peer| server.join("a", "full", peer)));
    refused(server.join("a", "full", 99).1, "the room is full");
    let (mut patient, _) = server.join("a", "x", 1);
    refused(server.join("a", "x", 1).1, "in the room already");
    refused(server.join("a", "y", 1).1, "another room");
    refused(server.join("a", &"x".repeat(65), 1).1, "1 to 64 characters");

    let mut garbled = server.call().unwrap();
    garbled.0.send(Message::text("{\"Rooms\"")).unwrap();
    refused(garbled.read(), "garbled");
    for requests in [vec![signal(9, &"x".repeat(17_000))], vec![signal(9, ""); 20_000]] {
        let (mut greedy, _) = server.join("a", "x", 2);
        requests.into_iter().for_each(|it| greedy.send(&Request::Signal(it)));
        assert_eq!(
            [patient.read(), patient.read()],
            [Reply::Room(vec![1, 2]), Reply::Room(vec![1])]
        );
    }

    let small = Server::start(&["--max-peers", "1"]);
    let _first = small.join("a", "x", 1);
    assert!(small.call().is_none());
}

#[test]
fn it_listens_on_loopback_unless_it_is_told_otherwise() {
    let help = crate::kineo(Path::new("."), &["server", "--help"]).output().unwrap();
    assert!(String::from_utf8_lossy(&help.stdout).contains("[default: 127.0.0.1:3536]"));
}

/// WebRTC listens on every interface, so this test runs itself again where there is only loopback.
#[test]
#[cfg(target_os = "linux")]
fn two_machines_connect_over_webrtc_whatever_a_third_offers_and_go_on_without_the_server() {
    use std::process::Command;

    use kineo_net::transport::{Address, Channel, Event, Mesh, Transport};

    if std::env::var_os("IN_NAMESPACE").is_none() {
        let inside = |script: &str| {
            let mut command = Command::new("unshare");
            command.args(["--map-root-user", "--net", "sh", "-c", script]).env("IN_NAMESPACE", "1");
            command.arg(std::env::current_exe().unwrap()).output().ok()
        };
        let loopback = "PATH=$PATH:/usr/sbin:/sbin ip link set lo up";
        if !inside(loopback).is_some_and(|it| it.status.success()) {
            return eprintln!("skipped: no network namespace can be made here");
        }
        let output = inside(&format!("{loopback} && \"$0\" two_machines_connect")).unwrap();
        return assert!(
            String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
            "{output:?}"
        );
    }
    let server = Server::start(&[]);
    let (game, room) = ("a".to_owned(), "x".to_owned());
    let address = Address { server: server.1.clone(), relay: Default::default(), game, room };
    let mut meshes = [5, 6].map(|me| Mesh::new(me, address.clone(), 10));
    let exchange = |meshes: &mut [Mesh; 2], word: &[u8]| {
        let mut heard = [[false; 2]; 2];
        for _ in 0..3000 {
            for (at, mesh) in meshes.iter_mut().enumerate() {
                [Channel::Datagrams, Channel::Reliable]
                    .iter()
                    .for_each(|it| mesh.send(6 - at as u32, *it, word));
                for event in mesh.poll() {
                    match event {
                        Event::Packet(_, channel, bytes) => {
                            heard[at][channel as usize] |= bytes == word
                        }
                        Event::Failed(reason) => panic!("{reason}"),
                        _ => {}
                    }
                }
            }
            if heard == [[true; 2]; 2] {
                return;
            }
            std::thread::sleep(Duration::from_millis(100));
        }
        panic!("{heard:?}");
    };
    exchange(&mut meshes, b"first");
    let (mut third, _) = server.join("a", "x", 1);
    third.send(&Request::Signal(signal(5, r#"{"Offer":"garbled"}"#)));
    third.send(&Request::Signal(signal(6, "{")));
    (0..3).for_each(|round| exchange(&mut meshes, &[round]));
    drop(server);
    exchange(&mut meshes, b"last");
}
