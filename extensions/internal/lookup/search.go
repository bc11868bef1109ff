package lookup

import (
	"oduit-ls/odoo/index"
	"oduit-ls/odoo/navigate"
	"oduit-ls/odoo/refs"
)

// MaxQuery is the length in bytes of the longest text that symbols are searched by.
const MaxQuery = 200

// Search lists the symbols of some addons that fit a query. Among equals, the project's own come first.
func (s *Source) Search(addons []*index.Addon, query string, kinds ...refs.Kind) (found []navigate.Symbol, inFrontEnd bool) {
	isOwn := func(addon *index.Addon) bool { return s.TypeOf(addon) == Custom }
	return navigate.Search(s.Snapshot, addons, navigate.Query{Text: query, Kinds: kinds, IsOwn: isOwn})
}
