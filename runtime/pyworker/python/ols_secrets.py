"""Says which values are secrets. These are never shown, nor used to choose or order records."""

from __future__ import annotations

import re
from typing import Any

MASK = "***redacted***"
NAME = re.compile(
    r"passw|(^|[_.])(pass|pwd|pin)$|secret|token|credential|hmac|api_?key|[_.]key$|private_key", re.IGNORECASE
)
IN_URL = re.compile(r"(?i)((?:token|secret|password|signature|key)=)[^&\s\"'<]+|(://[^/\s:@]*:)[^/\s@]+(?=@)")
BY_MODEL = {("ir.config_parameter", "value"), ("certificate.key", "content"), ("certificate.certificate", "content")}


def is_secret(field: Any) -> bool:
    while field is not None:
        if field.type in ("char", "text", "binary") and (
            NAME.search(field.name) or (field.model_name, field.name) in BY_MODEL
        ):
            return True
        field = field.related_field if field.related else None
    return False


def masks(record: Any, field: Any) -> bool:
    """Of system parameters, only those whose key says so are masked."""
    if (record._name, field.name) == ("ir.config_parameter", "value"):
        return bool(NAME.search(record.key.replace("-", "_")))
    if field.name == "display_name" and record._rec_name in record._fields:
        field = record._fields[record._rec_name]
    return is_secret(field)


def mask_urls(text: str) -> str:
    return IN_URL.sub(r"\1\2" + MASK, text) if "/" in text or "password=" in text else text
