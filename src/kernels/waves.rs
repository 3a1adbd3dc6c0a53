//! Sines and cosines of planes.
