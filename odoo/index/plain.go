package index

import "oduit-ls/odoo/syntax/python"

// PlainClasses lists the classes that are no models, such as controllers, in the order in which they run when Odoo
// imports the addon. The list is made anew from the outlines at each call.
func (s *Snapshot) PlainClasses(addon *Addon) (classes []PlacedClass) {
	isModel := map[*python.Class]bool{}
	for _, model := range s.Code(addon).Classes {
		isModel[model.Class] = true
	}
	newImporter(addon, func(m *module, declared *python.Class) {
		if !isModel[declared] {
			classes = append(classes, PlacedClass{Class: declared, Addon: addon.Name, Path: m.path})
		}
	}).load("")
	return classes
}
