"""The index and the algorithms: arrays in, ranked lists out, no Django."""
