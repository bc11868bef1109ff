"""Print the tests that Odoo's own loader finds in some addons, as the tags that select each.

Usage: python -B tags.py ODOO_CHECKOUT ADDON...
"""

import sys
import unittest

from oracle import import_addon, start_odoo


def main(checkout, *addons):
    start_odoo(checkout, [checkout + "/odoo/addons"])
    from odoo.tests import common, loader

    selector = getattr(common, "TagsSelector", None) or loader.TagsSelector
    seen = set()
    for addon in addons:
        import_addon(addon, seen)
        for module in loader.get_test_modules(addon):
            if hasattr(loader, "get_module_test_cases"):
                tests = loader.get_module_test_cases(module)
            else:
                tests = loader.unwrap_suite(unittest.TestLoader().loadTestsFromModule(module))
            for test in (test for test in tests if isinstance(test, unittest.TestCase)):
                tag = f"/{addon}:{type(test).__name__}.{test._testMethodName}"
                for spelling in (tag, "*" + tag):
                    if selector(spelling).check(test):
                        print(spelling)
                        break


main(*sys.argv[1:])
