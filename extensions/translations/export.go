package translations

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"oduit-ls/extensions/internal/live"
	"oduit-ls/extensions/internal/lookup"
	"oduit-ls/extensions/internal/stage"
	"oduit-ls/extensions/op"
	"oduit-ls/runtime/odoobin"
	"oduit-ls/runtime/whole"
)

const (
	template = "pot"
	noFile   = "-"
)

// Export is i18n-export.
var Export = op.WithDryRun(op.Define(op.Spec{
	Name: "i18n-export", Type: "i18n_export", Safety: op.SourceMutation, Long: true, Tier: op.Stable,
	Summary: "Write the template or the translations of installed addons into their i18n folders, or into one file.",
	Example: "library --dry-run",
}, export), "i18n_export", planExport)

// ExportLang is export-lang.
var ExportLang = op.WithDryRun(op.Define(op.Spec{
	Name: "export-lang", Type: "language_export", Operation: "export_lang_module", Safety: op.SourceMutation, Long: true, Tier: op.Stable,
	Summary: "Write one language of an installed addon into its i18n folder.",
	Example: "library --language pt_BR --dry-run",
}, forOneLanguage(export)), "language_export", forOneLanguage(planExport))

type exportInput struct {
	Modules   []string `json:"modules" arg:"required" jsonschema:"The addons."`
	Languages []string `json:"language" alias:"lang" default:"pot" jsonschema:"Codes such as fr_FR; pot is the template."`
	Output    string   `json:"output" short:"o" jsonschema:"One .po, .pot, .csv or .tgz file for all. With -, the text is data.content, and nothing is written."`
	op.Mutation
	logLevel
}

func (in exportInput) Intent() op.Intent {
	if in.Output == noFile {
		return in.To(op.ReadOnly)
	}
	return in.To(op.SourceMutation)
}

// Exported is the answer of i18n-export.
type Exported struct {
	Modules   []string `json:"modules"`
	Languages []string `json:"languages"`
	Output    string   `json:"output,omitzero"`
	Files     []string `json:"files" jsonschema:"Those written, or to be."`
	Content   string   `json:"content,omitzero"`
	Manner

	wanted []odoobin.File
}

// describe names the files. Find turns a name into a language.
func describe(call *op.Call, input exportInput, find func(string) (language, error)) (*Exported, error) {
	s, err := lookup.Open(call)
	if err != nil {
		return nil, err
	}
	e := &Exported{Modules: input.Modules, Languages: input.Languages, Output: input.Output, Manner: mannerOf(s.Config)}
	e.DryRun, e.MutationRequired = input.DryRun, input.Output != noFile
	format := strings.TrimPrefix(strings.ToLower(filepath.Ext(input.Output)), ".")
	if input.Output != "" && len(input.Languages) != 1 || len(input.Languages) == 0 {
		return nil, op.Usage("give a language; with output, only one")
	} else if input.Output != "" && input.Output != noFile && !slices.Contains([]string{"po", template, "csv", "tgz"}, format) {
		return nil, op.Usage("output must end in .po, .pot, .csv or .tgz")
	} else if format == "" || format == template {
		format = "po"
	}
	for _, name := range input.Languages {
		var found language
		if err := stage.CheckLanguages(name); err != nil {
			return nil, err
		} else if name != template {
			if found, err = find(name); err != nil {
				return nil, err
			}
		}
		if err := e.want(s, found, format); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e *Exported) want(s *lookup.Source, found language, format string) error {
	add := func(path string, modules ...string) {
		if e.wanted = append(e.wanted, odoobin.File{Name: path, Language: found.Code, Format: format, Modules: modules}); path != noFile {
			e.Files = append(e.Files, path)
		}
	}
	for _, module := range e.Modules {
		switch addon := s.Addon(module); {
		case addon == nil && (e.Output == "" || e.DryRun):
			return s.NoSuchAddon(module)
		case e.Output != "":
		case found.Code == "":
			add(addon.Path(filepath.Join("i18n", module+".pot")), module)
		default:
			add(addon.Path(filepath.Join("i18n", found.ISO+".po")), module)
		}
	}
	if e.Output == noFile {
		add(noFile, e.Modules...)
	} else if e.Output != "" {
		add(s.Absolute(e.Output), e.Modules...)
	}
	return nil
}

func planExport(ctx context.Context, call *op.Call, input exportInput) (*Exported, error) {
	return describe(call, input, func(name string) (found language, err error) {
		found = language{Code: name, ISO: name}
		if tongue, country, _ := strings.Cut(name, "_"); strings.EqualFold(tongue, country) {
			found.ISO = tongue
		}
		_ = live.Consult(ctx, call, live.Flags{}, func(db *live.DB) error {
			known, err := findLanguage(db, name, false)
			if found = cmp.Or(known, found); err == nil && !known.Active {
				call.Warn("the language %s is not loaded, so the export would fail", name)
			}
			return err
		})
		return found, nil
	})
}

func export(ctx context.Context, call *op.Call, input exportInput) (*Exported, error) {
	s, err := stage.Open(ctx, call, live.Flags{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	// A language that is not loaded would blank the translations in its file.
	e, err := describe(call, input, func(name string) (language, error) { return findLanguage(s.DB, name, true) })
	if err != nil {
		return nil, err
	}
	for _, module := range input.Modules {
		if _, err := s.Installed(module, "ModuleOperationError"); err != nil {
			return nil, err
		}
	}
	e.Files = nil
	run, failure := e.run(s, input.LogLevel, odoobin.Task{Kind: odoobin.ExportTerms, Files: e.wanted}, "the export")
	if failure == nil && len(run.Files) != len(e.wanted) {
		failure = s.Blame(run, "CommandError", "the export")
	}
	if failure != nil {
		return nil, failure.WithData(e)
	}
	for i, file := range run.Files {
		if path := e.wanted[i].Name; len(file.Content) == 0 {
			call.Warn("there is no term to translate for %s", path)
		} else if path == noFile {
			e.Content = string(file.Content)
		} else if err := whole.Write(path, file.Content); err != nil {
			return nil, op.AsFailure(err).WithData(e)
		} else {
			e.Files = append(e.Files, path)
		}
	}
	return e, nil
}

type languageInput struct {
	lookup.ModuleInput
	Language string `json:"language" alias:"lang" jsonschema:"If not the configuration's language, or else de_DE."`
	op.Mutation
	logLevel
}

func (in languageInput) Intent() op.Intent { return in.To(op.SourceMutation) }

// LanguageFile is the answer of export-lang.
type LanguageFile struct {
	Module   string `json:"module"`
	Language string `json:"language"`
	File     string `json:"filename,omitzero" jsonschema:"Absent if there was no term to write."`
	Manner
}

type exporter = func(context.Context, *op.Call, exportInput) (*Exported, error)

func forOneLanguage(handle exporter) func(context.Context, *op.Call, languageInput) (*LanguageFile, error) {
	return func(ctx context.Context, call *op.Call, input languageInput) (*LanguageFile, error) {
		config, err := call.Project()
		if err != nil {
			return nil, err
		}
		name := cmp.Or(input.Language, config.Options["language"], "de_DE")
		e, err := handle(ctx, call, exportInput{Modules: []string{input.Module}, Languages: []string{name}, Mutation: input.Mutation, logLevel: input.logLevel})
		if err != nil {
			return nil, err
		}
		return &LanguageFile{input.Module, name, cmp.Or(e.Files...), e.Manner}, nil
	}
}
