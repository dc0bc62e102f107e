"""numba's cache of compiled loops, made so that no fault in it can stop a run."""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core import caching, serialize

from subspace_lab.places import LIBRARY_AT_IMPORT, PACKAGE

_LANES = zlib.crc32(LIBRARY_AT_IMPORT[PACKAGE / "methods" / "lanes.py"])


class _WithChecksum(caching.CompileResultCacheImpl):
    """Stores machine code with a checksum: damaged code would not raise an error, but crash or compute wrongly."""

    _locator_classes = [caching.UserProvidedCacheLocator]  # no falling back on the installation's own folder

    def reduce(self, result: Any) -> tuple[int, bytes]:
        content = serialize.dumps(super().reduce(result))
        return zlib.crc32(content), content

    def rebuild(self, context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise OSError("A compiled loop is damaged.")
        return super().rebuild(context, pickle.loads(content))


class LoopCache(caching.FunctionCache):
    """A loop that cannot be read is compiled again, and one that cannot be written is simply not kept."""

    _impl_class = _WithChecksum

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _LANES  # numba itself watches only the loop's own file

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # saving first reads the index, which may be damaged and read-only
            super().save_overload(signature, result)
