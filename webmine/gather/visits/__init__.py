"""The steps of a crawl: visits to phrases, taken in waves and judged as they end."""
