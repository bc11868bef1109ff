package lookup

import "oduit-ls/odoo/check"

// ForChecks is the project as the rules see it.
func (s *Source) ForChecks() check.Project {
	project := check.Project{
		Snapshot: s.Snapshot, Release: s.Config.Version, CoreRoots: s.Config.CoreRoots, HintAt: s.HintAt,
	}
	if s.draft != nil {
		project.ReadSaved = s.draft.ReadSaved
	}
	return project
}
