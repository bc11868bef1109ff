//go:build unix

package watch

import (
	"os"
	"testing"
)

func TestDisplaced(t *testing.T) {
	// The tree is link/addons, which is p/repo/addons. Its addon c is a link to via/c, which is far/vendor/c.
	// Its addon d is a link to another link.
	const layout = `put p/repo/addons/a/$M far/vendor/c/$M; ln -s p/repo link; ln -s far/vendor via; ln -s "$PWD/via/c" p/repo/addons/c
		put v1/$M v2/$M; ln -s v1 latest; ln -s ../../../latest p/repo/addons/d`
	for script, want := range map[string]bool{
		"put p/repo/addons/a/x.py p/repo/addons/b/$M p/new/x; rm -r p/repo/addons/a": false,
		"mv p/repo p/old; mv p/old p/repo":                                           false,
		"mv p/repo p/old":                                                            true,
		"mv p/repo p/old; cp -R p/old p/repo":                                        true,
		"mv p old; cp -R old p":                                                      true,
		"cp -R p/repo p/next; rm link; ln -s p/next link":                            true,
		"mv p/repo p/renamed; rm link; ln -s p/renamed link":                         true,
		"rm latest; ln -s v2 latest":                                                 true,
		"mv p renamed; ln -s renamed p":                                              true,
		"mv far old; cp -R old far":                                                  true,
		"cp -R far next; rm via; ln -s next/vendor via":                              true,
		"mv far renamed; rm via; ln -s renamed/vendor via":                           true,
	} {
		t.Run(script, func(t *testing.T) {
			t.Chdir(t.TempDir())
			sh(t, layout)
			dir, err := os.Getwd()
			must(t, err)
			w := New([]Tree{{Path: dir + "/link/addons", HoldsAddons: true}}, false, func() {})
			defer w.Close()
			sh(t, script)
			w.Changes() // it must not hide what has happened
			if w.Displaced() != want {
				t.Errorf("Displaced is %v", !want)
			}
		})
	}
}
