"""Every format that a table comes in, and finding the table in it. `reader.read_dataset` is the way in."""
