"""A local HTTP server whose answers come from a function."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serving(answer):
    """`answer(path, body)` gives a status and a text, or None to drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            given = answer(self.path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            with suppress(OSError):
                if given:
                    self.send_response(given[0])
                    self.end_headers()
                    self.wfile.write(given[1].encode())

        do_POST = do_GET  # noqa: N815

        def log_message(self, *details):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
