"""The players network: its sounds, its definition and its training."""
