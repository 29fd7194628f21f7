//! The JavaScript step.
