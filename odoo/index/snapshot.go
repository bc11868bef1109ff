package index

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"oduit-ls/odoo/project/graph"
	"oduit-ls/odoo/project/manifest"
	"oduit-ls/odoo/project/roots"
	"oduit-ls/odoo/support/parallel"
	"oduit-ls/odoo/support/paths"
	"oduit-ls/odoo/text"
)

// Snapshot is one view of the project.
type Snapshot struct {
	index    *Index
	addons   []*Addon
	byName   map[string]*Addon
	byReal   map[string][]*Addon // links can give a folder several names
	overlays map[string][]byte
	folders  *sync.Map // the real paths of the folders that overlayOf has looked into

	graph    func() *graph.Graph
	ordered  func() []*Addon // all, in load order
	registry func() *Registry
	views    func() *Views
	core     func() map[string]PlacedClass
	facts    sync.Map // those of PerSnapshot
}

func newSnapshot(x *Index, addons []*Addon, overlays map[string][]byte) *Snapshot {
	s := &Snapshot{
		index: x, addons: addons, overlays: overlays, folders: new(sync.Map),
		byName: make(map[string]*Addon, len(addons)), byReal: make(map[string][]*Addon, len(addons)),
	}
	for _, addon := range addons {
		s.byName[addon.Name], s.byReal[addon.Real] = addon, append(s.byReal[addon.Real], addon)
	}
	s.graph = sync.OnceValue(s.buildGraph)
	s.ordered = sync.OnceValue(func() []*Addon { return s.inLoadOrder(s.addons) })
	s.registry = sync.OnceValue(s.joinAllCode)
	s.views = sync.OnceValue(s.joinAllViews)
	s.core = sync.OnceValue(s.readCore)
	return s
}

// renew starts afresh on the addons that hold these paths.
func (s *Snapshot) renew(changed []string, overlays map[string][]byte) *Snapshot {
	touched := map[*Addon]map[string][]byte{} // with the overlays that lie in each
	for _, path := range changed {
		for _, addon := range s.holders(path) {
			touched[addon] = map[string][]byte{}
		}
	}
	if len(touched) == 0 && overlays == nil {
		return s
	}
	for path, src := range overlays {
		for _, addon := range s.holders(path) {
			if own := touched[addon]; own != nil {
				own[path] = src
			}
		}
	}
	addons := slices.Clone(s.addons)
	for i, addon := range addons {
		if own := touched[addon]; own != nil {
			addons[i] = newAddon(s.index, addon.Location, own)
		}
	}
	return newSnapshot(s.index, addons, overlays)
}

// WithOverlays lays unsaved text, by real path, over the disk. An addon for which the snapshot has these texts already
// is not read again.
func (s *Snapshot) WithOverlays(overlays map[string][]byte) *Snapshot {
	var changed []string
	for path, src := range overlays {
		if known, isKnown := s.overlays[path]; !isKnown || !bytes.Equal(known, src) {
			changed = append(changed, path)
		}
	}
	return s.renew(changed, overlays)
}

// overlayOf finds the unsaved text of a file, by whatever link.
func (s *Snapshot) overlayOf(path string) (src []byte, isOpen bool) {
	if len(s.overlays) == 0 {
		return nil, false
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		src, isOpen = s.overlays[paths.Real(path)]
		return src, isOpen
	}
	folder, isKnown := s.folders.Load(filepath.Dir(path))
	if !isKnown {
		folder, _ = s.folders.LoadOrStore(filepath.Dir(path), paths.Real(filepath.Dir(path)))
	}
	src, isOpen = s.overlays[filepath.Join(folder.(string), filepath.Base(path))]
	return src, isOpen
}

// WithOthers gives a snapshot in which other folders stand for some addons, by their names. An empty folder takes its
// addon out.
func (s *Snapshot) WithOthers(others map[string]roots.Location) *Snapshot {
	addons := slices.DeleteFunc(slices.Clone(s.addons), func(addon *Addon) bool {
		_, isReplaced := others[addon.Name]
		return isReplaced
	})
	for _, location := range others {
		if location.Dir != "" {
			addons = append(addons, newAddon(s.index, location, nil))
		}
	}
	slices.SortFunc(addons, func(a, b *Addon) int { return cmp.Compare(a.Name, b.Name) })
	return newSnapshot(s.index, addons, s.overlays)
}

// Series is 0 if unknown.
func (s *Snapshot) Series() int { return s.index.layout.Series }

// Addons are sorted by name.
func (s *Snapshot) Addons() []*Addon { return s.addons }

// AddonNames are sorted.
func (s *Snapshot) AddonNames() []string {
	names := make([]string, len(s.addons))
	for i, addon := range s.addons {
		names[i] = addon.Name
	}
	return names
}

// Addon returns nil if there is none of that name.
func (s *Snapshot) Addon(name string) *Addon { return s.byName[name] }

// AddonOf returns the addon that holds a path, by whatever link, or nil. A file in an addon's folder is that
// addon's, as it is for Odoo, also where it is a link to a file elsewhere.
func (s *Snapshot) AddonOf(path string) *Addon {
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if addon := s.byName[filepath.Base(dir)]; addon != nil && (addon.Dir == dir || addon.Real == dir) {
			return addon
		}
	}
	if holders := s.holders(paths.Real(path)); len(holders) > 0 {
		return holders[0]
	}
	return nil
}

// Outside reads a folder that is in no root as an addon. It is nil without a manifest.
func (s *Snapshot) Outside(dir string) *Addon {
	location := roots.Location{Name: filepath.Base(dir), Root: filepath.Dir(dir), Dir: dir, Real: paths.Real(dir), ManifestPath: manifest.Find(dir, s.Series())}
	if location.ManifestPath == "" {
		return nil
	}
	return newAddon(s.index, location, s.overlays)
}

func (s *Snapshot) holders(real string) []*Addon {
	for ; real != filepath.Dir(real); real = filepath.Dir(real) {
		if addons := s.byReal[real]; addons != nil {
			return addons
		}
	}
	return nil
}

// Text returns a file as this snapshot's editor has it.
func (s *Snapshot) Text(path string) ([]byte, error) {
	if src, isOpen := s.overlayOf(path); isOpen {
		return src, nil
	}
	return text.ReadFile(path)
}

// Graph reads every manifest, and nothing else.
func (s *Snapshot) Graph() *graph.Graph { return s.graph() }

func (s *Snapshot) buildGraph() *graph.Graph {
	manifests := make(map[string]*manifest.Manifest, len(s.addons))
	for i, read := range parallel.Each(s.addons, (*Addon).Manifest) {
		manifests[s.addons[i].Name] = read
	}
	if latest := s.index.latest.graph.Load(); latest != nil && maps.Equal(latest.manifests, manifests) {
		return latest.graph
	}
	built := graph.New(manifests, s.Series())
	s.index.latest.graph.Store(&joinedGraph{manifests, built})
	return built
}

// InLoadOrder lists the addons of a set, or all for nil, and reads their data files.
func (s *Snapshot) InLoadOrder(set graph.Set) []*Addon {
	addons := s.addons
	if set != nil {
		addons = s.among(set)
	}
	parallel.Each(addons, (*Addon).Data)
	return s.inLoadOrder(addons)
}

func (s *Snapshot) inLoadOrder(addons []*Addon) []*Addon {
	type placed struct {
		position int
		addon    *Addon
	}
	order, all := s.Graph(), make([]placed, len(addons))
	for i, addon := range addons {
		all[i] = placed{order.Position(addon.Name), addon}
	}
	slices.SortFunc(all, func(a, b placed) int { return a.position - b.position })
	sorted := make([]*Addon, len(all))
	for i, one := range all {
		sorted[i] = one.addon
	}
	return sorted
}

func (s *Snapshot) among(set graph.Set) []*Addon {
	return slices.DeleteFunc(slices.Clone(s.addons), func(a *Addon) bool { return !set[a.Name] })
}
