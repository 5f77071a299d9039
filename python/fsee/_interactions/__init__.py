"""The search for interactions among a table's columns or a genome's SNPs; see docs/sweeps.md."""
