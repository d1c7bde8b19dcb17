import atexit
import os
import shutil
import tempfile

os.environ["BNSITE_DATA"] = tempfile.mkdtemp(prefix="bnsite-tests-")
atexit.register(shutil.rmtree, os.environ["BNSITE_DATA"], ignore_errors=True)

from bnsite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = ["localhost", "testserver"]
