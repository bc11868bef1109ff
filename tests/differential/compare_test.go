// Package differential_test runs oduit and oduit-ls on the same real tree.
package differential_test

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// difference is how oduit-ls departs from oduit at a path, where [] stands for any item.
type difference struct {
	kind, path   string
	theirs, ours any
}

// The kinds of difference. No reason excuses another type.
const (
	absent    = "absent"
	otherType = "type"
	value     = "value"
	items     = "items" // the list has other members
	order     = "order"
)

// identity pairs the objects of two lists.
func identity(item any) string {
	object, isObject := item.(drive.Object)
	if !isObject {
		return fmt.Sprint(item)
	}
	for _, keys := range [][]string{{"kind"}, {"from"}, {"path", "record_id"}, {"path", "class_name", "model"}, {"path", "class_name"}, {"path"}, {"module"}, {"source", "target"}, {"name"}, {"table_name"}, {"column_name"}, {"query"}, {"id"}} {
		var parts []any
		for _, key := range keys {
			if object[key] != nil {
				parts = append(parts, object[key])
			}
		}
		if len(parts) == len(keys) {
			return fmt.Sprint(parts)
		}
	}
	return ""
}

func compare(path string, theirs, ours any) (found []difference) {
	switch {
	case ours == nil:
		return []difference{{absent, path, theirs, ours}}
	case reflect.TypeOf(theirs) != reflect.TypeOf(ours):
		return []difference{{otherType, path, theirs, ours}}
	}
	switch theirs := theirs.(type) {
	case drive.Object:
		for _, key := range slices.Sorted(maps.Keys(theirs)) {
			found = append(found, compare(path+"."+key, theirs[key], ours.(drive.Object)[key])...)
		}
	case []any:
		return compareLists(path, theirs, ours.([]any))
	default:
		if theirs != ours {
			found = []difference{{value, path, theirs, ours}}
		}
	}
	return found
}

func compareLists(path string, theirs, ours []any) (found []difference) {
	var theirNames, ourNames []string
	ourItems := map[string]any{}
	for _, item := range ours {
		ourNames, ourItems[identity(item)] = append(ourNames, identity(item)), item
	}
	for _, item := range theirs {
		theirNames = append(theirNames, identity(item))
		if paired, both := ourItems[identity(item)]; both {
			found = append(found, compare(path+"[]", item, paired)...)
		}
	}
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	if onlyTheirs, onlyOurs := without(theirNames, ourNames), without(ourNames, theirNames); len(onlyTheirs)+len(onlyOurs) > 0 {
		found = append(found, difference{items, path, onlyTheirs, onlyOurs})
	} else if !slices.Equal(theirNames, ourNames) {
		found = append(found, difference{order, path, theirNames, ourNames})
	}
	return found
}

// reason excuses the differences whose "command path" ends in a match of where.
type reason struct{ kinds, where, why string }

func (r reason) excuses(command string, d difference) bool {
	return slices.Contains(strings.Fields(r.kinds), d.kind) && regexp.MustCompile(`(?:`+r.where+`)$`).MatchString(command+" "+d.path)
}

// odoo is only a part unless the run is thorough, since oduit takes a minute to read all of it.
func odoo(t *testing.T) bed.OdooTree {
	if bed.Thorough() {
		return bed.Odoo(t)
	}
	return bed.SmallOdoo(t, "sale", "crm")
}

func TestSourceOperationsGiveWhatOduitGives(t *testing.T) {
	t.Parallel()
	p := drive.New(t, faultyAddons).Quick().BesideOduit(odoo(t)).WithoutDaemon()
	compareAll(t, p, slices.Concat(drive.SourceCommands, moreCommands), slices.Concat(sharedReasons, withoutDatabase), nil)
}

func TestDatabaseOperationsGiveWhatOduitGives(t *testing.T) {
	bed.OnlyIfThorough(t)
	t.Parallel()
	p := drive.New(t, "").Quick().BesideOduit(odoo(t)).OnDatabase(odoo(t))
	compareAll(t, p, slices.Concat(drive.SQLCommands, drive.RegistryCommands, moreDatabaseCommands), databaseReasons, sharedReasons)
}

// compareAll fails if one of its own reasons is not needed.
func compareAll(t *testing.T, project *drive.Project, commands []string, own, borrowed []reason) {
	var used sync.Map
	reasons := slices.Concat(own, borrowed)
	ran := make([]bool, len(commands))
	t.Cleanup(func() {
		for _, r := range own {
			if _, needed := used.Load(r); !needed && !slices.Contains(ran, false) {
				t.Errorf("no difference needs the reason %q for %s", r.why, r.where)
			}
		}
	})
	for i, words := range commands {
		t.Run(words, func(t *testing.T) {
			// oduit takes over 20 s for each of these.
			if words == "find-model-extensions res.partner" || words == "check-model-exists sale.order" {
				bed.OnlyIfThorough(t)
			}
			t.Parallel()
			p := project.For(t)
			command := strings.Fields(words)[0]
			told := map[string]bool{}
			for _, d := range compare("", p.Oduit(words).Value, p.Agent(words).Value) {
				at := slices.IndexFunc(reasons, func(r reason) bool { return r.excuses(command, d) })
				report := t.Errorf
				why := "NO REASON"
				if at >= 0 {
					used.Store(reasons[at], true)
					report, why = t.Logf, reasons[at].why
				}
				if !told[d.kind+d.path] {
					told[d.kind+d.path] = true
					short := func(v any) string { return strings.ReplaceAll(fmt.Sprint(v), p.Root+"/", "") }
					report("%s %s: oduit %.140s, ours %.140s: %s", d.kind, d.path, short(d.theirs), short(d.ours), why)
				}
			}
			ran[i] = true
		})
	}
}
