//! Conjectures, comparisons and plots. These know tables, and no game.
