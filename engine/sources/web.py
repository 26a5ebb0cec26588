"""Every request to another computer: guarded, limited in size and time, retried and cached."""

import datetime as dt
import ipaddress
import socket
import threading
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import httpx
from cachetools import TTLCache

from engine.errors import FactdeskError
from engine.result import now
from engine.sources.choices import host_of

MAX_BYTES, MAX_REDIRECTS = 25_000_000, 5
SECONDS, TRIES, LONGEST_WAIT = 10.0, 2, 3.0
CACHE_BYTES, CACHE_SECONDS = 64_000_000, 3600
TRY_AGAIN = (429, 500, 502, 503, 504)
REFUSALS = {429: "is limiting requests", 403: "refused the request", 404: "has no such page"}


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    fetched_at: dt.datetime = field(default_factory=now)


class Web:
    """The cache is in memory alone, so that no claim or query is left on the disk."""

    def __init__(self, allowed: Collection[str] = (), contact: str = "") -> None:
        self._allowed, self._lock = allowed, threading.Lock()
        self._agent = f"factdesk/0.1 ({contact or 'a fact-checking desk'})"
        self._cache: TTLCache[str, Reply] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda reply: len(reply.body) + 1000
        )

    @cached_property
    def _client(self) -> httpx.Client:
        # A connection is known by its number alone, so none is kept for another host to reuse.
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.Client(trust_env=False, limits=limits, headers={"User-Agent": self._agent})

    def cached(self, address: str) -> Reply | None:
        with self._lock:
            return self._cache.get(address)

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Reply:
        host = host_of(address).rpartition(":")[0]
        for tries_left in reversed(range(TRIES)):
            try:
                reply = self._follow(address, headers or {}, time.monotonic() + SECONDS)
            except httpx.TimeoutException:
                raise FactdeskError(f"{host} did not answer in {SECONDS:g} seconds.") from None
            except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
                if tries_left:
                    continue
                raise FactdeskError(f"{host} could not be reached.") from None
            # MediaWiki asks for a wait with a status of 200.
            wait = reply.headers.get("retry-after", "0.5" if reply.status in TRY_AGAIN else "")
            if not (wait and tries_left and _seconds(wait) <= LONGEST_WAIT):
                break
            time.sleep(_seconds(wait))
        if reply.status != 200 or wait:
            refusal = REFUSALS.get(429 if reply.status == 200 else reply.status, "gave an error")
            raise FactdeskError(f"{host} {refusal} ({reply.status}).")
        with self._lock:
            self._cache[address] = reply
        return reply

    def forget(self, address: str) -> None:
        with self._lock:
            self._cache.pop(address, None)

    def _follow(self, address: str, headers: Mapping[str, str], deadline: float) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._fetch(address, headers, deadline)
            if not (300 <= reply.status < 400 and "location" in reply.headers):
                return reply
            # A key is for the host that it was given for.
            address, headers = str(httpx.URL(address).join(reply.headers["location"])), {}
        raise FactdeskError(f"{httpx.URL(address).host} redirects too often.")

    def _fetch(self, address: str, headers: Mapping[str, str], deadline: float) -> Reply:
        """Connects to the very number that was checked, so that DNS cannot change its mind."""
        url = httpx.URL(address)
        with self._client.stream(
            "GET",
            url.copy_with(host=self._number(address)),
            headers={**headers, "Host": url.netloc.decode(), "Cookie": ""},
            extensions={"sni_hostname": url.raw_host.decode()},
            timeout=max(0.1, deadline - time.monotonic()),
        ) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise FactdeskError(f"The page at {url.host} is over the limit of 25 MB.")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("Too slow")
        return Reply(address, response.status_code, response.headers, bytes(body))

    def _number(self, address: str) -> str:
        host, _, port = (named := host_of(address)).rpartition(":")
        found = sorted(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        numbers = [str(entry[4][0]) for entry in found]
        if not {named, host} & set(self._allowed) and not all(map(is_public, numbers)):
            raise FactdeskError(
                f"{host} is not a public address: to fetch from it, add {named} to "
                "FACTDESK_ALLOWED_HOSTS."
            )
        return numbers[0]


def is_public(number: str) -> bool:
    address = ipaddress.ip_address(number)
    if isinstance(address, ipaddress.IPv6Address):
        # These wrap an IPv4 address, which is where the request ends up.
        is_translated = address in ipaddress.ip_network("64:ff9b::/96")
        inner = ipaddress.IPv4Address(address.packed[-4:]) if is_translated else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    return address.is_global and not address.is_multicast


def _seconds(retry_after: str) -> float:
    """The header may hold a date, which is taken for a long wait."""
    return float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else float("inf")
