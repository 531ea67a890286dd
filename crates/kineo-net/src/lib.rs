//! Online play with rollback.
//!
//! `game` has the values that a game keeps in its Model. They are pure: a `session`, which the host
//! runs, decides what they are to do, and the two talk through the Input and a Command in the terms
//! of `exchange`. A session reaches its peers through a `transport`, which finds them by
//! `signalling`; both count time by a `clock` of steps. `smoothing` hides a rollback from the picture, and `difference` names the field in
//! which two Matches part.

#[cfg(feature = "session")]
mod clock;
mod difference;
pub mod exchange;
mod game;
#[cfg(feature = "session")]
pub mod session;
pub mod signalling;
#[cfg(feature = "session")]
pub mod smoothing;
#[cfg(feature = "session")]
pub mod transport;

pub use game::Match;
pub use game::online::Online;
pub use game::players::{Player, Players};
pub use game::room::{Peer, PeerState, RoomStatus, room_code};

/// Tells a machine from the others in its room. It is 0 for one that has never joined any.
pub type PeerId = u32;

/// What a message adds when this machine cannot follow the room's Match.
const CAUSES: &str =
    "Either the builds differ, or the Match has a fault that --sync-test will name";

/// Text from another machine, without the characters that would act on a terminal or on the text
/// around it.
pub fn plain_text(text: &str, most: usize) -> String {
    let turns_direction = |it| matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.trim().chars().filter(|it| !it.is_control() && !turns_direction(*it)).take(most).collect()
}
