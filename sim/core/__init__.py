"""Small parts that any package may use: time, randomness, records, errors and files."""
