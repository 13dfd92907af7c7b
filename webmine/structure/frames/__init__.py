"""Phrases with slots: reading them, their fillers, and the rules between them."""
