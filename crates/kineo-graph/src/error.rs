//! Why an operation on a Graph, or the reading of a scene file, failed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The kind of a [`GraphError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GraphErrorKind {
    /// The Handle's node has been finalized.
    Finalized,
    /// The node is already in a container, or is the root.
    HasContainer,
    /// The container is the node itself, or is inside it.
    Cycle,
    /// The node is not in that container.
    WrongContainer,
    /// Another entity in the scene has that name.
    NameTaken,
    /// A hook, or a container of the game's own kind, said no.
    Refused,
    /// The container's kind gives the operation no meaning.
    Unsupported,
    /// There is no child at that index, or no such asset in the Manifest.
    NotFound,
    /// Nodes would nest more than 256 deep or number more than 16 million, or a scene file is
    /// past a limit on its size or nesting.
    TooLarge,
    /// The text is not a scene file.
    Malformed,
    /// A scene file cannot hold a value: it would not load as it is, or its type is not
    /// registered. Or the references in a behaviour cannot follow its copy.
    Unsavable,
}

/// Why an operation failed. It has left the Graph as it was.
///
/// Displayed, a fault in a scene file reads `dock.scene:41:18: children[3].layer: expected …`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GraphError {
    kind: GraphErrorKind,
    message: String,
    file: Option<String>,
    position: Option<(u32, u32)>,
}

pub type Result<T, E = GraphError> = std::result::Result<T, E>;

impl GraphError {
    pub(crate) fn new(kind: GraphErrorKind, message: impl Into<String>) -> GraphError {
        GraphError { kind, message: message.into(), file: None, position: None }
    }

    /// What a hook returns to refuse. The caller gets it as it is, so `reason` may be meant for
    /// the player.
    pub fn refusal(reason: impl Into<String>) -> GraphError {
        GraphError::new(GraphErrorKind::Refused, reason)
    }

    pub(crate) fn at(self, position: (u32, u32)) -> Self {
        GraphError { position: Some(position), ..self }
    }

    /// Names the file that the text came from, unless one is named already.
    pub fn with_file(self, file: impl Into<String>) -> Self {
        GraphError { file: self.file.or_else(|| Some(file.into())), ..self }
    }

    /// Without its place.
    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> GraphErrorKind {
        self.kind
    }

    /// The line and column of a fault in a scene file, from 1.
    pub fn position(&self) -> Option<(u32, u32)> {
        self.position
    }
}

impl fmt::Display for GraphError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.position) {
            (Some(file), Some((line, column))) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some((line, column))) => write!(f, "{line}:{column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for GraphError {}
