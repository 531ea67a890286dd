//! The other machines of a room: greets each, checks what it sends, and measures its ping.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use kineo_core::scene::id::hash_name;

use super::wire::{self, Datagram, FileSum, LARGEST_MATCH, LONGEST_NAME, Message, Play, Standing};
use crate::clock::{Clock, Tick};
use crate::transport::{Channel, Event, Transport};
use crate::{PeerId, plain_text};

/// A Message is cut into packets of this many bytes, after one that says whether more follow.
const CHUNK: usize = 16 << 10;
const LARGEST_PACKET: usize = 48 << 10;
const MOST_FILES: usize = 1 << 18;

/// The seconds after which a peer cannot be reached. The server drops one that has vanished sooner.
const UNREACHABLE: f32 = 12.0;

/// What a peer may send at each tick without end, and what is read of it at one tick. Sending
/// more fills a bucket, which a whole Match in chunks does not.
const STEADY_PACKETS: usize = 8;
const BURST_PACKETS: usize = 64;
const BUCKET: usize = 2000;

#[derive(Default)]
pub struct Contact {
    /// `None` until it has said hello.
    pub name: Option<String>,
    pub standing: Standing,
    pub heard: Tick,
    /// In ticks.
    pub round_trip: Option<f32>,
    told_standing: Standing,
    /// Its latest tick, less ours when that came.
    echo: Option<(u32, u32)>,
    files: BTreeMap<u64, Option<u32>>,
    partial: Vec<u8>,
    packets: usize,
    bucket: usize,
}

pub enum News {
    Message(PeerId, Message),
    Play(PeerId, Play),
    Lost(PeerId),
    /// The server has listed it for a while, and it is not heard.
    Unreachable(PeerId),
    /// It is never heard again. The words say who refused whom, and why.
    Refused(PeerId, String),
    Failed(String),
}

pub struct Contacts {
    transport: Box<dyn Transport>,
    pub me: PeerId,
    pub name: String,
    pub build: String,
    /// All in the room, in the order in which they came, once the server has answered.
    pub listed: Option<Vec<PeerId>>,
    /// Those of `listed` that are refused, and why.
    pub refused: BTreeMap<PeerId, String>,
    all: BTreeMap<PeerId, Contact>,
    files: BTreeMap<u64, (String, Option<u32>)>,
    /// When each of `listed` came, or was last heard.
    last_seen: BTreeMap<PeerId, Tick>,
    news: Vec<News>,
}

impl Contacts {
    pub fn new(transport: Box<dyn Transport>, name: &str) -> Contacts {
        Contacts {
            me: transport.id(),
            transport,
            name: plain_text(name, LONGEST_NAME),
            build: String::new(),
            listed: None,
            refused: BTreeMap::new(),
            all: BTreeMap::new(),
            files: BTreeMap::new(),
            last_seen: BTreeMap::new(),
            news: Vec::new(),
        }
    }

    /// One that has said hello.
    pub fn get(&self, peer: PeerId) -> Option<&Contact> {
        self.all.get(&peer).filter(|it| it.name.is_some())
    }

    pub fn greeted(&self) -> impl Iterator<Item = (PeerId, &Contact)> {
        self.all.iter().filter(|(_, it)| it.name.is_some()).map(|(peer, it)| (*peer, it))
    }

    /// What a message calls a peer.
    pub fn title(&self, peer: PeerId) -> String {
        let name = self.get(peer).and_then(|it| it.name.as_ref()).filter(|it| !it.is_empty());
        name.map_or_else(|| format!("peer {peer}"), |name| format!("{name:?}"))
    }

    /// An earlier arrival sorts first.
    pub fn arrival(&self, peer: PeerId) -> (usize, PeerId) {
        (self.listed.iter().flatten().position(|it| *it == peer).unwrap_or(usize::MAX), peer)
    }

    pub fn send(&mut self, peer: PeerId, message: &Message) {
        let bytes = wire::encode(message);
        for (at, chunk) in bytes.chunks(CHUNK).enumerate().filter(|_| self.all.contains_key(&peer))
        {
            let has_more = (at + 1) * CHUNK < bytes.len();
            self.transport.send(peer, Channel::Reliable, &[&[has_more.into()], chunk].concat());
        }
    }

    /// Sends what is due at this tick. `play` gives what a member is to hear.
    pub fn flush(
        &mut self,
        clock: Clock,
        standing: Standing,
        play: impl Fn(PeerId) -> Option<Play>,
    ) {
        for peer in Vec::from_iter(self.greeted().map(|it| it.0)) {
            let Some(contact) = self.all.get_mut(&peer) else { continue };
            // At most 60 packets a second, whatever the step rate.
            let is_due = clock.now.is_multiple_of(clock.hz.div_ceil(60).into());
            let (play, sent) = (is_due.then(|| play(peer)).flatten(), clock.now as u32);
            if play.is_some() || clock.every(0.1) {
                let echo =
                    contact.echo.map(|(theirs, ours)| theirs.wrapping_add(sent.wrapping_sub(ours)));
                self.transport.send(
                    peer,
                    Channel::Datagrams,
                    &wire::encode(&Datagram { sent, echo, play }),
                );
            }
            if mem::replace(&mut contact.told_standing, standing) != standing {
                self.send(peer, &Message::Standing(standing));
            }
        }
    }

    /// Notes assets that this machine has loaded. One that is loaded again keeps its first checksum,
    /// so that a reload does not part two windows of one game.
    pub fn add_files(&mut self, files: impl Iterator<Item = (String, Option<u32>)>) {
        let mut added = Vec::new();
        for (path, sum) in files {
            self.files.entry(hash_name(&path)).or_insert_with_key(|key| {
                added.push((*key, sum));
                (path, sum)
            });
        }
        for peer in Vec::from_iter(self.all.keys().copied().filter(|_| !added.is_empty())) {
            self.send(peer, &Message::Files(added.clone()));
            if let Err(reason) = self.compare_files(peer, Vec::new()) {
                self.refuse(peer, &reason);
            }
        }
    }

    fn compare_files(&mut self, peer: PeerId, added: Vec<FileSum>) -> Result<(), String> {
        let Some(Contact { files: theirs, .. }) = self.all.get_mut(&peer) else { return Ok(()) };
        theirs.extend(added);
        if theirs.len() > MOST_FILES {
            return Err(format!("it has loaded over {MOST_FILES} files"));
        }
        let unlike =
            self.files.iter().find(|(key, it)| theirs.get(key).is_some_and(|sum| *sum != it.1));
        unlike.map_or(Ok(()), |(_, (path, _))| Err(format!("the asset {path} differs")))
    }

    /// Tells a peer why, and never hears it again.
    pub fn refuse(&mut self, peer: PeerId, reason: &str) {
        self.send(peer, &Message::Refused(reason.into()));
        self.part(peer, format!("{} is refused: {reason}", self.title(peer)), reason);
    }

    fn part(&mut self, peer: PeerId, words: String, reason: &str) {
        self.transport.refuse(peer);
        if self.all.remove(&peer).is_some() {
            self.refused.insert(peer, reason.into());
            self.news.push(News::Refused(peer, words));
        }
    }

    pub fn receive(&mut self, clock: Clock) -> Vec<News> {
        for event in self.transport.poll() {
            match event {
                Event::Listed(listed) => {
                    let present = BTreeSet::from_iter(&listed);
                    self.refused.retain(|peer, _| present.contains(peer));
                    self.listed = Some(listed);
                }
                Event::Opened(peer) => self.greet(peer, clock),
                Event::Closed(peer) => {
                    self.news.extend(self.all.remove(&peer).map(|_| News::Lost(peer)))
                }
                Event::Packet(peer, channel, bytes) => {
                    if let Err(reason) = self.read(peer, channel, &bytes, clock) {
                        self.refuse(peer, &reason);
                    }
                }
                Event::Failed(reason) => self.news.push(News::Failed(reason)),
            }
        }
        let floods = |(peer, it): (&PeerId, &mut Contact)| {
            it.bucket += mem::take(&mut it.packets).min(BURST_PACKETS);
            it.bucket = it.bucket.saturating_sub(STEADY_PACKETS);
            (it.bucket > BUCKET).then_some(*peer)
        };
        for peer in Vec::from_iter(self.all.iter_mut().filter_map(floods)) {
            self.refuse(peer, "it sends too many packets");
        }
        self.note_absence(clock);
        mem::take(&mut self.news)
    }

    fn note_absence(&mut self, clock: Clock) {
        let Contacts { listed: Some(listed), last_seen, refused, all, me, news, .. } = self else {
            return;
        };
        last_seen.retain(|peer, _| listed.contains(peer));
        for peer in listed.iter().filter(|it| *it != me && !refused.contains_key(it)) {
            let seen = last_seen.entry(*peer).or_insert(clock.now);
            *seen = all.get(peer).map_or(*seen, |it| it.heard);
            news.extend(
                (clock.now == *seen + clock.ticks(UNREACHABLE)).then_some(News::Unreachable(*peer)),
            );
        }
    }

    fn greet(&mut self, peer: PeerId, clock: Clock) {
        self.all.insert(peer, Contact { heard: clock.now, ..Contact::default() });
        let files = self.files.iter().map(|(key, (_, sum))| (*key, *sum)).collect();
        self.send(
            peer,
            &Message::Hello { build: self.build.clone(), name: self.name.clone(), files },
        );
    }

    fn read(
        &mut self,
        peer: PeerId,
        channel: Channel,
        bytes: &[u8],
        clock: Clock,
    ) -> Result<(), String> {
        let Some(contact) = self.all.get_mut(&peer) else { return Ok(()) };
        if bytes.len() > LARGEST_PACKET {
            return Err(format!(
                "it sent a packet of {} bytes, and the most is {LARGEST_PACKET}",
                bytes.len()
            ));
        }
        (contact.packets, contact.heard) = (contact.packets + 1, clock.now);
        if channel == Channel::Datagrams {
            if contact.name.is_some() && contact.packets <= BURST_PACKETS {
                let Datagram { sent, echo, play } = postcard::from_bytes(bytes).or(Err(GARBLED))?;
                contact.time(sent, echo, clock);
                self.news.extend(play.map(|play| News::Play(peer, play)));
            }
            return Ok(());
        }
        let (&has_more, chunk) = bytes.split_first().filter(|it| *it.0 < 2).ok_or(GARBLED)?;
        contact.partial.extend(chunk);
        if contact.partial.len() > LARGEST_MATCH + CHUNK {
            return Err(format!("it sent a message of over {LARGEST_MATCH} bytes"));
        }
        if has_more == 1 {
            return Ok(());
        }
        let message = postcard::from_bytes(&mem::take(&mut contact.partial)).or(Err(GARBLED))?;
        self.take(peer, message)
    }

    fn take(&mut self, peer: PeerId, message: Message) -> Result<(), String> {
        let Some(contact) = self.all.get_mut(&peer) else { return Ok(()) };
        match (message, contact.name.is_some()) {
            (Message::Hello { build, name, files }, false) => {
                contact.name = Some(plain_text(&name, LONGEST_NAME));
                if build != self.build {
                    let theirs = plain_text(&build, 300);
                    return Err(format!(
                        "the builds differ: one has {}, the other {theirs}",
                        self.build
                    ));
                }
                return self.compare_files(peer, files);
            }
            (Message::Hello { .. }, true) | (_, false) => return Err(GARBLED.into()),
            (Message::Files(files), _) => return self.compare_files(peer, files),
            (Message::Standing(standing), _) => contact.standing = standing,
            (Message::Refused(reason), _) => {
                let reason = plain_text(&reason, 700);
                self.part(
                    peer,
                    format!("{} refuses this machine: {reason}", self.title(peer)),
                    &reason,
                );
            }
            (message, _) => self.news.push(News::Message(peer, message)),
        }
        Ok(())
    }
}

pub const GARBLED: &str = "it sent a garbled packet";

impl Contact {
    fn time(&mut self, sent: u32, echo: Option<u32>, clock: Clock) {
        // One that was overtaken says nothing new.
        if self.echo.is_some_and(|(latest, _)| sent.wrapping_sub(latest) as i32 <= 0) {
            return;
        }
        self.echo = Some((sent, clock.now as u32));
        if let Some(echo) = echo {
            let ticks = ((clock.now as u32).wrapping_sub(echo) as i32).max(0) as f32;
            let ticks = ticks.min(clock.ticks(5.0) as f32);
            self.round_trip = Some(self.round_trip.map_or(ticks, |old| old + (ticks - old) * 0.1));
        }
    }
}
