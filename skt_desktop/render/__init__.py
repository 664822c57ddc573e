"""Drawing figures and reports with Qt."""
