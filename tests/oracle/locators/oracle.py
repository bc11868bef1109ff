"""Has Odoo apply views to an arch. For each case it prints the id of the element that the last view has marked."""

import json
import sys

sys.path.insert(0, sys.argv[1])

from lxml import etree
from odoo.tools.template_inheritance import apply_inheritance_specs


def marked(archs: list) -> str:
    arch = etree.fromstring(archs[0])
    try:
        for specs in archs[1:]:
            arch = apply_inheritance_specs(arch, etree.fromstring(specs))
    except etree.XPathError:
        return "invalid"
    except ValueError:
        return "nothing"
    return arch.xpath("//*[@marked]/@id")[0]


json.dump([marked(archs) for archs in json.load(sys.stdin)], sys.stdout)
