package stage

import (
	"fmt"
	"slices"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/loss"
	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odoobin"
)

// dataGuard is what is known before a run of the data that it would lose.
type dataGuard struct {
	report     *loss.Report
	assessment *loss.Assessment // nil if there was no way to look
}

// guardData refuses a loss that needs consent and has none. Otherwise it saves the values at stake.
// It returns nil for a run that loads no addon anew, or that makes the database.
func (s *Stage) guardData(logging Logging, task odoobin.Task, pending []live.Pending) (*dataGuard, error) {
	work := drift.Work{Install: task.Install, Update: task.Update, Pending: live.ToBeLoaded(slices.DeleteFunc(slices.Clone(pending), s.isStuck))}
	if len(work.Install)+len(work.Update)+len(work.Pending) == 0 {
		return nil, nil
	}
	needsConsent := s.Config.Policy.RefuseDataLoss && !s.Agreed.AllowDataLoss && !s.OnScratch()
	s.Job.Report("looking for data that would be lost")
	assessment, err := loss.Assess(s.Patient(), work)
	switch {
	case live.IsAbsent(err):
		return nil, nil
	case s.ctx.Err() != nil:
		return nil, s.ctx.Err()
	case err != nil && needsConsent:
		return nil, s.refuseLoss(loss.Unassessed(err.Error()), "it is not known whether this would lose data: %v", err)
	case err != nil:
		s.Warn("it is not known whether this loses data, and nothing was saved: %v", err)
		return &dataGuard{report: loss.Unassessed(err.Error())}, nil
	}
	assessment.WarnOfScripts(s.DB)
	for _, one := range pending {
		if one.State == live.ToRemove {
			assessment.NotCovered = append(assessment.NotCovered, "the data of "+one.Module+", whose pending uninstall deletes it unsaved")
		}
	}
	if needsConsent && assessment.AtStake > 0 {
		if err := s.refuseUnlessKept(&assessment.Report, logging, task); err != nil {
			return nil, err
		}
	}
	if err := assessment.Observe(); err != nil {
		return nil, err
	}
	if assessment.AtStake > 0 && !s.OnScratch() {
		if err := s.save(assessment); err != nil {
			return nil, err
		}
	}
	return &dataGuard{&assessment.Report, assessment}, nil
}

// refusePassedOver stops a run in which Odoo would load nothing of a CSV file, and exit well.
func (s *Stage) refusePassedOver(task odoobin.Task) error {
	if len(task.Install)+len(task.Update) == 0 {
		return nil
	}
	installed, _ := s.DB.Installed() // there may be no database yet
	graph := s.Source.Graph()
	needed := graph.Closure(slices.Concat(task.Install, task.Update)...)
	for _, addon := range s.Source.OwnAddons() {
		isUpdated := slices.ContainsFunc(task.Update, func(name string) bool { return installed[addon.Name] && graph.Closure(addon.Name)[name] })
		if !isUpdated && (!needed[addon.Name] || installed[addon.Name]) {
			continue
		}
		for _, file := range addon.Data().Files {
			if !file.Demo && file.IsPassedOver() {
				return op.Fail("ModuleOperationError", "%s:1: Odoo finds no column id in the first line of this CSV file, "+
					"so it would load none of its rows, and delete the records that it has loaded from it before", file.Path).
					Remedy("check-addon %s names the cause, such as a byte order mark or a blank line.", addon.Name)
			}
		}
	}
	return nil
}

func (s *Stage) refuseLoss(report *loss.Report, format string, args ...any) *op.Failure {
	return op.Fail("ConfirmationRequired", format, args...).Coded("mutation.data_loss").
		Remedy("To keep the values of what was renamed, write a migration script and raise the addon's version.").
		Remedy("To go on all the same, call again with --allow-data-loss; as a parameter, that is allow_data_loss: true.").
		WithData(&Outcome{Database: s.Original, DataLoss: report})
}

// refuseUnlessKept lets Odoo decide, on a copy, where a migration script may keep the values or the
// source leaves a doubt.
func (s *Stage) refuseUnlessKept(report *loss.Report, logging Logging, task odoobin.Task) error {
	if report.IsCertain() && !report.RunsScripts() {
		return s.refuseLoss(report, "this would lose %s, and refuse_data_loss is set: %s", loss.Count(report.AtStake), report.Summary())
	}
	trial := s.twin()
	defer trial.Close()
	if err := trial.UseScratch(true); err != nil {
		return s.refuseLoss(report, "this may lose %s, and there is no copy to try it on (%v): %s", loss.Count(report.AtStake), err, report.Summary())
	}
	run, err := trial.Run(op.RuntimeMutation, logging, odoobin.Task{Kind: odoobin.Server, Install: task.Install, Update: task.Update})
	if err != nil {
		return err
	} else if failure := trial.Failure(run, "ModuleOperationError", "the update, which was tried on a copy first,"); failure != nil {
		return failure.Remedy("%s is as it was.", s.Original).WithData(&run.Outcome)
	} else if tried := run.DataLoss; tried.Lost == nil || *tried.Lost > 0 {
		return s.refuseLoss(tried, "tried on a copy, this loses data, and refuse_data_loss is set: %s", tried.Losses())
	}
	return nil
}

// twin is a stage on the same database, within this one's turn, whose warnings go nowhere.
func (s *Stage) twin() *Stage {
	db := *s.DB
	db.Call = op.NewCall(s.Caller)
	db.Job = s.Job
	return &Stage{DB: &db, Source: s.Source, Original: s.Original, ctx: s.ctx, target: s.target, leave: func() {}}
}

func (s *Stage) save(assessment *loss.Assessment) error {
	s.Job.Report("saving " + loss.Count(assessment.AtStake))
	file, err := s.target.NewSaveFile()
	if err == nil {
		err = assessment.Save(file)
	}
	switch {
	case err == nil:
	case s.ctx.Err() != nil:
		return s.ctx.Err()
	case !s.Agreed.AllowDataLoss:
		return s.refuseLoss(&assessment.Report, "this may lose %s, which could not be saved first: %v", loss.Count(assessment.AtStake), err)
	default:
		s.Warn("the values at stake could not be saved: %v", err)
	}
	return nil
}

// reviewData says what was lost, and how to put it back. The run is nil if Odoo did not start.
func (s *Stage) reviewData(guard *dataGuard, run *Run) {
	if guard == nil {
		return
	} else if run != nil {
		run.DataLoss = guard.report
	}
	if guard.assessment == nil {
		return
	}
	guard.assessment.Judge(run != nil && (run.ReturnCode == 0 || run.Loaded > 0))
	report, verb := guard.report, "has lost"
	if slices.ContainsFunc(report.Items, func(item loss.Item) bool { return item.Outcome == loss.Unknown && item.Values > 0 }) {
		verb = "may have lost"
	}
	switch lost := fmt.Sprintf("%s: %s", loss.Count(*report.Lost), report.Losses()); {
	case *report.Lost == 0:
	case s.OnScratch():
		s.WarnFirst("on the real database, this would lose %s", lost)
	case report.SavedTo == "":
		s.WarnFirst("this %s %s", verb, lost)
	default:
		advice := "To put them back, run: " + report.Restore
		if report.CopyToRenamed != "" {
			advice += " ; then, if it was a rename, fill the new column with: " + report.CopyToRenamed
		}
		s.WarnFirst("this %s %s. They are saved in %s. %s", verb, lost, report.SavedTo, advice)
		s.Remedy("The lost values are saved. %s", advice)
	}
}
