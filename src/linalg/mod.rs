//! The linalg layer.
