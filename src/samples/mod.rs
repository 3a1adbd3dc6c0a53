//! The caller's strided, typed rows, read tile by tile and never copied whole.
