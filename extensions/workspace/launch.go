package workspace

import (
	"cmp"

	"oduit-ls/odoo/paths"
	"oduit-ls/runtime/odools"
)

// planLaunch is called before each start of OdooLS.
func (w *Workspace) planLaunch() (*odools.Launch, error) {
	if w.err != nil {
		return nil, odools.Errorf(odools.ConfigInvalid, "%v", w.err)
	}
	launch := w.sourceLaunch()
	if launch.Binary == "" {
		return nil, odools.Errorf(odools.RuntimeMissing,
			"OdooLS is not installed, so only the source index answers; name a binary with --odools or ODUIT_LS_ODOOLS")
	}
	if launch.OdooRoot != "" {
		// OdooLS sees no change that it is not told of.
		w.Watch()
		w.refreshIndex()
	}
	return w.sourceLaunch(), nil
}

// sourceLaunch says what OdooLS is to read, as the disk is now.
func (w *Workspace) sourceLaunch() *odools.Launch {
	if w.options.Launch != nil {
		return new(*w.options.Launch)
	}
	launch := &odools.Launch{
		Binary: cmp.Or(w.options.OdooLS, w.project.Settings.OdooLS),
		Dir:    w.project.Root, Python: w.project.Python, Addons: map[string]string{},
	}
	if w.project.OdooRoot != "" {
		launch.OdooRoot = paths.Real(w.project.OdooRoot)
	}
	for _, root := range w.project.AddonRoots {
		launch.AddonRoots = append(launch.AddonRoots, paths.Real(root))
	}
	for _, addon := range w.index.Snapshot().Addons() {
		launch.Addons[addon.Name] = paths.Real(addon.Dir)
	}
	return launch
}
