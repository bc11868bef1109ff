package saved_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"oduit-ls/extensions/checks"
	"oduit-ls/odoo/check"
	"oduit-ls/tests/internal/bed"
	"oduit-ls/tests/internal/drive"
)

// wantErrors holds the errors in the variants' addons to the table.
func wantErrors(t *testing.T, problems []checks.Problem, series int) {
	t.Helper()
	for _, v := range variants {
		errors := slices.DeleteFunc(slices.Clone(problems), func(p checks.Problem) bool {
			return p.Severity != check.Error || filepath.Base(filepath.Dir(p.Path)) != v.name
		})
		switch {
		case !v.failsOn.has(series):
			if len(errors) > 0 {
				t.Errorf("%s: a false error: %s", v.name, errors[0].Message)
			}
		case !slices.ContainsFunc(errors, func(p checks.Problem) bool {
			return strings.Contains(p.Message, v.cause) && filepath.Base(p.Path) == v.file && p.Remedy != ""
		}):
			t.Errorf("%s: want an error in %s that says %q, got %+v", v.name, v.file, v.cause, errors)
		}
	}
}

func TestCheckNamesTheCause(t *testing.T) {
	t.Parallel()
	for series := 14; series <= 19; series++ {
		t.Run(fmt.Sprint(series), func(t *testing.T) {
			root := tinyProject(t, series)
			writeVariants(t, filepath.Join(root, "custom"))
			wantErrors(t, checked(t, root, "").Problems, series)
		})
	}
}

func TestOdooJudgesTheVariants(t *testing.T) {
	t.Parallel()
	judge(t, bed.Odoo(t))
}

func TestOdoo14JudgesTheVariants(t *testing.T) {
	t.Parallel()
	bed.OnlyIfThorough(t)
	judge(t, bed.Odoo14(t))
}

// judge holds the table to what a real Odoo loads, and check to the table with that Odoo's source.
func judge(t *testing.T, odoo bed.OdooTree) {
	series := odoo.Number()
	p, cluster := drive.New(t, "").Quick().WithoutDaemon().WithOdoo(odoo), bed.Postgres(t)
	writeVariants(t, p.Path("custom"))

	var report struct {
		Problems []checks.Problem `json:"problems"`
	}
	answer := struct {
		Data any `json:"data"`
	}{&report}
	drive.Must(t, json.Unmarshal([]byte(p.Run("agent", "check-addon").Stdout), &answer))
	wantErrors(t, report.Problems, series)

	var log strings.Builder
	command := exec.Command(odoo.Python, "judge.py", odoo.Root, cluster.OdooDatabase(t, odoo), p.Path("custom"))
	command.Env, command.Stderr = cluster.Environ(), &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	var verdicts map[string]struct {
		Loaded  []string `json:"loaded"`
		Refusal string   `json:"refusal"`
	}
	drive.Must(t, json.Unmarshal(output, &verdicts))
	for _, v := range variants {
		verdict, judged := verdicts[v.name]
		if failed := !slices.Equal(verdict.Loaded, loadedWhenClean); !judged || failed != v.failsOn.has(series) {
			t.Errorf("%s: the table is wrong, since Odoo %d gives %+v", v.name, series, verdict)
		}
	}
}
