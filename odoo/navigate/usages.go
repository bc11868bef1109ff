package navigate

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"oduit-ls/odoo/index"
	"oduit-ls/odoo/loaded/scope"
	"oduit-ls/odoo/refs"
	"oduit-ls/odoo/support/parallel"
)

// Usage is one mention of a target.
type Usage struct {
	Place
	Addon string
	Use   refs.Use
}

// Usages searches the code, data and tests of some addons, and keeps their order.
func Usages(ctx context.Context, snapshot *index.Snapshot, target Target, addons []*index.Addon) ([]Usage, error) {
	found := parallel.Map(addons, func() func(*index.Addon) []Usage {
		s := &seeker{scope.Of(snapshot, nil), target, map[string]bool{}}
		return func(addon *index.Addon) []Usage {
			if s.Forget(); ctx.Err() != nil {
				return nil
			}
			return s.inAddon(addon)
		}
	})
	return slices.Concat(found...), ctx.Err()
}

type seeker struct {
	*scope.Scope
	target Target
	shares map[string]bool // by model
}

// needles are the texts of which a file must hold one.
func (s *seeker) needles() []string {
	switch _, local, _ := strings.Cut(s.target.Name, "."); s.target.Kind {
	case refs.XMLID:
		return []string{local}
	case refs.Model:
		return []string{s.target.Name, scope.ModelID("", s.target.Name)[1:]}
	}
	return []string{s.target.Name}
}

func (s *seeker) filesOf(addon *index.Addon) []string {
	if s.target.Kind == refs.Addon {
		return []string{addon.ManifestPath}
	}
	files := slices.Clone(s.Code(addon).Files)
	for _, file := range addon.Data().Files {
		files = append(files, file.Path)
	}
	for _, relative := range addon.Files("tests") {
		if strings.HasSuffix(relative, ".py") {
			files = append(files, addon.Path(relative))
		}
	}
	return files
}

func (s *seeker) inAddon(addon *index.Addon) (usages []Usage) {
	for _, path := range s.filesOf(addon) {
		src, _ := s.Text(path)
		for _, needle := range s.needles() {
			if !bytes.Contains(src, []byte(needle)) {
				continue
			}
			for _, m := range refs.Naming(s.Scope, path, needle).References {
				if s.means(m) {
					usages = append(usages, Usage{Place{Path: path, Span: m.Span}, addon.Name, m.Use})
				}
			}
		}
	}
	slices.SortStableFunc(usages, func(a, b Usage) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), int(a.Span.Start-b.Span.Start))
	})
	return slices.CompactFunc(usages, func(a, b Usage) bool { return a.Place == b.Place })
}

func (s *seeker) means(m refs.Reference) bool {
	switch target := s.target; {
	case target.Kind == refs.Model && m.Kind == refs.XMLID:
		return strings.HasSuffix(m.Name, scope.ModelID("", target.Name))
	case m.Name != target.Name:
		return false
	case target.Model == "":
		return m.Kind == target.Kind
	case m.Kind != refs.Field && m.Kind != refs.Method:
		return false
	}
	owner := m.Owner.In(s.Schema())
	return owner != nil && s.sharesWith(owner.Name)
}

// sharesWith is true for the target's model, for its heirs, and for the mixins that it has the member from.
func (s *seeker) sharesWith(model string) bool {
	if _, known := s.shares[model]; !known {
		s.shares[model] = slices.ContainsFunc(s.Schema().Parts(model), func(part index.Part) bool {
			return part.Class.Model == s.target.Model && (s.target.Kind == refs.Field || !part.Delegated())
		}) || slices.ContainsFunc(s.Schema().Parts(s.target.Model), func(part index.Part) bool {
			return part.Class.Model == model && part.Class.Kind == index.Abstract && !part.Delegated()
		})
	}
	return s.shares[model]
}

// References is Usages for a name that was found, in every addon.
func References(ctx context.Context, found *Found, withDeclarations bool) (places []Place, understood bool) {
	if found.Kind == refs.Element || found.Kind == refs.DataFile || found.Name == "" ||
		found.Model == "" && (found.Kind == refs.Field || found.Kind == refs.Method) {
		return nil, false
	}
	usages, err := Usages(ctx, found.Scope.Snapshot, found.Target, found.Scope.InLoadOrder(nil))
	if err != nil {
		return nil, false
	}
	for _, usage := range usages {
		if withDeclarations || usage.Use != refs.Declaration {
			places = append(places, usage.Place)
		}
	}
	return places, true
}
