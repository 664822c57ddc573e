"""Heart recordings as files, and the table that is measured from them."""
