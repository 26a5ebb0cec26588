"""Every request to another computer: guarded, limited in size and time, retried and cached.

Requests are coroutines so that they can be cancelled: a thread that waits on a socket cannot be.
"""

import datetime as dt
import ipaddress
import socket
import ssl
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

import anyio
import httpx
from anyio.from_thread import start_blocking_portal
from cachetools import TTLCache

from engine.domain.errors import FactdeskError
from engine.domain.frozen import now
from engine.sources.choices import host_name, host_of
from engine.sources.retry_after import RetryTimes, remember_wait, seconds_asked, wait_for_host

MAX_BYTES, MAX_REDIRECTS = 25_000_000, 5
SECONDS, TRIES, RETRY_PAUSE = 10.0, 2, 0.5
CACHE_BYTES, CACHE_SECONDS = 64_000_000, 3600
TRY_AGAIN = (429, 500, 502, 503, 504)
REFUSALS = {429: "is limiting requests", 403: "refused the request", 404: "has no such page"}


@dataclass(frozen=True)
class Reply:
    """A host's whole answer to one request."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    fetched_at: dt.datetime = field(default_factory=now)

    @property
    def redirect(self) -> str:
        """Where the host sends the request on to, or nothing."""
        return self.headers.get("location", "") if 300 <= self.status < 400 else ""

    @property
    def is_success(self) -> bool:
        """Whether this is the page that was wanted. MediaWiki asks for a wait with a 200."""
        return self.status == 200 and not seconds_asked(self.headers)


class RequestObserver(Protocol):
    """Is told of every request, retries and redirects too, and can stop one by raising."""

    def connecting(self) -> None:
        """Called before the host is looked up."""

    def sending(self, address: str) -> None:
        """Called once connected, before the request's first byte is written."""

    def answered(self, reply: Reply) -> None:
        """Called when the whole reply has come."""


class Web:
    """Fetches addresses. Its cache is in memory alone, so no claim or query is left on the disk."""

    def __init__(
        self,
        allowed: Collection[str] = (),
        contact: str = "",
        retry_times: RetryTimes | None = None,
    ) -> None:
        self._allowed, self._lock = allowed, threading.Lock()
        self._retry_times: RetryTimes = {} if retry_times is None else retry_times
        self._agent = f"factdesk/0.1 ({contact or 'a fact-checking desk'})"
        self._cache: TTLCache[str, Reply] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda reply: len(reply.body) + 1000
        )

    def get(self, address: str) -> Reply:
        """Fetches an address afresh, for a caller that is not a coroutine."""
        with start_blocking_portal() as portal:
            return portal.call(self._retry, address, {}, None)

    async def fetch(
        self, address: str, headers: Mapping[str, str], observer: RequestObserver
    ) -> Reply:
        """Returns the cached reply for an address, or else fetches and caches it."""
        with self._lock:
            reply = self._cache.get(address)
        if not reply:
            reply = await self._retry(address, headers, observer)
            with self._lock:
                self._cache[address] = reply
        return reply

    def forget(self, address: str) -> None:
        """Drops an address's reply from the cache."""
        with self._lock:
            self._cache.pop(address, None)

    async def _retry(
        self, address: str, headers: Mapping[str, str], observer: RequestObserver | None
    ) -> Reply:
        host = host_name(address)
        for attempt in range(TRIES):
            if attempt:
                await anyio.sleep(RETRY_PAUSE)
            try:
                with anyio.fail_after(SECONDS):
                    reply = await self._follow(address, headers, observer)
            except TimeoutError:
                raise FactdeskError(f"{host} did not answer in {SECONDS:g} seconds.") from None
            except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
                problem = "could not be reached"
                continue
            if reply.is_success:
                return reply
            status = 429 if reply.status == 200 else reply.status
            problem = f"{REFUSALS.get(status, 'gave an error')} ({reply.status})"
            if status not in TRY_AGAIN:
                break
        raise FactdeskError(f"{host} {problem}.")

    async def _follow(
        self, address: str, headers: Mapping[str, str], observer: RequestObserver | None
    ) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            await wait_for_host(self._retry_times, address)
            if observer:
                observer.connecting()
            reply = await self._request(address, headers, observer)
            if observer:
                observer.answered(reply)
            if not reply.redirect:
                return reply
            # A key is for the host that it was given for.
            address, headers = str(httpx.URL(address).join(reply.redirect)), {}
        raise FactdeskError(f"{httpx.URL(address).host} redirects too often.")

    async def _request(
        self, address: str, headers: Mapping[str, str], observer: RequestObserver | None
    ) -> Reply:
        """Connects to the very IP address that was checked, so that DNS cannot change its mind."""

        async def trace(event: str, _: object) -> None:
            if observer and event.endswith(".send_request_headers.started"):
                observer.sending(address)

        url = httpx.URL(address)
        ip = await anyio.to_thread.run_sync(self._checked_ip, address, abandon_on_cancel=True)
        # A client for each request, so that no connection or cookie passes to another host.
        async with (
            httpx.AsyncClient(verify=_certificates(), trust_env=False, timeout=None) as client,
            client.stream(
                "GET",
                url.copy_with(host=ip),
                headers={**headers, "Host": url.netloc.decode(), "User-Agent": self._agent},
                extensions={"sni_hostname": url.raw_host.decode(), "trace": trace},
            ) as response,
        ):
            await remember_wait(self._retry_times, address, response.headers)
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise FactdeskError(f"The page at {url.host} is over the limit of 25 MB.")
        return Reply(address, response.status_code, response.headers, bytes(body))

    def _checked_ip(self, address: str) -> str:
        host, _, port = (named := host_of(address)).rpartition(":")
        found = sorted(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        ips = [str(entry[4][0]) for entry in found]
        if not {named, host} & set(self._allowed) and not all(map(is_public, ips)):
            raise FactdeskError(
                f"{host} is not a public address: to fetch from it, add {named} to "
                "FACTDESK_ALLOWED_HOSTS."
            )
        return ips[0]


def is_public(ip: str) -> bool:
    """Returns whether an IP address is on the open internet."""
    address = ipaddress.ip_address(ip)
    if isinstance(address, ipaddress.IPv6Address):
        # These wrap an IPv4 address, which is where the request ends up.
        is_translated = address in ipaddress.ip_network("64:ff9b::/96")
        inner = ipaddress.IPv4Address(address.packed[-4:]) if is_translated else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    return address.is_global and not address.is_multicast


@cache
def _certificates() -> ssl.SSLContext:
    """Loaded once, because loading them takes longer than a request to a nearby host."""
    return httpx.create_ssl_context(trust_env=False)
