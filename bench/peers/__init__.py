"""fsee beside its peers. Each contestant imports its own library, in its own environment."""
