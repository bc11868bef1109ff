package planning

import (
	"context"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/models"
	"oduit-ls/extensions/op"
	"oduit-ls/extensions/suites"
)

// Change is what an agent is about to do.
type Change struct {
	lookup.ModuleInput
	Model string `json:"model,omitzero" jsonschema:"The model that you will change."`
	Field string `json:"field,omitzero" jsonschema:"The field of that model that you will add or change."`
}

// shareOfBudget leaves room for every step, and for what is said twice.
const shareOfBudget = 14

// sequence runs steps until one fails.
type sequence struct {
	ctx        context.Context
	call       *op.Call
	change     Change
	steps      map[string]*op.Step
	completed  []string
	failed     string
	flags      live.Flags
	softFailed []string
}

func begin(ctx context.Context, call *op.Call, change Change) (*sequence, error) {
	if change.Field != "" && change.Model == "" {
		return nil, op.Fail("ValidationError", "a field needs its model").Remedy("Give model too.")
	}
	_, err := call.Project()
	return &sequence{ctx: ctx, call: call, change: change, steps: map[string]*op.Step{}}, err
}

// step returns nil if this step, or an earlier one, has failed.
func step[In, Out any](s *sequence, name string, handler func(context.Context, *op.Call, In) (*Out, error), input In) *Out {
	if s.failed != "" {
		return nil
	}
	var out *Out
	if s.steps[name], out = op.RunStep(s.ctx, s.call, shareOfBudget, handler, input); out == nil {
		s.failed = name
	} else {
		s.completed = append(s.completed, name)
	}
	return out
}

// softStep runs whatever went before, and its failure is not that of the whole.
func softStep[In, Out any](s *sequence, name string, handler func(context.Context, *op.Call, In) (*Out, error), input In) (succeeded bool) {
	if s.steps[name], _ = op.RunStep(s.ctx, s.call, shareOfBudget, handler, input); s.steps[name].Success {
		s.completed = append(s.completed, name)
	} else {
		s.softFailed = append(s.softFailed, name)
		s.call.Warn("%s failed: %s", name, s.steps[name].Error)
	}
	return s.steps[name].Success
}

// The reasons for which a step is skipped.
const (
	noModel      = "model_not_requested"
	noField      = "field_not_requested"
	noDatabase   = "no_database"
	afterFailure = "skipped_after_failed_required_step"
)

func (s *sequence) skip(name, reason string) {
	s.steps[name] = op.Skipped(struct {
		Reason string `json:"reason"`
		Change
	}{reason, s.change})
}

// failure is nil if no step has failed.
func (s *sequence) failure() *op.Failure {
	if s.failed == "" {
		return nil
	}
	return s.steps[s.failed].AsFailure(s.failed)
}

type pagedInspection struct {
	addons.Inspection
	op.Paging
}

func inspection(_ context.Context, call *op.Call, input lookup.ModuleInput) (*pagedInspection, error) {
	s, addon, err := lookup.OpenAddon(call, input.Module)
	if err != nil {
		return nil, err
	}
	return &pagedInspection{Inspection: addons.InspectionOf(s, addon).Inspection}, nil
}

func (c Change) modelQuery() (query models.ModelQuery) {
	query.Module, query.Model = c.Module, c.Model
	return query
}

func (s *sequence) fieldQuery() (query models.FieldQuery) {
	query.Module, query.Model, query.Field, query.Flags = s.change.Module, s.change.Model, s.change.Field, s.flags
	return query
}

func (c Change) testQuery() suites.Query {
	return suites.Query{ModuleInput: c.ModuleInput, Model: c.Model, Field: c.Field}
}
