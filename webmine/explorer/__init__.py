"""Looking at results: the profiles that `show` prints, and the page that `serve` opens on them."""
