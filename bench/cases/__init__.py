"""The cases of bench/run, and what they share."""
