package runlog

// Cost is what some work has taken.
type Cost struct {
	Queries  int          `json:"queries"`
	Ms       float64      `json:"ms"`
	SQLMs    float64      `json:"sql_ms" jsonschema:"The part of ms that was spent in queries."`
	Repeated []QueryGroup `json:"repeated,omitzero" jsonschema:"The queries that one line has sent more than once, the most frequent first."`
}

// QueryGroup is the queries of one shape from one line.
type QueryGroup struct {
	SQL   string  `json:"sql" jsonschema:"Without its values."`
	Count int     `json:"count"`
	Ms    float64 `json:"ms"`
	From  Frame   `json:"from,omitzero" jsonschema:"The innermost line in your own addons, or else in any addon. Absent if the ORM has sent it by itself."`
	// Callers are what Odoo reports. The reader turns them into From.
	Callers []Frame `json:"callers,omitzero" jsonschema:"Always absent."`
}

// MissingIndex is a column that PostgreSQL can search only by reading its whole table.
type MissingIndex struct {
	Model string     `json:"model"`
	Field string     `json:"field"`
	Table string     `json:"table"`
	Rows  int64      `json:"rows" jsonschema:"PostgreSQL's estimate for the table. An index pays from some thousands."`
	File  string     `json:"file,omitzero" jsonschema:"Where to write index=True."`
	Line  int        `json:"line,omitzero"`
	Query QueryGroup `json:"query"`
}

// Profile is a cost with the indexes that would lower it.
type Profile struct {
	Cost
	MissingIndexes []MissingIndex `json:"missing_indexes,omitzero"`
}

// PlaceQueries gives each group the line that has sent it.
func (r Reader) PlaceQueries(groups []QueryGroup) {
	for i := range groups {
		r.placeQuery(&groups[i])
	}
}

func (r Reader) placeQuery(group *QueryGroup) {
	for i, caller := range group.Callers {
		if caller = r.onHost(caller); i == 0 || r.IsOwn(caller.File) && !r.IsOwn(group.From.File) {
			group.From = caller
		}
	}
	group.Callers = nil
}

// PlaceIndexes gives each the definition of its field, and the line that has sent its query.
func (r Reader) PlaceIndexes(missing []MissingIndex) {
	for i := range missing {
		one := &missing[i]
		r.placeQuery(&one.Query)
		if found := r.Snapshot.Registry().Definitions(one.Model, one.Field); len(found) > 0 {
			one.File, one.Line = found[0].Field.Path, found[0].Field.Lines.First
		}
	}
}
