//! How each viewer starts: it is made before its run, and handed to that as its one argument.

use kineo_core::{Config, Launch};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn to_config(viewer: &impl Serialize) -> Result<Config, String> {
    let json = serde_json::to_string(viewer).map_err(|error| error.to_string())?;
    Ok(Config::default().with_args([json]))
}

pub fn from_config<T: DeserializeOwned>(config: &Config) -> T {
    serde_json::from_str(&config.args()[0]).expect("a viewer holds only finite numbers")
}

/// A window for the file of this name.
pub fn window(name: &str, (width, height): (u32, u32)) -> Launch {
    Launch::default().with_title(format!("{name} - kineo")).with_size(width, height)
}
