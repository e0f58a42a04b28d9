"""The melody network and the chord model, which make a lead sheet of a performance."""
