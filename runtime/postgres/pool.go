// Package postgres reads from PostgreSQL. Each query is a transaction of its
// own that the server holds to be read-only. It knows no table.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"oduit-ls/odoo/project"
	"oduit-ls/runtime/buildinfo"
)

const (
	// IdleLimit is well within the five seconds for which dropdb and a copy
	// from a template wait for other sessions to leave.
	IdleLimit       = 2 * time.Second
	connectPatience = 3 * time.Second
	maxConnections  = 8
	// Grace lets the server's own time-out come first, which keeps the connection tidy.
	Grace = time.Second
)

// Query is a SELECT of ours. What callers gave is in Args, never in SQL.
type Query struct {
	SQL     string
	Args    []string // $1 and so on, as text
	Timeout time.Duration
}

// AsJSON is the statement that gives the rows as one JSON array of objects.
func (q Query) AsJSON() string {
	return "SELECT coalesce(json_agg(found), '[]')::text FROM (" + q.SQL + ") found"
}

// Pool keeps connections to one server for a moment.
type Pool struct {
	server project.Database
	slots  chan struct{}

	mu   sync.Mutex
	idle []*resting
}

type resting struct {
	database string
	conn     *pgconn.PgConn
}

// NewPool connects to nothing yet.
func NewPool(server project.Database) *Pool {
	return &Pool{server: server, slots: make(chan struct{}, maxConnections)}
}

// Rows returns JSON, or a *Fault.
func (p *Pool) Rows(ctx context.Context, database string, query Query) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, query.Timeout+Grace)
	defer cancel()
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return nil, faultOf(ctx, ctx.Err(), false)
	}
	if conn := p.take(func(r *resting) bool { return r.database == database }); conn != nil {
		// The server may have been restarted since.
		rows, err := p.run(ctx, database, conn, query)
		if fault, ok := errors.AsType[*Fault](err); !ok || fault.Kind != Unreachable {
			return rows, err
		}
	}
	config, err := p.config(database)
	if err != nil {
		return nil, err
	}
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, faultOf(ctx, err, true)
	}
	return p.run(ctx, database, conn, query)
}

// Resolved fills in the host, port and user that an unset one stands for.
func (p *Pool) Resolved(database string) project.Database {
	resolved := p.server
	resolved.Name = database
	if config, err := p.config(database); err == nil && !strings.Contains(resolved.Host, ",") {
		resolved.Host, resolved.Port, resolved.User = config.Host, int(config.Port), config.User
	}
	return resolved
}

var quoted = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func (p *Pool) config(database string) (*pgconn.Config, error) {
	settings := map[string]string{"dbname": database, "host": p.server.Host, "user": p.server.User, "sslmode": p.server.SSLMode, "application_name": buildinfo.Name}
	if p.server.Port != 0 {
		settings["port"] = strconv.Itoa(p.server.Port)
	}
	var text strings.Builder
	for key, value := range settings {
		if value != "" {
			fmt.Fprintf(&text, "%s='%s' ", key, quoted.Replace(value))
		}
	}
	config, err := pgconn.ParseConfig(text.String())
	if err != nil {
		return nil, &Fault{Kind: Unreachable, Detail: err.Error()}
	}
	if config.ConnectTimeout = connectPatience; !p.server.Password.IsZero() {
		config.Password = p.server.Password.Reveal()
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	return config, nil
}

// run sends the whole transaction at once, so that it costs one round trip.
func (p *Pool) run(ctx context.Context, database string, conn *pgconn.PgConn, query Query) ([]byte, error) {
	args := make([][]byte, len(query.Args))
	for i, arg := range query.Args {
		args[i] = append([]byte{}, arg...)
	}
	batch := &pgconn.Batch{}
	batch.ExecParams("BEGIN READ ONLY", nil, nil, nil, nil)
	batch.ExecParams(fmt.Sprint("SET LOCAL statement_timeout = ", max(query.Timeout.Milliseconds(), 1)), nil, nil, nil, nil)
	batch.ExecParams(query.AsJSON(), args, nil, nil, nil)
	batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
	results, err := conn.ExecBatch(ctx, batch).ReadAll()
	if err != nil {
		hangUp(conn)
		return nil, faultOf(ctx, err, false)
	}
	p.rest(&resting{database, conn})
	return results[2].Rows[0][0], nil
}

func (p *Pool) rest(r *resting) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, r)
	time.AfterFunc(IdleLimit, func() {
		if conn := p.take(func(other *resting) bool { return other == r }); conn != nil {
			hangUp(conn)
		}
	})
}

func (p *Pool) take(wanted func(*resting) bool) *pgconn.PgConn {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.idle, wanted)
	if i < 0 {
		return nil
	}
	conn := p.idle[i].conn
	p.idle = slices.Delete(p.idle, i, i+1)
	return conn
}

// Release closes the idle connections. The pool stays usable.
func (p *Pool) Release() {
	for {
		conn := p.take(func(*resting) bool { return true })
		if conn == nil {
			return
		}
		hangUp(conn)
	}
}

func hangUp(conn *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), Grace)
	defer cancel()
	_ = conn.Close(ctx)
}
