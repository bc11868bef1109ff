package mutations

import (
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/runlog"
	"oduit-ls/odoo/series"
)

// Loading is the answer of install-module and update-module.
type Loading struct {
	Module        string `json:"module"`
	WithoutDemo   string `json:"without_demo,omitzero"`
	WithDemo      bool   `json:"with_demo" jsonschema:"After a run, whether the addon has its demo data in the database."`
	Language      string `json:"language,omitzero"`
	Overwrite     bool   `json:"i18n_overwrite"`
	Compact       bool   `json:"compact"`
	PreviousState string `json:"previous_state"`
	FinalState    string `json:"final_state" jsonschema:"As the database has it after the run."`
	stage.Outcome
	Installed        []string       `json:"modules_installed" jsonschema:"Those that were not before."`
	Updated          []string       `json:"modules_updated"`
	Loaded           int            `json:"modules_loaded"`
	TotalModules     int            `json:"total_modules"`
	Unmet            []stage.Unmet  `json:"unmet_dependencies"`
	Failed           []string       `json:"failed_modules"`
	DependencyErrors []string       `json:"dependency_errors"`
	ErrorMessages    []string       `json:"error_messages" page:"true"`
	Schema           *SchemaChanges `json:"schema_changes,omitzero" jsonschema:"Of an update."`
	op.Paging
}

func (o order) carryOut(s *stage.Stage) (*Loading, error) {
	l := &Loading{Module: o.Module, WithoutDemo: o.WithoutDemo, WithDemo: o.withDemo, Language: o.Language, Overwrite: o.overwrite, Compact: o.Compact}
	l.Database = s.Original
	if err := o.check(s, l); err != nil {
		return nil, op.AsFailure(err).WithData(l)
	}
	if err := s.UseScratch(o.Scratch); err != nil {
		return nil, err
	}
	before, _ := installed(s.DB) // there may be no database yet
	var layout live.Layout
	if !o.install {
		var err error
		if layout, err = s.Layout(); err != nil {
			return nil, err
		}
	}
	run, err := s.Run(op.RuntimeMutation, o.Logging, o.task(s.Config.Series, slices.Contains(before, o.Module)))
	if err != nil {
		return nil, err
	}
	l.take(run)
	after, err := installed(s.Regardless())
	l.TotalModules, l.Installed = len(after), without(after, before)
	// After an uninstall Odoo starts over, and forgets what it has updated before that.
	hasUninstalled := slices.ContainsFunc(run.FinishedPending, func(one live.Pending) bool { return one.State == live.ToRemove })
	if hasUninstalled && !o.install && !slices.Contains(run.Updated, o.Module) {
		run.Updated = append(run.Updated, o.Module)
	}
	l.Updated = without(run.Updated, l.Installed)
	if layout != nil && err == nil {
		l.Schema, err = schemaChanges(s.Regardless(), layout, run.DataLoss)
		l.Schema.warnOfUnforeseen(s, run.DataLoss)
	}
	if err == nil {
		err = o.noteDemo(s, l)
	}
	if failure := o.judge(s, run, l, err); failure != nil {
		l.Failed = []string{o.Module}
		return nil, failure.WithData(l)
	}
	return l, nil
}

func (o order) check(s *stage.Stage, l *Loading) error {
	if err := o.Check(); err != nil {
		return err
	}
	m, err := s.Module(o.Module, o.install && !o.Scratch)
	if err != nil {
		return err
	}
	l.PreviousState, l.FinalState = m.State.State, m.State.State
	var failure *op.Failure
	if !o.install && !m.Installed {
		return op.Fail("ModuleOperationError", "%s is not installed in %s, so there is nothing to update", o.Module, s.Original).Remedy("Use install-module.")
	} else if l.Unmet, failure = s.Loadable(m); failure != nil {
		if l.Failed = []string{o.Module}; l.Unmet != nil {
			l.DependencyErrors = []string{failure.Message}
		}
		return failure
	} else if o.install && m.Installed {
		s.Warn("%s was installed already; update-module is what applies changes to it", o.Module)
		if series.InstallUpdatesInstalled.In(s.Config.Series) {
			s.Warn("before Odoo 19, the install of an installed addon updates it and its dependents")
		}
	}
	return nil
}

// noteDemo asks the database, since Odoo loads demo data by rules that differ between series.
func (o order) noteDemo(s *stage.Stage, l *Loading) error {
	withDemo, err := live.Column(s.Regardless(), "SELECT name FROM ir_module_module WHERE demo AND name = $1 AND state != 'uninstalled'", o.Module)
	l.WithDemo = withDemo != nil
	switch isNew := slices.Contains(l.Installed, o.Module); {
	case isNew && l.WithDemo && !o.withDemo && slices.Contains(l.Installed, "base"):
		s.Warn("demo data was loaded, as Odoo before 19 does in a new database unless --without-demo all is given")
	case isNew && l.WithDemo && !o.withDemo:
		s.Warn("demo data was loaded, since the database has demo data")
	case isNew && !l.WithDemo && o.withDemo:
		s.Warn("no demo data was loaded: either the addons that %s depends on have none in this database, or it failed to load", o.Module)
	}
	return err
}

func (l *Loading) take(run *stage.Run) {
	l.Outcome, l.Loaded = run.Outcome, run.Loaded
	for _, problem := range l.Problems {
		if problem.Severity == runlog.Error {
			l.ErrorMessages = append(l.ErrorMessages, stage.FirstLine(problem.String()))
		}
	}
}

func (o order) judge(s *stage.Stage, run *stage.Run, l *Loading, unread error) *op.Failure {
	doing := "the update of " + o.Module
	if o.install {
		doing = "the install of " + o.Module
	}
	failure := s.Failure(run, "ModuleOperationError", doing)
	l.FinalState = s.StateAfter(o.Module, failure).State
	switch {
	case failure != nil:
		return failure
	case unread != nil:
		return op.AsFailure(unread).Remedy("Odoo exited well, but the outcome could not be checked.")
	case l.FinalState != "installed" || !o.install && !slices.Contains(run.Updated, o.Module):
		failure = s.Blame(run, "ModuleOperationError", doing+", which Odoo passed over,")
		s.StateAfter(o.Module, failure)
	case slices.ContainsFunc(l.ErrorMessages, func(message string) bool {
		return strings.Contains(message, "Import specification does not contain 'id'")
	}):
		failure = op.Fail("ModuleOperationError", "%s passed over a CSV file that has no column id", doing).
			Remedy("check-addon names the file.")
	case l.ErrorMessages != nil:
		s.Warn("Odoo went on after logging an error: %s", l.ErrorMessages[0])
	}
	return failure
}

func installed(db *live.DB) ([]string, error) {
	return live.Column(db, `SELECT name FROM ir_module_module WHERE state IN ('installed', 'to upgrade', 'to remove') ORDER BY name COLLATE "C"`)
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
