"""Files, frames, arrays and nested observations, each read as columns of cells."""
