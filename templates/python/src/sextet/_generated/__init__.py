"""What the generator made of the spec."""
