//! Runs several copies of a game, which play each other over a simulated network.

use kineo_core::{Config, Game};
use kineo_net::transport::Hub;

use super::Harness;
use crate::error::Error;
use crate::input::script::Script;
use crate::online::Wires;

/// Several copies of a game in one test, each a [`Harness`], with a server and a network between
/// them. Time passes only with their steps, and all faults follow from a seed.
pub struct Network<G> {
    hub: Hub,
    /// Each with whether it has been killed.
    peers: Vec<(Harness<G>, bool)>,
}

impl<G: Game> Network<G> {
    /// Starts so many copies, on a network with no lag or loss. Each has `config`, with its own
    /// index added to the seed.
    ///
    /// # Panics
    /// Where [`Harness::new`] would.
    #[track_caller]
    pub fn new(peers: usize, config: Config) -> Self {
        let mut network = Network { hub: Hub::default(), peers: Vec::new() };
        for index in 0..peers as u64 {
            network.add(Harness::new(config.clone().with_seed(config.seed().wrapping_add(index))));
        }
        network
    }

    /// The seconds that a packet takes, each way. Default: 0.
    pub fn with_lag(self, seconds: f32) -> Self {
        self.hub.change(|it| it.lag = seconds.max(0.0));
        self
    }

    /// Each packet takes up to so many seconds more. Default: 0.
    pub fn with_jitter(self, seconds: f32) -> Self {
        self.hub.change(|it| it.jitter = seconds.max(0.0));
        self
    }

    /// The share of packets that are lost, from 0 to 1. Default: 0.
    ///
    /// # Panics
    /// If it is not a share.
    #[track_caller]
    pub fn with_loss(self, share: f32) -> Self {
        assert!((0.0..=1.0).contains(&share), "the loss is {share}, but must be from 0 to 1");
        self.hub.change(|it| it.loss = share);
        self
    }

    /// The share of packets that are up to 0.1 seconds late, so that others overtake them. Default: 0.
    pub fn with_reordering(self, share: f32) -> Self {
        self.hub.change(|it| it.reordering = share);
        self
    }

    /// The seed of those faults. Default: 0.
    pub fn with_seed(self, seed: u64) -> Self {
        self.hub.set_seed(seed);
        self
    }

    /// Adds a copy that has taken no step, at any time, and gives its index.
    pub fn add(&mut self, mut peer: Harness<G>) -> usize {
        peer.host.effects.rooms.wires = Wires::Simulated(self.hub.clone(), self.peers.len());
        self.peers.push((peer, false));
        self.peers.len() - 1
    }

    /// Ends a copy without a word to the others, as a power cut would. It takes no more steps.
    ///
    /// # Panics
    /// If there is no such peer.
    #[track_caller]
    pub fn kill(&mut self, peer: usize) {
        self.peers[peer].1 = true;
        self.hub.kill(peer);
    }

    /// Lets no packet pass between one of `these` and one of `those`, until [`Network::heal`].
    ///
    /// # Panics
    /// If there is no such peer.
    #[track_caller]
    pub fn partition(&mut self, these: &[usize], those: &[usize]) {
        let count = self.peers.len();
        assert!(these.iter().chain(those).all(|it| *it < count), "there are only {count} peers");
        these.iter().for_each(|a| those.iter().for_each(|b| self.hub.cut(*a, *b)));
    }

    /// Ends every partition.
    pub fn heal(&mut self) {
        self.hub.heal();
    }

    /// One copy.
    ///
    /// # Panics
    /// If there is no such peer.
    #[track_caller]
    pub fn peer(&self, index: usize) -> &Harness<G> {
        &self.peers[index].0
    }

    /// One copy, to change or to draw. Steps that it takes by itself take no time on the network.
    ///
    /// # Panics
    /// If there is no such peer.
    #[track_caller]
    pub fn peer_mut(&mut self, index: usize) -> &mut Harness<G> {
        &mut self.peers[index].0
    }

    /// Plays one script on each copy, in the order of their indexes, until the longest has ended.
    /// Copies that have no script, or a shorter one, wait.
    pub fn play(
        &mut self,
        scripts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Error> {
        let Some(hz) = self.peers.first().map(|it| it.0.host.launch.step_hz()) else {
            return Ok(());
        };
        let parse = |(at, text): (usize, String)| Script::parse(&text, &format!("script {at}"), hz);
        let texts = scripts.into_iter().map(|it| it.as_ref().to_owned());
        let mut scripts = texts.enumerate().map(parse).collect::<Result<Vec<_>, _>>()?;
        if scripts.len() > self.peers.len() {
            let cause =
                format!("there are {} scripts for {} peers", scripts.len(), self.peers.len());
            return Err(Error::new(crate::ErrorKind::Script, cause));
        }
        scripts.resize_with(self.peers.len(), Script::default);
        while !scripts.iter().all(Script::is_over) {
            self.hub.advance(1.0 / f64::from(hz));
            for ((peer, is_killed), script) in self.peers.iter_mut().zip(&mut scripts) {
                if *is_killed || peer.has_quit() {
                    peer.host.effects.rooms.close();
                    script.feed(&mut peer.events);
                } else {
                    peer.host.run_steps(1, &mut peer.events, script);
                }
            }
        }
        self.peers
            .iter_mut()
            .zip(&mut scripts)
            .for_each(|((peer, _), it)| it.feed_due(&mut peer.events));
        Ok(())
    }
}
