"""The pack that the players network learns from."""
