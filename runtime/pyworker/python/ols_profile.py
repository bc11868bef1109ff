"""What it costs to read each field of some records."""

from __future__ import annotations

import importlib
from typing import Any

from ols_config import forget_values
from ols_domain import field_named
from ols_fault import Fault
from ols_queries import Group, Recording, missing_indexes, recording
from ols_records import Reading


def fields_of_view(reading: Reading) -> list[str]:
    """Without a view that is named, it takes the model's list."""
    model, name = reading.model, reading.params["view"]
    view = model.env.ref(name, raise_if_not_found=False) if name else None
    if name and (view is None or view._name != "ir.ui.view" or view.sudo().model != model._name):
        raise Fault("invalid_input", f"the database has no view {name} of {model._name}")
    list_type = "list" if "list" in dict(model.env["ir.ui.view"]._fields["type"].selection) else "tree"
    load = model.get_view if hasattr(model, "get_view") else model.fields_view_get
    arch = load(view.id, view.sudo().type)["arch"] if view else load(False, list_type)["arch"]
    root = importlib.import_module("lxml.etree").fromstring(arch)
    return list(dict.fromkeys(root.xpath("//field[not(ancestor::field or ancestor::groupby)]/@name")))


def measure(reading: Reading, ids: list[int], names: list[str]) -> Recording:
    forget_values(reading.model.env)
    with recording() as recorded:
        reading.fetch(reading.model.browse(ids), names)
    return recorded


def profile(reading: Reading) -> dict[str, Any]:
    model = reading.model
    names = [field_named(model, name).name for name in reading.params["fields"]] or fields_of_view(reading)
    with reading.searching():
        ids = model.search(reading.domain(), limit=reading.params["limit"]).ids
    half, fields = ids[: len(ids) // 2], []
    groups: list[Group] = []
    for name in names:
        reading.model.env.cr.execute("SAVEPOINT field")
        try:
            measure(reading, ids, [name])  # This fills the caches that outlast a request.
            fewer, whole = measure(reading, half, [name]), measure(reading, ids, [name])
        except Exception as error:
            reading.left_out[name] = reading.recover(error, "field").fields
            continue
        cost = {"field": name, **whole.described()}
        if len(half) > 1:
            # A few rows may lead to a few more queries. One for every other row is growth.
            cost["grows_with_rows"] = 2 * (whole.count - fewer.count) >= len(ids) - len(half) and bool(cost["repeated"])
            cost["queries_for_half"] = fewer.count
        fields.append(cost)
        groups += whole.groups.values()
    together = measure(reading, ids, [cost["field"] for cost in fields] or ["id"]).described()
    return {
        "rows": len(ids),
        "together": together,
        "fields": sorted(fields, key=lambda cost: (-cost["queries"], -cost["ms"])),
        "missing_indexes": missing_indexes(model.env.cr, model.env.registry, groups),
    }
