"""The beat and note networks: their data, their definition and their training."""
