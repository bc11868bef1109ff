package postgres

import (
	"context"
	"errors"
	"strings"

	"oduit-ls/odoo/runlog"

	"github.com/jackc/pgx/v5/pgconn"
)

// Kind is what went wrong, in terms that a user can act on.
type Kind string

// The kinds of fault that PostgreSQL causes. Package registry adds Odoo's.
const (
	Unreachable  Kind = "database_unreachable"
	Refused      Kind = "authentication_failed"
	NoDatabase   Kind = "database_not_found"
	NotOdoo      Kind = "not_an_odoo_database"
	TimedOut     Kind = "timeout"
	WriteRefused Kind = "read_only_violation"
	Denied       Kind = "access_denied"
	Failed       Kind = "query_failed"
)

// Fault is a failed read. It never holds a password.
type Fault struct {
	Kind   Kind     `json:"kind"`
	Detail string   `json:"detail"`
	State  string   `json:"sqlstate"`
	Name   string   `json:"name"`  // what was not found
	Known  []string `json:"known"` // what there is instead, or the modules to update
	// Remedies, if there are any, fit this case better than those of its kind.
	Remedies []string `json:"remedies"`
	// Errors are the exceptions behind a fault in Odoo, the last to happen first.
	Errors []runlog.Raised `json:"errors"`
}

func (f *Fault) Error() string { return f.Detail }

var kindOfState = map[string]Kind{
	"28000": Refused, "28P01": Refused, "3D000": NoDatabase, "57014": TimedOut, "55P03": TimedOut, "25006": WriteRefused, InsufficientPrivilege: Denied,
	"57P01": Unreachable, "57P02": Unreachable, "57P03": Unreachable, "53300": Unreachable,
}

// PostgreSQL's codes for these errors.
const (
	UndefinedTable        = "42P01"
	InsufficientPrivilege = "42501"
)

// Classify fills in Kind from State.
func (f *Fault) Classify() *Fault {
	switch {
	case f.Kind != "":
	case kindOfState[f.State] != "":
		f.Kind = kindOfState[f.State]
	case f.State == UndefinedTable && strings.Contains(f.Detail, "ir_"):
		f.Kind = NotOdoo
	default:
		f.Kind = Failed
	}
	return f
}

func faultOf(ctx context.Context, err error, connecting bool) error {
	if answer, ok := errors.AsType[*pgconn.PgError](err); ok {
		return (&Fault{Detail: answer.Message, State: answer.Code}).Classify()
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil && !connecting:
		return &Fault{Kind: TimedOut, Detail: "PostgreSQL did not answer"}
	}
	// The last line has the cause; those before are other attempts at the same server.
	lines := strings.Split(err.Error(), "\n")
	return &Fault{Kind: Unreachable, Detail: strings.TrimSpace(lines[len(lines)-1])}
}
