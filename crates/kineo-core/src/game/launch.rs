//! What a game asks for once, before it starts.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// The longest side of a window, a picture or an image, in pixels.
pub const MAX_SIDE: u32 = 16_384;

/// The window, the step rate and the capacities. A value out of its range stops the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    title: String,
    size: (u32, u32),
    fullscreen: bool,
    vsync: bool,
    msaa: u32,
    step_hz: u32,
    shadow_map_size: u32,
    group_capacity: u32,
    light_capacity: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    server: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relay: Option<Relay>,
}

/// See [`Launch::with_relay`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Relay {
    pub urls: Vec<String>,
    pub username: String,
    pub password: String,
}

/// The relay that a game has named.
pub fn relay(launch: &Launch) -> Option<&Relay> {
    launch.relay.as_ref()
}

impl Default for Launch {
    fn default() -> Self {
        Launch {
            title: "kineo".into(),
            size: (960, 540),
            fullscreen: false,
            vsync: true,
            msaa: 4,
            step_hz: 120,
            shadow_map_size: 2048,
            group_capacity: 1 << 20,
            light_capacity: 1024,
            server: None,
            relay: None,
        }
    }
}

impl Launch {
    /// The window's title. Default: "kineo".
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Launch { title: title.into(), ..self }
    }

    /// The window's size in logical pixels, each side from 1 to 16,384. Default: 960×540.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Launch { size: (width, height), ..self }
    }

    /// Whether the window fills the screen, without a border. Default: false.
    pub fn with_fullscreen(self, fullscreen: bool) -> Self {
        Launch { fullscreen, ..self }
    }

    /// Whether frames wait for the display. Default: true.
    pub fn with_vsync(self, vsync: bool) -> Self {
        Launch { vsync, ..self }
    }

    /// Samples per pixel: 1 (off), 2, 4 or 8. Default: 4.
    pub fn with_msaa(self, msaa: u32) -> Self {
        Launch { msaa, ..self }
    }

    /// Steps a second, from 1 to 1,000. Default: 120.
    pub fn with_step_hz(self, step_hz: u32) -> Self {
        Launch { step_hz, ..self }
    }

    /// The side of a shadow map in texels, from 256 to 8,192. Default: 2,048.
    pub fn with_shadow_map_size(self, shadow_map_size: u32) -> Self {
        Launch { shadow_map_size, ..self }
    }

    /// How many Groups of one Scene are interpolated, up to 2²⁴. Default: 2²⁰. Memory follows
    /// use, not this number.
    pub fn with_group_capacity(self, group_capacity: u32) -> Self {
        Launch { group_capacity, ..self }
    }

    /// How many Lights of one Scene are used, besides the Ambient, up to 65,536. Default: 1,024.
    pub fn with_light_capacity(self, light_capacity: u32) -> Self {
        Launch { light_capacity, ..self }
    }

    /// Where `kineo server` runs, for online play, such as `wss://play.example.org`. Default:
    /// `ws://127.0.0.1:3536`, which is this computer.
    pub fn with_server(self, url: impl Into<String>) -> Self {
        Launch { server: Some(url.into()), ..self }
    }

    /// The `stun:` and `turn:` addresses by which players on different networks reach each other,
    /// and the login for `turn:`, which may be empty without one. Default: none.
    pub fn with_relay(
        self,
        urls: impl IntoIterator<Item = impl Into<String>>,
        username: impl Into<String>,
        password: impl Into<String>,
    ) -> Self {
        let urls = urls.into_iter().map(Into::into).collect();
        let relay = Relay { urls, username: username.into(), password: password.into() };
        Launch { relay: Some(relay), ..self }
    }

    /// The server for online play.
    pub fn server(&self) -> &str {
        self.server.as_deref().unwrap_or("ws://127.0.0.1:3536")
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The window's width and height in logical pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Whether the window fills the screen.
    pub fn fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Whether frames wait for the display.
    pub fn vsync(&self) -> bool {
        self.vsync
    }

    /// Samples per pixel.
    pub fn msaa(&self) -> u32 {
        self.msaa
    }

    /// Steps a second.
    pub fn step_hz(&self) -> u32 {
        self.step_hz
    }

    /// The side of a shadow map in texels.
    pub fn shadow_map_size(&self) -> u32 {
        self.shadow_map_size
    }

    /// How many Groups of one Scene are interpolated.
    pub fn group_capacity(&self) -> u32 {
        self.group_capacity
    }

    /// How many Lights of one Scene are used, besides the Ambient.
    pub fn light_capacity(&self) -> u32 {
        self.light_capacity
    }
}

/// Names the first field that is out of range, with its value and its range.
pub fn validate(launch: &Launch) -> Result<(), String> {
    let check = || {
        check_size(launch.size)?;
        check_msaa(launch.msaa)?;
        check_range("step_hz", launch.step_hz, 1..=1000)?;
        check_shadow_map_size(launch.shadow_map_size)?;
        check_range("group_capacity", launch.group_capacity, 0..=1 << 24)?;
        check_range("light_capacity", launch.light_capacity, 0..=65_536)?;
        check_server(launch.server())?;
        launch.relay.iter().try_for_each(check_relay)
    };
    check().map_err(|fault| format!("Launch: {fault}"))
}

/// Checks the address of a server for online play.
pub fn check_server(url: &str) -> Result<(), String> {
    match url.split_once("://") {
        Some(("ws" | "wss", host)) if !host.is_empty() => Ok(()),
        _ => Err(format!("the server is {url:?}, but must be as in wss://host or ws://host:3536")),
    }
}

fn check_relay(relay: &Relay) -> Result<(), String> {
    let has_login = !relay.username.is_empty() && !relay.password.is_empty();
    relay.urls.iter().try_for_each(|url| match url.split_once(':') {
        Some(("turn" | "turns", _)) if !has_login => {
            Err(format!("the relay {url} needs a username and a password"))
        }
        Some(("stun" | "turn" | "turns", host)) if !host.is_empty() && !host.contains('/') => {
            Ok(())
        }
        _ => Err(format!("a relay is {url:?}, but must be as in stun:host or turn:host:3478")),
    })
}

/// Checks the size of a window or a picture.
pub fn check_size((width, height): (u32, u32)) -> Result<(), String> {
    check_range("width", width, 1..=MAX_SIDE)?;
    check_range("height", height, 1..=MAX_SIDE)
}

/// Reads a size such as `1280x720`.
pub fn parse_size(text: &str) -> Result<(u32, u32), String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    let size = sides.ok_or_else(|| format!("expected a size such as 1280x720, found {text:?}"))?;
    check_size(size).map(|()| size)
}

/// Checks a count of samples per pixel.
pub fn check_msaa(msaa: u32) -> Result<(), String> {
    match msaa {
        1 | 2 | 4 | 8 => Ok(()),
        _ => Err(format!("msaa is {msaa}, but must be 1, 2, 4 or 8")),
    }
}

/// Checks the side of a shadow map.
pub fn check_shadow_map_size(size: u32) -> Result<(), String> {
    check_range("shadow_map_size", size, 256..=8192)
}

fn check_range(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<(), String> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(format!("{field} is {value}, but must be from {} to {}", range.start(), range.end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_are_the_documented_ones() {
        let launch = Launch::default();
        assert_eq!((launch.size(), launch.msaa(), launch.step_hz()), ((960, 540), 4, 120));
        assert_eq!((launch.vsync(), launch.fullscreen()), (true, false));
        assert_eq!(launch.shadow_map_size(), 2048);
        assert_eq!((launch.group_capacity(), launch.light_capacity()), (1 << 20, 1024));
        assert_eq!(validate(&launch), Ok(()));
    }

    #[test]
    fn a_value_out_of_range_is_named_with_its_range() {
        let launch = Launch::default;
        for (launch, message) in [
            (launch().with_size(0, 5), "width is 0, but must be from 1 to 16384"),
            (launch().with_size(5, 20_000), "height is 20000, but must be from 1 to 16384"),
            (launch().with_msaa(3), "msaa is 3, but must be 1, 2, 4 or 8"),
            (launch().with_step_hz(0), "step_hz is 0, but must be from 1 to 1000"),
            (launch().with_shadow_map_size(1), "shadow_map_size is 1, but must be from 256"),
            (launch().with_group_capacity(u32::MAX), "group_capacity is 4294967295"),
            (launch().with_light_capacity(70_000), "light_capacity is 70000"),
            (launch().with_server("example.org"), "the server is \"example.org\", but must be"),
            (launch().with_relay(["turn://a"], "me", "word"), "a relay is \"turn://a\""),
            (launch().with_relay(["stun:a", "turn:a"], "", ""), "turn:a needs a username"),
        ] {
            let fault = validate(&launch).unwrap_err();
            assert!(fault.contains(message), "{fault}");
        }
    }
}
