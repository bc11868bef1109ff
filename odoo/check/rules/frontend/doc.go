// Package frontend has the rules about bundles, scripts, client templates, style sheets and the widgets that views name.
// Odoo installs an addon with any of these faults. The page stays blank, or fails when the thing is first used.
package frontend
