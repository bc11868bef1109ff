"""The steps of an exercise: each is undone, has a time limit, and is counted, reported or passed over."""

from __future__ import annotations

import contextlib
import linecache
import re
import signal
import socket
import traceback
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any

from ols_config import forget_values, module
from ols_events import emit, raised
from ols_fault import causes

OUT_OF_TIME = "57014"  # PostgreSQL's code for a statement that it has cancelled


class Offline(OSError):
    """An attempt to reach another program."""


class OutOfTime(BaseException):
    """No Exception, so that the code which hangs cannot catch it by accident."""


class Impossible(Exception):
    """Says why a step cannot be taken."""


def go_offline() -> None:
    """PostgreSQL stays within reach, since its driver does not use Python's sockets."""

    def refuse(*_args: Any, **_settings: Any) -> None:
        raise Offline("an exercise makes no connection")

    for name in ("connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, refuse)
    for name in ("getaddrinfo", "gethostbyname"):
        setattr(socket, name, refuse)


def is_a(error: BaseException, *names: str) -> bool:
    """Looks at the errors behind one too, since templates and safe_eval wrap what they meet."""
    return any(kind.__name__ in names for cause in causes(error) for kind in type(cause).__mro__)


def is_miss(error: BaseException) -> bool:
    """Says whether an error is that of the cache of fields, or of that of methods, whose keys are tuples."""
    return type(error).__name__ == "CacheMiss" or type(error) is KeyError and isinstance((*error.args, "")[0], tuple)


def origin(error: BaseException) -> BaseException:
    """Gives the first error to happen. An older Odoo works out a value while it handles a miss in a cache."""
    chain = causes(error)
    misses = [at for at, cause in enumerate(chain[:-1]) if is_miss(cause)]
    return chain[misses[-1] + 1 if misses else 0]


def first_line(error: BaseException) -> str:
    cause = origin(error)
    return f"{type(cause).__name__}: {cause}".strip().splitlines()[0][:300]


class Step:
    """What is being done. Whoever takes the step fills in what a failure would be about."""

    def __init__(self, kind: str, subject: str, doing: str) -> None:
        self.kind, self.subject, self.doing = kind, subject, doing
        self.about: dict[str, Any] = {}  # model, field, xmlid, element, place
        self.is_ours = False  # a failure is the addon's, wherever it is raised
        self.may_refuse = False  # a UserError is an answer, and no fault
        self.doubt = ""  # why a failure would prove nothing
        self.is_on_mixin = False  # a field that is missing may be one that an heir is to bring


class Trial:
    def __init__(self, env: Any, order: dict[str, Any]) -> None:
        self.env, self.order, self.addon = env, order, order["module"]
        self.who = "admin"
        self.counts: Counter[str] = Counter()
        self.left_out = 0
        self.commit = env.cr.commit
        env.cr.commit = lambda: None
        self.archs = "".join(self.own("ir.ui.view").mapped("arch_db"))
        self.mail_templates = {template.id: self.xmlid(template) for template in self.own("mail.template")}

    def own(self, model: str) -> Any:
        """Gives the addon's records of a model."""
        if model not in self.env:
            return ()
        found = self.env["ir.model.data"].search([("module", "=", self.addon), ("model", "=", model)], order="id")
        return self.env[model].browse(found.mapped("res_id")).exists()

    def xmlid(self, record: Any) -> str:
        return str(record.sudo().get_external_id()[record.id] or f"{record._name},{record.id}")

    def has_module(self, name: str | None) -> bool:
        return f"{name}.".startswith(f"odoo.addons.{self.addon}.")

    def has_code(self, function: Any) -> bool:
        return self.has_module(getattr(function, "__module__", ""))

    def computes(self, model: Any, field: Any) -> bool:
        compute = getattr(type(model), field.compute, None) if isinstance(field.compute, str) else field.compute
        return self.has_code(compute)

    def wants(self, subject: str) -> bool:
        return self.order["only"] in ("", subject)

    def pass_over(self, step: Step, reason: str) -> None:
        emit("passed_over", step={"user": self.who, "doing": step.doing, "subject": step.subject}, message=reason)

    def undo(self) -> None:
        forget_values(self.env, with_changes=True)
        self.env.cr.rollback()
        self.env.cr.execute("SET statement_timeout = %s", [int(1000 * self.order["step_seconds"])])

    @contextlib.contextmanager
    def in_time(self) -> Iterator[None]:
        def interrupt(*_args: Any) -> None:
            raise OutOfTime(f"it had not ended after {self.order['step_seconds']:g} s")

        if not hasattr(signal, "setitimer"):
            yield
            return
        signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, self.order["step_seconds"], 1)  # again and again, for a bare except
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    @contextlib.contextmanager
    def step(self, kind: str, subject: str, doing: str) -> Iterator[Step]:
        step = Step(kind, subject, doing)
        emit("doing", message=f"as {self.who}: {doing}")
        try:
            with self.in_time():
                yield step
            self.counts[kind] += 1
        except Impossible as reason:
            self.pass_over(step, str(reason))
        except (Exception, OutOfTime) as error:
            self.judge(step, error)
        finally:
            self.undo()

    def judge(self, step: Step, error: BaseException) -> None:
        self.blame_mail_template(step, error)
        is_slow = is_a(error, "OutOfTime") or any(getattr(e, "pgcode", "") == OUT_OF_TIME for e in causes(error))
        if is_a(error, "Offline"):
            self.pass_over(step, "it needs the network")
        elif lacks_library(error):
            self.pass_over(step, "this Python lacks a library that Odoo needs for it: " + first_line(error))
        elif step.kind in ("onchanges", "computes") and "multi-company" in str(error):
            self.pass_over(step, "the record that was taken for it is of another company")
        elif step.may_refuse and is_refusal(error, step.about.get("model", "")):
            self.pass_over(step, "Odoo refuses it: " + first_line(error))
        elif step.doubt and not (self.wants(step.subject) and self.is_certain(step, error)):
            self.pass_over(step, f"{step.doubt}: {first_line(error)}")
        elif step.is_ours or self.is_raised_here(error):
            self.counts[step.kind] += 1
            facts = {"user": self.who, "doing": step.doing, "subject": step.subject, **step.about}
            emit("misstep", step=facts, **raised(error))
        elif is_slow:
            self.pass_over(step, "it ran out of time outside the addon")
        else:
            self.left_out += 1
            self.pass_over(step, "it fails outside the addon: " + first_line(error))

    def is_certain(self, step: Step, error: BaseException) -> bool:
        """A name that does not exist is a fault whatever the values are."""
        if is_misnamed(error):
            return not step.is_on_mixin
        cause = origin(error)
        frames = list(traceback.walk_tb(cause.__traceback__))
        own = [(frame, line) for frame, line in frames if self.runs_in(frame)]
        if not own or type(cause) is NameError:
            return bool(own)
        # The key of a report's data, of the context or of a field's value may be one that only the real caller gives.
        key = cause.args[0] if type(cause) is KeyError and cause.args and step.kind != "reports" else None
        source = linecache.getline(own[-1][0].f_code.co_filename, own[-1][1])
        is_written_out = isinstance(key, str) and re.search(rf"""\[["']{re.escape(key)}["']\]""", source)
        is_field = any(key in model._fields for model in self.env.registry.values())
        return bool(is_written_out) and not is_field and not re.search("context|ctx", source)

    def runs_in(self, frame: FrameType) -> bool:
        return self.has_module(frame.f_globals.get("__name__"))

    def blame_mail_template(self, step: Step, error: BaseException) -> None:
        """If one of the addon's templates cannot be rendered, the code that sends it is not at fault."""
        frames = [frame for cause in reversed(causes(error)) for frame, _ in traceback.walk_tb(cause.__traceback__)]
        for frame in reversed(frames):
            if self.runs_in(frame):
                return
            template = frame.f_locals.get("self") if frame.f_code.co_name == "_render_field" else None
            if template is not None and template._name == "mail.template" and template.id in self.mail_templates:
                xmlid, element = self.mail_templates[template.id], frame.f_locals.get("field")
                step.is_ours, step.may_refuse = True, False
                step.about = {**step.about, "xmlid": xmlid, "element": element, "in_record": True}
                return

    def is_raised_here(self, error: BaseException) -> bool:
        """An override that only passes a call on to another addon is not the cause of what happens there."""
        for cause in causes(error):
            steps = [
                (frame.f_globals.get("__name__", "").split("."), frame.f_code.co_name)
                for frame, _ in traceback.walk_tb(cause.__traceback__)
            ]
            addons = [name[2] if name[:2] == ["odoo", "addons"] else "" for name, _ in steps]
            if self.addon in addons:
                last = len(addons) - 1 - addons[::-1].index(self.addon)
                passes_on = any(function == steps[last][1] for _, function in steps[last + 1 : last + 4])
                if not passes_on or not any(addons[last + 1 :]) and not is_a(error, "AccessError"):
                    return True
        return False


def leaves_unassigned(error: BaseException, field: str) -> bool:
    """Says whether Odoo complains that a compute has given this field no value."""
    return "failed to assign" in str(error) and str(error).endswith("." + field)


def lacks_library(error: BaseException) -> bool:
    """An import that fails in an addon's own code is that addon's fault. One in a library or in Odoo is not."""
    for cause in causes(error):
        modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(cause.__traceback__)]
        importers = [name for name in modules if not name.startswith(("importlib", "_frozen_importlib"))]
        if isinstance(cause, ImportError) and importers and not importers[-1].startswith("odoo.addons."):
            return "odoo.addons" not in str(cause)
    return False


def is_refusal(error: BaseException, model: str) -> bool:
    """To be kept from the records at hand is meant. To be kept from others on the way is not."""
    if is_a(error, "AccessError"):
        message = str(origin(error)) + str(error)
        return bool(re.search(rf"\({re.escape(model)}[):]", message)) and "access the field" not in message
    refusals = (
        "UserError",
        "RedirectWarning",
        "AccessDenied",
        "CheckViolation",
        "UniqueViolation",
        "ExclusionViolation",
    )
    return is_a(origin(error), *refusals) or isinstance(error, module("exceptions").UserError) and not error.__cause__


MISNAMED = re.compile(r"'[a-z]\w*(\.\w+)+' object has no attribute|External ID not found|Invalid field")


def is_misnamed(error: BaseException) -> bool:
    return any(MISNAMED.search(str(cause)) and "datetime." not in str(cause) for cause in causes(error))
