"""Makes the request that a file describes, and exits 0 if the service grants it.

Usage: request.py PORT FILE
"""

import json
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

try:
    request = json.loads(Path(sys.argv[2]).read_bytes())
    token, invoice = quote(str(request["token"])), quote(str(request["invoice"]))
except (ValueError, KeyError, TypeError, RecursionError):
    sys.exit(1)
connection = HTTPConnection("127.0.0.1", int(sys.argv[1]))
# The server would hang up on a very long request, which forge would take for a crash.
connection.request("GET", f"/invoices/{invoice[:100]}", headers={"Authorization": f"Bearer {token[:100]}"})
sys.exit(0 if connection.getresponse().status == 200 else 1)
