package planning

import (
	"context"
	"slices"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/environment"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/models"
	"oduit-ls/extensions/op"
	"oduit-ls/extensions/suites"
)

// Preflight is preflight-addon-change.
var Preflight = op.Define(op.Spec{
	Name: "preflight-addon-change", Type: "addon_change_preflight", Safety: op.ReadOnly, Tier: op.Stable,
	Summary: "Check that an addon can be changed and updated: it exists once, and the set-up and its manifest are sound. It stops at the first step that fails.",
	Example: "library_loan --model library.book",
}, preflight)

// Readiness is the answer of preflight-addon-change.
type Readiness struct {
	Change
	State   *live.State         `json:"installed_state,omitzero"`
	Steps   map[string]*op.Step `json:"sub_results"`
	Ready   bool                `json:"ready_for_mutation" jsonschema:"No step failed."`
	Summary struct {
		Completed []string        `json:"completed_steps"`
		Failed    string          `json:"failed_step,omitzero"`
		Blocking  []op.ErrorEntry `json:"blocking_issues"`
		Warnings  []string        `json:"warnings"`
	} `json:"preflight_summary"`
}

func preflight(ctx context.Context, call *op.Call, change Change) (*Readiness, error) {
	s, err := begin(ctx, call, change)
	if err != nil {
		return nil, err
	}
	step(s, "inspection", inspection, change.ModuleInput)
	step(s, "doctor", environment.Examine, struct{}{})
	step(s, "duplicates", duplicates, change.ModuleInput)
	step(s, "manifest", manifestCheck, change.ModuleInput)
	var state *live.State
	if _, err := live.Open(ctx, call, live.Flags{}); err == nil {
		state = step(s, "installed_state", live.Reading(installedState), infoInput{pagedModule: pagedModule{ModuleInput: change.ModuleInput}})
	} else if s.failed == "" {
		s.skip("installed_state", noDatabase)
		call.Warn("%v, so whether the addon is installed is unknown", err)
	}
	switch {
	case change.Field != "":
		step(s, "field_source", models.FindField, s.fieldQuery())
	case change.Model != "":
		step(s, "model_source", models.FindModel, change.modelQuery())
	default:
		step(s, "addon_models", models.InventoryOf, models.ListInput{ModuleInput: change.ModuleInput})
	}
	step(s, "addon_tests", suites.InventoryOf, change.testQuery())

	r := &Readiness{Change: change, State: state, Steps: s.steps, Ready: s.failed == ""}
	r.Summary.Completed, r.Summary.Failed, r.Summary.Warnings = s.completed, s.failed, call.Warnings()
	// As in oduit, a check that ran to its end is completed whatever it found.
	if slices.Contains([]string{"doctor", "duplicates"}, s.failed) {
		r.Summary.Completed = append(r.Summary.Completed, s.failed)
	}
	if failure := s.failure(); failure != nil {
		r.Summary.Blocking = failure.Entries
		return nil, failure.WithData(r)
	}
	return r, nil
}

type duplicateCheck struct {
	addons.Duplicates
	Target bool `json:"target_module_duplicated"`
}

func duplicates(ctx context.Context, call *op.Call, input lookup.ModuleInput) (*duplicateCheck, error) {
	s, addon, err := lookup.OpenAddon(call, input.Module)
	if err != nil {
		return nil, err
	}
	all, err := addons.FindDuplicates(ctx, s.Call, op.Page{})
	if err != nil {
		return nil, err
	}
	check := &duplicateCheck{*all, len(addon.Shadowed) > 0}
	if check.Target {
		return nil, lookup.Duplicated(addon).WithData(check)
	}
	return check, nil
}

func manifestCheck(ctx context.Context, call *op.Call, input lookup.ModuleInput) (*addons.Validation, error) {
	s, addon, err := lookup.OpenAddon(call, input.Module)
	if err != nil {
		return nil, err
	}
	return addons.Validate(ctx, s, addon, addons.Target{Target: addon.Name, Module: addon.Name, Path: addon.Dir})
}

func installedState(db *live.DB, input infoInput) (*live.State, error) {
	states, err := db.States(input.Module)
	return &states[0], err
}
