package check

import (
	"bytes"
	"slices"
	"strings"

	"oduit-ls/odoo/support/lazyregexp"
	"oduit-ls/odoo/text"
)

// Silencer is a comment such as "# oduit-ls: ignore[no-access]". At the end of a line it covers that line, and alone
// on its line it covers the next one. In XML it also covers the rest of any start tag that is on the covered line.
type Silencer struct {
	Comment text.Span
	// Codes are those in the brackets, which may have wildcards. Without brackets there are none, and all is silenced.
	Codes []SilencedCode
	// Malformed is set for a comment that addresses oduit-ls and cannot be read. It silences nothing.
	Malformed bool
}

// SilencedCode is one entry in the brackets of a Silencer.
type SilencedCode struct {
	Text string
	Span text.Span
}

func (s *Silencer) covers(code string) bool {
	listed := slices.ContainsFunc(s.Codes, func(entry SilencedCode) bool { return matches(entry.Text, code) })
	return listed || s.Codes == nil && !s.Malformed
}

var (
	// Another tool's comment may come first, as in "# noqa  # oduit-ls: ignore".
	address = lazyregexp.Compile(`(?:^<!--|#|^//|^/\*)\s*oduit-ls\s*:\s*`)
	// A reason may follow the brackets. Without brackets it may not, since it could be a code that lacks them.
	instruction = lazyregexp.Compile(`^ignore\s*(?:\[([^\]]*)\]|$|#|-->|\*/)`)
	listedCode  = lazyregexp.Compile(`[^,\s]+`)
)

// Silencers lists the comments of the pass's file that address oduit-ls.
func (p *Pass) Silencers() []*Silencer { return silencersOf(p) }

var silencersOf = PerFile(func(p *Pass) (silencers []*Silencer) {
	// Nearly no file has one, and so need not be parsed for its comments.
	if !bytes.Contains(p.File.Source(), []byte("oduit-ls")) {
		return nil
	}
	for _, comment := range p.File.comments() {
		if silencer := readSilencer(p.File.Written(comment), comment); silencer != nil {
			silencers = append(silencers, silencer)
		}
	}
	return silencers
})

func (f *File) comments() (comments []text.Span) {
	switch f.Extension {
	case ".py":
		return f.Python().Comments
	case ".xml":
		return f.XML().Comments
	case ".js", ".scss", ".css":
		for _, match := range addressedComment.FindAllSubmatchIndex(f.Source(), -1) {
			comments = append(comments, text.Span{Start: int32(match[0]), End: int32(match[1])})
		}
	}
	return comments
}

// addressedComment finds those comments of a script or a style sheet that are for oduit-ls. Their trees keep none.
var addressedComment = lazyregexp.Compile(`//[ \t]*oduit-ls[^\r\n]*|/\*[ \t]*oduit-ls[^\r\n]*?\*/`)

func readSilencer(written string, comment text.Span) *Silencer {
	addressed := address.FindStringSubmatchIndex(written)
	if addressed == nil {
		return nil
	}
	silencer, rest := &Silencer{Comment: comment}, written[addressed[1]:]
	match := instruction.FindStringSubmatchIndex(rest)
	if match == nil || match[2] < 0 {
		silencer.Malformed = match == nil
		return silencer
	}
	list, start := rest[match[2]:match[3]], comment.Start+int32(addressed[1]+match[2])
	for _, at := range listedCode.FindAllStringSubmatchIndex(list, -1) {
		span := text.Span{Start: start + int32(at[0]), End: start + int32(at[1])}
		silencer.Codes = append(silencer.Codes, SilencedCode{list[at[0]:at[1]], span})
	}
	silencer.Malformed = silencer.Codes == nil
	return silencer
}

func isSilenced(p *Pass, code string, line int) bool {
	return slices.ContainsFunc(silencersByLine(p)[line], func(silencer *Silencer) bool { return silencer.covers(code) })
}

var silencersByLine = PerFile(func(p *Pass) map[int][]*Silencer {
	file, silencers := p.File, p.Silencers()
	if len(silencers) == 0 {
		return nil
	}
	// This maps the first line of each comment that stands alone to the first line below that is no such comment.
	below := map[int]int{}
	for _, comment := range slices.Backward(file.comments()) {
		if file.standsAlone(comment) {
			next := file.Line(comment.End-1) + 1
			below[file.Line(comment.Start)] = max(next, below[next])
		}
	}
	byLine := map[int][]*Silencer{}
	for _, silencer := range silencers {
		line := file.Line(silencer.Comment.Start)
		line = max(line, below[line])
		byLine[line] = append(byLine[line], silencer)
	}
	if file.Extension == ".xml" {
		return file.overStartTags(byLine)
	}
	return byLine
})

func (f *File) standsAlone(comment text.Span) bool {
	isBlank := func(character byte) bool { return character == ' ' || character == '\t' }
	src, start, end := f.Source(), int(comment.Start), int(comment.End)
	if end > len(src) {
		return false // the file has changed since its tree was read
	}
	for start > 0 && isBlank(src[start-1]) {
		start--
	}
	for end < len(src) && isBlank(src[end]) {
		end++
	}
	endsLine := func(at int) bool { return at < 0 || at == len(src) || strings.IndexByte("\r\n", src[at]) >= 0 }
	return endsLine(start-1) && endsLine(end)
}

// overStartTags spreads the silencers of a start tag's first and last line over all its lines.
func (f *File) overStartTags(byLine map[int][]*Silencer) map[int][]*Silencer {
	spread := map[int][]*Silencer{}
	for node := range f.XML().Top.All() {
		first, last := f.Line(node.StartTag.Start), f.Line(node.StartTag.End-1)
		for line := first; line <= last && first < last; line++ {
			spread[line] = slices.Concat(spread[line], byLine[first], byLine[last])
		}
	}
	for line, silencers := range byLine {
		spread[line] = append(spread[line], silencers...)
	}
	return spread
}
