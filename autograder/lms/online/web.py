"""The one way by which requests reach an LMS: patiently, and with the token kept to its host."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from ...config import is_loopback
from ...errors import UserError, printable
from .base import Refused

TOKEN = "AUTOGRADER_LMS_TOKEN"
WAITS = (0.5, 1, 2, 4, 8, 16, 32)
"""Seconds to wait before each new try, unless the LMS names a time."""
_TRIES_WITH_NO_ANSWER = 3
_TIMEOUT_SECONDS, _LONGEST_WAIT = (10, 60), 120


class Unsure(Exception):
    """A change got no clear answer, so it may or may not have been made."""


class Web(requests.Session):
    """A session with one LMS. Redirects pass through `send` too, and so obey the same rules."""

    def __init__(self, title: str, url: str, sends_bearer: bool) -> None:
        super().__init__()
        self.title, self.url, self._sends_bearer = title, url, sends_bearer
        self.token = os.environ.get(TOKEN, "").strip()
        if not self.token:
            raise UserError(f"Put your {title} token in the environment variable {TOKEN}.")
        if not re.fullmatch(r"[!-~]+", self.token):
            raise UserError(
                f"{TOKEN} is not a token: it has a space, or a character that none has."
            )
        self._may_repeat = True

    @contextmanager
    def only_once(self) -> Iterator[None]:
        """Raise `Unsure` instead of repeating a request that the LMS may have obeyed."""
        self._may_repeat = False
        try:
            yield
        finally:
            self._may_repeat = True

    def quoted(self, text: object) -> str:
        """Return the LMS's own words, fit to print. It may have echoed the token."""
        for form in (self.token, quote(self.token, safe="")):
            text = str(text).replace(form, "...")
        return " ".join(printable(str(text)).split())[:300].rstrip(".")

    def not_understood(self) -> UserError:
        return UserError(f"{self.url} does not answer as {self.title} does. Check `url` in `lms`.")

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        place = urlsplit(request.url or "")
        is_own = _origin(request.url or "") == _origin(self.url)
        if place.scheme != "https" and not (is_loopback(self.url) and is_loopback(place.geturl())):
            raise Refused(f"it leads to {self.quoted(place.hostname)} without HTTPS")
        request.headers.pop("Authorization", None)
        if is_own and self._sends_bearer:
            request.headers["Authorization"] = f"Bearer {self.token}"
        if not is_own and (self.token in place.geturl() or self.token in str(request.body)):
            raise Refused(
                f"it leads to {self.quoted(place.netloc)}, which must not get the token. "
                "If that is its real address, put it in `url`"
            )
        options["timeout"] = _TIMEOUT_SECONDS
        if place.scheme == "http":  # a proxy would read it all
            options["proxies"] = {}
        return self._send_patiently(request, options)

    def _send_patiently(self, request: requests.PreparedRequest, options: Any) -> requests.Response:
        host, waits, unanswered = urlsplit(request.url or "").netloc, iter(WAITS), 0
        while True:
            asked, is_throttled = "", False
            try:
                response = super().send(request, **options)
            except requests.exceptions.SSLError:
                raise UserError(
                    f"{host} did not prove who it is. If its certificate is from a private "
                    "authority, set REQUESTS_CA_BUNDLE."
                ) from None
            except requests.RequestException as error:  # whose own message may hold the token
                is_slow = isinstance(error, requests.Timeout)
                problem = "did not answer in time" if is_slow else "could not be reached"
                unanswered += 1
            else:
                status, asked = response.status_code, response.headers.get("Retry-After", "")
                is_throttled = status == 429 or (status == 403 and "Rate Limit" in response.text)
                if status < 500 and not is_throttled:
                    return response
                problem = f"is busy or out of order (status {status})"
            if not (self._may_repeat or is_throttled):
                raise Unsure(f"{host} {problem}")
            wait = next(waits, None)
            if wait is None or unanswered == _TRIES_WITH_NO_ANSWER:
                raise UserError(f"{host} {problem}. Nothing is lost: run the command again later.")
            time.sleep(min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else wait)


def _origin(url: str) -> tuple[str, str | None, int | None]:
    place = urlsplit(url)
    return place.scheme, place.hostname, place.port or {"https": 443, "http": 80}.get(place.scheme)
