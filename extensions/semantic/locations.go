package semantic

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"oduit-ls/extensions/op"
	"oduit-ls/extensions/workspace"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

const (
	adviceOnEmpty   = "Nothing was found at that position. Check it, or ask by name: oduit_locate_model, oduit_locate_field, or a text search."
	adviceOnOutside = "All that was found lies outside the project, such as in Python's own library."
	adviceOnFailure = "Until this is mended, search the text of the addons."
)

// Locations is the result of definition, declaration and references.
type Locations struct {
	Header
	Source    op.Source  `json:"source,omitzero" jsonschema:"Who answered: odools or index."`
	Returned  int        `json:"returned"`
	Truncated bool       `json:"truncated"`
	Omitted   int        `json:"omitted" jsonschema:"Results outside every root, which are left out."`
	Locations []Location `json:"locations"`
	NoResult  bool       `json:"noResult" jsonschema:"Somebody looked and found nothing."`
	Error     ErrorField `json:"error" jsonschema:"Text or null; an object where discovery failed."`
	Fallback  *string    `json:"fallback" jsonschema:"What to try when there is no result."`
	Timing

	// overtaken means that a target lay past the end of its file, which was being saved meanwhile.
	overtaken bool
}

// Location is a range in a file under a root.
type Location struct {
	Root     string `json:"root"`
	RootPath string `json:"rootPath"`
	Range    Range  `json:"range"`
}

func locate(method string) func(context.Context, *call, PositionInput, error) *Locations {
	return func(ctx context.Context, c *call, input PositionInput, err error) *Locations {
		result := &Locations{}
		if err == nil {
			if err = result.find(ctx, c, method, input); result.overtaken {
				result = &Locations{}
				err = result.find(ctx, c, method, input)
			}
		}
		switch {
		case err != nil:
			result.Error, result.Fallback = result.fail(err), new(adviceOnFailure)
		case result.Returned == 0 && result.Omitted > 0:
			result.Fallback = new(adviceOnOutside)
		case result.Returned == 0 && !result.Truncated:
			result.NoResult, result.Fallback = true, new(adviceOnEmpty)
		}
		return result
	}
}

func (l *Locations) find(ctx context.Context, c *call, method string, input PositionInput) error {
	roots := c.roots()
	question, _, err := input.question(method, roots)
	if err != nil {
		return err
	}
	answer, err := c.ask(ctx, question)
	l.Timing = c.timing()
	if err != nil {
		return err
	}
	targets, err := targetsOf(&answer)
	if err != nil {
		return err
	}
	l.Source = answer.Source
	limit := *cmp.Or(c.MaxLocations, new(defaultMaxLocations))
	mappers := map[string]*text.Mapper{}
	for _, target := range targets {
		root, relative, inScope := rooted(roots, paths.Real(target.path))
		if inScope && len(l.Locations) == limit {
			l.Truncated = true
			continue
		}
		if inScope && mappers[target.path] == nil {
			if content, err := text.ReadFile(target.path); err == nil {
				mappers[target.path] = text.NewMapper(content)
			}
		}
		if mapper := mappers[target.path]; mapper != nil {
			found, fits := target.rangeIn(mapper)
			l.Locations = append(l.Locations, Location{root, relative, found})
			l.overtaken = l.overtaken || !fits
		} else {
			l.Omitted++
		}
	}
	l.Returned = len(l.Locations)
	return nil
}

type target struct {
	path    string
	rangeIn func(*text.Mapper) (r Range, fits bool)
}

func targetsOf(answer *workspace.Answer) ([]target, error) {
	var targets []target
	for _, place := range answer.Places {
		targets = append(targets, target{place.Path, func(mapper *text.Mapper) (Range, bool) {
			return rangeOfSpan(mapper, int(place.Span.Start), int(place.Span.End)), int(place.Span.End) <= mapper.Size()
		}})
	}
	if len(answer.Raw) == 0 {
		return targets, nil
	}
	// One Location, or a list of Locations or of LocationLinks.
	var links []struct {
		URI       uri.URI         `json:"uri"`
		Range     *protocol.Range `json:"range"`
		TargetURI uri.URI         `json:"targetUri"`
		Selection *protocol.Range `json:"targetSelectionRange"`
	}
	list := answer.Raw
	if list[0] == '{' {
		list = slices.Concat([]byte("["), list, []byte("]"))
	}
	if err := json.Unmarshal(list, &links); err != nil {
		return nil, err
	}
	for _, link := range links {
		targets = append(targets, target{cmp.Or(link.TargetURI, link.URI).FsPath(), func(mapper *text.Mapper) (Range, bool) {
			given := *cmp.Or(link.Selection, link.Range, &protocol.Range{})
			return rangeOfLSP(mapper, given), int(given.Start.Line) < mapper.Line(mapper.Size())
		}})
	}
	return targets, nil
}
