"""The hearing network: its sounds, its definition and its training."""
