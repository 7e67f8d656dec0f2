"""Files that the kit may not bundle: found in FOLDLAB_DATA or the cache, or else downloaded."""

import hashlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from foldlab.errors import FoldlabError

_PATIENCE = 20  # seconds of silence from a server


@dataclass(frozen=True)
class Download:
    """A file, the places that serve it, and the terms to show before it is fetched."""

    name: str
    sha256: str
    urls: tuple[str, ...]
    terms: str

    def fetch(self) -> Path:
        """The path of a copy with the right hash. A bad copy never stays in the cache."""
        import pooch

        folder = os.environ.get("FOLDLAB_DATA")
        if folder and (supplied := Path(folder).expanduser() / self.name).is_file():
            if self._is_intact(supplied):
                return supplied
            raise self._missing(f"the copy in {folder} is damaged or is another file")
        cached = Path(pooch.os_cache("foldlab")) / self.name
        if cached.is_file():
            if self._is_intact(cached):
                return cached
            cached.unlink()
        absent = f"it is not in {folder}, and " if folder else ""
        if os.environ.get("FOLDLAB_OFFLINE", "0") not in ("", "0"):
            raise self._missing(f"{absent}FOLDLAB_OFFLINE forbids downloads")
        print(f"Downloading {self.name} to {cached.parent}.\n{self.terms}")
        failures = []
        for url in self.urls:
            failure = self._try(url, cached)
            if failure is None:
                return cached
            failures.append(failure)
        raise self._missing(f"{absent}the download failed ({'; '.join(dict.fromkeys(failures))})")

    def _is_intact(self, path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256

    def _try(self, url: str, target: Path) -> str | None:
        """Download to `target`, or say what went wrong."""
        import pooch
        import requests
        from tqdm import tqdm

        pooch.get_logger().setLevel("WARNING")
        try:
            # A notebook paints whatever goes to stderr red.
            with tqdm(total=1, unit="B", unit_scale=True, leave=False, file=sys.stdout) as bar:
                downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_PATIENCE)
                pooch.retrieve(url, self.sha256, target.name, target.parent, downloader=downloader)
        except requests.HTTPError as error:
            return f"the server answered {error.response.status_code}"  # type: ignore[union-attr]
        except requests.exceptions.ChunkedEncodingError:
            return "the connection broke part-way"
        except requests.RequestException:
            return "no answer from the server"
        except ValueError:
            return "what arrived has the wrong checksum"
        except OSError as error:
            return f"cannot write to {target.parent}: {error.strerror or error}"
        return None

    def _missing(self, cause: str) -> FoldlabError:
        return FoldlabError(
            f"{self.name} is missing: {cause}.\n"
            f"To supply it, download\n  {self.urls[0]}\n"
            "and leave it compressed. Put it in a folder, set the environment variable "
            "FOLDLAB_DATA to that folder, and start again."
        )
