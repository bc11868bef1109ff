package renamed_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// mark is what a new name has at its end. Without it, a database after a rename must be like one after a plain update.
const mark = "_zq"

// column is what identifies a column in PostgreSQL, the number of its values, and their digest.
type column struct{ identity, count, digest string }

// values holds the columns of a database by their names without the mark.
type values map[string]column

// valuesQuery leaves out what records the update itself, and Odoo's notes of the constraints that it has made.
const valuesQuery = `
SELECT replace(relname || '.' || attname, '_zq', '') || ' ' || attrelid || ':' || attnum || ' ' ||
  (xpath('//v/text()', query_to_xml(format(
    'SELECT count(v) || '' '' || coalesce(sum(hashtext(v)), 0) AS v
     FROM (SELECT regexp_replace(%I::text, ''[_ ]zq'', '''', ''gi'') AS v FROM %I) found',
    attname, relname), false, true, '')))[1]::text
FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND attnum > 0 AND NOT attisdropped
  AND attname NOT IN ('write_date', 'write_uid', 'create_date') AND relname !~ '^(ir_module_|ir_model_constraint|ir_logging|bus_|orm_signaling)'`

func (r *trial) valuesOf(database string) values {
	found := values{}
	for line := range strings.Lines(r.judge.Cluster.Query(r.T, database, valuesQuery)) {
		words := strings.Fields(line)
		found[words[0]] = column{words[1], words[2], words[3]}
	}
	return found
}

// lossesIn compares the values after a rename with those after a plain update, which are the receiver.
// Where a plain update changes the values as they were installed, only their number is compared.
func (plain values) lossesIn(renamed, installed values) (losses []string) {
	for _, name := range slices.Sorted(maps.Keys(plain)) {
		want, got := plain[name], renamed[name]
		if want != installed[name] || slices.Contains(remade, name) {
			got.digest = want.digest
		}
		if got != want {
			losses = append(losses, fmt.Sprintf("%s was %v and is %v", name, want, got))
		}
	}
	return losses
}

// remade are the columns whose values Odoo makes anew of a name: labels, tables named in the order of the alphabet, and the XML ids of constraints.
var remade = strings.Fields("ir_model_fields.field_description ir_model_fields.relation_table ir_model.info ir_model_data.id ir_model_data.res_id")
