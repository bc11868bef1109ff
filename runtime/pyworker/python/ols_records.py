"""The reads of records."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from ols_config import flush, holds
from ols_domain import check_domain, check_order, field_named, follow
from ols_fault import Fault
from ols_odoo import Odoo
from ols_values import plain, shown


class Reading:
    """One call about one model."""

    def __init__(self, odoo: Odoo, env: Any, params: dict[str, Any]) -> None:
        self.odoo, self.params = odoo, params
        self.left_out: dict[str, Any] = {}
        name = params["model"]
        if name not in env.registry:
            lacking = f" (installed, but not loadable: {', '.join(odoo.not_loaded)})" if odoo.not_loaded else ""
            raise Fault("model_not_found", f"the database has no model named {name}{lacking}", name, env.registry)
        self.model = self.as_asked(env)[name]

    def as_asked(self, env: Any) -> Any:
        login, lang = self.params.get("as_user"), self.params.get("lang")
        context = {"bin_size": True, "active_test": not self.params.get("include_archived")}
        if login:
            users = env["res.users"].with_context(active_test=False)
            user = users.search([("login", "=", login)]) or users.search(
                [("id", "=", int(login) if login.isdecimal() else 0)]
            )
            if not user:
                raise Fault(
                    "user_not_found",
                    f"no user has the login {login}",
                    login,
                    users.search([], limit=1000).mapped("login"),
                )
            env = env(user=user[0].id, su=False)
            context.update(env["res.users"].context_get())
        if lang:
            installed = dict(env["res.lang"].get_installed())
            if lang not in installed:
                raise Fault("invalid_input", f"the language {lang} is not installed; these are: {', '.join(installed)}")
            context.update(lang=lang)
        return env(context=context)

    def domain(self) -> list[Any]:
        if self.model._abstract and not self.model._table_query and not self.has_table():
            raise Fault("invalid_input", f"{self.model._name} is abstract, so it has no records")
        return check_domain(self.model, self.params.get("domain", []))

    def has_table(self) -> bool:
        self.model.env.cr.execute("SELECT to_regclass(%s)", [self.model._table])
        return bool(self.model.env.cr.fetchone()[0])

    @contextlib.contextmanager
    def searching(self, blamed: str = "invalid_domain") -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, AssertionError) as error:
            raise Fault(blamed, str(error)) from None

    def count(self) -> dict[str, Any]:
        with self.searching():
            return {"total": self.model.search_count(self.domain())}

    def query(self) -> dict[str, Any]:
        domain, order = self.domain(), self.params["order"]
        check_order(self.model, order)
        if self.params["group_by"]:
            with self.searching():
                self.model.search(domain, limit=1)
            with self.searching("invalid_input"):
                return self.groups(domain, order)
        offset, limit = self.params["offset"], self.params["limit"]
        with self.searching():
            records = self.model.search(domain, offset=offset, limit=limit, order=order or None)
            ends_here = len(records) < limit and (records or not offset)
            total = offset + len(records) if ends_here else self.model.search_count(domain)
        return {"ids": records.ids, "records": self.read(records), "total": total}

    def record(self) -> dict[str, Any]:
        self.domain()
        records = self.model.browse(self.params["record_id"]).exists()
        return {"ids": records.ids, "records": self.read(records)}

    def read(self, records: Any) -> list[dict[str, Any]]:
        names = [field_named(self.model, name).name for name in self.params["fields"]]
        rows = self.fetch(records, names) if names or not records else self.fetch_all(records)
        return [
            {name: shown(records.browse(row["id"]), records._fields[name], value) for name, value in row.items()}
            for row in rows
        ]

    def fetch(self, records: Any, names: list[str]) -> Any:
        rows = records.read(names)
        # What a computed field wrote through the ORM would otherwise be dropped unnoticed.
        flush(records.env)
        return rows

    def fetch_all(self, records: Any) -> Any:
        """Leaves out the fields that fail, since nobody asked for those in particular."""
        rows = {row["id"]: row for row in self.fetch(records, ["id"])}
        pending = [[name for name in self.model.fields_get(attributes=["type"]) if name in self.model._fields]]
        while pending:
            names = pending.pop()
            records.env.cr.execute("SAVEPOINT fields")
            try:
                for row in self.fetch(records, names):
                    rows[row["id"]].update(row)
            except Exception as error:
                fault = self.recover(error, "fields")
                if len(names) == 1:
                    self.left_out[names[0]] = fault.fields
                else:
                    pending += [names[len(names) // 2 :], names[: len(names) // 2]]
        return list(rows.values())

    def recover(self, error: Exception, savepoint: str) -> Fault:
        """Goes back to before a field failed, unless the time is up."""
        fault = self.odoo.explain(error, "query_failed")
        if fault.fields["sqlstate"] == "57014":
            raise error
        self.model.env.clear()
        self.model.env.cr.execute(f"ROLLBACK TO SAVEPOINT {savepoint}")
        return fault

    def groups(self, domain: list[Any], order: str) -> dict[str, Any]:
        keys, sums = self.params["group_by"], self.params["fields"]
        for spec in [*keys, *sums]:
            follow(self.model, spec.partition(":")[0])
        if any(":" not in spec for spec in sums):
            raise Fault("invalid_input", "with group_by, each of fields names its aggregate, as in amount:sum")
        window = {"offset": self.params["offset"], "limit": self.params["limit"] + 1}
        if holds("ReadGroupGivesTuples"):
            rows = self.model._read_group(domain, keys, [*sums, "__count"], order=order or None, **window)
        else:
            aliases = {f"a{i}": "{1}({0})".format(*spec.split(":")) for i, spec in enumerate(sums)}
            fields = [f"{alias}:{call}" for alias, call in aliases.items()] or ["id:count"]
            found = self.model.read_group(domain, fields, keys, orderby=order or False, lazy=False, **window)
            rows = [[group[key] for key in [*keys, *aliases, "__count"]] for group in found]
        return {"records": [dict(zip([*keys, *sums, "__count"], plain(row))) for row in rows]}
