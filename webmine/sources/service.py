"""What all search services share: settings, secrets, one paced client, and failures turned into answers."""

import asyncio
import os
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, TypeVar

from webmine.errors import SourceRefused, WebmineError
from webmine.net.client import Client, Policy, Tally
from webmine.net.redaction import redact
from webmine.net.replies import Rejected, Reply, RequestFailed, Retry
from webmine.sources.address import parse_address
from webmine.sources.base import Answer, Capabilities, RefusedMidway
from webmine.sources.options import DEFAULT_OPTIONS, SourceOptions
from webmine.text import phrase_key

T = TypeVar("T")

COUNT_SAMPLE = 10  # results against which a bare count is checked
SPARE = 1.5  # calls for each request that is allowed at once, so that one is ready while a reply is read and stored
MALFORMED = (LookupError, TypeError, ValueError, AttributeError)  # what reading JSON of another shape raises
REFUSED = Answer("failed", None, error="refused")


class Service:
    """A source over HTTP. A subclass describes its service in these attributes and implements `look_up`."""

    kind: ClassVar[str]  # names its environment variables: KIND_API_KEY and KIND_CREDENTIALS
    endpoint: ClassVar[str] = ""  # the URL that the short name stands for
    defaults: ClassVar[Mapping[str, str]] = {}  # the settings that may follow a ? in the spec
    policy: ClassVar[Policy] = Policy(rate=1, concurrency=1)
    capabilities: Capabilities
    fingerprint = ""

    def __init__(self, spec: str, options: SourceOptions = DEFAULT_OPTIONS) -> None:
        address = parse_address(spec, self.endpoint, self.defaults, options)
        self.name, self.url, self.settings = address.name, address.url, address.settings
        self.contact = (options.contact or os.environ.get("WEBMINE_CONTACT", "")).strip()
        self.key = (options.key or address.key or os.environ.get(f"{self.kind.upper()}_API_KEY", "")).strip()
        if not (self.contact + self.key).isprintable():
            raise WebmineError("The contact and the key must not hold control characters.")
        credentials = address.credentials or os.environ.get(f"{self.kind.upper()}_CREDENTIALS", "")
        user, _, password = credentials.partition(":")
        basic = b64encode(os.fsencode(f"{user}:{password}")).decode() if credentials else ""
        self.headers = {"Authorization": f"Basic {basic}"} if basic else {}
        self._secrets = (self.key, password or user, basic)
        self._refusal = ""

        limits = ("rate", "concurrency", "timeout", "attempts", "backoff", "max_requests")
        policy = replace(self.policy, **{name: value for name in limits if (value := vars(options)[name]) is not None})
        self.client = Client(policy, contact=self.contact)
        self.capabilities = replace(self.capabilities, rate=policy.rate, concurrency=int(SPARE * policy.concurrency))

    async def look_up(self, phrase: str, limit: int, tally: Tally) -> Answer:
        """One phrase's count and up to `limit` snippets. Raise `RequestFailed` or `SourceRefused` otherwise."""
        raise NotImplementedError

    async def look_up_count(self, phrase: str, tally: Tally) -> Answer:
        """One phrase's count. By default it is checked against a page of results."""
        return (await self.look_up(phrase, COUNT_SAMPLE, tally))._replace(snippets=())

    async def count(self, phrases: Sequence[str]) -> Sequence[Answer]:
        return await self._each(phrases, self.look_up_count)

    async def search(self, phrases: Sequence[str], limit: int) -> Sequence[Answer]:
        if limit < 1:
            return await self.count(phrases)
        return await self._each(phrases, lambda phrase, tally: self.look_up(phrase, limit, tally))

    async def close(self) -> None:
        await self.client.close()

    async def ask(self, url: str, read: Callable[[Reply], T], tally: Tally, **request: Any) -> T:
        """Send a request, with the client's arguments. A reply on which `read` stumbles is asked for again."""

        def read_warily(reply: Reply) -> T:
            try:
                return read(reply)
            except MALFORMED:
                raise Retry("unexpected reply" if reply.body else "empty reply") from None

        if self._refusal:
            raise SourceRefused(self._refusal)
        headers = self.headers | request.pop("headers", {})
        return await self.client.request(url, read_warily, headers=headers, tally=tally, **request)

    def data(self, reply: Reply) -> dict[str, Any]:
        """The JSON object of a successful reply. A status that no phrase can cause is a refusal."""
        if reply.status in (401, 403):
            raise self.refusal(
                f"access denied (HTTP {reply.status}). Put user:password in the URL or in "
                f"{self.kind.upper()}_CREDENTIALS, and check what that account may do."
            )
        if reply.status in (404, 405, 410):
            raise self.refusal(f"no such service (HTTP {reply.status}). Check the URL.")
        if 300 <= reply.status < 400:
            raise self.refusal(f"redirected (HTTP {reply.status}), which is never followed. Give the final URL.")
        return dict(reply.checked().json().items())

    def refusal(self, reason: str) -> SourceRefused:
        """The error that ends all asking. The reason may quote the service."""
        self._refusal = f"{self.name}: {self.quoted(reason)}"
        return SourceRefused(self._refusal)

    def quoted(self, message: object) -> str:
        """A service's words, made fit to show: short, printable and free of secrets."""
        return "".join(letter if letter.isprintable() else " " for letter in redact(str(message), self._secrets)[:400])

    async def _each(self, phrases: Sequence[str], look_up: Callable[[str, Tally], Awaitable[Answer]]) -> list[Answer]:
        answers = [REFUSED] * len(phrases)
        waiting = iter(enumerate(phrases))
        refusals: list[SourceRefused] = []

        async def work() -> None:
            for position, phrase in waiting:
                tally = Tally()
                try:
                    answers[position] = await look_up(sendable(phrase), tally)
                except RequestFailed as failure:
                    answers[position] = failed(failure)
                except SourceRefused as refusal:
                    refusals.append(refusal)
                answers[position] = answers[position]._replace(requests=tally.requests)

        async with asyncio.TaskGroup() as workers:
            for _ in phrases[: self.capabilities.concurrency]:
                workers.create_task(work())
        if refusals:
            raise RefusedMidway(str(refusals[0]), answers)
        return answers


def failed(failure: RequestFailed) -> Answer:
    return Answer("failed", None, error=str(failure), permanent=isinstance(failure, Rejected))


def sendable(phrase: str) -> str:
    """The phrase on one line. One with no token would match nothing, or everything."""
    try:
        phrase_key(phrase)
        phrase.encode()
    except (WebmineError, UnicodeError):
        raise Rejected("not a phrase: empty, too long or not valid text") from None
    return " ".join(phrase.split())


def quoted_words(phrase: str, operators: str, commands: str = "") -> str:
    """The phrase between quote marks, without the `operators` that a service obeys anywhere or the `commands` that
    it obeys at the start of a word."""
    words = phrase.translate(dict.fromkeys(map(ord, operators + '"\\“”„‟«»＂״'), " ")).split()
    text = " ".join(filter(None, (word.lstrip(commands) for word in words)))
    return f'"{with_words(text)}"'


def with_words(phrase: str) -> str:
    """The phrase, if a service that drops punctuation has anything left to search for."""
    if not any(map(str.isalnum, phrase)):
        raise Rejected("the phrase has no letter or digit")
    return phrase


def whole(number: object) -> int:
    """A count as JSON gave it, if it is one."""
    if type(number) is not int or not 0 <= number < 1 << 63:
        raise ValueError("not a count")
    return number


def text_of(value: object) -> str:
    """An optional text field."""
    return value if isinstance(value, str) else ""
