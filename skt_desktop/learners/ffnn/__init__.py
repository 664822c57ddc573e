"""The feed-forward neural network, with one hidden layer."""
