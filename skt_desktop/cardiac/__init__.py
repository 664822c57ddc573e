"""Heart recordings into features: filter, find beats, average, find the T wave's window, measure."""
