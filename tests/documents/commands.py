"""Prints each command of `oduit agent` with its flags and its number of arguments."""

import json

import typer
from oduit.cli.app import app

print(
    json.dumps(
        {
            name: {
                "flags": [flag for p in command.params for flag in p.opts + p.secondary_opts if flag.startswith("-")],
                "arguments": sum(p.param_type_name == "argument" for p in command.params),
            }
            for name, command in typer.main.get_command(app).commands["agent"].commands.items()
        }
    )
)
