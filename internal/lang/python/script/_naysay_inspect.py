"""Describes the interpreter that runs it, as JSON. Even Python 2 can parse this."""

import json
import os
import site
import sys
import sysconfig

if sys.version_info < (3, 8):  # noqa: UP036
    print(json.dumps({"Version": "%d.%d.%d" % sys.version_info[:3], "Old": True}))  # noqa: UP031
    sys.exit(0)

import importlib.util

sites = [*site.getsitepackages(), site.getusersitepackages()]
print(
    json.dumps(
        {
            "Version": "%d.%d.%d" % sys.version_info[:3],  # noqa: UP031
            "Executable": sys.executable,
            "Base": os.path.realpath(sys.executable),
            "Prefix": sys.prefix,
            "Virtual": sys.prefix != sys.base_prefix,
            "Stdlib": sysconfig.get_path("stdlib"),
            "Scripts": sysconfig.get_path("scripts"),
            "Sites": [path for path in sys.path if path in sites],
            "Pytest": importlib.util.find_spec("pytest") is not None,
        }
    )
)
