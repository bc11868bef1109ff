package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// classesIn reads an addon that is one file.
func classesIn(f fixture, src string) []*Class {
	s := f.Snapshot().WithOverlays(map[string][]byte{f.path("a/__init__.py"): []byte(src)})
	return s.Code(s.Addon("a")).Classes
}

// naming is the model, after a + if the class extends it, or ? if it is unknown.
func naming(c *Class) string {
	if c.Model == "" {
		return "?"
	} else if c.Extends {
		return "+" + c.Model
	}
	return c.Model
}

func fieldsIn(c *Class) []string {
	return each(slices.Concat(c.Fields, c.Borrowed), func(f *Field) string { return strings.TrimSuffix(f.Name+":"+f.Type+":"+f.Comodel, ":") })
}

func TestNaming(t *testing.T) {
	const class = "NAME = 'const'\nclass Parent(models.Model):\n _name = 'parent'\nclass ZooCat(%s):\n %s\n"
	for _, c := range []struct{ base, body, in14, in15, in19 string }{
		{"models.Model", "_name = 'a'", "a", "a", "a"},
		{"models.Model", "_inherit = 'a'", "+a", "+a", "+a"},
		{"models.Model", "_inherit = ['a']", "+a", "+a", "zoo.cat"},
		{"models.Model", "_inherit = ['zoo.cat', 'b']", "ZooCat", "ZooCat", "+zoo.cat"},
		{"models.Model", "pass", "ZooCat", "ZooCat", "zoo.cat"},
		{"models.Model", "_name = 'a'\n _inherit = 'b'", "a", "a", "a"},
		{"models.Model", "_name = 'a'\n _inherit = [_name, 'b']", "+a", "+a", "+a"},
		{"models.Model", "_name = _description = 'a'\n _table = 't'", "a", "a", "a"},
		{"models.Model", "_name = NAME", "const", "const", "const"},
		{"models.Model", "_name = 'a.%s' % x", "?", "?", "?"},
		{"models.Model", "_name = unknown\n _inherit = 'b'", "?", "?", "?"},
		{"models.Model", "_name = 'half", "?", "?", "?"},
		{"models.Model", "_name: str = 'half", "?", "?", "?"},
		{"models.Model", "_inherit = pick('a')", "?", "?", "?"},
		{"Parent", "pass", "parent", "ZooCat", "zoo.cat"},
	} {
		for series, want := range map[int]string{14: c.in14, 15: c.in15, 18: c.in15, 19: c.in19, 0: c.in19} {
			f := fixtureFor(t, series)
			f.expect(fmt.Sprintf("%q in %d", c.body, series), each(classesIn(f, fmt.Sprintf(class, c.base, c.body)), naming), "[parent "+want+"]")
		}
	}
}

func fixtureFor(t *testing.T, series int) fixture {
	return open(t, series, "-- a/__manifest__.py --\n{}")
}

func TestSpellings(t *testing.T) {
	f := fixtureFor(t, 19)
	for src, want := range map[string]string{
		"from odoo.fields import Char\nfrom odoo.models import Model\nclass A(Model):\n x = Char()":    "[model[x:Char]]",
		"from odoo import fields as f, models as m\nclass A(m.TransientModel):\n x: int = f.Integer()": "[transient[x:Integer]]",
		"import odoo\nclass A(odoo.models.AbstractModel):\n x = odoo.fields.Many2one('p')":             "[abstract[x:Many2one:p]]",
		"from openerp import models\nfrom odoo.fields import *\nclass A(models.Model):\n x = Date()":   "[model[x:Date]]",
		"P = 'p'\nclass A(models.Model):\n x = fields.One2many(comodel_name=P)":                        "[model[x:One2many:p]]",
		"class Code(fields.Char): pass\nclass A(models.Model):\n x = Code()":                           "[model[x:Char]]",
		"class A(models.Model):\n x = fields.Char()\n x = fields.Text()\n y = fields.Date.today()":     "[model[x:Text]]",
		"from other import fields\nclass A(models.Model):\n x = fields.Char()":                         "[model[]]",
		"from odoo.addons.absent import B\nclass A(B):\n _name = 'a'\nclass C(B): pass":                "[model[]]",
		"from django.db import models\nclass A(models.Model):\n _name = 'a'":                           "[]",
		"class A(models.Model):\n _register = False":                                                   "[]",
		"class A(A):\n _name = 'a'": "[]",
	} {
		f.expect(src, each(classesIn(f, src), func(c *Class) string { return fmt.Sprintf("%s%v", c.Kind, fieldsIn(c)) }), want)
	}
}

func TestNestedClassesRunBeforeTheClassAroundThem(t *testing.T) {
	f := fixtureFor(t, 17)
	const src = `
class Line(models.AbstractModel):
    _name = 'top'
class Head(models.Model):
    _name = 'head'
    before = fields.Char()
    class Line(models.TransientModel):
        _name = 'line'
        inner = fields.Char()
        class Deep(models.Model):
            _inherit = 'deep'
    class Meta:
        plain = fields.Char()
    class Sibling(Line):
        _name = 'sibling'
    after = fields.Char()
    def method(self):
        class Never(models.Model):
            _name = 'never'
class OfTop(Line):
    _name = 'of.top'
class OfNested(Head.Line):
    _name = 'of.nested'
`
	describe := func(c *Class) string { return fmt.Sprintf("%s:%s%v", naming(c), c.Kind, fieldsIn(c)) }
	f.expect("the classes", each(classesIn(f, src), describe), "[top:abstract[] +deep:model[] line:transient[inner:Char] "+
		"sibling:transient[inner:Char] head:model[before:Char after:Char] of.top:abstract[] of.nested:transient[inner:Char]]")
}

func TestImportsDecideWhatCounts(t *testing.T) {
	f := open(t, 19, `
-- a/__manifest__.py --
{}
-- a/__init__.py --
from . import models
from .bare.deep import Deep
from . import gone
-- a/models/__init__.py --
from . import second, first
-- a/models/second.py --
class Early(models.Model): pass
from odoo.addons.a.models import first
class Late(models.Model): pass
-- a/models/first.py --
from ..models import second
class First(models.Model): pass
-- a/bare/deep.py --
class Deep(models.Model): pass
-- a/models/forgotten.py --
class Forgotten(models.Model): pass
-- a/tests/fake.py --
class Fake(models.Model): pass
-- no_init/__manifest__.py --
{}
`)
	s := f.Snapshot()
	f.expect("in running order", each(s.Code(s.Addon("a")).Classes, naming), "[early first late deep]")
	f.expect("files", s.Registry().Files, "[a/__init__.py a/models/__init__.py a/models/second.py a/models/first.py a/bare/deep.py]")
	f.expect("problems", s.Registry().Problems, "[a/__init__.py:3: gone is imported, but there is no such file]")
	f.expect("unimported", each(s.Unimported(s.Addon("a")), naming), "[forgotten]")
}

func TestBaseInAnotherAddon(t *testing.T) {
	f := open(t, 19, `
-- a/__manifest__.py --
{'depends': ['lib']}
-- a/__init__.py --
from odoo.addons.lib import Base, Circle
class A(Base, Circle):
    own = fields.Char()
-- lib/__manifest__.py --
{}
-- lib/__init__.py --
from .common import *
from odoo.addons.a import Circle
-- lib/common.py --
class Base(models.TransientModel):
    lent = fields.Date()
`)
	describe := func(s *Snapshot) []string {
		return each(s.Code(s.Addon("a")).Classes, func(c *Class) string { return fmt.Sprintf("%s%v", c.Kind, fieldsIn(c)) })
	}
	before := f.Snapshot()
	f.expect("before", describe(before), "[transient[own:Char lent:Date]]")
	f.Invalidate(f.write("lib/common.py", "class Base(models.Model):\n other = fields.Text()"))
	f.expect("after the base changed", describe(f.Snapshot()), "[model[own:Char other:Text]]")
	f.expect("the old snapshot", describe(before), "[transient[own:Char lent:Date]]")
}

func TestRegistry(t *testing.T) {
	f := open(t, 19, `
-- z/__manifest__.py --
{}
-- z/__init__.py --
class Base(models.AbstractModel):
    everywhere = fields.Char()
class Mixin(models.AbstractModel):
    _inherit = ['cat']
    name = fields.Char()
class Partner(models.Model):
    name = fields.Char()
class Chip(models.Model):
    _auto = False
    code = fields.Char()
class Cat(models.Model):
    _inherit = ['mixin']
    _inherits = {'partner': 'partner_id'}
    chip_id = fields.Many2one('chip', delegate=True)
class Computed(models.Model):
    _name = compute()
-- a/__manifest__.py --
{'depends': ['z']}
-- a/__init__.py --
class MoreCat(models.Model):
    _inherit = 'cat'
    name = fields.Char()
`)
	s := f.Snapshot()
	r := s.Registry()
	name := func(c *Class) string { return c.Name }
	part := func(p Part) string {
		return fmt.Sprint(p.Class.Name, each(p.Via, func(l Link) string { return l.Parent }), p.Delegated())
	}
	f.expect("models", r.Models(), "[base cat chip mixin partner]")
	f.expect("unnamed", each(r.Unnamed, name), "[Computed]")
	f.expect("in load order", each(r.Classes("cat"), name), "[Cat MoreCat]")
	f.expect("declarations", each(r.Declarations("cat"), name), "[Cat]")
	f.expect("of a closure", each(s.RegistryOf(s.Graph().Closure("z")).Classes("cat"), name), "[Cat]")
	for _, parent := range []string{"mixin", "partner", "chip"} {
		f.expect("users of "+parent, each(r.Users(parent), name), "[Cat]")
	}
	f.expect("parts", each(r.Parts("cat"), part), "[Cat[] false MoreCat[] false Mixin[mixin] false Partner[partner] true Chip[chip] true Base[base] false]")
	f.expect("definitions", each(r.Definitions("cat", "name"), func(d Definition) string { return d.Class.Name }), "[MoreCat Mixin Partner]")
	f.expect("fields", r.FieldNames("cat"), "[chip_id code create_date create_uid display_name everywhere id name write_date write_uid]")
	f.expect("without a table", r.FieldNames("chip"), "[code display_name everywhere id]")
	f.expect("unknown", r.FieldNames("dog"), "[]")
}
