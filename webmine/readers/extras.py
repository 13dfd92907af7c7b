"""The libraries that only some formats need."""

from importlib import import_module
from types import ModuleType

from webmine.errors import WebmineError

# For each need, the module that meets it and the extra that installs that.
LIBRARIES = {
    "parquet": ("pyarrow.parquet", "parquet"),
    "arrow": ("pyarrow", "parquet"),
    "pdf": ("pypdfium2", "documents"),
    "docx": ("docx", "documents"),
}


def library(need: str, file_name: str) -> ModuleType:
    module, extra = LIBRARIES[need]
    try:
        return import_module(module)
    except ImportError as error:
        remedy = f"In webmine's folder: pip install '.[{extra}]'"
        raise WebmineError(f"Reading {file_name} needs an extra. {remedy}") from error
