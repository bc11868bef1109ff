"""What decides a user's access, beside Odoo's own verdict."""

from __future__ import annotations

import inspect
from typing import Any

from ols_config import module
from ols_fault import Fault
from ols_records import Reading


def declared(record: Any) -> dict[str, Any]:
    return {"id": record.id, "xmlid": record.get_external_id()[record.id] or "", "name": record.display_name or ""}


def label(group: Any) -> str:
    return str(group.get_external_id()[group.id] or group.display_name)


def refusal(records: Any, operation: str) -> str | None:
    try:
        if hasattr(records, "check_access"):
            records.check_access(operation)
        else:
            records.check_access_rights(operation)
            if records:
                records.check_access_rule(operation)
    except module("exceptions").AccessError as error:
        return " ".join(str(error).split())
    return None


class Inquiry:
    rule_model = "ir.rule"

    def __init__(self, reading: Reading) -> None:
        self.env, self.operation = reading.model.env, reading.params["operation"]
        user = self.env.user.sudo()
        self.memberships = user.all_group_ids if "all_group_ids" in user._fields else user.groups_id
        self.named = self.memberships.browse()

    def checks_parents(self) -> bool:
        """In older series, the rules of a model behind _inherits narrow only searches."""
        return "_inherits" in inspect.getsource(module("addons.base.models.ir_rule"))

    def lines(self, model: str) -> list[dict[str, Any]]:
        found = []
        for line in self.env["ir.model.access"].sudo().search([("model_id.model", "=", model)], order="id"):
            group = line.group_id
            self.named |= group
            facts = {"grants": line[f"perm_{self.operation}"], "applies": not group or group in self.memberships}
            found.append({**declared(line), **facts, "group": label(group) if group else ""})
        return sorted(found, key=lambda line: (not line["grants"], not line["applies"]))

    def rules(self, record: Any) -> list[dict[str, Any]]:
        """The record may be none."""
        found = []
        wanted = [("model_id.model", "=", record._name), (f"perm_{self.operation}", "=", True)]
        for rule in self.env["ir.rule"].sudo().search(wanted, order="id"):
            self.named |= rule.groups
            applies = not rule.groups or bool(rule.groups & self.memberships)
            facts = {"model": record._name, "domain": " ".join((rule.domain_force or "[]").split()), "applies": applies}
            if applies and record:
                facts["matches"] = self.matches(record, rule.domain_force or "[]")
            found.append({**declared(rule), **facts, "groups": [label(group) for group in rule.groups]})
        for link in record._inherits.values():
            if record._fields[link].store:
                parent = record.sudo()[link]
                found += self.rules(parent if self.checks_parents() else parent.browse())
        return sorted(found, key=lambda rule: not rule["applies"])

    def matches(self, record: Any, written: str) -> bool:
        domain = module("tools.safe_eval").safe_eval(written, self.env[self.rule_model]._eval_context())
        return bool(record.sudo().with_context(active_test=False).filtered_domain(domain))

    def groups(self) -> list[dict[str, Any]]:
        found = []
        for group in self.named:
            implying = [label(other) for other in self.memberships if group in other.implied_ids]
            found.append({**declared(group), "member": group in self.memberships, "implied_by": implying or None})
        return sorted(found, key=lambda group: not group["member"])


class OneModelInquiry(Inquiry):
    """Is for ir.access. A row with a group is a line and a rule of that group; a row without one is a global rule."""

    rule_model = "ir.access"

    def rows(self, model: str) -> Any:
        return self.env["ir.access"].sudo().search([("model_id.model", "=", model)], order="id")

    def covers(self, row: Any) -> bool:
        return {"create": "c", "read": "r", "write": "u", "unlink": "d"}[self.operation] in row.operation

    def lines(self, model: str) -> list[dict[str, Any]]:
        found = []
        for row in self.rows(model).filtered("group_id"):
            self.named |= row.group_id
            facts = {"grants": self.covers(row), "applies": row.group_id in self.memberships}
            found.append({**declared(row), **facts, "group": label(row.group_id)})
        return sorted(found, key=lambda line: (not line["grants"], not line["applies"]))

    def rules(self, record: Any) -> list[dict[str, Any]]:
        found = []
        rows = self.rows(record._name).filtered(self.covers)
        for row in rows if any(rows.mapped("domain")) else ():
            applies = not row.group_id or row.group_id in self.memberships
            facts = {"model": record._name, "domain": " ".join((row.domain or "[]").split()), "applies": applies}
            if applies and record:
                facts["matches"] = self.matches(record, row.domain or "[]")
            found.append({**declared(row), **facts, "groups": [label(group) for group in row.group_id]})
        for link in record._inherits.values():
            if record._fields[link].store:
                found += self.rules(record.sudo()[link])
        return sorted(found, key=lambda rule: not rule["applies"])


def explain(reading: Reading) -> dict[str, Any]:
    record = reading.model.browse(reading.params["id"] or ())
    if record and (record._abstract or not record.exists()):
        raise Fault("invalid_input", f"{record._name} has no record with the id {record.id}")
    refused = refusal(record, reading.params["operation"])
    inquiry = OneModelInquiry(reading) if "ir.access" in record.env else Inquiry(reading)
    return {
        "user": record.env.user.sudo().login,
        "superuser": record.env.su,
        "allowed": refused is None,
        "refusal": refused,
        "access_lines": inquiry.lines(record._name),
        "rules": inquiry.rules(record),
        "groups": inquiry.groups(),
    }
