package sql

// Column is a column whose table the statement shows.
type Column struct {
	Table string
	Token
}

// Columns lists those that are written after a table, or after an alias that has only one meaning.
func (s Statement) Columns() (columns []Column) {
	if !s.isQuery() || !s.isClosed() {
		return nil
	}
	tables, times := map[string]string{}, map[string]int{}
	for i, token := range s {
		if token.Kind != Name || s.at(i+1).is(".") || s.at(i-1).is(".") {
			continue
		}
		times[token.Text]++
		if !s.at(i-1).is("from join update") || s.at(i+1).is("(") {
			continue
		}
		alias := i + 1
		if s.at(alias).is("as") {
			alias++
		}
		if s.at(alias).Kind != Name {
			tables[token.Text] = token.Text
		} else if !s.at(alias + 1).is("(") {
			tables[s[alias].Text] = token.Text
		}
	}
	ownTables := s.ownTables()
	for i, token := range s {
		table := tables[token.Text]
		if s.isQualifier(i) && s.at(i+2).isWord() && times[token.Text] == 1 && table != "" && !ownTables[table] {
			columns = append(columns, Column{table, s[i+2]})
		}
	}
	return columns
}

// ownTables holds the names that WITH may give to queries.
func (s Statement) ownTables() map[string]bool {
	names := map[string]bool{}
	for i, token := range s {
		if s.at(i-1).is("with recursive ,") && s.at(i+1).is("as (") {
			names[token.Text] = true
		}
	}
	return names
}
