"""Training of earscore's networks. Features, augmentation and decoding are C++, reached through the binding."""
