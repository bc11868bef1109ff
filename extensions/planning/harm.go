package planning

import (
	"context"

	"oduit-ls/extensions/internal/drift"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/loss"
	"oduit-ls/extensions/op"
	"oduit-ls/odoo/series"
)

// Harm is what a run would do to a database besides what was asked for.
type Harm struct {
	DataLoss *loss.Report   `json:"data_loss" jsonschema:"The plan covers the loss of data only as far as this says."`
	Pending  []live.Pending `json:"pending_modules" jsonschema:"Addons whose install, update or uninstall Odoo would finish in the same run."`
}

// HarmOf looks at the install or the update of an addon, and warns of what it finds or cannot find out.
func HarmOf(ctx context.Context, call *op.Call, module string, install bool) (harm Harm) {
	db, err := live.Open(ctx, call, live.Flags{})
	if err == nil {
		err = harm.read(db, module, install)
	}
	if err != nil {
		harm.DataLoss = loss.Unassessed(op.AsFailure(err).Message)
	}
	// An install makes the database if there is none.
	if err != nil && !(install && live.IsAbsent(err)) {
		call.Warn("the plan does not cover the loss of data, since %v", err)
	}
	return harm
}

func (h *Harm) read(db *live.DB, module string, install bool) error {
	states, err := db.States(module)
	if err != nil {
		return err
	}
	if h.Pending, err = db.Pending(); err != nil {
		return err
	}
	work := drift.Work{Update: []string{module}, Pending: live.ToBeLoaded(h.Pending)}
	if install && states[0].Installed && !series.InstallUpdatesInstalled.In(db.Config.Series) {
		work.Update = nil
	}
	assessment, err := loss.Assess(db, work)
	if err != nil {
		return err
	}
	h.DataLoss = &assessment.Report
	if h.DataLoss.AtStake > 0 {
		db.WarnFirst("this puts %s at stake: %s", loss.Count(h.DataLoss.AtStake), h.DataLoss.Summary())
	}
	h.DataLoss.WarnOfScripts(db)
	if len(h.Pending) > 0 {
		db.Warn("Odoo would finish what is pending in the same run: %s", live.NamePending(h.Pending))
	}
	return nil
}
