"""Gets one address into one file, trying again and going on from where a connection broke."""

import sys
import time
from pathlib import Path

import requests
from tqdm import tqdm

_TIMEOUT_SECONDS = (5, 60)  # to connect, and between bytes
PAUSES = (0.5, 2.0)
_PASSING = (408, 429, 500, 502, 503, 504)


class Failed(Exception):
    """Why an address gave no whole file."""


def _attempt(url: str, path: Path) -> None:
    have = path.stat().st_size if path.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        if have and response.status_code == 416:  # nothing is left to send
            return
        response.raise_for_status()
        have *= response.status_code == 206
        total = have + int(response.headers.get("Content-Length", 0)) or None
        bar = tqdm(initial=have, total=total, unit="B", unit_scale=True, leave=False, disable=not sys.stderr.isatty())
        with bar, path.open("ab" if have else "wb") as file:
            for chunk in response.iter_content(2**14):
                bar.update(file.write(chunk))


def _cause(error: requests.RequestException) -> tuple[str, bool]:
    """In words, and whether another try may help."""
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy failed; check HTTPS_PROXY and HTTP_PROXY", False
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate or TLS handshake was refused; REQUESTS_CA_BUNDLE names the authorities to trust", False
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return f"HTTP {status}" + ", from the proxy" * (status == 407), status in _PASSING
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "no connection", True
    return "it is cut short or damaged", True


def transfer(url: str, path: Path) -> None:
    """Add to `path` what it lacks. A try that gets further than any before does not count against the limit."""
    pauses, furthest = list(PAUSES), 0
    while True:
        try:
            return _attempt(url, path)
        except requests.RequestException as error:
            cause, passing = _cause(error)
        size = path.stat().st_size if path.exists() else 0
        if size > furthest:
            pauses, furthest = list(PAUSES), size
        if not passing or not pauses:
            raise Failed(cause)
        time.sleep(pauses.pop(0))
