"""The types of the module that pyworker.go writes from the table in odoo/series."""

NEWEST: int
FACTS: dict[str, dict[str, int]]
