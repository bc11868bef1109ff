package manifest

import "oduit-ls/odoo/check"

var _ = check.Register(&check.Rule{
	Code:     "manifest-hook",
	Severity: check.Error,
	Summary:  "A hook is named that the addon's `__init__.py` does not have.",
	Explanation: "Odoo looks for `pre_init_hook`, `post_init_hook`, `uninstall_hook` and `post_load` among the names " +
		"of the addon's own `__init__.py`. A function in another file must be imported there.",
	Example: check.Example{
		File: "__init__.py",
		Bad: `# The manifest has "post_init_hook": "fill_shelves".
from . import models
`,
		Good: `from . import models


def fill_shelves(env):
    pass
`,
	},
	Manifest: checkHooks,
})

func checkHooks(p *check.Pass) {
	m := p.Addon.Manifest()
	for _, key := range []string{"pre_init_hook", "post_init_hook", "uninstall_hook", "post_load"} {
		if hook := m.Value.Get(key).AsString(); hook != "" && !p.Addon.MayExport(hook) {
			p.ReportLine(m.Line(key), "__init__.py neither defines nor imports %s", hook).Remedy(correctIt)
		}
	}
}
