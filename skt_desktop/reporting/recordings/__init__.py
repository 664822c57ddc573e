"""Heart recordings as figures, and a model drawn back onto their sites."""
