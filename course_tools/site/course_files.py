"""A Jupyter server extension: the reports' links work, and no file that is served runs a script."""

from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import AuthenticatedFileHandler
from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader.handlers import SubmissionFilesHandler
from tornado.web import authenticated

# Without its origin, a page's links would carry no login cookie inside JupyterLab's frame.
_NO_SCRIPTS = "frame-ancestors 'self'; sandbox allow-downloads allow-same-origin"


class CourseFiles(AuthenticatedFileHandler):
    content_security_policy = _NO_SCRIPTS

    def check_referer(self) -> bool:
        """Jupyter would refuse a link or a typed address that comes with no Referer.

        The check stops other sites from reading a file, which following a link cannot do.
        """
        return self.request.headers.get("Sec-Fetch-Mode") == "navigate" or super().check_referer()

    @authenticated
    @authorized
    def get(self, path: str, **options: Any) -> Any:  # type: ignore[override]
        is_framed = self.request.headers.get("Sec-Fetch-Dest") == "iframe"
        if not (is_framed and path.endswith((".csv", ".xlsx"))):
            return super().get(path, **options)
        # JupyterLab's viewer forbids downloads, so a link to a sheet would do nothing at all.
        self.path = path
        file = Path(self.validate_absolute_path(self.root, self.get_absolute_path(self.root, path)))
        rows = file.read_bytes() if file.suffix == ".csv" else b""
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.set_header("Cache-Control", "no-store")
        return self.finish(f"This sheet is on your computer, at {file}\n\n".encode() + rows)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    server.web_app.add_handlers(".*", [("/files/(.*)", CourseFiles, {"path": server.root_dir})])
    # The formgrader serves a student's other files, and would let their pages change marks.
    SubmissionFilesHandler.content_security_policy = _NO_SCRIPTS


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
