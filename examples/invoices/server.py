"""A service that shows invoices to users who have logged in.

Usage: server.py PORT [--check-owner]
"""

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer

USERS = {"Bearer k7-ann-c01d": "ann", "Bearer p2-bob-9e4f": "bob"}
OWNERS = {"/invoices/1041": "ann", "/invoices/2077": "bob"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(self.status())
        self.end_headers()

    def status(self) -> HTTPStatus:
        user = USERS.get(self.headers.get("Authorization", ""))
        if user is None:
            return HTTPStatus.UNAUTHORIZED
        if self.path not in OWNERS:
            return HTTPStatus.NOT_FOUND
        if "--check-owner" in sys.argv and OWNERS[self.path] != user:
            return HTTPStatus.FORBIDDEN
        return HTTPStatus.OK

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
