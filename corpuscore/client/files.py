"""The client, with its files: imports, exports and backups, streamed in both directions."""

import io
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, Literal, TypeVar
from urllib.parse import quote, urlencode

import msgspec

from corpuscore.client import methods
from corpuscore.client.arguments import Id, Ref, as_plain, plain_tags, prepared
from corpuscore.client.frames import for_import, is_frame, records_of
from corpuscore.errors import InvalidInput, Unavailable, error_with_code
from corpuscore.shapes.entities import Statuses, TagValues, tag_pair
from corpuscore.shapes.exchange import ImportOptions, ImportPreview, ImportReport, Upload
from corpuscore.shapes.jobs import Job
from corpuscore.shapes.server import CorpusInfo
from corpuscore.shapes.topics import LoadedKeywords
from corpuscore.system.files import writing_output

T = TypeVar("T")
Source = str | Path | bytes | IO[bytes]
"""The path of a file or folder, a file's content, or an open file."""
Destination = str | Path | IO[bytes]
Progress = Callable[[Literal["upload", "import", "download"], int, int | None], None]
"""Called with a stage, how much of it is done, and the total if that is known."""

_CHUNK = 1 << 20
_POLL_SECONDS = 0.1
_ZIP = "application/zip"


class Figure(str):
    """An SVG's text, which a notebook shows as a picture."""

    def __repr__(self) -> str:
        return f"<Figure: {len(self):,} characters of SVG>"

    def _repr_svg_(self) -> str:
        return str(self)


def _ignore(stage: str, done: int, total: int | None) -> None:
    pass


class Client(methods.Client):
    """A connection to one corpus: a typed method for each of the API's, and file transfers."""

    def wait(
        self, timeout: float | None = None, progress: bool | Callable[[str], object] = True
    ) -> None:
        """Return once no crawl, snowball, wave, peek or job is under way, showing how far they are.

        `progress` is False for silence, or a function to give each line to. An interrupt, or the
        TimeoutError after `timeout` seconds, stops only the wait. If all that is left is paused,
        it raises `Conflict`.
        """
        from corpuscore.client import waiting

        with waiting.progress_line() as show:
            waiting.wait(self, timeout, show if progress is True else progress or str)

    def wait_for_job(self, id: Id, progress: Callable[[Job], object] | None = None) -> Job:
        """Return a job once it has ended, in whatever state. Ctrl-C cancels any but an erasure.

        `progress` is given the job a few times a second meanwhile.
        """
        pause = _POLL_SECONDS / 16
        try:
            while (job := self.get_jobs(id)[0]).state == "running":
                if progress:
                    progress(job)
                time.sleep(pause := min(2 * pause, _POLL_SECONDS))
        except KeyboardInterrupt:
            if self.get_jobs(id)[0].kind != "erase":
                self.cancel_job(id)
            raise
        return job

    def import_file(
        self,
        source: Source,
        options: ImportOptions | None = None,
        progress: Progress = _ignore,
        name: str | None = None,
    ) -> ImportReport:
        """Import a table, a WARC or a folder of HTML, and wait. Bad rows are in `.problems`."""
        source, options, name = _importable(source, options, name)
        report = self.start_import(self.upload(source, name, progress).id, options)
        self.wait_for_job(report.id, lambda job: progress("import", job.done, job.total or None))
        report = self.get_import(report.id)
        self.last_step = report.step or self.last_step
        if report.error:
            raise error_with_code(report.error_code, report.error)
        return report

    def import_text(self, text: str, options: ImportOptions | None = None) -> ImportReport:
        """Import a pasted list or table."""
        return self.import_file(text.encode("utf-8-sig"), options, name="a pasted list")

    def import_frame(self, frame: Any, options: ImportOptions | None = None) -> ImportReport:
        """Import a DataFrame, as if it were a file. In one from `to_pandas`, counts are no tags."""
        return self.import_file(frame, options)

    def preview_file(
        self, source: Source, options: ImportOptions | None = None, limit: int = 20
    ) -> ImportPreview:
        """Show what `import_file` or `import_frame` would do."""
        source, options, _ = _importable(source, options, None)
        return self.preview_import(self.upload(source).id, options, limit)

    def upload(
        self, source: Source, name: str | None = None, progress: Progress = _ignore
    ) -> Upload:
        """Send a file, for `preview_import` and `start_import`."""
        name = name or (Path(source).resolve().name if isinstance(source, str | Path) else "")
        return self._send(f"/uploads?{_query({'name': name})}", source, progress, Upload)

    def load_topic_dictionary(self, source: Source, alone: bool = False) -> LoadedKeywords:
        """Load a table of keyword and topic. With `alone`, no built-in keyword is used."""
        path = f"/topics/dictionary?{_query({'alone': alone})}"
        return self._send(path, source, _ignore, LoadedKeywords)

    def load_third_party_owners(self, source: Source) -> int:
        """Load a table of domain, owner and category. Return the number of domains."""
        return self._send("/topics/owners", source, _ignore, int)

    def load_home_pages(self, source: Source) -> list[str]:
        """Make a web entity of each home page in a list or table. Return their prefixes."""
        return self._send("/topics/homepages", source, _ignore, list[str])

    def export(
        self,
        what: str,
        destination: Destination,
        status: Statuses | None = None,
        tags: TagValues | None = None,
        format: str | None = None,
        progress: Progress = _ignore,
        **parameters: object,
    ) -> int:
        """Write an export, such as entities, network, measures, appendix, pages, links or text.

        Return the size. The format follows the file's extension unless it is given.
        `parameters` go to the route as they are: `wave=NAME` or `snapshot=NAME` reads the past,
        and `place`, `matching` and `partial` filter the links.
        """
        if format is None and isinstance(destination, str | Path):
            format = Path(destination).suffix
        if not format:
            raise InvalidInput("Give the file an extension such as .csv, or name a format.")
        pairs = []
        for category, values in plain_tags({} if tags is None else tags).items():
            listed = (values or [""]) if isinstance(values, list) else [values]
            pairs += [tag_pair(category, value) for value in listed]
        for name in ("group", "against") if what == "keywords" else ():
            if not isinstance(side := parameters.get(name), str | None):
                side = prepared(self.call, "an export", name, side, frozenset())
                parameters[name] = _as_json(side).decode()
        file = quote(f"{what}.{format.lstrip('.').lower()}", safe="")
        query = self._query_of({"status": status, "tag": pairs, **parameters})
        return self.download(f"/export/{file}?{query}", destination, progress)

    def draw_network(
        self, status: Statuses | None = None, tags: TagValues | None = None, **parameters: Any
    ) -> Figure:
        """Return the network as the UI draws it, by an export's filters, `colour` and `size`."""
        self.export("network", svg := io.BytesIO(), status, tags, "svg", **parameters)
        return Figure(svg.getvalue().decode())

    def save_page(
        self,
        url: Ref,
        destination: Destination,
        wave: Ref | None = None,
        version: Id | None = None,
    ) -> int:
        """Write a stored page or document, such as a PDF, as it was fetched. Return its size."""
        query = self._query_of({"url": url, "wave": wave, "version": version})
        return self.download(f"/export/page?{query}", destination)

    def backup(self, destination: Destination, progress: Progress = _ignore) -> int:
        """Write the whole corpus to one zip file. Return its size."""
        return self.download("/backup", destination, progress)

    def restore(
        self, source: Source, name: str | None = None, progress: Progress = _ignore
    ) -> CorpusInfo:
        """Make a new corpus from a backup, named `name` or as it was."""
        path = f"/restore?{_query({'name': name})}"
        return self._send(path, source, progress, CorpusInfo, per_corpus=False)

    def download(self, path: str, destination: Destination, progress: Progress = _ignore) -> int:
        """Save the answer to a GET. A file is replaced only once the new one is whole."""
        size = 0
        is_named = isinstance(destination, str | Path)
        with (
            writing_output(Path(destination))
            if isinstance(destination, str | Path)
            else nullcontext(destination) as file,
            self.request("GET", path) as response,
        ):
            is_attachment = "attachment" in response.headers.get("Content-Disposition", "")
            if path.startswith(("/export/", "/backup")) and not is_attachment:  # a login page, say
                raise Unavailable(f"{self.url} did not send a file, as a corpuscore server does.")
            for chunk in response.stream(_CHUNK):
                file.write(chunk)
                progress("download", size := size + len(chunk), None)
            if is_named and file.readable() and response.headers.get("Content-Type") == _ZIP:
                _check_zip(file)
        return size

    def _query_of(self, values: Mapping[str, Any]) -> str:
        def plain(name: str, value: Any) -> Any:
            value = prepared(self.call, "an export", name, value, frozenset([str, list]))
            return msgspec.to_builtins(value, enc_hook=as_plain)

        return _query({name: plain(name, value) for name, value in values.items()})

    def _send(
        self, path: str, source: Source, progress: Progress, shape: type[T], per_corpus: bool = True
    ) -> T:
        with _reading(source) as (file, size):

            def chunks() -> Iterator[bytes]:
                done = 0
                while chunk := file.read(_CHUNK if size is None else min(_CHUNK, size - done)):
                    yield chunk
                    progress("upload", done := done + len(chunk), size)

            headers = {"Content-Type": "application/octet-stream"}
            headers |= {} if size is None else {"Content-Length": str(size)}
            with self.request("POST", path, chunks(), headers, per_corpus) as response:
                return msgspec.json.decode(response.read(), type=shape)


def _importable(
    source: Source, options: ImportOptions | None, name: str | None
) -> tuple[Source, ImportOptions | None, str | None]:
    if not is_frame(source):
        return source, options, name
    records, options = for_import(source, msgspec.convert(options or {}, ImportOptions))
    return _as_json(records), options, name or "a DataFrame"


def _as_json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=as_plain)


def _query(values: Mapping[str, Any]) -> str:
    given = {name: value for name, value in values.items() if value is not None}
    spelled = {name: str(v).lower() if isinstance(v, bool) else v for name, v in given.items()}
    return urlencode(spelled, doseq=True, errors="replace")


@contextmanager
def _reading(source: Source) -> Iterator[tuple[IO[bytes], int | None]]:
    with ExitStack() as exits:
        file: IO[bytes]
        try:
            if is_frame(source):
                file = io.BytesIO(_as_json(records_of(source)))
            elif not isinstance(source, str | Path):
                file = io.BytesIO(source) if isinstance(source, bytes) else source
            elif Path(source).is_dir():
                from corpuscore.client.packing import pack_folder

                pack_folder(Path(source), file := exits.enter_context(tempfile.TemporaryFile()))
                file.seek(0)
            else:
                file = exits.enter_context(Path(source).open("rb"))
        except OSError as error:
            raise InvalidInput(f"Cannot read {error.filename}: {error.strerror}.") from None
        size = None
        if file.seekable():
            start = file.tell()
            size = file.seek(0, os.SEEK_END) - file.seek(start)
        yield file, size


def _check_zip(file: IO[bytes]) -> None:
    """Raise unless a zip is whole. A proxy may pass a cut answer on as if it had ended."""
    import zipfile  # slow to import

    try:
        with zipfile.ZipFile(file) as archive:
            # A cut zip can seem to end with another that is stored in it.
            is_whole = any(member.header_offset == 0 for member in archive.infolist())
    except zipfile.BadZipFile:
        is_whole = False
    if not is_whole:
        raise Unavailable("The download is cut short, or is not a zip. No file was written.")
