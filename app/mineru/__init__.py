"""MinerU's Python interface. Import these names from here in place of `mineru.cli.common`."""

from .api import MakeMode, aio_do_parse, do_parse, prepare_env, read_fn

__all__ = ["MakeMode", "aio_do_parse", "do_parse", "prepare_env", "read_fn"]
