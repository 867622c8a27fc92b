"""Agreement, comparison and power: arrays in, numbers out, no Django."""
