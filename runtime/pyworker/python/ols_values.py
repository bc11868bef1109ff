"""Turns what the ORM gives into JSON."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping
from typing import Any

from ols_config import module
from ols_secrets import MASK, mask_urls, masks

LONGEST_SIZE = len("1023.99 bytes")


def plain(value: Any) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, (bool, int, float)):
        return value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return [plain(item) for item in value]
    if hasattr(value, "_ids"):
        return [value.id, value.sudo().display_name] if len(value) == 1 else list(value._ids) or False
    if callable(value) and hasattr(value, "__name__"):
        return value.__name__
    return mask_urls(str(value))


def size_of(content: Any) -> Any:
    """Asked for sizes, stored fields give one; computed ones may give their content all the same."""
    if isinstance(content, dict) and "size" in content:  # from Odoo 20 on, it also holds the whole content
        return {"size": module("tools").human_size(content["size"])}
    if not isinstance(content, (bytes, str)):
        return plain(content)
    text = content.decode("ascii", "replace") if isinstance(content, bytes) else content
    is_size = len(text) <= LONGEST_SIZE and " " in text
    return {"size": text if is_size else module("tools").human_size(len(text) * 3 // 4)}


def shown(record: Any, field: Any, value: Any) -> Any:
    if not value:
        return plain(value)
    if masks(record, field):
        return MASK
    return size_of(value) if field.type == "binary" else plain(value)
