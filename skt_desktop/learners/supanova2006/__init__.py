"""SUPANOVA as published in 2006: f = sum_j c_j K_j a, with few c_j above zero. See docs/supanova.md."""
