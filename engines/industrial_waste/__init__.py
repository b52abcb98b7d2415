"""Industrial Waste: grow a factory, make it efficient, and clear the waste before an accident."""
