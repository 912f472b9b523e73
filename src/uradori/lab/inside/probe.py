"""Describes the Python that runs it, from 3.8 on."""

import json
import os
import platform
import sys
from importlib import metadata

del sys.path[0]
packages, local = {}, []
for each in reversed(list(metadata.distributions())):
    if name := each.metadata["Name"]:
        name = name.lower().replace("_", "-").replace(".", "-")
        packages[name] = each.version
        local += [name] * ('"dir_info"' in (each.read_text("direct_url.json") or ""))
libraries = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]  # noqa: PTH119
described = {
    "version": platform.python_version(),
    "packages": packages,
    "local": local,
    "program": sys.executable,
    "roots": [sys.prefix, sys.base_prefix, *libraries],
    "libraries": libraries,
}
json.dump(described, sys.stdout)
