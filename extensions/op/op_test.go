package op

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/project"
)

type answer struct {
	Text string `json:"text"`
}

func run(t *testing.T, caller Caller, arguments string, handler func(*Call) (*answer, error)) *Envelope {
	operation := Define(Spec{Name: "do-it", Type: "done", Safety: ReadOnly},
		func(_ context.Context, call *Call, _ struct{}) (*answer, error) { return handler(call) })
	return operation.Run(t.Context(), caller, []byte(arguments))
}

func TestFailuresBecomeEnvelopes(t *testing.T) {
	for _, c := range []struct {
		err                 error // the handler panics without one
		code, message, data string
	}{
		{nil, "error.internalerror", "failed in do-it: boom", "{}"},
		{errors.New("plain"), "error.operationfailure", "plain", "{}"},
		{fmt.Errorf("a: %w", context.Canceled), "error.cancelled", "cancelled", "{}"},
		{fmt.Errorf("a: %w", Fail("ModuleNotFoundError", "no zoo")), "module.not_found", "no zoo", "{}"},
		{Fail("ConfigError", "half").WithData(&answer{"\xff"}), "config.invalid", "half", "{\"text\":\"\ufffd\"}"},
		{Fail("ConfigError", "half").WithData(&struct{ C chan int }{}), "error.internalerror", "failed in do-it", "{}"},
	} {
		e := run(t, Caller{}, "", func(*Call) (*answer, error) {
			if c.err == nil {
				panic("boom")
			}
			return nil, c.err
		})
		if e.Success || e.BadUsage || e.Type != "done" || e.ErrorCode != c.code || !strings.Contains(e.Error, c.message) || len(e.Errors) != 1 || string(e.Data) != c.data {
			t.Errorf("%v: got %s", c.err, e.JSON())
		}
	}
}

func TestBadArgumentsNeverReachTheHandler(t *testing.T) {
	e := run(t, Caller{}, `{"a":1}`, func(*Call) (*answer, error) { panic("reached") })
	if !e.BadUsage || e.ErrorCode != "input.invalid" || !strings.Contains(fmt.Sprint(e.Remediation), "do-it --help") {
		t.Errorf("got %s", e.JSON())
	}
}

// changing gives a new snapshot each time.
type changing struct{ Evidence }

func (changing) Project() (*project.Project, error) { return nil, errors.ErrUnsupported }
func (changing) Snapshot() (*index.Snapshot, error) { return index.New(index.Layout{}).Snapshot(), nil }

func TestCall(t *testing.T) {
	e := run(t, Caller{Evidence: changing{}}, "", func(call *Call) (*answer, error) {
		first, _ := call.Snapshot()
		second, _ := call.Snapshot()
		for i := range 2 * (maxWarnings + 3) {
			call.Warn("warning %d", i/2)
			call.Remedy("mend")
		}
		return &answer{fmt.Sprint(first == second)}, nil
	})
	got := fmt.Sprintf("%t %s %s %v %v %q", e.Success, e.Operation, e.Data, e.Meta.Sources, e.Remediation, e.Warnings[maxWarnings-1:])
	if want := `true do_it {"text":"true"} [index] [mend] ["warning 24" "3 more warnings are not shown"]`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestDecodeInput(t *testing.T) {
	type input struct {
		Model string   `json:"model" arg:"required"`
		Kind  string   `json:"kind" enum:"form,list" default:"form" bare:"list"`
		Depth int      `json:"depth" min:"1" max:"9" default:"2"`
		Parts []string `json:"parts" enum:"a,b,c"`
		Set   []string `json:"set" repeat:"true"`
		All   bool     `json:"all" default:"true"`
	}
	for arguments, want := range map[string]string{
		`{"model":"m"}`:                       "{m form 2 [] [] true}",
		`{"model":"m","depth":null}`:          "{m form 2 [] [] true}",
		`{"model":"m","depth":1,"all":false}`: "{m form 1 [] [] false}",
		`{"model":"m","depth":9,"kind":true}`: "{m list 9 [] [] true}",
		`{"model":"m","parts":"a, b,"}`:       "{m form 2 [a b] [] true}",
		`{"model":"m","parts":["a,b","c"]}`:   "{m form 2 [a b c] [] true}",
		`{"model":"m","set":["a,b","c"]}`:     "{m form 2 [] [a,b c] true}",
		``:                                    `missing required parameter "model"`,
		` [] `:                                `missing required parameter "model"`,
		`null`:                                `missing required parameter "model"`,
		`{"model":""}`:                        `parameter "model" is empty`,
		`{"model":1}`:                         `parameter "model" must be a string`,
		`{"model":"m","kind":"tree"}`:         `parameter "kind" must be one of form, list, not "tree"`,
		`{"model":"m","parts":"a,d"}`:         `parameter "parts" must be one of a, b, c, not "d"`,
		`{"model":"m","parts":[1]}`:           `parameter "parts" must be a list of strings`,
		`{"model":"m","depth":0}`:             `parameter "depth" must be at least 1`,
		`{"model":"m","depth":10}`:            `parameter "depth" must be at most 9`,
		`{"model":"m","depth":1.5}`:           `parameter "depth" must be a whole number`,
		`{"model":"m","all":"yes"}`:           `parameter "all" must be true or false`,
		`{"modle":"m"}`:                       "unknown parameter \"modle\" Did you mean `model`? The parameters are: model, kind, depth, parts, set, all.",
		`{"zebra":"m"}`:                       `unknown parameter "zebra" The parameters are: model, kind, depth, parts, set, all.`,
		`["m"]`:                               "the arguments must be one JSON object",
		`{"model":`:                           "the arguments must be one JSON object",
	} {
		var in input
		err := DecodeInput([]byte(arguments), &in)
		got := fmt.Sprint(in)
		if err != nil {
			got = strings.Join(append([]string{err.Error()}, AsFailure(err).Remediation...), " ")
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", arguments, got, want)
		}
	}
}

type lists struct {
	Paging
	Items []string `json:"items" page:"true"`
	Inner *inner   `json:"inner,omitzero"`
}

type inner struct {
	Map   map[string]int `json:"map" page:"true"`
	Whole []int          `json:"whole"`
}

// page runs an operation that answers with a copy of whole.
func page(t *testing.T, whole func() *lists, budget int, arguments string) (*Envelope, lists) {
	t.Helper()
	operation := Define(Spec{Name: "list", Safety: ReadOnly}, func(context.Context, *Call, struct{ Page }) (*lists, error) { return whole(), nil })
	e := operation.Run(t.Context(), Caller{Budget: budget}, []byte(arguments))
	var got lists
	if err := json.Unmarshal(e.Data, &got); err != nil || !e.Success {
		t.Fatalf("%v: %s", err, e.JSON())
	}
	return e, got
}

func TestWindows(t *testing.T) {
	whole := func() *lists {
		return &lists{Items: []string{"a", "b", "c", "d"}, Inner: &inner{map[string]int{"y": 2, "x": 1}, []int{1, 2}}}
	}
	for _, c := range []struct {
		arguments string
		budget    int
		want      string
	}{
		{`{}`, 0, "{4 false 0} [a b c d] {map[x:1 y:2] [1 2]}"},
		{`{}`, 10_000, "{4 false 0} [a b c d] {map[x:1 y:2] [1 2]}"},
		{`{"limit":1}`, 0, "{4 true 1} [a] {map[x:1] [1 2]}"},
		{`{"offset":1,"limit":2}`, 0, "{4 true 3} [b c] {map[y:2] [1 2]}"},
		{`{"offset":2,"limit":2}`, 0, "{4 false 0} [c d] {map[] [1 2]}"},
		{`{"offset":1,"limit":9223372036854775807}`, 0, "{4 false 0} [b c d] {map[y:2] [1 2]}"},
		{`{"offset":9}`, 1, "{4 false 0} [] {map[] [1 2]}"},
		{`{}`, 1, "{4 true 1} [a] {map[x:1] [1 2]}"},                // never empty
		{`{"limit":2}`, 1, "{4 true 2} [a b] {map[x:1 y:2] [1 2]}"}, // a limit outranks the budget
	} {
		_, data := page(t, whole, c.budget, c.arguments)
		if got := fmt.Sprint(data.Paging, data.Items, *data.Inner); got != c.want {
			t.Errorf("%s in %d bytes:\n got %s\nwant %s", c.arguments, c.budget, got, c.want)
		}
	}
}

func TestBudgetPagesCoverTheList(t *testing.T) {
	const itemSize = 100
	var items []string
	for i := range 50 {
		items = append(items, fmt.Sprintf("%0*d", itemSize, i))
	}
	for budget := 600; budget < 6000; budget += 397 {
		var seen []string
		for more, offset := true, 0; more && len(seen) <= len(items); {
			e, data := page(t, func() *lists { return &lists{Items: items} }, budget, fmt.Sprintf(`{"offset":%d}`, offset))
			if size := len(e.JSON()); size > budget || data.Truncated && size+2*itemSize < budget || data.Total != len(items) {
				t.Fatalf("budget %d: %d bytes, %+v", budget, size, data.Paging)
			}
			seen, more, offset = append(seen, data.Items...), data.Truncated, data.NextOffset
		}
		if !slices.Equal(seen, items) {
			t.Errorf("budget %d: the pages hold %d items", budget, len(seen))
		}
	}
}
