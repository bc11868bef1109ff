package refs

import "maps"

type frameKind uint8

const (
	functionFrame      frameKind = iota // also that of a module or a lambda
	classFrame                          // its variables are hidden from its methods
	comprehensionFrame                  // ":=" binds in the frame around it
)

// frame is one of Python's scopes, with what its variables hold at the point that the walk has reached.
type frame struct {
	kind      frameKind
	outer     *frame
	variables map[string]value
	// volatile are the variables that an inner function assigns.
	volatile map[string]bool
	// trail lets a branch undo its assignments in time that depends on their number alone.
	trail []overwritten
	// recordings collect all that is assigned. The first is for the whole frame, the others for loops and tries.
	recordings []assignments
	// later holds the bodies of inner functions. They run after the frame, and may see any value that it has had.
	later []func()
}

type assignments map[string]value

func (a assignments) include(name string, v value) { a[name] = join(a[name], v) }

type overwritten struct {
	name     string
	before   value
	wasBound bool
}

func newFrame(kind frameKind, outer *frame) *frame {
	return &frame{kind: kind, outer: outer, variables: assignments{}, recordings: []assignments{{}}}
}

func (f *frame) lookup(name string) (value, bool) {
	for ; f != nil; f = f.outer {
		if v, bound := f.variables[name]; bound {
			v.open = v.open || f.volatile[name]
			return v, true
		}
	}
	return unknown, false
}

func (f *frame) bind(name string, v value) {
	before, wasBound := f.variables[name]
	f.trail = append(f.trail, overwritten{name, before, wasBound})
	f.variables[name] = v
	f.recordings[len(f.recordings)-1].include(name, v)
}

// widen lets each variable also hold what it may have been assigned. It reports whether one that was already
// bound can now be of another model.
func (f *frame) widen(assigned assignments) (grew bool) {
	for name, v := range assigned {
		current, bound := f.variables[name]
		grew = grew || bound && !current.covers(v)
		f.bind(name, join(current, v))
	}
	return grew
}

// record runs a part of the walk, and returns all that it has assigned.
func (f *frame) record(walk func()) assignments {
	assigned := assignments{}
	f.recordings = append(f.recordings, assigned)
	walk()
	f.recordings = f.recordings[:len(f.recordings)-1]
	for name, v := range assigned {
		f.recordings[len(f.recordings)-1].include(name, v)
	}
	return assigned
}

// outcome is how a branch leaves the variables that it assigns.
type outcome struct {
	changed assignments
	// leaves is set if the branch ends in return, raise, break or continue, and so does not reach what follows.
	leaves bool
}

// branch walks one of the ways that the code can take, and then undoes it.
func (f *frame) branch(walk func() (leaves bool)) outcome {
	mark := len(f.trail)
	result := outcome{leaves: walk()}
	if len(f.trail) > mark {
		result.changed = assignments{}
	}
	for _, step := range f.trail[mark:] {
		result.changed[step.name] = f.variables[step.name]
	}
	for ; len(f.trail) > mark; f.trail = f.trail[:len(f.trail)-1] {
		if step := f.trail[len(f.trail)-1]; step.wasBound {
			f.variables[step.name] = step.before
		} else {
			delete(f.variables, step.name)
		}
	}
	return result
}

// merge goes on after branches of which one is taken. It reports whether all of them leave.
func (f *frame) merge(outcomes ...outcome) (leaves bool) {
	joined, assignedIn, arriving := assignments{}, map[string]int{}, 0
	for _, branch := range outcomes {
		if branch.leaves {
			continue
		}
		arriving++
		for name, v := range branch.changed {
			joined.include(name, v)
			assignedIn[name]++
		}
	}
	for name, v := range joined {
		if assignedIn[name] < arriving {
			v = join(f.variables[name], v)
		}
		f.bind(name, v)
	}
	return arriving == 0
}

// finish walks the inner functions of a frame that has come to its end.
func (f *frame) finish() {
	if len(f.later) == 0 {
		return
	}
	f.variables = maps.Clone(f.recordings[0])
	for _, walk := range f.later {
		walk()
	}
}
