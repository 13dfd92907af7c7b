"""The one HTTP layer. Only `client` imports aiohttp."""
