package lookup

import "oduit-ls/odoo/check"

// ForChecks is the project as the rules see it.
func (s *Source) ForChecks() check.Project {
	project := check.Project{
		Snapshot: s.Snapshot, Release: s.Config.Version, CoreRoots: s.Config.CoreRoots, HintAt: s.HintAt,
		PythonMinor: s.Config.PythonMinor, OldestPythonMinor: s.Config.OldestPythonMinor,
	}
	if project.PythonMinor > 0 {
		project.Python = s.Config.Python
	}
	if s.draft != nil {
		project.ReadSaved = s.draft.ReadSaved
	}
	return project
}
