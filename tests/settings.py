import atexit
import os
import shutil
import tempfile

os.environ["BNSITE_DATA"] = tempfile.mkdtemp(prefix="bnsite-tests-")
atexit.register(shutil.rmtree, os.environ["BNSITE_DATA"], ignore_errors=True)
# Never the archive of whoever runs the tests.
for _name in ("BNSITE_MEDIA", "BNSITE_URL"):
    os.environ.pop(_name, None)
os.environ["DATABASE_URL"] = os.environ.get("TEST_POSTGRES", "")
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS", "")

from bnsite.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
ALLOWED_HOSTS = ["localhost", "testserver"]
