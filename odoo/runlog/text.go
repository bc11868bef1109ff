package runlog

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"oduit-ls/odoo/support/lazyregexp"
)

// This file reads errors from text: a log, a traceback, or what the browser's dialog copies.

const tracebackStart = "Traceback (most recent call last):"

var (
	colour        = lazyregexp.Compile(`\x1b\[[0-9;]*m`)
	logLine       = lazyregexp.Compile(`(?:^|\s)(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d+ \d+ ([A-Z_]+) \S+ ([\w.]+): (.*))`)
	frameLine     = lazyregexp.Compile(`^\s*File "(.+)", line (\d+)(?:, in (.+))?$`)
	exceptionLine = lazyregexp.Compile(`^(?:\w+\.)*([A-Z]\w*|error)(?::\s?(.*))?$`)
	bareException = lazyregexp.Compile(`^\s*(?:Caused by: )?(?:[a-z]\w*\.)*(\w*(?:Error|Exception|Violation|Undefined(?:Column|Table))): (.+)`)
	debugValue    = lazyregexp.Compile(`"debug":\s*("(?:[^"\\]|\\.)*")`)
	scriptFrame   = lazyregexp.Compile(`^\s*(?:at |\S*@).*?(/\w+/static/\S+?\.js):(\d+):\d+`)
	digits        = lazyregexp.Compile(`\d+`)
	// gravely matches what Odoo logs below the level of an error, though something has not been done.
	gravely = lazyregexp.Compile(`^Access Denied|not installable, skipped|Unmet dependenc|invalid module names|incompatible version|` +
		`some depends are not loaded|module \w+: .*skipped`)
)

var levels = map[string]int{"WARNING": errorLevel - 10, "ERROR": errorLevel, "CRITICAL": errorLevel + 10}

// ParseText gives an event for each error in a text, and the addon that Odoo was last said to be loading.
func ParseText(content string) (events []Event, loading string) {
	if quoted := debugValue.FindStringSubmatch(content); quoted != nil {
		_ = json.Unmarshal([]byte(quoted[1]), &content) // The text stays as it is if that fails.
	}
	parser := &textParser{lines: withoutPrefixes(strings.Split(strings.ReplaceAll(colour.ReplaceAllString(content, ""), "\r", ""), "\n"))}
	for parser.at < len(parser.lines) {
		parser.next()
	}
	if len(parser.events) == 0 {
		parser.takeBareMessages()
	}
	return parser.events, parser.loading
}

// withoutPrefixes takes off what Docker, journald or Kubernetes have put before each line. It is known by what stands
// before the first record of the log or the first traceback, whatever its numbers are.
func withoutPrefixes(lines []string) []string {
	for _, line := range lines {
		end := strings.Index(line, tracebackStart)
		if at := logLine.FindAllStringSubmatchIndex(line, 1); at != nil {
			end = at[0][2]
		}
		if end < 0 {
			continue
		}
		const longestPrefix = 200
		if end > 0 && end < longestPrefix && utf8.ValidString(line[:end]) {
			prefix := regexp.MustCompile("^" + digits.ReplaceAllString(regexp.QuoteMeta(strings.TrimSuffix(line[:end], " ")), `\d+`) + " ?")
			for i := range lines {
				lines[i] = lines[i][len(prefix.FindString(lines[i])):]
			}
		}
		break
	}
	return lines
}

type textParser struct {
	lines   []string
	at      int
	events  []Event
	loading string
}

var loadingLine = lazyregexp.Compile(`^(?:loading (\w+)/|[Ll]oading module (\w+) |module (\w+): )`)

func (t *textParser) next() {
	event := Event{Kind: "log", Level: errorLevel}
	if match := logLine.FindStringSubmatch(t.lines[t.at]); match != nil {
		if t.lines[t.at] = match[4]; !strings.HasPrefix(match[4], tracebackStart) {
			t.at++
			event.Message = strings.TrimSpace(strings.Join(append([]string{match[4]}, t.continuation()...), "\n"))
		}
		event.Name, event.Level = match[3], levels[match[2]]
		if name := loadingLine.FindStringSubmatch(event.Message); name != nil {
			t.loading = strings.Join(name[1:], "")
		}
		if gravely.MatchString(event.Message) {
			event.Level = errorLevel
		}
	} else if !t.isAtTraceback() {
		t.at++
		return
	}
	for start := t.at; t.isAtTraceback(); {
		event.Errors = slices.Insert(event.Errors, 0, t.exception())
		event.Traceback = strings.Join(t.lines[start:t.at], "\n")
		if len(event.Errors) > 1 {
			event.Errors[0].HasCause = strings.Contains(event.Traceback, "was the direct cause")
		}
		if !t.skipJoint() || len(event.Errors) == longestChain {
			break
		}
	}
	if event.Errors != nil || event.Level >= errorLevel {
		event.Level = errorLevel
		t.events = append(t.events, event)
	}
}

const longestChain = 20

// isAtTraceback is also true in the middle of one, since people paste only its end.
func (t *textParser) isAtTraceback() bool {
	return t.at < len(t.lines) && (strings.TrimSpace(t.lines[t.at]) == tracebackStart || frameLine.MatchString(t.lines[t.at]))
}

func isJoint(line string) bool {
	return strings.HasPrefix(line, "The above ") || strings.HasPrefix(line, "During handling of the above")
}

// skipJoint passes the line between two exceptions of a chain.
func (t *textParser) skipJoint() bool {
	if t.at == len(t.lines) || !isJoint(t.lines[t.at]) {
		return false
	}
	for t.at++; t.at < len(t.lines) && strings.TrimSpace(t.lines[t.at]) == ""; {
		t.at++
	}
	return true
}

// continuation takes the further lines of a message.
func (t *textParser) continuation() []string {
	start := t.at
	for t.at < len(t.lines) && !logLine.MatchString(t.lines[t.at]) && !isJoint(t.lines[t.at]) && !t.isAtTraceback() {
		t.at++
	}
	return t.lines[start:t.at]
}

func (t *textParser) exception() (raised Raised) {
	for isFirst := true; t.at < len(t.lines); isFirst = false {
		line := t.lines[t.at]
		if logLine.MatchString(line) || !isFirst && strings.TrimSpace(line) == tracebackStart {
			break
		}
		t.at++
		last := len(raised.Frames) - 1
		if match := frameLine.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[2])
			raised.Frames = append(raised.Frames, Frame{File: match[1], Line: number, Function: match[3]})
		} else if match := exceptionLine.FindStringSubmatch(line); match != nil {
			raised.Type, raised.Message = match[1], strings.Join(append([]string{match[2]}, t.details(match[1])...), "\n")
			break
		} else if last >= 0 && raised.Frames[last].Source == "" && strings.Trim(line, " ^~") != "" {
			raised.Frames[last].Source = strings.TrimSpace(line)
		}
	}
	raised.Type = cmp.Or(raised.Type, "an error whose message is cut off")
	return raised
}

// details is continuation, but for an error of QWeb in Odoo 14, which has a traceback of its own before it names the template.
func (t *textParser) details(exception string) []string {
	start := t.at
	t.continuation()
	if rendering.MatchString(exception) && t.isAtTraceback() {
		for t.at < len(t.lines) && !logLine.MatchString(t.lines[t.at]) && !elementLine.MatchString(t.lines[t.at-1]) {
			t.at++
		}
	}
	return t.lines[start:t.at]
}

// takeBareMessages is for a text without a traceback: an error of the browser's, or the words of a refusal.
func (t *textParser) takeBareMessages() {
	var chain []Raised
	for _, line := range t.lines {
		if match := bareException.FindStringSubmatch(line); match != nil && len(chain) < longestChain {
			chain = slices.Insert(chain, 0, Raised{Type: match[1], Message: match[2]})
		} else if match := scriptFrame.FindStringSubmatch(line); match != nil && chain != nil && len(chain[0].Frames) < longestChain {
			number, _ := strconv.Atoi(match[2])
			chain[0].Frames = slices.Insert(chain[0].Frames, 0, Frame{File: match[1], Line: number})
		}
	}
	if whole := strings.TrimSpace(strings.Join(t.lines, "\n")); chain == nil && IsRefusal(whole) {
		chain = []Raised{{Type: "AccessError", Message: whole}}
	}
	if chain != nil {
		t.events = []Event{{Kind: "log", Level: errorLevel, Errors: chain}}
	}
}

var refusal = lazyregexp.Compile(`You are not allowed to \w+ '|Due to security restrictions|doesn't have '\w+' access|^Access Denied by`)

// IsRefusal reports whether a message is Odoo's for a denied access.
func IsRefusal(message string) bool { return refusal.MatchString(message) }
