//! The simulate layer.
