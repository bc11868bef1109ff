package project

import "testing"

func TestTemplateRefusesDataLoss(t *testing.T) {
	discovered, err := load(tree(t, addon("p/a", 19)), "p/a", "")
	if err != nil || discovered.Policy.RefuseDataLoss {
		t.Fatalf("%+v, %v", discovered, err)
	}
	content, err := discovered.Template()
	if err != nil {
		t.Fatal(err)
	}
	written, err := load(tree(t, addon("p/a", 19), "p/.oduit.toml="+string(content)), "p/a", "")
	if err != nil || !written.Policy.RefuseDataLoss || written.Contained() || len(written.Warnings) > 0 {
		t.Errorf("%s\ngives %+v, %v", content, written, err)
	}
}
