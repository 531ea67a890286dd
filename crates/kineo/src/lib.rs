//! A 2D and 3D game engine in which a game is five pure calls over one value.
