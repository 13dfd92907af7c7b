"""Errors meant for users: the command line prints them without a traceback."""


class WebmineError(Exception):
    """Something that the user can put right. The message names the cause and, if there is one, the next step."""


class SourceRefused(WebmineError):
    """The source will answer nothing more, whatever is retried: a bad key, a spent quota, a missing index."""
