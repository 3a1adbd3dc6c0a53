//! Algorithms 3 and 4.
