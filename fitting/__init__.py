"""Fits the verdict model's weights on WordNet. See docs/model.md; webmine itself never needs this package."""
