"""The self-test: every learner, reader and exporter on built-in data, against values known without SKT."""
