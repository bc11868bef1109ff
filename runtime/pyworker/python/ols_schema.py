"""The reads of what a model and its fields are."""

from __future__ import annotations

from typing import Any

from ols_domain import field_named
from ols_records import Reading
from ols_values import plain

AUTOMATIC = ("id", "display_name", "__last_update", "create_uid", "create_date", "write_uid", "write_date")


def modules_of(model: Any, field: Any) -> list[str]:
    if field.name in AUTOMATIC:
        return [name for name in [model._original_module] if name]
    return sorted(name for name in field._modules or () if name)


def fields(reading: Reading) -> dict[str, Any]:
    model, attributes, module = reading.model, reading.params["attributes"], reading.params["module"]
    definitions = {}
    for name, definition in model.fields_get(attributes=attributes or None).items():
        # Before Odoo 19, res.users adds a made-up field for each group.
        modules = modules_of(model, model._fields[name]) if name in model._fields else []
        if "modules" in attributes:
            definition["modules"] = modules
        if not module or module in modules:
            definitions[name] = {key: plain(value) for key, value in definition.items() if value is not None}
    return definitions


def parents_of(model: Any) -> list[str]:
    names = {getattr(base, "_name", None) for base in type(model).__bases__}
    return sorted(name for name in names if name and name != model._name)


def model_facts(reading: Reading) -> dict[str, Any]:
    model = reading.model
    return {
        "registered_name": model._name,
        "table": model._table,
        "transient": bool(model._transient),
        "abstract": bool(model._abstract),
        "auto": bool(model._auto),
        "rec_name": model._rec_name or "",
        "inherit": parents_of(model),
        "inherits": sorted(model._inherits),
        "field_names": sorted(model._fields),
    }


def field_facts(reading: Reading) -> dict[str, Any]:
    model = reading.model
    field = field_named(model, reading.params["field"])
    facts = {
        name: bool(getattr(field, name, False))
        for name in ("required", "readonly", "store", "index", "translate", "company_dependent")
    }
    described = {
        "field_type": field.type,
        "comodel_name": field.comodel_name,
        "compute": plain(field.compute),
        "inverse": plain(field.inverse),
        "related": field.related.split(".") if isinstance(field.related, str) else field.related,
        "selection": plain(field._description_selection(model.env)) if field.type == "selection" else None,
        "modules": modules_of(model, field),
        "db_table_name": model._table,
        "db_column_name": field.name if field.store and field.column_type else None,
    }
    if field.type == "many2many":
        described.update(
            relation=field.relation,
            m2m_relation_table=field.relation,
            m2m_column1=field.column1,
            m2m_column2=field.column2,
        )
    return {**facts, **{key: value for key, value in described.items() if value}}
