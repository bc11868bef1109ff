//go:build unix

package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sh(t *testing.T, script string) {
	t.Helper()
	const put = `put() { for f; do mkdir -p "${f%/*}"; echo x >>"$f"; done; }; M=__manifest__.py; `
	if out, err := exec.Command("/bin/sh", "-ec", put+script).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
}

// project enters a new folder with the addon roots r and s; out is not followed.
func project(t *testing.T) []Tree {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Chdir(dir)
	sh(t, "put r/a/$M r/a/m/x.py s/b/$M out/c/$M; touch -t 202001010000 r/a/m/x.py")
	return []Tree{{Path: dir + "/r", HoldsAddons: true}, {Path: dir + "/s", HoldsAddons: true}}
}

// expect takes +created, -deleted and ~changed paths, with $M for a manifest.
func expect(t *testing.T, w *Watcher, want string) {
	t.Helper()
	dir, _ := os.Getwd()
	short := strings.NewReplacer(dir+"/", "", "__manifest__.py", "$M")
	var got []string
	for path, kind := range w.Changes() {
		got = append(got, string("~+-"[kind])+short.Replace(path))
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func needInotify(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux uses events")
	}
}

func TestChanges(t *testing.T) {
	// Scripts alternate with what must be reported straight after them.
	for name, steps := range map[string][]string{
		"write":           {"echo y >r/a/m/x.py", "~r/a/m/x.py", "echo z >r/a/m/x.py", "~r/a/m/x.py"},
		"create, delete":  {"put r/a/v.xml", "+r/a/v.xml", "rm r/a/v.xml", "-r/a/v.xml"},
		"rename":          {"mv r/a/m/x.py r/a/y.py", "+r/a/y.py -r/a/m/x.py"},
		"no source":       {"put r/x.py r/a/x.txt r/a/.git/x.py r/a/static/lib/x.js r/a/static/src/x.scss", "+r/a/static/lib/x.js +r/a/static/src/x.scss"},
		"new folder":      {"put r/a/n/o/y.py", "+r/a/n/o/y.py", "put r/a/n/o/y.py", "~r/a/n/o/y.py"},
		"renamed folder":  {"mv r/a s/a", "+s/a/$M +s/a/m/x.py -r/a/$M -r/a/m/x.py", "put s/a/m/x.py", "~s/a/m/x.py"},
		"remade folder":   {"rm -r r/a/m; put r/a/m/y.py", "+r/a/m/y.py -r/a/m/x.py", "put r/a/m/y.py", "~r/a/m/y.py"},
		"remade root":     {"rm -r s", "-s/b/$M", "put s/b/$M", "+s/b/$M", "put s/b/$M", "~s/b/$M"},
		"new addon":       {"put r/n/m/x.py", "", "put r/n/$M", "+r/n/$M +r/n/m/x.py", "rm r/n/$M", "-r/n/$M -r/n/m/x.py"},
		"linked addon":    {"ln -s ../out/c r/c", "+out/c/$M", "put r/c/$M", "~out/c/$M", "rm r/c", "-out/c/$M"},
		"dangling link":   {"ln -s ../out/d r/d", "", "put out/d/$M", "+out/d/$M"},
		"linked file":     {"ln -s ../../out/c/$M r/a/l.py", "+r/a/l.py", "put out/c/$M", "~r/a/l.py"},
		"second name":     {"ln -s ../s/b r/b", "", "rm r/b", "", "put s/b/$M", "~s/b/$M"},
		"link loop":       {"ln -s . s/b/l; ln -s . s/up; ln -s me s/me", "+s/b/l/$M"},
		"folder now link": {"rm -r r/a/m; ln -s ../../s/b r/a/m", "+r/a/m/$M -r/a/m/x.py", "put s/b/$M", "~r/a/m/$M ~s/b/$M"},
		"swapped folders": {
			"put r/a/p/d/p.py r/a/q/d/q.py", "+r/a/p/d/p.py +r/a/q/d/q.py",
			"cd r/a; mv p t; mv q p; mv t q", "+r/a/p/d/q.py +r/a/q/d/p.py -r/a/p/d/p.py -r/a/q/d/q.py",
			"put r/a/p/d/q.py r/a/q/d/p.py", "~r/a/p/d/q.py ~r/a/q/d/p.py",
		},
	} {
		for mode, budget := range map[string]int{"events": 100, "mixed": 2, "polling": 0} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				if budget > 0 {
					needInotify(t)
				}
				w := newWatcher(project(t), budget, func() {})
				defer w.Close()
				if (w.Polled() == 0) != (mode == "events") {
					t.Fatalf("%d folders are polled", w.Polled())
				}
				for step := range slices.Chunk(steps, 2) {
					expect(t, w, "")
					sh(t, step[0])
					expect(t, w, step[1])
				}
				if budget > 0 && w.events == nil {
					t.Error("fell back to polling")
				}
			})
		}
	}
}

func TestReplacementWithTheSameTimeAndSize(t *testing.T) {
	needInotify(t)
	w := New(project(t), false, func() {})
	defer w.Close()
	sh(t, "echo y >out/y; touch -r r/a/m/x.py out/y; mv out/y r/a/m/x.py")
	expect(t, w, "~r/a/m/x.py")
}

func TestOverflow(t *testing.T) {
	needInotify(t)
	setting, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	queue, _ := strconv.Atoi(strings.TrimSpace(string(setting)))
	if queue > 1<<17 {
		t.Skip("the kernel's queue is too long to fill")
	}
	trees := project(t)
	sh(t, "put s/b/$M") // so that the two manifests differ
	gate := make(chan struct{})
	release := sync.OnceFunc(func() { close(gate) })
	w := New(trees, false, func() { <-gate }) // stalls the reading of events
	defer w.Close()
	defer release()
	for i := range queue + 5000 { // two names, as the kernel merges repeats
		must(t, os.WriteFile(fmt.Sprintf("r/a/%d.log", i%2), nil, 0o600))
	}
	sh(t, "put s/b/n/y.py; mv r/a t; mv s/b r/a; mv t s/b")
	release()
	expect(t, w, "+r/a/n/y.py +s/b/m/x.py -r/a/m/x.py ~r/a/$M ~s/b/$M")
	for i := range 200 {
		must(t, os.WriteFile("r/a/n/y.py", fmt.Append(nil, i), 0o600))
		must(t, os.WriteFile("r/a/__manifest__.py", fmt.Append(nil, i), 0o600))
		expect(t, w, "~r/a/$M ~r/a/n/y.py")
	}
	if w.Polled() != 0 {
		t.Errorf("%d folders are polled", w.Polled())
	}
}

func TestLargeTreeCostsFewDescriptorsAndCloseFreesAll(t *testing.T) {
	needInotify(t)
	trees := project(t)
	for i := range 20_000 {
		if i < 200 {
			must(t, os.Mkdir(fmt.Sprint("r/a/", i), 0o700))
		}
		must(t, os.Link("r/a/m/x.py", fmt.Sprintf("r/a/%d/%d.py", i%200, i)))
	}
	descriptors := func() int {
		open, err := os.ReadDir("/proc/self/fd")
		must(t, err)
		return len(open)
	}
	files, goroutines := descriptors(), runtime.NumGoroutine()
	w := New(trees, false, func() {})
	sh(t, "rm r/a/199/19999.py")
	expect(t, w, "-r/a/199/19999.py")
	if more := descriptors() - files; more > 2 || w.Polled() > 0 {
		t.Errorf("%d more descriptors, %d folders polled", more, w.Polled())
	}
	w.Close()
	w.Close()
	for deadline := time.Now().Add(time.Minute); descriptors() > files || runtime.NumGoroutine() > goroutines; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d descriptors and %d goroutines are left", descriptors()-files, runtime.NumGoroutine()-goroutines)
		}
	}
}
