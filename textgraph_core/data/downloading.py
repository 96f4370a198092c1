"""Downloads that report their progress, can be stopped at once, and name what went wrong."""

import threading
import urllib.request
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from textgraph_core.errors import TextGraphError
from textgraph_core.translation import Phrase

Progress = Callable[[float], None]  # from 0 to 1. It stops the work by raising an error.
TIMEOUT_SECONDS = 30  # to connect, and between chunks
REPORT_SECONDS = 0.2


class Remote(NamedTuple):
    url: str
    sha256: str
    name: str = ""  # the address's last part, unless given

    @property
    def file_name(self) -> str:
        return self.name or self.url.rpartition("/")[2]


class _AbandonedError(Exception):
    pass


def stoppable[T](work: Callable[[Progress], T], progress: Progress) -> T:
    """Do `work` in a thread, so that `progress` is called even while a server says nothing."""
    outcome: Future[T] = Future()
    abandoned, latest = threading.Event(), [0.0]

    def report(share: float) -> None:
        if abandoned.is_set():
            raise _AbandonedError
        latest[0] = share

    def run() -> None:
        try:
            outcome.set_result(work(report))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # an executor's thread would delay the exit
    try:
        while wait([outcome], REPORT_SECONDS).not_done:
            progress(latest[0])
        result = outcome.result()
        progress(1.0)
        return result
    finally:
        abandoned.set()


def failure_of(error: BaseException, url: str) -> str:
    """Such as "example.org, through the proxy socks5://gate:1080, gave no answer in time"."""
    chain = [error]
    while (cause := chain[-1].__cause__ or chain[-1].__context__) and cause not in chain:
        chain.append(cause)
    requests = (vars(one).get("request") or vars(one).get("_request") for one in chain)
    address = urlsplit(next((str(request.url) for request in requests if request), url))
    host, proxies = address.netloc.rpartition("@")[2], urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if proxy and not urllib.request.proxy_bypass(host):
        scheme, separator, rest = proxy.rpartition("://")  # a password stands before the @
        proxy = scheme + separator + rest.rpartition("@")[2].rstrip("/")
        host = Phrase("{host}, through the proxy {proxy},", host=host, proxy=proxy)
    for one in chain:
        response = getattr(one, "response", None)
        if response is not None and response.status_code >= 400:
            return Phrase(
                "{host!s} answered with status {status}",
                host=host,
                status=response.status_code,
            )
    kinds = " ".join(type(one).__name__ for one in chain)
    if "Timeout" in kinds:
        return Phrase("{host!s} gave no answer in time", host=host)
    if "IncompleteRead" in kinds or "RemoteProtocolError" in kinds:
        return Phrase("{host!s} cut the download short", host=host)
    root = getattr(chain[-1], "strerror", None) or str(chain[-1])
    for secret in filter(None, (urlsplit(one).password for one in proxies.values())):
        root = root.replace(secret, "…")
    return Phrase("{host!s} could not be reached ({reason})", host=host, reason=root.rstrip("."))


@dataclass
class _Bar:
    """The progress bar that pooch expects, reporting one file's part of the whole."""

    report: Progress
    number: int
    files: int
    total: int = 0
    done: int = 0

    def update(self, size: int) -> None:
        self.done += size
        self.report((self.number + min(self.done / max(self.total, 1), 1)) / self.files)

    def reset(self) -> None:
        pass

    def close(self) -> None:
        pass


def download(
    files: list[Remote], folder: Path, title: str, progress: Progress | None
) -> list[Path]:
    """A file that is in `folder` already, with the right checksum, needs no network."""
    import pooch
    import requests

    def fetch_all(report: Progress) -> None:
        for number, remote in enumerate(files):
            downloader = pooch.HTTPDownloader(
                progressbar=_Bar(report, number, len(files)),
                chunk_size=2**17,
                timeout=TIMEOUT_SECONDS,
            )
            try:
                pooch.retrieve(
                    remote.url, remote.sha256, remote.file_name, folder, downloader=downloader
                )
            except (requests.RequestException, ValueError) as error:
                why = failure_of(error, remote.url)
                if "hash of downloaded file" in str(error):  # pooch has no class for it
                    why = Phrase(
                        "the file from {host} has another checksum",
                        host=urlsplit(remote.url).hostname,
                    )
                raise TextGraphError(
                    "{title} could not be fetched: {why!s}. Try again, set TEXTGRAPH_MIRROR, or "
                    "copy its files into the workspace's downloads/{name}.",
                    title=title,
                    why=why,
                    name=folder.name,
                ) from error

    pooch.get_logger().setLevel("ERROR")
    stoppable(fetch_all, progress or (lambda _: None))
    return [folder / remote.file_name for remote in files]
