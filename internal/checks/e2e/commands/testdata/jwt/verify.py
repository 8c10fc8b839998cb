"""Usage: verify.py FOLDER TOKEN, where the folder has a release of PyJWT."""

import collections
import collections.abc
import sys
import warnings

warnings.simplefilter("ignore")
collections.Mapping = collections.abc.Mapping  # where these releases look for it
sys.path[:0] = [sys.argv[1], "cryptography"]
import jwt  # noqa: E402

try:
    jwt.decode(open(sys.argv[2]).read().strip(), open("pkcs1.pem").read(), audience="shop")
except Exception as error:
    print("refused:", error)
    sys.exit(1)
