"""The methods that need no outcome: PCA, kernel PCA, k-means and the self-organising map."""
