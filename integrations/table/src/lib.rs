//! Steps that read, reshape and write tables.
