"""Gives jsii 1.85, the only one on conda-forge, the module that newer generated code imports. Python loads this at start."""

import functools
import sys
import types
import typing

import typeguard

module = types.ModuleType("jsii._type_checking")
module.cached_type_hints = functools.cache(typing.get_type_hints)
module.check_type = typeguard.check_type
sys.modules[module.__name__] = module
