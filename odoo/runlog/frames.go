package runlog

import (
	"slices"
	"strings"
)

// innermost finds the frame in the user's own addons that a chain of exceptions comes from, and the exception that has
// it. Failing a frame in an addon's code, it takes one in its tests. The addon under test counts as the user's own.
//
// An exception that was raised `from` another leads on to that one. One that merely happened while another was being
// handled leads on only while no frame in the code has been found, as when Odoo wraps the error of a compute method.
func (r Reader) innermost(chain []Raised, tested string) (found Frame, in Raised) {
	inCode := false
	for _, raised := range chain {
		frame, isCode := r.lastOwnFrame(raised, tested)
		if isCode || found.File == "" {
			found, in, inCode = frame, raised, isCode
		}
		if inCode && !raised.HasCause {
			break
		}
	}
	return found, in
}

// OwnFrame is the innermost in the user's own addons. It is empty if there is none.
func (r Reader) OwnFrame(chain []Raised) Frame {
	frame, _ := r.innermost(chain, "")
	return frame
}

// lastOwnFrame is empty if the exception passed through none of the user's addons.
func (r Reader) lastOwnFrame(raised Raised, tested string) (last Frame, isCode bool) {
	for _, frame := range slices.Backward(raised.Frames) {
		frame = r.onHost(frame)
		addon := r.Snapshot.AddonOf(frame.File)
		if addon != nil && (addon.Name == tested || r.IsOwn(frame.File)) {
			relative, _ := addon.Relative(frame.File)
			return frame, !strings.HasPrefix(relative, "tests/")
		}
	}
	return Frame{}, false
}

// failure reads a test's failure. Its problem stands at the innermost frame in the user's own addons.
func (r Reader) failure(event Event) Failure {
	f := Failure{ID: ParseTestID(event.Name), Raised: event.Message == "ERROR"}
	f.Problem = Problem{Severity: Error, Message: event.Message, Test: f.ID.Name()}
	if len(event.Errors) == 0 {
		return f
	}
	r.explain(&f.Problem, event, f.ID.Addon)
	f.Message = r.Project.HostPaths(f.Message)
	for _, frame := range event.Errors[0].Frames {
		frame = r.onHost(frame)
		if r.Snapshot.AddonOf(frame.File) != nil || strings.Contains(frame.File, "/"+f.ID.Addon+"/") {
			f.Frames = append(f.Frames, frame)
		}
	}
	f.Origin, _ = r.innermost(event.Errors, f.ID.Addon)
	if f.Frames != nil {
		at := slices.IndexFunc(f.Frames, func(frame Frame) bool { return frame.Function == f.ID.Method })
		f.InTest = f.Frames[max(0, at)]
	} else {
		f.InTest = Frame{File: f.File, Line: f.Line}
	}
	if f.File == "" {
		f.File, f.Line = f.InTest.File, f.InTest.Line
	}
	return f
}
