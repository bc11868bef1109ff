package project

import "testing"

func TestPathsMapBothWaysByTheLongestMount(t *testing.T) {
	p := &Project{Container: Container{Prefix: []string{"enter"}}, Mounts: []Mount{{"/p/addons", "/mnt/x"}, {"/p/addons/vendor", "/opt/vendor"}, {"/q", "/mnt/x/q"}}}
	for host, contained := range map[string]string{"/p/addons": "/mnt/x", "/p/addons/a/m.py": "/mnt/x/a/m.py", "/p/addons/vendor/b": "/opt/vendor/b", "/q/c": "/mnt/x/q/c"} {
		if there, back := p.OdooPath(host), p.HostPath(contained); there != contained || back != host {
			t.Errorf("%s is %s there, and %s is %s here", host, there, contained, back)
		}
	}
	if there, back := p.OdooPath("/p/addons2"), p.HostPath("/mnt/xy"); there+back != "" {
		t.Errorf("what is not mounted maps to %q and %q", there, back)
	}
	if got := p.HostPaths(`File "/mnt/x/a/m.py", line 3, from /usr/lib/x.py`); got != `File "/p/addons/a/m.py", line 3, from /usr/lib/x.py` {
		t.Error(got)
	}
}
