//! Parity bits and check digits.
