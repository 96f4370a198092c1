"""Downloads with checksums and one progress figure."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from textgraph_core.errors import TextGraphError

Progress = Callable[[float], None]  # from 0 to 1
TIMEOUT_SECONDS = (5, 30)  # to connect, and between chunks


class Remote(NamedTuple):
    url: str
    sha256: str
    name: str = ""  # the address's last part, unless given

    @property
    def file_name(self) -> str:
        return self.name or self.url.rpartition("/")[2]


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

    pooch.get_logger().setLevel("ERROR")
    for number, remote in enumerate(files):
        bar = _Bar(progress or (lambda _: None), number, len(files))
        downloader = pooch.HTTPDownloader(
            progressbar=bar, chunk_size=2**17, timeout=TIMEOUT_SECONDS
        )
        try:
            pooch.retrieve(
                remote.url, remote.sha256, remote.file_name, folder, downloader=downloader
            )
        except requests.HTTPError as error:
            raise TextGraphError(f"{title} could not be fetched: {error}.") from error
        except (requests.ConnectionError, requests.Timeout) as error:
            raise TextGraphError(
                f"{title} could not be fetched, as there is no connection to its server. Try again "
                f"with a network, or copy its files into the workspace's downloads/{folder.name}."
            ) from error
        except (requests.RequestException, ValueError) as error:
            raise TextGraphError(
                f"The download of {title} was cut short or does not match its checksum. Try again."
            ) from error
    return [folder / remote.file_name for remote in files]
