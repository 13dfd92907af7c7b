"""Structure that Evidence holds beyond pairs.

`mine` and `crawl` find and store `forms`, `frames` and the `brackets` of phrases (through `syntax`, with one
`second_reading` of the text), then `meaning`. The `taxonomy` follows the stored verdicts, and `ranking` answers
requests.
"""
