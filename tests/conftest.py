import os
from tempfile import TemporaryDirectory

from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# Neither a test nor a process that it starts may meet the user's own calibration.
_configuration = TemporaryDirectory(prefix="bnexplorer-tests-")
os.environ["XDG_CONFIG_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = _configuration.name

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
