"""Gathering evidence: by crawling a source, by mining an index, or for the pairs given to verify."""
