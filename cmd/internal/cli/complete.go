package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"oduit-ls/extensions/addons"
	"oduit-ls/extensions/op"
	"oduit-ls/extensions/usages"
	"oduit-ls/odoo/check/rules"
	"oduit-ls/proxy/link"
	"oduit-ls/runtime/rpc"
)

// kindOfParam says which parameters take the names of a project's things.
var kindOfParam = map[string]string{
	"module": "addon", "modules": "addon", "install": "addon", "update": "addon", "coverage": "addon", "depends": "addon",
	"model": "model", "xmlid": "xmlid", "target": "model",
	"code": "rule", "select": "rule", "ignore": "rule",
}

// completeParam completes the last of a list with commas.
func (g *globals) completeParam(param op.Param) cobra.CompletionFunc {
	return func(command *cobra.Command, _ []string, typed string) (choices []string, _ cobra.ShellCompDirective) {
		names, kind := param.Enum, kindOfParam[param.Key]
		if names == nil && kind == "" {
			return nil, cobra.ShellCompDirectiveDefault
		}
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		if names == nil {
			names = g.names(command, kind, typed[len(earlier):])
		}
		for _, name := range names {
			if strings.HasPrefix(earlier+name, typed) {
				choices = append(choices, earlier+name)
			}
		}
		return choices, cobra.ShellCompDirectiveNoFileComp
	}
}

// names is empty on any failure, which a shell could not show.
func (g *globals) names(command *cobra.Command, kind, prefix string) (names []string) {
	if kind == "rule" {
		for _, rule := range rules.All() {
			names = append(names, rule.Code)
		}
		return names
	}
	agent := g.agent()
	agent.Dialer.Warn = func(error) {}
	defer agent.Close()
	if kind == "addon" {
		var found addons.Inventory
		_, _ = unpack(agent.Operate(command.Context(), addons.List, nil, link.Terms{}), &found)
		for _, addon := range found.Addons {
			names = append(names, addon.Module)
		}
		return names
	}
	var found usages.Symbols
	query := usages.Query{Text: cmp.Or(prefix, "."), Kinds: []string{kind}, Limit: usages.MaxLimit}
	_, _ = unpack(agent.Operate(command.Context(), usages.SearchSymbols, rpc.Encode(query), link.Terms{}), &found)
	for _, symbol := range found.Symbols {
		names = append(names, symbol.Name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// exampleOfCompletion gives cobra's own commands what ours have.
func exampleOfCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  oduit-ls help agent locate-field"
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(oduit-ls completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = "  oduit-ls completion " + shell.Name()
	}
}
