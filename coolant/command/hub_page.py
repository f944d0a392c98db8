"""A Jupyter Server extension that adds the first page of a learner's server on a hub.

Such a server can run for weeks, so the page finds the chapter to open at each visit.
"""

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from coolant.command import hub


class FirstPage(JupyterHandler):
    @authenticated
    def get(self) -> None:
        self.redirect(url_path_join(self.base_url, hub.chapter_address()))


def _load_jupyter_server_extension(server: ServerApp) -> None:
    address = url_path_join(server.base_url, hub.FIRST_PAGE)
    server.web_app.add_handlers(".*", [(address, FirstPage)])
