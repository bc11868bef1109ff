"""The functions of which a migration script is made. A script gets those that it calls, so each must stand alone."""

from __future__ import annotations

import logging
import re
from typing import Any

_logger = logging.getLogger(__name__)


def has_column(cr: Any, table: str, column: str) -> bool:
    cr.execute(
        "SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass(%s) AND attname = %s AND NOT attisdropped",
        [f'"{table}"', column],
    )
    return bool(cr.rowcount)


def rename_column(cr: Any, table: str, old: str, new: str) -> None:
    if old != new and has_column(cr, table, old):
        cr.execute(f'ALTER TABLE "{table}" RENAME COLUMN "{old}" TO "{new}"')
        for joint in ("_", "__"):
            cr.execute(f'ALTER INDEX IF EXISTS "{table}{joint}{old}_index" RENAME TO "{table}{joint}{new}_index"')
        rename_constraint(cr, table, f"{table}_{old}_fkey", f"{table}_{new}_fkey")


def rename_constraint(cr: Any, table: str, old: str, new: str) -> None:
    """Renames Odoo's note of a constraint or an index, and the constraint if there is one."""
    cr.execute("SELECT 1 FROM pg_constraint WHERE conrelid = to_regclass(%s) AND conname = %s", [f'"{table}"', old])
    # PostgreSQL cuts a name after 63 characters.
    if cr.rowcount and old[:63] != new[:63]:
        cr.execute(f'ALTER TABLE "{table}" RENAME CONSTRAINT "{old}" TO "{new}"')
    cr.execute("UPDATE ir_model_constraint SET name = %s WHERE name = %s", [new, old])
    replace_start(cr, "ir_model_data", "name", f"constraint_{old}", f"constraint_{new}", "$")


def rename_table(cr: Any, old: str, new: str) -> None:
    """Also renames the constraints, indexes and sequence that are named after the table."""
    cr.execute("SELECT to_regclass(%s)::oid", [f'"{old}"'])
    [table] = cr.fetchone()
    if old == new or not table:
        return
    cr.execute(f'ALTER TABLE "{old}" RENAME TO "{new}"')
    cr.execute(f'ALTER SEQUENCE IF EXISTS "{old}_id_seq" RENAME TO "{new}_id_seq"')
    cr.execute(
        "SELECT conname, false FROM pg_constraint WHERE conrelid = %(table)s UNION"
        " SELECT relname, true FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = %(table)s"
        " AND indexrelid NOT IN (SELECT conindid FROM pg_constraint WHERE conrelid = %(table)s)",
        {"table": table},
    )
    for name, is_index in cr.fetchall():
        successor = new + name[len(old) :]
        if name.startswith(f"{old}_") and successor[:63] != name:
            if is_index:
                cr.execute(f'ALTER INDEX "{name}" RENAME TO "{successor}"')
            rename_constraint(cr, new, name, successor)
    cr.execute("UPDATE ir_model_relation SET name = %s WHERE name = %s", [new, old])
    cr.execute("UPDATE ir_model_fields SET relation_table = %s WHERE relation_table = %s", [new, old])


def replace_start(cr: Any, table: str, column: str, old: str, new: str, followed_by: str = "") -> None:
    """Changes the values that start with a text, after which comes a regular expression."""
    if has_column(cr, table, column):
        cr.execute(
            f'UPDATE "{table}" SET "{column}" = %s || substr("{column}", %s) WHERE "{column}" ~ %s',
            [new, len(old) + 1, "^" + re.escape(old) + followed_by],
        )


def rename_field(cr: Any, tables: dict[str, str], old: str, new: str) -> None:
    """The tables are given by the models that have the field. The field keeps its row, and so its tracked values."""
    rename_in_paths(cr, list(tables), old, new)
    for model, table in tables.items():
        rename_column(cr, table, old, new)
        names = [new, model, old]
        cr.execute("UPDATE ir_model_fields SET name = %s WHERE model = %s AND name = %s", names)
        cr.execute("UPDATE ir_model_fields SET relation_field = %s WHERE relation = %s AND relation_field = %s", names)
        cr.execute("UPDATE ir_attachment SET res_field = %s WHERE res_model = %s AND res_field = %s", names)
        stem = model.replace(".", "_")
        replace_start(cr, "ir_model_data", "name", f"field_{stem}__{old}", f"field_{stem}__{new}", "$")
        replace_start(cr, "ir_model_data", "name", f"selection__{stem}__{old}__", f"selection__{stem}__{new}__")
        replace_start(cr, "ir_translation", "name", f"{model},{old}", f"{model},{new}", "$")
        if has_column(cr, "ir_property", "name"):
            cr.execute(
                "UPDATE ir_property p SET name = f.name FROM ir_model_fields f"
                " WHERE f.id = p.fields_id AND f.name = %s AND f.model = %s AND p.name = %s",
                names,
            )


def rename_in_paths(cr: Any, models: list[str], old: str, new: str) -> None:
    """Follows each path of fields in saved filters, saved exports, and the fields that were made in the interface."""
    cr.execute("SELECT model, name, relation FROM ir_model_fields WHERE relation IS NOT NULL")
    relations = {(model, name): relation for model, name, relation in cr.fetchall()}

    def follow(text: str, pattern: str, start: str) -> str:
        def renamed(match: Any) -> str:
            model, steps = start, re.split(r"([./])", match[2])
            for i in range(0, len(steps), 2):
                is_meant = model in models and steps[i] == old
                model = relations.get((model, steps[i]), "")
                steps[i] = new if is_meant else steps[i]
            return str(match[1]) + "".join(steps)

        return re.sub(pattern, renamed, text)

    in_condition = r"""([(\[]\s*['"])([\w.]+)(?=['"]\s*,\s*['"])"""
    in_quotes, bare = r"""(['"]-?)([\w.]+)(?=[:'" ])""", r"()([\w./]+)"
    export_model = "(SELECT resource FROM ir_exports WHERE id = export_id)"
    for table, column, model_column, pattern, condition in [
        ("ir_filters", "domain", "model_id", in_condition, "true"),
        ("ir_filters", "context", "model_id", in_quotes, "true"),
        ("ir_filters", "sort", "model_id", in_quotes, "true"),
        ("ir_exports_line", "name", export_model, bare, "true"),
        ("ir_model_fields", "related", "model", bare, "state = 'manual'"),
        ("ir_model_fields", "depends", "model", bare, "state = 'manual'"),
    ]:
        cr.execute(f"SELECT id, {model_column}, {column} FROM {table} WHERE {condition} AND {column} ~ %s", [old])
        for row, model, text in cr.fetchall():
            cr.execute(f"UPDATE {table} SET {column} = %s WHERE id = %s", [follow(text, pattern, model), row])


def rename_model(cr: Any, old: str, new: str) -> None:
    """Changes the model's name wherever a column holds it, alone or as the start of a reference."""
    cr.execute(
        "SELECT c.relname, a.attname FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid"
        " WHERE c.relkind = 'r' AND pg_table_is_visible(c.oid) AND NOT a.attisdropped"
        " AND a.atttypid IN ('varchar'::regtype, 'text'::regtype) AND (a.attname ~ 'model|^(relation|resource)$'"
        " OR (c.relname::text, a.attname::text) IN (SELECT replace(f.model, '.', '_'), f.name FROM ir_model_fields f"
        " JOIN ir_model_fields_selection s ON s.field_id = f.id WHERE s.value = %s))",
        [old],
    )
    for table, column in [*cr.fetchall(), ("ir_sequence", "code"), ("ir_model_fields_selection", "value")]:
        cr.execute(f'UPDATE "{table}" SET "{column}" = %s WHERE "{column}" = %s', [new, old])
    cr.execute("SELECT replace(model, '.', '_'), name FROM ir_model_fields WHERE ttype = 'reference' AND store")
    references = [("ir_property", "res_id"), ("ir_property", "value_reference"), ("ir_translation", "name")]
    for table, column in [*cr.fetchall(), *references]:
        replace_start(cr, table, column, f"{old},", f"{new},")
    old_stem, new_stem = old.replace(".", "_"), new.replace(".", "_")
    replace_start(cr, "ir_model_data", "name", f"model_{old_stem}", f"model_{new_stem}", "$")
    for prefix in ("field_", "selection__", "model_inherit__"):
        replace_start(cr, "ir_model_data", "name", f"{prefix}{old_stem}__", f"{prefix}{new_stem}__")
    cr.execute(
        "UPDATE ir_model_data SET name = left(name, -%s) || %s WHERE name ~ %s",
        [len(old_stem), new_stem, f"^(selection|model_inherit)__.*__{old_stem}$"],
    )


def rename_xmlid(cr: Any, module: str, old: str, new: str) -> None:
    cr.execute("UPDATE ir_model_data SET name = %s WHERE module = %s AND name = %s", [new, module, old])
    # The copies of a template for each website have its key.
    cr.execute("UPDATE ir_ui_view SET key = %s WHERE key = %s", [f"{module}.{new}", f"{module}.{old}"])


def replace_in_record(cr: Any, xmlid: str, table: str, column: str, old: str, new: str) -> None:
    """Does to a record under noupdate what was done to its source, since an update does not load that again."""
    if not has_column(cr, table, column):
        return
    cr.execute(
        f'SELECT t.id, t."{column}"::text FROM "{table}" t JOIN ir_model_data d ON d.res_id = t.id'
        " WHERE d.module = %s AND d.name = %s",
        xmlid.split(".", 1),
    )
    # A translated text is JSON, in which a word may follow an escape.
    word = r"(?:(?<!\w)|(?<=\\[nt]))" + re.escape(old) + (r"(?!\.?\w)" if "." in old else r"(?!\w)")
    for row, text in cr.fetchall():
        if text:
            cr.execute(f'UPDATE "{table}" SET "{column}" = %s WHERE id = %s', [re.sub(word, new, text), row])


def report_leftovers(cr: Any, old: str, places: list[tuple[str, str, str]]) -> None:
    """Logs the records that have the old name as a word, and that no update will write."""
    for model, table, column in places:
        if has_column(cr, table, column):
            cr.execute(
                f'SELECT id FROM "{table}" t WHERE "{column}"::text ~ %s AND NOT EXISTS (SELECT FROM ir_model_data d'
                " JOIN ir_module_module m ON m.name = d.module WHERE d.model = %s AND d.res_id = t.id"
                " AND d.noupdate IS NOT TRUE) ORDER BY id",
                [rf"\m{re.escape(old)}\M", model],
            )
            if cr.rowcount:
                rows = [row for (row,) in cr.fetchall()]
                _logger.warning("%s is still named in the %s of these records of %s: %s", old, column, model, rows)
