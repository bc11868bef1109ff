package workspace

import (
	"cmp"
	"errors"
	"os"

	"oduit-ls/odoo/project"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/runtime/managed"
	"oduit-ls/runtime/odools"
)

// planLaunch is called before each start of OdooLS.
func (w *Workspace) planLaunch() (*odools.Launch, error) {
	if w.err != nil {
		return nil, odools.Errorf(odools.ConfigInvalid, "%v", w.err)
	}
	if w.Managed() {
		if _, err := managed.Pinned.Verify(w.options.RuntimeDir); errors.Is(err, managed.ErrMissing) {
			return nil, odools.Errorf(odools.RuntimeMissing, "OdooLS is not installed, so only the source index answers; "+odools.InstallAdvice)
		} else if err != nil {
			return nil, odools.Errorf(odools.RuntimeInvalid, "%v", err)
		}
	}
	if w.project.OdooRoot != "" {
		// OdooLS sees no change that it is not told of.
		w.Watch()
		w.refreshIndex()
	}
	return w.sourceLaunch(), nil
}

// Managed reports whether the user has left the choice of OdooLS to us.
func (w *Workspace) Managed() bool { return w.chosenBinary() == "" }

func (w *Workspace) chosenBinary() string {
	if w.options.OdooLS != "" || w.err != nil {
		return w.options.OdooLS
	}
	return w.project.Settings.OdooLS
}

// Programs are the OdooLS and the tsserver that a start would use. Each is empty if there is none.
func (w *Workspace) Programs() (binary, tsserver string) {
	installed := managed.At(w.options.RuntimeDir)
	if project.LookPath(os.Environ(), "node") != "" && project.IsExecutable(installed.TSServer) {
		tsserver = installed.TSServer
	}
	if chosen := w.chosenBinary(); chosen != "" {
		return chosen, cmp.Or(w.options.TSServer, tsserver, project.LookPath(os.Environ(), "tsserver"))
	}
	if _, err := os.Stat(w.options.RuntimeDir); err != nil {
		return "", ""
	}
	return installed.Binary, tsserver
}

// sourceLaunch says what OdooLS is to read, as the disk is now.
func (w *Workspace) sourceLaunch() *odools.Launch {
	launch := &odools.Launch{
		Dir: w.project.Root, Python: w.project.Python, Addons: map[string]string{},
		ConfigFile: w.options.ConfigFile, Profile: cmp.Or(w.options.Profile, "default"), LogsDir: w.options.LogsDir,
	}
	launch.Binary, launch.TSServer = w.Programs()
	if w.project.OdooRoot != "" {
		launch.OdooRoot = paths.Real(w.project.OdooRoot)
	}
	for _, root := range w.project.AddonRoots {
		launch.AddonRoots = append(launch.AddonRoots, paths.Real(root))
	}
	for _, addon := range w.index.Snapshot().Addons() {
		launch.Addons[addon.Name] = addon.Real
	}
	return launch
}
