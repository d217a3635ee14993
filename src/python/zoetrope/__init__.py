"""3D physics in which the world is an immutable value, with the same bits on every machine."""

# Each module's __all__ says what it gives.
# flake8: noqa: F401, F403
from . import _native, errors
from . import exact_math as exact_math
from . import motion as motion
from .constants import *
from .edits import *
from .engine import *
from .enums import *
from .errors import *
from .history import *
from .many import *
from .record import *
from .records import *
from .replay import *
from .scene import *
from .shape import *
from .storage import *
from .vectors import *
from .world import *

__version__ = errors.text(_native.lib.zoe_version())
