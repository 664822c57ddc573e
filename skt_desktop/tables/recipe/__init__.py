"""The user's changes to a table, kept as steps that can be listed, removed and applied again."""
